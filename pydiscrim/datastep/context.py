"""What every statement of a DATA step compiles against: its variables, arrays and names."""

from collections.abc import Sequence

from pydiscrim.data.formats import LONGEST_TEXT
from pydiscrim.datastep.pdv import Array, Pdv, Slot
from pydiscrim.diagnostics import ScriptError, Span
from pydiscrim.expressions.compiler import Code, Compiler
from pydiscrim.session import Session
from pydiscrim.syntax.clauses import Term
from pydiscrim.syntax.expressions import Call, Chain, Constant, Node

CELLS = "cells"
_COUNTERS = ("_N_", "_ERROR_", "_I_")


class Context(Compiler):
    def __init__(self, session: Session, widened: dict[str, int]) -> None:
        super().__init__(session.environment)
        self.session = session
        self.pdv = Pdv(widened)
        self.uses_raw_line = False
        self._temporaries = 0

    def temporary(self) -> str:
        self._temporaries += 1
        return f"t{self._temporaries}"

    def slot(self, name: Term) -> Slot:
        if name.key in _COUNTERS or name.key.startswith(("FIRST.", "LAST.")):
            return self.pdv.automatic(name)
        return self.pdv.mention(name)

    def read(self, slot: Slot, at: Span) -> Code:
        slot.read_at = slot.read_at or at
        return self.pdv.settle(slot, 0).code

    def variable(self, name: Term) -> Code:
        if name.key == "_INFILE_":
            self.uses_raw_line = True
            return Code("infile.raw_line", LONGEST_TEXT)
        if element := self._element(name):
            return element
        return self.read(self.slot(name), name.span)

    def listed(self, terms: Sequence[Term]) -> list[Code]:
        return [self.read(slot, terms[0].span) for slot in self.slots_in(terms)]

    def slots_in(self, terms: Sequence[Term]) -> list[Slot]:
        slots: list[Slot] = []
        for term in terms:
            whole_array = term.kind == "word" and term.inner is not None
            slots += self.array(term).slots if whole_array else self.pdv.mention_all([term])
        return slots

    def array(self, node: Node) -> Array:
        name = node.name if isinstance(node, Call) else node
        if not isinstance(name, Term) or name.key not in self.pdv.arrays:
            raise ScriptError("The name of an array is needed here.", name.span)
        return self.pdv.arrays[name.key]

    def call(self, call: Call) -> Code:
        if element := self._element(call):
            return element
        what = call.name.key.rstrip("123456789")
        match what, call.arguments:
            case "DIM" | "HBOUND" | "LBOUND", [Term() as name, *which]:
                bounds = self.array(name).bounds
                asked = call.name.key.removeprefix(what) or "1"
                if which:
                    asked = which[0].text if isinstance(which[0], Constant) else ""
                if asked not in [str(n + 1) for n in range(len(bounds))]:
                    raise ScriptError(
                        f"{what} needs a constant from 1 to {len(bounds)}.", call.span
                    )
                bound = bounds[int(asked) - 1]
                value = {"DIM": len(bound), "HBOUND": bound[-1], "LBOUND": bound[0]}[what]
                return Code(f"({float(value)})", 0, "constant")
            case "VNAME" | "VLABEL", [Term() | Call() as target]:
                return self.described(target, label=what == "VLABEL")
        return super().call(call)

    def described(self, target: Term | Call, *, label: bool) -> Code:
        """The name or label of a variable, or of an array element."""

        def describe(slot: Slot) -> str:
            return (label and slot.variable.label) or slot.name

        if cell := self._cell(target):
            return Code(f"{self.bind(describe)}({self.bind(self.pdv.cells)}[{cell[1]}])", 200)
        if not isinstance(target, Term):
            raise ScriptError("A variable or an array element is needed here.", target.span)
        return Code(f"{self.bind(describe)}({self.bind(self.slot(target))})", 200)

    def assign(self, target: Node, value: Code, *, length_stated: bool = False) -> str:
        if cell := self._cell(target):
            array, place = cell
            if not array.slots[0].is_text:
                return f"{CELLS}[{place}] = {self._number(value, target.span)}"
            fitted = f"{self.bind(self.pdv.cells)}[cell].fit({self.stripped(value)})"
            return f"cell = {place}; {CELLS}[cell] = {fitted}"
        match target:
            case Term():
                slot = self.pdv.settle(self.slot(target), value.length, stated=length_stated)
                return self.store(slot, value, target.span)
            case Call(name, [Term() | Call() as text, *part]) if name.key == "SUBSTR" and part:
                from pydiscrim.expressions.character import replace_part

                numbers = [
                    self.number(n)
                    for n in part[:2]
                    if isinstance(n, Term | Call | Chain | Constant)
                ]
                whole = self.code(text)
                arguments = ", ".join([self.padded(value), self.padded(whole), *(numbers or ["1"])])
                return self.assign(
                    text, Code(f"{self.bind(replace_part)}({arguments})", whole.length or 12)
                )
        hint = "If it is an array element, the array needs an ARRAY statement."
        raise ScriptError("A value cannot be assigned to this.", target.span, hint)

    def store(self, slot: Slot, value: Code, at: Span) -> str:
        slot.assignments += 1
        if slot.is_text:
            text = self.stripped(self.as_text(value, min(slot.variable.length, 32)))
            return f"{slot.source} = {self.bind(slot.fit)}({text})"
        if value.kind == "arithmetic":  # `plain`, without the cost of a call.
            v = slot.source
            return f"{v} = {value.source}\nif {v} - {v}: {v} = MISSING"
        return f"{slot.source} = {self._number(value, at)}"

    def _number(self, value: Code, at: Span) -> str:
        return (
            f"0.0 + {value.source}"
            if value.kind == "truth"
            else self.finite(self.as_number(value, at))
        )

    def _cell(self, node: Node) -> tuple[Array, str] | None:
        """If the node is an array element: its array, and code for its cell."""
        name = node.name if isinstance(node, Call) else node
        if not isinstance(name, Term) or (array := self.pdv.arrays.get(name.key)) is None:
            return None
        codes = self.arguments(node) if isinstance(node, Call) else [self.variable(array.index)]
        subscripts = [self.argument("n", code, node.span) for code in codes if code]
        if len(subscripts) != len(array.bounds):
            raise ScriptError(f"Array {name.text} has {len(array.bounds)} dimension(s).", node.span)
        return array, f"{self.bind(array)}[{', '.join(subscripts)}]"

    def _element(self, node: Node) -> Code | None:
        if cell := self._cell(node):
            length = max(slot.variable.length for slot in cell[0].slots)
            return Code(f"{CELLS}[{cell[1]}]", length, "variable")
        return None
