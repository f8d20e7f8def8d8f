"""What the macro scanner makes of script text."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from pydiscrim.diagnostics import Span


class Text(NamedTuple):
    text: str
    span: Span


class Reference(NamedTuple):
    """`&name`, with whatever touches it: `&&set&i..x`."""

    text: str
    span: Span


class StarComment(NamedTuple):
    """`* ... ;`, which is a comment only if a statement begins there."""

    span: Span


class Call(NamedTuple):
    name: str
    arguments: "Sequence[Body] | None"
    span: Span
    quoted: bool  # In a string, where `95%CI` is more likely text than a call.


class Command(NamedTuple):
    """A macro statement that runs to its semicolon, such as %LET or %PUT."""

    keyword: str
    body: "Body"
    span: Span


class Label(NamedTuple):
    name: str
    span: Span


class If(NamedTuple):
    branches: "Sequence[tuple[Body, Body]]"
    otherwise: "Body"
    span: Span


class Do(NamedTuple):
    kind: str  # WHILE, UNTIL, TO, or empty for a plain block.
    header: "Sequence[Body]"  # The condition; or `i=start`, the stop and the step.
    body: "Body"
    span: Span


class Definition(NamedTuple):
    name: str
    parameters: "dict[str, Body | None] | None"  # A keyword parameter has a default.
    body: "Body"
    span: Span


class Fault(NamedTuple):
    """A mistake, reported if and when the run reaches it."""

    message: str
    hint: str
    span: Span


Node: TypeAlias = (
    Text | Reference | StarComment | Call | Command | Label | If | Do | Definition | Fault
)
Body: TypeAlias = Sequence[Node]
