"""Classify the rows of a data set in one pass, for its tallies, lists and output data sets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from pydiscrim.data.dataset import (
    ROW_NUMBER,
    Batch,
    Dataset,
    Values,
    Variable,
    numbered,
    size_of,
    take,
    text_column,
    text_variable,
    unique_names,
)
from pydiscrim.data.levels import Grouping, Level
from pydiscrim.data.store import Store
from pydiscrim.parallel import ordered_map
from pydiscrim.procs.common.calibration import Roles, complete_rows
from pydiscrim.procs.common.canonical import Scores
from pydiscrim.procs.common.outputs import Extended
from pydiscrim.procs.discrim.model import Classifier
from pydiscrim.procs.step import Step
from pydiscrim.stats.classify import Membership, Tally, Verdicts, decide
from pydiscrim.stats.moments import Array

OTHER = "Other"
MISCLASSIFIED, TIED, BELOW_THRESHOLD = "*", "T", "@"


class Subjects(NamedTuple):
    """Rows to be classified. Test rows may have no `truth`."""

    dataset: Dataset
    roles: Roles
    truth: Grouping | None
    identifier: Variable | None
    were_fitted: bool


@dataclass
class Round:
    """One way of classifying them, and what it is to yield."""

    name: Literal["Resub", "CrossVal", "TestClass"]
    lists: Literal["all", "errors", ""]
    out: Extended | None
    tally: Tally | None = None
    listing: Store | None = None
    marks: frozenset[str] = frozenset()


class _Result(NamedTuple):
    tally: Tally
    listed: list[Values]
    added: list[Values]


class Scorer:
    def __init__(self, step: Step, model: Classifier, subjects: Subjects, scores: Scores) -> None:
        self._step, self._model, self._subjects, self._scores = step, model, subjects, scores
        self.rows_read = self.rows_used = 0
        # The true classes: those that were fitted, any others, and last the missing one.
        self.others = self._other_levels()
        known = [*model.levels, *self.others]
        self._places = {level.label: place for place, level in enumerate(known)}
        absent = "." if subjects.truth and not subjects.truth.variable.is_text else ""
        self.true_labels = [*(level.label for level in known), absent]
        self._into = model.classes.variable.column(
            [*(level.value for level in model.levels), model.classes.variable.missing]
        )

    def _other_levels(self) -> list[Level]:
        dataset, _, truth, _, were_fitted = self._subjects
        if were_fitted or truth is None:
            return []
        found: set[Level] = set()
        for batch in dataset.batches():
            found.update(truth.encode(batch[truth.variable.key])[1])
            if truth.variable.format is None:
                self._subjects.roles._replace(grouping=truth).check_memory(len(found), self._step)
        labels = set(self._model.classes.labels)
        return [
            level
            for level in truth.merged(found)
            if not level.is_missing and level.label not in labels
        ]

    def run(self, rounds: Sequence[Round], densities: Extended | None) -> None:
        model, names = self._model, self._model.classes.names
        for round in rounds:
            round.listing = Store(self._list_variables()) if round.lists else None
            if round.out:
                round.out.begin(self._out_variables(round))
        if densities:
            densities.begin([Variable(name) for name in names])

        batches = numbered(
            self._step.session.tracked(self._subjects.dataset, "PROC DISCRIM: classifying")
        )
        blocks = _smaller(batches, model.block_rows)
        for batch, used, results, columns in ordered_map(
            lambda b: self._score(b, rounds, bool(densities)), blocks
        ):
            self.rows_read += size_of(batch)
            self.rows_used += used
            if densities:
                densities.append(batch, columns)
            for round, (tally, listed, added) in zip(rounds, results, strict=True):
                round.tally = round.tally + tally if round.tally else tally
                if round.out:
                    round.out.append(batch, added)
                if round.listing:
                    round.listing.append(
                        {v.key: c for v, c in zip(round.listing.variables, listed, strict=True)}
                    )
                    round.marks |= set(listed[3].tolist())

    def _list_variables(self) -> list[Variable]:
        classes, identifier = self._model.classes, self._subjects.identifier
        variables = [
            identifier or Variable("Obs"),
            text_variable(f"From{classes.name}", self.true_labels),
            text_variable(f"Into{classes.name}", [*classes.labels, OTHER]),
            Variable("Mark", 1),
            *map(Variable, classes.names),
        ]
        names = unique_names(variable.name for variable in variables)
        return [
            variable._replace(name=name) for variable, name in zip(variables, names, strict=True)
        ]

    def _has_functions(self, round: Round) -> bool:
        return bool(
            self._model.options.scores and self._model.is_linear and round.name != "CrossVal"
        )

    def _out_variables(self, round: Round) -> list[Variable]:
        model, made = self._model, self._step.session.made_name
        labels = model.classes.labels if self._has_functions(round) else ()
        return [
            *self._scores.variables,
            *(Variable(made(f"{model.options.scores}{label}")) for label in labels),
            *map(Variable, model.classes.names),
            model.classes.variable._replace(name="_INTO_", label=""),
        ]

    def _score(
        self, batch: Batch, rounds: Sequence[Round], wants_densities: bool
    ) -> tuple[Batch, int, list[_Result], list[Values]]:
        model, (_, roles, truth, _, were_fitted) = self._model, self._subjects
        whole_x = roles.matrix(batch)
        complete = complete_rows(whole_x)
        rows = slice(None) if complete.all() else np.flatnonzero(complete)
        x, frequency, weight = (
            whole_x[:, rows],
            roles.masses.frequencies(batch)[rows],
            roles.masses.weights(batch)[rows],
        )

        unknown = len(self.true_labels) - 1
        actual = np.full(x.shape[1], unknown)
        if truth:
            codes, levels = truth.encode(batch[truth.variable.key])
            places = [
                unknown if level.is_missing else self._places.get(level.label, -1)
                for level in levels
            ]
            actual = np.array(places)[codes[rows]]
        dropped = (actual < 0) | ((actual != unknown) & ((frequency == 0) | (weight == 0)))
        actual, frequency = np.where(actual < 0, unknown, actual), np.where(dropped, 0, frequency)

        members = None
        if were_fitted and any(round.name == "CrossVal" for round in rounds):
            members = Membership(np.where(dropped | (actual == unknown), -1, actual), weight)
        empty = np.empty((len(model.levels), 0))
        fitted, left_out = model.rule.scores(x, members) if x.size and rounds else (empty, empty)

        def spread(columns: Array) -> list[Values]:
            """Back to every row, with missing values for those that were not classified."""
            full = np.full((len(columns), len(complete)), np.nan)
            full[:, rows] = np.where(np.isinf(columns), np.nan, columns)
            return [*full]

        results = []
        for round in rounds:
            verdicts = decide(
                left_out if round.name == "CrossVal" else fitted,
                model.prior_terms,
                model.options.threshold,
            )
            listed = (
                self._listed(round, take(batch, rows), actual, verdicts, ~dropped)
                if round.lists
                else []
            )
            added = []
            if round.out:
                if self._scores.variables:
                    added += self._scores.columns(model.canonical, whole_x)
                if self._has_functions(round):
                    constants, coefficients = model.functions()
                    added += spread(constants[:, None] + coefficients @ x)
                into = np.full(len(complete), len(model.levels))
                into[rows] = verdicts.into
                added += [*spread(verdicts.posterior), self._into[into]]
            results.append(
                _Result(Tally.of(actual, unknown + 1, verdicts, frequency), listed, added)
            )
        densities = spread(model.rule.densities(x) if x.size else empty) if wants_densities else []
        return batch, int((~dropped).sum()), results, densities

    def _listed(
        self, round: Round, batch: Batch, actual: Array, verdicts: Verdicts, kept: Array
    ) -> list[Values]:
        model, subjects = self._model, self._subjects
        is_other = verdicts.into == len(model.levels)
        wrong = ((verdicts.into != actual) | is_other) & bool(subjects.truth)
        rows = np.flatnonzero(kept & wrong if round.lists == "errors" else kept)
        marks = np.where(
            is_other,
            np.where(verdicts.tied & ~(verdicts.best < model.options.threshold), 2, 3),
            wrong,
        )
        return [
            batch[subjects.identifier.key if subjects.identifier else ROW_NUMBER][rows],
            text_column(self.true_labels)[actual[rows]],
            text_column([*model.classes.labels, OTHER])[verdicts.into[rows]],
            text_column(["", MISCLASSIFIED, TIED, BELOW_THRESHOLD])[marks[rows]],
            *verdicts.posterior[:, rows],
        ]


def _smaller(batches: Iterable[Batch], rows: int) -> Iterator[Batch]:
    for batch in batches:
        for start in range(0, size_of(batch), rows):
            yield take(batch, slice(start, start + rows))
