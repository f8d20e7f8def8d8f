"""Run macro nodes, yielding text only as fast as the splitter asks for it."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from pydiscrim.diagnostics import Log, ScriptError, Source, Span, did_you_mean
from pydiscrim.syntax.cards import Cards, find_cards
from pydiscrim.syntax.macro import functions, nodes
from pydiscrim.syntax.macro.evaluate import evaluate
from pydiscrim.syntax.macro.nodes import Body, Node
from pydiscrim.syntax.macro.parser import Parser, split_keyword
from pydiscrim.syntax.macro.quoting import unmask
from pydiscrim.syntax.macro.symbols import Symbols
from pydiscrim.syntax.statement import Piece, too_deep

MOST_DEPTH = 100
MOST_PASSES = 1_000_000
IDLE_PASSES = 500
_NAME = re.compile(r"&&|&([A-Za-z_]\w*)\.?", re.ASCII)
_SWALLOWED = re.compile(
    r"\n\s*(priors\s+(prop|equal|\S+\s*=)|proc\s+(discrim|candisc|stepdisc)\b)[^\n]*\Z",
    re.IGNORECASE,
)
_END_OF_MACRO = ""


class _Jump(Exception):
    def __init__(self, label: str, at: Span) -> None:
        self.label, self.at = label, at


class Expander:
    def __init__(self, symbols: Symbols, log: Log, host: functions.Host) -> None:
        self._symbols, self._log, self._host = symbols, log, host
        self._macros: dict[str, nodes.Definition] = {}
        # What is being read, innermost last: a file's parser, or the call of a macro.
        self._frames: list[Parser | Span] = []
        self._passes = 0
        self._at_statement_start: Callable[[], bool] = lambda: True

    def expand(
        self, source: Source, at_statement_start: Callable[[], bool]
    ) -> Iterator[Piece | ScriptError]:
        """An error abandons the macros that are running; the script goes on after their call."""
        self._at_statement_start = at_statement_start
        parser = self._parser(Span(source, 0, len(source.text)))
        while not parser.finished:
            self._frames, self._passes, start = [parser], 0, parser.position
            try:
                for piece in self._run(parser.statement_part()):
                    yield piece._replace(text=unmask(piece.text))
            except ScriptError as error:
                yield error
            except _Jump as jump:
                yield ScriptError("%GOTO and %RETURN need a macro around them.", jump.at)
            except RecursionError:
                yield too_deep(Span(source, start, start + 1))

    def cards(self, at: Span, *, four: bool) -> Cards:
        """Take the data lines that follow a CARDS statement."""
        parser = self._frames[-1]
        if not isinstance(parser, Parser):
            hint = "Move this DATA step out of the macro, or read the data with INFILE."
            raise ScriptError("A macro cannot hold CARDS or DATALINES.", at, hint)
        cards = find_cards(parser.source, parser.position, four=four)
        parser.position = cards.resume
        return cards

    def _parser(self, span: Span) -> Parser:
        return Parser(span, self._log.note_repair)

    def _at(self, span: Span) -> Span:
        call = self._frames[-1]
        return span if isinstance(call, Parser) else Span(span.source, span.start, span.end, call)

    def _text(self, body: Body) -> str:
        parts = (
            node.text
            if isinstance(node, nodes.Text)
            else "".join(p.text for p in self._run([node]))
            for node in body
        )
        return "".join(parts).replace("\n", " ")

    def _run(self, body: Body) -> Iterator[Piece]:
        place = 0
        while place < len(body):
            node, place = body[place], place + 1
            if isinstance(node, nodes.Text):
                yield Piece(node.text, self._at(node.span))
                continue
            try:
                yield from self._execute(node, at := self._at(node.span))
            except ScriptError as error:
                error.at = error.at or at
                raise
            except _Jump as jump:
                labels = {n.name: i for i, n in enumerate(body) if isinstance(n, nodes.Label)}
                if jump.label not in labels:
                    raise
                place = labels[jump.label]
                self._count_pass(jump.at)

    def _execute(self, node: Node, at: Span) -> Iterator[Piece]:
        match node:
            case nodes.Reference(text):
                return self._reference(text, at)
            case nodes.Call():
                return self._call(node, at)
            case nodes.Command("INCLUDE" | "INC", body):
                return self._include(self._text(body), at)
            case nodes.Command(keyword, body):
                self._command(keyword, body, at)
            case nodes.If(branches, otherwise):
                chosen = (action for test, action in branches if evaluate(self._text(test)))
                return self._run(next(chosen, otherwise))
            case nodes.Do():
                return self._loop(node, at)
            case nodes.Definition(name):
                self._macros[name] = node
            case nodes.StarComment():
                return self._star(at)
            case nodes.Fault(message, hint):
                raise ScriptError(message, at, hint)
        return iter(())

    def _enter(self, frame: Parser | Span, what: str, at: Span) -> None:
        if len(self._frames) > MOST_DEPTH:
            message = f"{what} is nested more than {MOST_DEPTH} deep."
            raise ScriptError(message, at, "Does it call itself with no way out?")
        self._count_pass(at)
        self._frames.append(frame)

    def _count_pass(self, at: Span) -> None:
        self._passes += 1
        if self._passes > MOST_PASSES:
            raise _endless(at)

    def _star(self, at: Span) -> Iterator[Piece]:
        if not self._at_statement_start():
            parser = self._parser(at)
            while not parser.finished:
                yield from self._run(parser.part())
        elif lost := _SWALLOWED.search(at.source.text, at.start, at.end):
            self._log.warn(
                "This statement is part of the comment above it, so it did not run.",
                at._replace(start=lost.start(1)),
                "A comment that starts with * needs its own semicolon.",
            )

    def _reference(self, text: str, at: Span) -> Iterator[Piece]:
        rescan = False

        def value(match: re.Match[str]) -> str:
            nonlocal rescan
            found = self._symbols.get(match[1]) if match[1] else "&"
            if found is None:
                known = (name for scope in self._symbols.scopes for name in scope)
                hint = did_you_mean(match[1], known) or "In single quotes, & is plain text."
                if reason := self._symbols.spoilt.get(match[1].upper()):
                    hint = f"It has no value because {reason}."
                self._log.warn(f"Macro variable {match[1].upper()} is not defined.", at, hint)
                return match[0]
            rescan = rescan or "&" in found or "%" in found
            return found

        text = _NAME.sub(value, text)
        if rescan:
            self._enter(at.call or at, "This macro variable", at)
            text = self._rescanned(text, at)
            self._frames.pop()
        yield Piece(text, at, verbatim=False)

    def _rescanned(self, text: str, at: Span) -> str:
        body = self._parser(Span(Source("", text), 0, len(text))).string_parts(len(text))
        return self._text([node._replace(span=at) for node in body])

    def _call(self, call: nodes.Call, at: Span) -> Iterator[Piece]:
        name, arguments = call.name, call.arguments
        if macro := self._macros.get(name):
            yield from self._invoke(macro, arguments or [], at)
            if macro.parameters is None and arguments:  # The brackets were not the macro's.
                yield Piece(f"({','.join(map(self._text, arguments))})", at, verbatim=False)
            return
        texts = [(_verbatim if name == "NRSTR" else self._text)(body) for body in arguments or []]
        result = functions.apply(name, texts, self._symbols, self._host, at) if texts else None
        if result is None:
            effect = "it was left as text" if call.quoted else "its call was skipped"
            hint = did_you_mean(name, self._macros)
            self._log.warn(f"Macro %{name} is not defined, so {effect}.", at, hint)
            written = at.source.text[at.start : at.end] + (f"({','.join(texts)})" if texts else "")
            result = written if call.quoted else " "
        elif name == "UNQUOTE":
            result = self._rescanned(result, at)
        yield Piece(result, at, verbatim=False)

    def _invoke(
        self, macro: nodes.Definition, arguments: Sequence[Body], at: Span
    ) -> Iterator[Piece]:
        parameters = macro.parameters or {}
        scope: dict[str, str] = {}
        positional = (name for name, default in parameters.items() if default is None)
        for argument in arguments if macro.parameters is not None else ():
            keyword, body = split_keyword(argument)
            value = self._text(body).strip()
            if keyword and keyword not in parameters:
                hint = did_you_mean(keyword, parameters)
                raise ScriptError(f"Macro {macro.name} has no parameter {keyword}.", at, hint)
            if name := keyword or next(positional, ""):
                scope[name] = value
            elif value:
                raise ScriptError(f"Macro {macro.name} was given too many arguments.", at)

        self._enter(at, f"Macro {macro.name}", at)
        self._symbols.scopes.append(scope)
        try:
            for name, default in parameters.items():
                if name not in scope:
                    scope[name] = self._text(default or []).strip()
            yield from self._run(macro.body)
        except _Jump as jump:
            if jump.label != _END_OF_MACRO:
                raise ScriptError(f"There is no label %{jump.label}: to go to.", jump.at) from None
        finally:
            self._symbols.scopes.pop()
        self._frames.pop()

    def _include(self, names: str, at: Span) -> Iterator[Piece]:
        for source in self._host.include(unmask(names), at):
            parser = self._parser(Span(source, 0, len(source.text)))
            self._enter(parser, f"%INCLUDE of {source.name}", at)
            while not parser.finished:
                yield from self._run(parser.statement_part())
            yield Piece(";", at, verbatim=False)
            self._frames.pop()

    def _loop(self, loop: nodes.Do, at: Span) -> Iterator[Piece]:
        earlier = None
        for done, _ in enumerate(self._counted(loop.header) if loop.kind == "TO" else count(), 1):
            if loop.kind == "WHILE" and not evaluate(self._text(loop.header[0])):
                return
            yield from self._run(loop.body)
            if not loop.kind or (loop.kind == "UNTIL" and evaluate(self._text(loop.header[0]))):
                return
            self._count_pass(at)
            # A loop that is stuck need not run its steps a million times to show it.
            if done % IDLE_PASSES == 0 and not _asks_functions(loop):
                if (state := list(map(dict, self._symbols.scopes))) == earlier:
                    raise _endless(at)
                earlier = state

    def _counted(self, header: Sequence[Body]) -> Iterator[int]:
        name, _, start = self._text(header[0]).partition("=")
        value, stop = evaluate(start), evaluate(self._text(header[1]))
        step = evaluate(self._text(header[2])) if len(header) > 2 else 1
        while True:
            self._symbols.set(name, str(value))
            if (value - stop) * step > 0:
                return
            yield value
            value = evaluate(self._symbols.get(name.strip()) or "") + step

    def _command(self, keyword: str, body: Body, at: Span) -> None:
        if keyword == "PUT":
            shown = re.sub(r"&=(\w+)", self._named_value, self._text(body))
            return self._log.write(unmask(shown.strip()))
        text = self._text(body)
        match keyword:
            case "LET":
                name, equals, value = text.partition("=")
                if not equals:
                    raise ScriptError("%LET needs an equals sign.", at, "Write %LET name = value;")
                self._symbols.set(name, value.strip())
            case "LOCAL" | "GLOBAL":
                for name in text.split():
                    self._symbols.declare(name, local=keyword == "LOCAL")
            case "SYMDEL":
                for name in text.partition("/")[0].upper().split():
                    self._symbols.scopes[0].pop(name, None)
            case "GOTO" | "RETURN":
                raise _Jump(text.strip().upper() if keyword == "GOTO" else _END_OF_MACRO, at)
            case "ABORT":
                raise ScriptError("The macro stopped itself with %ABORT.", at)
            case "SYSEXEC":
                raise ScriptError("%SYSEXEC was refused: a script cannot run shell commands.", at)
            case _:
                raise ScriptError(f"%{keyword} is not supported.", at)
        return None

    def _named_value(self, match: re.Match[str]) -> str:
        return f"{match[1].upper()}={self._symbols.get(match[1]) or ''}"


def _endless(at: Span) -> ScriptError:
    message = f"This macro loop would pass the limit of {MOST_PASSES:,} passes."
    return ScriptError(message, at, "Does its condition ever change?")


def _asks_functions(loop: nodes.Do) -> bool:
    """Whether its condition may change while the macro variables do not."""
    return "SYSFUNC" in _verbatim(loop.header[0]).upper()


def _verbatim(body: Body) -> str:
    """The text as it was written, with nothing resolved."""
    parts = []
    for node in body:
        if isinstance(node, nodes.Text | nodes.Reference):
            parts.append(node.text)
        else:
            parts.append(node.span.source.text[node.span.start : node.span.end])
        if isinstance(node, nodes.Call) and node.arguments:
            parts.append(f"({','.join(map(_verbatim, node.arguments))})")
        if isinstance(node, nodes.Command):
            parts.append(f"{_verbatim(node.body)};")
    return "".join(parts)
