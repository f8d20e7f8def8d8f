"""Compile SET and MERGE."""

from collections.abc import Iterator, Sequence

from pydiscrim.data.dataset import Batch, Dataset, Variable, map_distinct
from pydiscrim.data.order import By
from pydiscrim.datastep.combine import END, Combination, contributes
from pydiscrim.datastep.context import Context
from pydiscrim.datastep.feed import Feed
from pydiscrim.datastep.pdv import Slot, tuple_of
from pydiscrim.diagnostics import ScriptError
from pydiscrim.expressions.compiler import Code
from pydiscrim.session.attributes import read_by
from pydiscrim.session.datasets import open_dataset, options_of, where_conditions
from pydiscrim.syntax.clauses import Term, parse_terms
from pydiscrim.syntax.lists import numbered_range
from pydiscrim.syntax.statement import Statement


class SetStatement:
    """`following` holds the statements up to the next SET or MERGE: its BY and WHERE are there."""

    def __init__(
        self, context: Context, keyword: str, statement: Statement, following: Sequence[Statement]
    ) -> None:
        self._context, session = context, context.session
        terms = parse_terms(statement.rest)
        self._options = {term.key: term.value for term in terms if term.value}
        for term in terms:
            if term.value and term.key not in ("END", "NOBS", "POINT"):
                raise ScriptError(f"{keyword} has no option {term.key} in pydiscrim.", term.span)
        names = [name for term in terms if not term.value for name in self._names(term)] or [None]
        conditions = where_conditions(s for s in following if s.keyword == "WHERE")
        self._datasets = [open_dataset(session, name, statement.span, conditions) for name in names]

        self._columns: dict[str, Slot] = {}
        for dataset in self._datasets:
            for variable in dataset.variables.values():
                self._columns[variable.key] = self._declare(variable, dataset, statement)
        self._slots = list(self._columns.values())
        for slot in self._slots:
            slot.suppliers += 1

        by, by_statement = By(), next((s for s in following if s.keyword == "BY"), None)
        for dataset in self._datasets:
            by = read_by(by_statement, dataset.variables, dataset.name)
        flags = {
            f"{end}.{v.key}": Term("word", f"{end}.{v.name}", statement.span)
            for v in by.variables
            for end in ("FIRST", "LAST")
        }
        flags |= {END: self._options["END"]} if "END" in self._options else {}
        for place, name in enumerate(names):
            flags |= {
                contributes(place): term for term in options_of(name, session.log).get("IN", ())
            }
        for key, term in flags.items():
            self._columns[key] = context.pdv.automatic(term)
            self._columns[key].suppliers = 1
        if count := self._options.get("NOBS"):
            context.pdv.automatic(count).initial = float(sum(d.size for d in self._datasets))
        variables = [slot.variable for slot in self._slots]
        self._combination = Combination(self._datasets, variables, by, keyword == "MERGE")

    @property
    def is_direct(self) -> bool:
        return "POINT" in self._options

    def feed(self) -> Feed:
        return Feed(self._columns, self._batches, gaps=len(self._datasets) > 1)

    def direct_code(self) -> str:
        """POINT= reads the row whose number a variable holds."""
        context, pointer = self._context, self._options["POINT"]
        whole = Dataset(self._combination.variables, self._batches).whole()
        rows = list(zip(*(whole[slot.variable.key].tolist() for slot in self._slots), strict=True))

        def row_at(number: float) -> tuple[object, ...]:
            if not 1 <= number < len(rows) + 1:
                message = f"POINT= asks for row {number:g}, but the rows run 1 to {len(rows)}."
                raise ScriptError(message, pointer.span)
            return rows[int(number) - 1]

        number: Code = context.read(context.pdv.automatic(pointer), pointer.span)
        return f"{tuple_of(self._slots)} = {context.bind(row_at)}({number.source})"

    def _names(self, term: Term) -> list[Term | None]:
        if term.kind == "prefix":
            members = self._context.session.libraries.in_memory
            names = sorted(
                m.name for m in members if m.library == "WORK" and m.name.startswith(term.key)
            )
            return [Term("word", name, term.span) for name in names or [term.text]]
        return [*numbered_range(term)] if term.kind == "range" else [term]

    def _declare(self, variable: Variable, dataset: Dataset, statement: Statement) -> Slot:
        pdv = self._context.pdv
        slot = pdv.mention(Term("word", variable.name, statement.span))
        # A shorter length from an earlier data set was not stated for this one's values.
        inherited = variable.key in self._columns and slot.at == statement.span
        if inherited and variable.length > slot.variable.length:
            slot.variable = slot.variable._replace(length_stated=False)
        pdv.settle(slot, variable.length, stated=variable.length_stated)
        if slot.is_text != variable.is_text:
            here, before = ("text", "a number") if variable.is_text else ("a number", "text")
            raise ScriptError(
                f"{variable.name} is {here} in {dataset.name}, but {before} earlier in this step.",
                statement.span,
                "Read it the same way in each, or rename one.",
            )
        own = slot.variable
        slot.variable = own._replace(
            label=own.label or variable.label, format=own.format or variable.format
        )
        slot.retained = True
        return slot

    def _batches(self) -> Iterator[Batch]:
        short = {
            key: self._columns[key]
            for dataset in self._datasets
            for key, variable in dataset.variables.items()
            if variable.length > self._columns[key].variable.length
        }
        for batch in self._combination.batches():
            yield batch | {key: map_distinct(slot.fit, batch[key]) for key, slot in short.items()}
        for dataset in self._datasets:
            if dataset.known_size is not None:
                self._context.session.log.record_read(dataset.size, dataset.name)
