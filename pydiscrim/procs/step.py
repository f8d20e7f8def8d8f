"""A PROC step as its procedure sees it: options, statements, input and output."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from pydiscrim.data.dataset import (
    Batch,
    Dataset,
    Value,
    Values,
    Variable,
    size_of,
    split,
    take,
)
from pydiscrim.data.levels import Grouping
from pydiscrim.data.order import By, starts
from pydiscrim.diagnostics import ScriptError, Span, listed
from pydiscrim.session import Session
from pydiscrim.session.attributes import attributes_in, formatted, read_by
from pydiscrim.session.datasets import open_dataset, save_dataset, where_conditions
from pydiscrim.syntax.clauses import Term, parse_terms
from pydiscrim.syntax.lists import resolve
from pydiscrim.syntax.options import DatasetRef, Options, option, repair, warn_not_shown
from pydiscrim.syntax.statement import Statement

ATTRIBUTE_STATEMENTS = ("LABEL", "FORMAT", "ATTRIB")
_ALIASES = {
    **{"CLASSES": "CLASS", "VARIABLES": "VAR", "VARIABLE": "VAR", "VARS": "VAR", "PRIOR": "PRIORS"},
    **{"TABLE": "TABLES", "FREQUENCY": "FREQ", "WGT": "WEIGHT", "LABELS": "LABEL"},
}
BY_HELP = "A separate analysis for each group of rows. The data must be sorted, or NOTSORTED given."


class InputOptions(Options):
    data: DatasetRef | None = option(None, "The input data set; by default the latest one.")


class Procedure(NamedTuple):
    options: type[Options]
    statements: Mapping[str, str]  # Each with its line of the reference page.
    run: Callable[["Step", Any], None]
    not_shown: Collection[str] = ()  # Statements that we lack, which change no number.
    announced: bool = True
    draws: bool = False  # It makes nothing but pictures.


class Group(NamedTuple):
    """The rows of one BY group."""

    dataset: Dataset
    values: Sequence[tuple[Variable, Value]] = ()
    line: str = ""


class Masses(NamedTuple):
    """The FREQ and WEIGHT variables."""

    frequency: Variable | None = None
    weight: Variable | None = None

    def frequencies(self, batch: Batch) -> Values:
        """Whole numbers; 0 for a row that does not count."""
        if self.frequency is None:
            return np.ones(size_of(batch))
        return np.where(batch[self.frequency.key] >= 1, np.floor(batch[self.frequency.key]), 0)

    def weights(self, batch: Batch) -> Values:
        if self.weight is None:
            return np.ones(size_of(batch))
        return np.where(batch[self.weight.key] > 0, batch[self.weight.key], 0)

    def counted(self, batch: Batch) -> Values:
        """The rows that count in a summary, where a weight of zero is still a row."""
        counts = self.frequencies(batch) > 0
        return np.asarray(counts & ~np.isnan(batch[self.weight.key]) if self.weight else counts)


class Step:
    def __init__(
        self,
        session: Session,
        name: str,
        header: Statement,
        statements: Sequence[Statement],
        procedure: Procedure,
    ) -> None:
        self.session, self.name, self.at = session, name, header.span
        self.log, self.ods = session.log, session.ods
        self.in_order: list[tuple[str, Statement]] = []
        legal = {*procedure.statements, *procedure.not_shown, *ATTRIBUTE_STATEMENTS, "WHERE"}
        for statement in statements:
            word = _ALIASES.get(statement.word, "")
            at = statement.word_span
            keyword = word if word in legal else repair(statement.word, legal, at, self.log)
            if keyword is None:
                message = f"This is not a statement of PROC {name} in pydiscrim."
                raise ScriptError(message, at, _where_it_belongs(statement, procedure))
            if keyword in procedure.not_shown:
                warn_not_shown(keyword, at, self.log)
            self.in_order.append((keyword, statement))

    def statements(self, keyword: str) -> list[Statement]:
        return [statement for word, statement in self.in_order if word == keyword]

    def last(self, keyword: str) -> Statement | None:
        return next(reversed(self.statements(keyword)), None)

    def place_of(self, keyword: str) -> Span:
        statement = self.last(keyword)
        return statement.span if statement else self.at

    def terms(self, keyword: str) -> list[Term]:
        return [
            term for statement in self.statements(keyword) for term in parse_terms(statement.rest)
        ]

    def input(self, name: Term | None, *, filtered: bool = True) -> Dataset:
        """A data set, under this step's WHERE, LABEL and FORMAT statements."""
        conditions = where_conditions(self.statements("WHERE")) if filtered else []
        dataset = open_dataset(self.session, name, self.at, conditions)
        variables = dict(dataset.variables)
        for keyword, statement in self.in_order:
            for attribute in (
                attributes_in(keyword, statement) if keyword in ATTRIBUTE_STATEMENTS else ()
            ):
                try:
                    chosen = resolve(attribute.variables, variables, dataset.name)
                except ScriptError as error:
                    if filtered:
                        self.log.warn(error.message, error.at, error.hint)
                    continue
                for variable in chosen:
                    if attribute.kind == "LABEL":
                        variables[variable.key] = variable._replace(label=attribute.label())
                    elif attribute.kind == "FORMAT":
                        variables[variable.key] = formatted(self.session, variable, attribute)
        return dataset.described(variables.values())

    def variables(self, keyword: str, dataset: Dataset, *, numeric: bool = False) -> list[Variable]:
        variables = list(
            dict.fromkeys(resolve(self.terms(keyword), dataset.variables, dataset.name))
        )
        if numeric:
            require_numbers(variables, keyword, self.place_of(keyword))
        return variables

    def variable(self, keyword: str, dataset: Dataset, *, numeric: bool = False) -> Variable | None:
        variables = self.variables(keyword, dataset, numeric=numeric)
        if len(variables) > 1 or (self.last(keyword) and not variables):
            raise ScriptError(f"{keyword} takes one variable.", self.place_of(keyword))
        return variables[0] if variables else None

    def masses(self, dataset: Dataset) -> Masses:
        frequency, weight = (
            self.variable(word, dataset, numeric=True) for word in ("FREQ", "WEIGHT")
        )
        return Masses(frequency, weight)

    def analysed(self, dataset: Dataset, *others: Variable | None) -> list[Variable]:
        """The VAR variables; by default, every numeric one that has no other role."""
        taken = {variable.key for variable in (*others, *self.by(dataset).variables) if variable}
        default = [v for v in dataset.variables.values() if not v.is_text and v.key not in taken]
        return self.variables("VAR", dataset, numeric=True) if self.last("VAR") else default

    def grouping(self, variable: Variable) -> Grouping:
        return Grouping(variable, self.session.formats.of(variable))

    def by(self, dataset: Dataset) -> By:
        return read_by(self.last("BY"), dataset.variables, dataset.name)

    def group_starts(self, dataset: Dataset, whole: Batch) -> Values:
        """Whether each row is the first of a BY group."""
        by = self.by(dataset)
        if not by.keys:
            return np.asarray(np.arange(size_of(whole)) == 0)
        by.check_sorted(whole, dataset.name)
        return np.asarray(
            starts([self.grouping(v).encode(whole[v.key])[0] for v in by.variables])[-1]
        )

    def groups(self, dataset: Dataset) -> Iterator[Group]:
        by = self.by(dataset)
        if not by.keys:
            yield Group(dataset)
            return
        whole = dataset.whole()
        if not size_of(whole):
            return
        firsts = np.flatnonzero(self.group_starts(dataset, whole)).tolist()
        labels = [self.grouping(v).labels(whole[v.key][firsts]) for v in by.variables]
        for number, (start, stop) in enumerate(pairwise([*firsts, size_of(whole)])):
            parts = list(split(take(whole, slice(start, stop))))
            rows = Dataset(
                dataset.variables.values(),
                parts.__iter__,
                name=dataset.name,
                type=dataset.type,
                size=stop - start,
            )
            named = zip(by.variables, labels, strict=True)
            line = " ".join(f"{v.caption}={column[number]}" for v, column in named)
            yield Group(rows, [(v, whole[v.key][start]) for v in by.variables], line)

    def save(self, name: Term | None, dataset: Dataset) -> None:
        save_dataset(self.session, name, dataset, self.at)


def _where_it_belongs(statement: Statement, procedure: Procedure) -> str:
    if statement.word.lower() in procedure.options.declared:
        return f"{statement.word} is an option. Move it before the semicolon of the PROC statement."
    if statement.word == "IF":
        return "To choose rows here, use WHERE."
    if statement.next_character == "=":
        return "New variables are made in a DATA step."
    return f"Its statements are {listed([*procedure.statements, 'WHERE'], 20)}."


def require_numbers(variables: Sequence[Variable], role: str, at: Span) -> None:
    if text := next((variable for variable in variables if variable.is_text), None):
        raise ScriptError(
            f"{role} needs numbers, but {text.name} is a character variable.",
            at,
            "Leave it out. If it holds numbers, read it without $ and look for stray text in it.",
        )
