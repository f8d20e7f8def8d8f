"""The control flow of a compiled step, and its printing as Python.

Most steps print as nested `if` and `while`. One with GOTO, or nested deeper than Python
allows, prints as numbered blocks under a dispatch loop.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

_MOST_LEVELS = 16  # Python allows 20 nested loops.
_MOST_ARMS = 100


class Label:
    """A place to jump to."""


class Jump(NamedTuple):
    label: Label


class Branch(NamedTuple):
    arms: "Sequence[tuple[str, Block]]"
    otherwise: "Block" = ()


class Loop(NamedTuple):
    """Repeats until a jump to `end`."""

    body: "Block"
    top: Label
    end: Label


# A callable is code that depends on the rest of the step; it is asked for last.
Item: TypeAlias = str | Callable[[], str] | Label | Jump | Branch | Loop
Block: TypeAlias = Sequence[Item]


def jump_if(condition: str, label: Label) -> Branch:
    return Branch([(condition, [Jump(label)])])


class _Unstructured(Exception):
    pass


def to_python(block: Block) -> list[str]:
    try:
        return _nested(block, None, 0)
    except _Unstructured:
        return _dispatched(block)


def _indented(lines: list[str]) -> list[str]:
    return [f" {line}" for line in lines or ["pass"]]


def _code(item: str | Callable[[], str]) -> list[str]:
    return (item if isinstance(item, str) else item()).splitlines()


def _nested(block: Block, loop: Loop | None, depth: int) -> list[str]:
    if depth > _MOST_LEVELS:
        raise _Unstructured
    lines: list[str] = []
    for item in block:
        match item:
            case Jump(label) if loop and label in (loop.top, loop.end):
                lines.append("continue" if label is loop.top else "break")
            case Branch(arms, otherwise) if len(arms) <= _MOST_ARMS:
                for place, (condition, body) in enumerate(arms):
                    lines.append(f"{'elif' if place else 'if'} {condition}:")
                    lines += _indented(_nested(body, loop, depth + 1))
                if otherwise:
                    lines += ["else:", *_indented(_nested(otherwise, loop, depth + 1))]
            case Loop(body):
                lines += ["while True:", *_indented(_nested(body, item, depth + 1))]
            case Jump() | Branch() | Label():
                raise _Unstructured
            case _:
                lines += _code(item)
    return lines


def _flattened(block: Block) -> Iterator[str | Label | tuple[str, Label]]:
    """Code, labels, and jumps on a condition."""
    for item in block:
        match item:
            case Label():
                yield item
            case Jump(label):
                yield "True", label
            case Loop(body, top, end):
                yield from _flattened([top, *body, Jump(top), end])
            case Branch(arms, otherwise):
                end = Label()
                for condition, body in arms:
                    yield f"not ({condition})", (skip := Label())
                    yield from _flattened([*body, Jump(end), skip])
                yield from _flattened([*otherwise, end])
            case _:
                yield from _code(item)


def _dispatched(block: Block) -> list[str]:
    items = list(_flattened([Label(), *block, "return"]))
    numbers = {label: n for n, label in enumerate(i for i in items if isinstance(i, Label))}
    lines = ["place = 0", "while True:"]
    for item in items:
        if isinstance(item, Label):
            lines += [f" if place <= {numbers[item]}:", "  pass"]
        elif isinstance(item, tuple):
            lines.append(f"  if {item[0]}: place = {numbers[item[1]]}; continue")
        else:
            lines.append(f"  {item}")
    return lines
