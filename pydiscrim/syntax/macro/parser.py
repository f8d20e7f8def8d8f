"""Parse macro calls and statements. Lark cannot: between the triggers may stand any text."""

import re

from pydiscrim.diagnostics import ScriptError, Span
from pydiscrim.syntax.macro.nodes import (
    Body,
    Call,
    Command,
    Definition,
    Do,
    Fault,
    If,
    Label,
    Node,
    Text,
)
from pydiscrim.syntax.macro.scanner import TRIGGER, Scanner

COMMANDS = {
    *("LET", "PUT", "LOCAL", "GLOBAL", "SYMDEL", "GOTO", "RETURN", "ABORT"),
    *("INCLUDE", "INC", "SYSEXEC", "SYSCALL", "WINDOW", "DISPLAY", "INPUT"),
}
QUOTING = {"STR", "NRSTR", "QUOTE", "NRQUOTE", "BQUOTE", "NRBQUOTE"}
_OPENERS = {"THEN": "%IF", "ELSE": "%IF", "END": "%DO", "MEND": "%MACRO", "TO": "%DO", "BY": "%DO"}
_GAP = r"(?:\s|/\*.*?\*/|%\*[^;]*;)*+"
_KEYWORD = re.compile(r"\s*([A-Za-z_]\w*)\s*=", re.ASCII)


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.DOTALL | re.ASCII)


def _word(words: str) -> re.Pattern[str]:
    return _pattern(rf"{_GAP}%({words})\b")


class Parser(Scanner):
    def trigger(self, *, quoted: bool) -> Node | None:
        start, match = self.position, self.take(TRIGGER)
        if not match:
            return None
        word, at = match[1].upper(), self.span_from(start)
        if quoted:
            return self._call(word, at, quoted=True)
        if word in COMMANDS:
            return Command(word, self._until(";")[0], at)
        if word in _OPENERS:
            self._until(";")
            return Fault(f"This %{word} has no {_OPENERS[word]} before it.", "", at)
        if parse := {"IF": self._if, "DO": self._do, "MACRO": self._definition}.get(word):
            return parse(at)
        if self.in_block and self.take(_pattern(r"[ \t]*:")):
            return Label(word, at)
        return self._call(word, at, quoted=False)

    def _until(self, stops: str) -> tuple[Body, str]:
        """Read up to a semicolon or one of some macro words, and say which it was."""
        stop = _pattern(rf";|%(?:{stops})\b" if stops != ";" else ";")
        nodes: list[Node] = []
        while not self.finished:
            if found := self.take(stop):
                return nodes, found[0].upper()
            nodes += self.part()
        return nodes, ";"

    def _call(self, name: str, at: Span, *, quoted: bool) -> Call:
        opening = _pattern(r"\(" if quoted else r"\s*\(")
        if not self.peek(opening) or (quoted and ")" not in self.text[self.position : self.end]):
            return Call(name, None, at, quoted)
        self.take(opening)
        return Call(name, self._arguments(at, escapes=name in QUOTING), at, quoted)

    def _arguments(self, at: Span, *, escapes: bool = False) -> list[Body]:
        arguments: list[list[Node]] = [[]]
        depth = 0
        while not self.finished:
            mark = self.text[self.position]
            nodes = self.part(escapes=escapes)
            if not depth and mark == ")":
                return list(arguments)
            if not depth and mark == ",":
                arguments.append([])
            else:
                depth += (mark == "(") - (mark == ")")
                arguments[-1] += nodes
        raise ScriptError("The bracket after this name is never closed.", at)

    def _block(self, closer: str, at: Span) -> Body:
        closing, nodes = _pattern(rf"%{closer}\b"), list[Node]()
        outer, self.in_block, self.between_statements = self.in_block, True, True
        try:
            while not self.take(closing):
                if self.finished:
                    opener = _OPENERS[closer]
                    raise ScriptError(f"This {opener} has no %{closer}.", at, f"Add %{closer};")
                nodes += self.statement_part()
        finally:
            self.in_block = outer
        self.take(_pattern(rf"{_GAP}\w*{_GAP};"))
        return nodes

    def _action(self) -> Body:
        self.take(_pattern(_GAP))
        if self.peek(_word("|".join(["IF", "DO", *COMMANDS]))):
            return self.part()
        return self._until(";")[0]

    def _if(self, at: Span) -> Node:
        branches: list[tuple[Body, Body]] = []
        while True:
            condition, stop = self._until("THEN")
            if stop != "%THEN":
                return Fault("This %IF has no %THEN.", "", at)
            branches.append((condition, self._action()))
            if not self.take(_word("ELSE")):
                return If(branches, [], at)
            if not self.take(_word("IF")):
                return If(branches, self._action(), at)

    def _do(self, at: Span) -> Node:
        if guard := self.take(_word("WHILE|UNTIL")):
            return Do(guard[1].upper(), [self._until(";")[0]], self._block("END", at), at)
        header, stop = [], ""
        while stop != ";":
            part, stop = self._until("TO|BY")
            header.append(part)
        body = self._block("END", at)
        if len(header) > 1:
            return Do("TO", header, body, at)
        if any(not isinstance(node, Text) or node.text.strip() for node in header[0]):
            return Fault("This %DO needs a semicolon, or %TO.", "Write %DO i = 1 %TO n;", at)
        return Do("", [], body, at)

    def _definition(self, at: Span) -> Node:
        name = self.take(_pattern(rf"{_GAP}([A-Za-z_]\w*)"))
        parameters: dict[str, Body | None] | None = None
        if self.take(_pattern(rf"{_GAP}\(")):
            parameters = {}
            for argument in self._arguments(at):
                keyword, default = split_keyword(argument)
                plain = "".join(node.text for node in argument if isinstance(node, Text)).strip()
                if keyword or plain:
                    parameters[keyword or plain.upper()] = default if keyword else None
        options = " ".join(node.text for node in self._until(";")[0] if isinstance(node, Text))
        body = self._block("MEND", at)
        if re.search(r"(?i)\bp(arm)?buff\b", options):
            return Fault("PARMBUFF is not supported.", "Give the macro named parameters.", at)
        if not name:
            return Fault("%MACRO needs a name.", "", at)
        return Definition(name[1].upper(), parameters, body, at)


def split_keyword(argument: Body) -> tuple[str, Body]:
    """Take `name=` off the front of an argument."""
    for place, node in enumerate(argument):
        if not isinstance(node, Text):
            break
        if keyword := _KEYWORD.match(node.text):
            value = node._replace(text=node.text[keyword.end() :])
            return keyword[1].upper(), [value, *argument[place + 1 :]]
        if node.text.strip():
            break
    return "", argument
