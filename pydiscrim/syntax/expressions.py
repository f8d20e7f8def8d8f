"""The nodes of an expression, and of the statements built on one: see `expression.lark`."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from lark import Token

from pydiscrim.diagnostics import Span
from pydiscrim.syntax.clauses import Term, parse_terms, word_term
from pydiscrim.syntax.parsing import Builder
from pydiscrim.syntax.statement import QUOTED, Statement, string_value

_SPELLINGS = {
    **{"EQ": "=", "NE": "^=", "~=": "^=", "¬=": "^=", "=<": "<=", "=>": ">="},
    **{"LT": "<", "LE": "<=", "GT": ">", "GE": ">=", "&": "AND", "|": "OR", "!": "OR", "¦": "OR"},
    **{"^": "NOT", "~": "NOT", "¬": "NOT", "!!": "||", "¦¦": "||", "<>": "MAX", "><": "MIN"},
    "?": "CONTAINS",
}


class Constant(NamedTuple):
    text: str
    kind: str  # NUMBER, TEXT, FORMAT, or the suffix of a date or time: D, T or DT.
    span: Span


class Call(NamedTuple):
    """A function call or an array element."""

    name: Term
    arguments: "Sequence[Node | OfList | None]"
    span: Span


class OfList(NamedTuple):
    terms: Sequence[Term]


class Chain(NamedTuple):
    """Operands joined by operators of one precedence. With one operand, a prefix."""

    operands: "Sequence[Node]"
    operators: Sequence[str]
    span: Span


class Membership(NamedTuple):
    operand: "Node"
    members: Sequence[Constant | tuple[Constant, Constant]] | Term
    prefixed: bool
    span: Span


Node: TypeAlias = Constant | Term | Call | Chain | Membership


class Guard(NamedTuple):
    until: bool
    condition: Node


class Stretch(NamedTuple):
    start: Node
    stop: Node | None
    step: Node | None
    guard: Guard | None


def _operator(token: Token) -> str:
    plain = token.upper().removesuffix(":")
    return _SPELLINGS.get(plain, plain) + ":" * token.endswith(":")


class _Nodes(Builder):
    grammar = "expression"

    def chain(self, children: list[Any]) -> Chain:
        return Chain(children[::2], list(map(_operator, children[1::2])), self.at(children[1]))

    either = both = comparison = joined = sum = product = power = chain

    def unary(self, children: list[Any]) -> Chain:
        return Chain([children[1]], [_operator(children[0])], self.at(children[0]))

    def _negated(self, node: Node, negation: Token | None) -> Node:
        return self.unary([negation, node]) if negation else node

    def membership(self, children: list[Any]) -> Node:
        operand, negation, prefixed, members = children
        return self._negated(Membership(operand, members, bool(prefixed), operand.span), negation)

    def between(self, children: list[Any]) -> Node:
        operand, negation, low, _, high = children
        return self._negated(Chain([operand, low, high], ["BETWEEN"] * 2, operand.span), negation)

    def matching(self, children: list[Any]) -> Node:
        return self._negated(self.chain([children[0], *children[2:]]), children[1])

    def is_missing(self, children: list[Any]) -> Node:
        operand, negation = children
        call = Call(Term("word", "missing", operand.span), [operand], operand.span)
        return self._negated(call, negation)

    def call(self, children: list[Any]) -> Call:
        name, arguments = self.name(children[:1]), children[1:]
        return Call(name, [] if arguments == [None] else arguments, name.span)

    def members(self, children: list[Any]) -> list[Any]:
        return children

    def span(self, ends: list[Constant]) -> tuple[Constant, Constant]:
        return ends[0], ends[1]

    def signed(self, tokens: list[Token]) -> Constant:
        return Constant((tokens[0] or "") + tokens[1], "NUMBER", self.at(tokens[1]))

    def number(self, tokens: list[Token]) -> Constant:
        return Constant(str(tokens[0]), "NUMBER", self.at(tokens[0]))

    def string(self, tokens: list[Token]) -> Constant:
        text, suffix = string_value(tokens[0], at := self.at(tokens[0]))
        return Constant(text, suffix or "TEXT", at)

    def format(self, tokens: list[Token]) -> Constant:
        return Constant(tokens[0].lstrip("? \t\n"), "FORMAT", self.at(tokens[0]))

    def name(self, tokens: list[Token]) -> Term:
        return word_term(str(tokens[0]), self.at(tokens[0]))

    def of_list(self, tokens: list[Token]) -> OfList:
        return OfList(parse_terms(self._part(tokens[0]).rest))

    def expression(self, children: list[Node]) -> Node:
        return children[0]

    def assignment(self, children: list[Any]) -> tuple[Node, Node]:
        return children[0], children[2]

    def sum_statement(self, children: list[Any]) -> tuple[Node, Node]:
        return children[0], self.unary(children[1:])

    def condition(self, children: list[Any]) -> tuple[Node, Statement | None]:
        return children[0], self._rest(children[2:]) if len(children) > 1 else None

    def choices(self, children: list[Any]) -> tuple[list[Node], Statement]:
        nodes = [child for child in children if not isinstance(child, Token)]
        return nodes, self._rest(children[len(nodes) :])

    def loop(self, children: list[Any]) -> Guard | tuple[Term, list[Stretch]]:
        return children[0] if len(children) == 1 else (children[0], children[2:])

    def stretch(self, children: list[Any]) -> Stretch:
        return Stretch(*children)

    def guard(self, children: list[Any]) -> Guard:
        return Guard(children[0].upper() == "UNTIL", children[1])

    def _part(self, token: Token) -> Statement:
        return self.statement.part(token.start_pos or 0, token.end_pos)

    def _rest(self, tokens: list[Token]) -> Statement:
        return self._part(tokens[0]) if tokens else self.statement.part(len(self.statement.text))


def parse(statement: Statement, start: str = "expression") -> Any:
    return _Nodes(statement).build(start)


def parse_where(condition: Statement) -> Node:
    """In WHERE, `<>` means not equal, and NOT covers a whole comparison."""
    text = re.sub(rf"{QUOTED}|<>", lambda m: "^=" if m[0] == "<>" else m[0], condition.text)
    node: Node = parse(condition.part(0, text=text))
    return _widen_not(node)


def _widen_not(node: Node) -> Node:
    match node:
        case Chain(operands, ["AND" | "OR" | "NOT", *_]):
            return node._replace(operands=[_widen_not(operand) for operand in operands])
        case Chain([Chain([first], ["NOT"]) as negation, second, *others]):
            return negation._replace(operands=[node._replace(operands=[first, second, *others])])
        case Membership(Chain([first], ["NOT"]) as negation):
            return negation._replace(operands=[node._replace(operand=first)])
    return node
