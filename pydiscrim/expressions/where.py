"""WHERE: the rows of a data set that meet a condition."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from pydiscrim.data.dataset import Batch, Dataset, numbered, size_of, take
from pydiscrim.diagnostics import ScriptError, Span
from pydiscrim.expressions.catalog import Environment
from pydiscrim.expressions.compiler import Code, Compiler
from pydiscrim.syntax.clauses import Term
from pydiscrim.syntax.expressions import parse_where
from pydiscrim.syntax.lists import find
from pydiscrim.syntax.statement import Statement


class _WhereCompiler(Compiler):
    def __init__(self, environment: Environment, dataset: Dataset) -> None:
        super().__init__(environment)
        self.dataset = dataset
        self.slots: dict[str, str] = {}

    def variable(self, name: Term) -> Code:
        try:
            variable = find(name, self.dataset.variables, self.dataset.name)
        except ScriptError as error:
            error.hint += f" If it is a value, put it in quotes: '{name.text}'."
            raise
        slot = self.slots.setdefault(variable.key, f"v{len(self.slots)}")
        return Code(slot, variable.length, "variable")

    def listed(self, terms: Sequence[Term]) -> list[Code]:
        raise ScriptError("WHERE cannot use an array or an OF list.", terms[0].span)

    def check_types(self, a: Code, b: Code, at: Span) -> None:
        if a.length or b.length:
            hint = "Put quotes round a value only if its variable is character."
            raise ScriptError("WHERE compares a number with text here.", at, hint)

    def as_number(self, code: Code, at: Span) -> Code:
        if code.length and code.kind == "variable":  # `where name;` asks whether it is blank.
            return Code(f"({code.source} != '')", 0, "truth")
        return super().as_number(code, at)


def filtered(dataset: Dataset, condition: Statement, environment: Environment) -> Dataset:
    compiler = _WhereCompiler(environment, dataset)
    test = compiler.condition(parse_where(condition))
    slots = "".join(f", {slot}" for slot in compiler.slots.values())
    source = f"def run(*columns):\n return [{test} for (_{slots},) in zip(*columns)]"
    meets = compiler.load(source, condition.span)

    def chosen(batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in numbered(batches):
            columns = (batch[key].tolist() for key in compiler.slots)
            if len(rows := np.flatnonzero(meets(range(size_of(batch)), *columns))):
                yield batch if len(rows) == size_of(batch) else take(batch, rows)

    return dataset.transformed(chosen)
