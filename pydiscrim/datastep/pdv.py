"""The program data vector: a step's variables and arrays, in order of first mention."""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

from pydiscrim.data.dataset import FormatName, Value, Variable
from pydiscrim.diagnostics import ScriptError, Span
from pydiscrim.expressions.compiler import Code
from pydiscrim.syntax.clauses import Term
from pydiscrim.syntax.lists import expand, key_in
from pydiscrim.text import cut, width


class Slot:
    def __init__(self, name: str, number: int, at: Span) -> None:
        self.variable = Variable(name)
        self.source = f"v{number}"
        self.at = at
        self.typed = False
        self.informat: FormatName | None = None
        self.initial: Value | None = None
        self.retained = False
        self.automatic = False  # Never written to a data set.
        self.cell: int | None = None  # An array's members live in one shared list.
        self.read_at: Span | None = None
        self.assignments = 0
        self.suppliers = 0  # The statements that read it from data.
        # Two values that a length the script never stated would merge, and the room they need.
        self.collision: tuple[str, str] | None = None
        self.longest = 0
        self._originals: dict[str, str] = {}

    @property
    def name(self) -> str:
        return self.variable.name

    @property
    def is_text(self) -> bool:
        return self.variable.is_text

    @property
    def code(self) -> Code:
        return Code(self.source, self.variable.length, "variable")

    @property
    def may_change(self) -> bool:
        """Whether anything but its one source of rows can give it a value."""
        return bool(self.assignments or self.cell is not None or self.suppliers > 1)

    @property
    def touched(self) -> bool:
        """Whether the step's own code can see or change it."""
        return bool(self.read_at or self.may_change)

    def fit(self, text: str) -> str:
        length = self.variable.length
        if len(text) < length - 1 and text.isascii():
            return text
        short = cut(text, length).rstrip(" ")
        if not self.variable.length_stated:
            if short != text:
                self.longest = max(self.longest, width(text))
            if (original := self._originals.setdefault(short, text)) != text:
                self.collision = self.collision or (original, text)
        return short


class Array(dict[Any, int]):
    """Maps subscripts to cells."""

    def __init__(
        self, name: Term, slots: Sequence[Slot], bounds: Sequence[range], index: Term
    ) -> None:
        keys: Iterable[Any] = bounds[0] if len(bounds) == 1 else product(*bounds)
        super().__init__(zip(keys, (slot.cell or 0 for slot in slots), strict=True))
        self.name = name
        self.slots = slots
        self.bounds = bounds
        self.index = index  # The variable that subscripts a bare reference.

    def __missing__(self, key: Any) -> int:
        parts = key if isinstance(key, tuple) else (key,)
        whole = tuple(math.trunc(part) if part == part else None for part in parts)
        if (cell := self.get(whole if len(whole) > 1 else whole[0])) is None:
            asked = ", ".join("." if part is None else str(part) for part in whole)
            limits = ", ".join(f"{bound[0]} to {bound[-1]}" for bound in self.bounds)
            message = f"Subscript {asked} is outside array {self.name.text}, which runs {limits}."
            raise ScriptError(message, self.name.span)
        return cell


class Pdv:
    """`widened` holds the lengths that an earlier try at the step found too short."""

    def __init__(self, widened: dict[str, int]) -> None:
        self.slots: dict[str, Slot] = {}
        self.arrays: dict[str, Array] = {}
        self.cells: list[Slot] = []
        self._widened = widened

    @property
    def visible(self) -> dict[str, Slot]:
        return {key: slot for key, slot in self.slots.items() if not slot.automatic}

    def mention(self, name: Term) -> Slot:
        key = key_in(name, self.slots)
        if key in self.arrays:
            raise ScriptError(f"{name.text} is an array, so it needs a subscript.", name.span)
        if key not in self.slots:
            self.slots[key] = Slot(name.text, len(self.slots), name.span)
        return self.slots[key]

    def mention_all(self, terms: Sequence[Term]) -> list[Slot]:
        plain = all(term.is_name and term.text[:1] != "_" for term in terms)
        return [self.mention(name) for name in (terms if plain else expand(terms, self.visible))]

    def settle(self, slot: Slot, length: int, *, stated: bool = False) -> Slot:
        """The first mention that implies a type fixes it, and the length."""
        if not slot.typed:
            slot.typed = True
            length = length and self._widened.get(slot.variable.key, length)
            slot.variable = slot.variable._replace(length=length, length_stated=stated)
        return slot

    def automatic(self, name: Term, length: int = 0) -> Slot:
        slot = self.settle(self.mention(name), length, stated=True)
        slot.automatic = slot.retained = True
        slot.initial = "" if length else 0.0
        return slot

    def give_cell(self, slot: Slot) -> None:
        if slot.cell is None:
            slot.cell = len(self.cells)
            self.cells.append(slot)


def tuple_of(slots: Iterable[Slot], *more: str) -> str:
    """Code for a tuple, which may be empty, of the slots' values."""
    sources = [*(slot.source for slot in slots), *more]
    return f"({''.join(f'{source}, ' for source in sources)})"
