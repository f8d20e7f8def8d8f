"""Scan script text into plain text, strings and macro triggers, and drop its comments.

Punctuation pasted from a web page or a word processor is repaired here, because only here is
it known what lies outside strings and comments.
"""

import re
from collections.abc import Callable

from pydiscrim.diagnostics import Source, Span
from pydiscrim.syntax.macro.nodes import Body, Fault, Node, Reference, StarComment, Text
from pydiscrim.syntax.macro.quoting import mask
from pydiscrim.text import PASTED

_CODE = PASTED | str.maketrans("。‘’“”", ";''\"\"")
_REFERENCE = re.compile(r"&+[A-Za-z_](?:[\w.]|&+(?=[A-Za-z_]))*", re.ASCII)
TRIGGER = re.compile(r"%([A-Za-z_]\w*)", re.ASCII)
_STATEMENT_TEXT = re.compile(r"[^;'\"%&/]*;|[^;'\"%&/]+|.", re.DOTALL)
_ARGUMENT_TEXT = re.compile(r"[^;'\"%&/(),]+|.", re.DOTALL)
_STRING_TEXT = re.compile(r"[^%&]+|.", re.DOTALL)
_STAR = re.compile(r"\s*(\*|comment\s(?!\s*[=+]))", re.IGNORECASE)
_BLOCK_WORD = re.compile(r"%(end|mend|do|if|else)\b", re.IGNORECASE)
_STEP_LINE = re.compile(
    r"\n\s*(run|cards|datalines|proc\s+\w[^;]*|data\s+\w[^;]*)\s*;", re.IGNORECASE
)
_SUFFIX = re.compile(r"(?:dt|[dtxnb])?(?![A-Za-z0-9])", re.IGNORECASE)


class Scanner:
    """`on_repair` is told of each character that is repaired."""

    def __init__(self, span: Span, on_repair: Callable[[Span], None]) -> None:
        self.source: Source = span.source
        self.position, self.end = span.start, span.end
        self._original = span.source.text
        self._on_repair = on_repair
        # The same offsets with every repair made. Strings and comments come from the original.
        self.text = self._original if self._original.isascii() else self._original.translate(_CODE)
        self.between_statements = True
        self.in_block = False
        self._pasted_semicolons = ";" not in self._original

    def trigger(self, *, quoted: bool) -> Node | None:
        """Read the macro call or statement at a `%`."""
        raise NotImplementedError

    @property
    def finished(self) -> bool:
        return self.position >= self.end

    def span_from(self, start: int) -> Span:
        return Span(self.source, start, self.position)

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text, self.position, self.end)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := self.peek(pattern):
            self.advance(match.end())
        return match

    def advance(self, end: int) -> None:
        start, self.position = self.position, end
        if self.text is not self._original and self.text[start:end] != self._original[start:end]:
            first = next(i for i in range(start, end) if self.text[i] != self._original[i])
            self._pasted_semicolons |= self.text[end - 1] == ";" != self._original[end - 1]
            self._on_repair(Span(self.source, first, first + 1))

    def statement_part(self) -> Body:
        """The next stretch of open code, or of a macro's body. It never runs past a semicolon."""
        if self.between_statements and (star := self.peek(_STAR)):
            end = self._comment_end(star.end())
            if not (self.in_block and _BLOCK_WORD.search(self.text, star.end(), end)):
                self.position = end
                return [StarComment(self.span_from(star.start(1)))]
        nodes = self.part(_STATEMENT_TEXT)
        if nodes and not (isinstance(last := nodes[-1], Text) and last.text.isspace()):
            self.between_statements = (
                last.text.endswith(";") if isinstance(last, Text | Reference) else True
            )
        return nodes

    def part(self, plain: re.Pattern[str] = _ARGUMENT_TEXT, *, escapes: bool = False) -> Body:
        """With `escapes`, as in %STR, a quote may stand alone and `%(` is a plain bracket."""
        start, ahead = self.position, self.text[self.position : self.position + 2]
        if ahead == "/*":
            return self._comment()
        if escapes and ahead in ("%'", '%"', "%(", "%)", "%%"):
            self.position += 2
            return [Text(mask(ahead[1], triggers=True), self.span_from(start))]
        if ahead[0] in "'\"":
            closes = ahead[0] in self.text[start + 1 : self._line_end(start)]
            if closes or not escapes:
                return self._string()
        elif ahead == "%*":
            self.position = self._comment_end(start + 2)
            return []
        elif ahead[0] == "%" and (node := self.trigger(quoted=False)):
            return [node]
        if reference := self.take(_REFERENCE):
            return [Reference(reference[0], self.span_from(start))]
        match = self.take(plain)
        assert match
        return [Text(match[0], self.span_from(start))]

    def string_parts(self, end: int) -> list[Node]:
        """Text in which only `&` and `%` are special."""
        outer = self.text, self.end
        self.text, self.end = self._original, end
        nodes: list[Node] = []
        while not self.finished:
            start = self.position
            if self.text[start] == "%" and (node := self.trigger(quoted=True)):
                nodes.append(node)
            elif reference := self.take(_REFERENCE):
                nodes.append(Reference(reference[0], self.span_from(start)))
            elif match := self.take(_STRING_TEXT):
                nodes.append(Text(match[0], self.span_from(start)))
        self.text, self.end = outer
        return nodes

    def _line_end(self, position: int) -> int:
        found = self.text.find("\n", position, self.end)
        return self.end if found < 0 else found

    def _comment(self) -> Body:
        start, close = self.position, self.text.find("*/", self.position + 2, self.end)
        self.position = self.end if close < 0 else close + 2
        opening = Span(self.source, start, start + 2)
        if close < 0:
            message = "This comment is never closed, so it hides the rest of the script."
            return [Fault(message, "Add */ where the comment ends.", opening)]
        return [Text(" ", opening)]

    def _comment_end(self, start: int) -> int:
        """A full stop in a comment is prose, unless the script ends its statements that way."""
        if self._pasted_semicolons:
            closing = re.compile(r";(?=[^\S\n]*$)", re.MULTILINE).search(self.text, start, self.end)
            ends = [closing.end() if closing else 0, self._original.find(";", start, self.end) + 1]
            return min(filter(None, ends), default=self.end)
        return self._original.find(";", start, self.end) + 1 or self.end

    def _string(self) -> Body:
        start, quote = self.position, self.text[self.position]
        close = self._closing_quote(start, quote)
        if close < 0:
            self.position = self._line_end(start)
            hint = f"Add the closing {quote} before the semicolon."
            return [Fault("This quote is never closed.", hint, Span(self.source, start, start + 1))]
        self.advance(start + 1)
        if quote == '"':
            inside = self.string_parts(close)
        else:
            text = self._original[start + 1 : close].replace("''", "'").replace("'", "''")
            inside = [Text(text, Span(self.source, start + 1, close))]
        self.position = close
        self.advance(close + 1)
        opening, closing = Span(self.source, start, start + 1), self.span_from(close)
        return [Text(quote, opening), *inside, Text(quote, closing)]

    def _closing_quote(self, start: int, quote: str) -> int:
        line_end = self._line_end(start)
        straight = self._original.find(quote, start + 1, self.end)
        if self._original[start] == quote and 0 <= straight < line_end:
            return straight
        close = start
        while (close := self.text.find(quote, close + 1, line_end)) >= 0:
            # A curly quote before a letter is an apostrophe.
            if _SUFFIX.match(self.text, close + 1) and (
                self._original[start] != quote or self.text[close + 1 : line_end].strip() == ";"
            ):
                return close
        if straight >= 0 and self.text[start:line_end].rstrip().endswith(";"):
            # A string may span lines; but not across steps, or to where another string opens.
            opens_another = not _SUFFIX.match(self.text, straight + 1)
            if opens_another or _STEP_LINE.search(self.text, line_end, straight):
                return -1
        return straight if self._original[start] == quote else -1
