"""What DISCRIM shows of one round of classification: its list, counts and error rates."""

from collections.abc import Sequence

import numpy as np

from pydiscrim.data.missing import BLANK
from pydiscrim.data.numbers import Best, Fixed, Format
from pydiscrim.output.table import Column, Table, widest
from pydiscrim.procs.common.opening import is_old_release, rows_table
from pydiscrim.procs.discrim import formulas
from pydiscrim.procs.discrim.model import Classifier
from pydiscrim.procs.discrim.scoring import (
    BELOW_THRESHOLD,
    MISCLASSIFIED,
    OTHER,
    TIED,
    Round,
    Scorer,
    Subjects,
)
from pydiscrim.procs.step import Step
from pydiscrim.stats.classify import Tally
from pydiscrim.stats.moments import Array

_KINDS = {"Resub": "Resubstitution", "CrossVal": "Cross-validation", "TestClass": "Classification"}
_FOOTNOTES = {
    MISCLASSIFIED: "Misclassified observation",
    TIED: "Tie for largest probability",
    BELOW_THRESHOLD: "Threshold probability not met",
}
_RATE = Fixed(8, 4)


class RoundReport:
    def __init__(
        self, step: Step, model: Classifier, subjects: Subjects, scorer: Scorer, round: Round
    ) -> None:
        self._step, self._model, self._subjects = step, model, subjects
        self._scorer, self._round, self._classes = scorer, round, model.classes

    def show(self, tally: Tally) -> None:
        name, priors = self._round.name, self._model.priors.values
        if self._round.listing and (rows := self._round.listing.dataset()).size:
            titles = [f"Posterior Probability of Membership in {self._classes.name}"]
            table = Table(f"Post{name}", titles, self._list_columns(), rows, style="listed")
            table.footnotes = self._footnotes()
            self._page("Results", [table])

        has_truth = tally.counts[: tally.classes].any()
        summary = [self._counts(f"Classified{name}", "Percent", tally, percents=True)]
        if name == "TestClass" and not is_old_release(self._step):
            title = "Observation Profile for Test Data"
            summary.insert(
                0, rows_table(self._scorer.rows_read, self._scorer.rows_used, title=title)
            )
        if has_truth:
            rates = {"Rate": tally.error_rates(priors)}
            summary.append(self._rates(f"Error{name}", "Error Count Estimates", "", rates))
        self._page("Summary", summary)

        if self._model.options.asks("posterr"):
            rates = {"Stratified": tally.stratified_errors(priors)} if has_truth else {}
            rates["Unstratified"] = tally.unstratified_errors(priors)
            averages = self._counts(
                f"AvePost{name}", "Average Posterior Probabilities", tally, percents=False
            )
            title = "Posterior Probability Error Rate Estimates"
            self._page(
                "Results", [averages, self._rates(f"PostErr{name}", title, "Estimate", rates)]
            )

    def _page(self, kind: str, tables: Sequence[Table]) -> None:
        name, dataset = self._round.name, self._subjects.dataset.name
        data = "Test" if name == "TestClass" else "Calibration"
        rule = formulas.rule_name(self._model)
        self._step.ods.new_page(
            [
                f"Classification {kind} for {data} Data: {dataset}",
                f"{_KINDS[name]} {kind} using {rule}",
            ]
        )
        tables[0].formulas = formulas.classification(self._model, crossvalidated=name == "CrossVal")
        self._step.ods.show(*tables)

    def _list_columns(self) -> list[Column]:
        classes, subjects = self._classes, self._subjects
        first = Column("Obs", "Obs", Fixed(15), role="stub", fitted=True)
        if identifier := subjects.identifier:
            format = self._step.session.formats.of(identifier)
            first = Column(identifier.name, identifier.name, format, role="stub", fitted=True)
        origin = classes.stub_column("From", 6)
        into = origin._replace(heading=f"Classified into {classes.name}", width=10)
        cells = widest(classes.labels)
        return [
            first,
            origin if subjects.truth else origin._replace(role="hidden"),
            into,
            Column("Mark", "", role="mark"),
            *(
                Column(name, label, Fixed(6, 4), preferred=cells)
                for name, label in zip(classes.names, classes.labels, strict=True)
            ),
        ]

    def _footnotes(self) -> list[str]:
        return [
            f"{mark} {meaning}" for mark, meaning in _FOOTNOTES.items() if mark in self._round.marks
        ]

    def _counts(self, name: str, measure: str, tally: Tally, *, percents: bool) -> Table:
        """Two lines for each true class: counts, and under them percents or mean posteriors."""
        classes, labels = self._classes, self._scorer.true_labels
        # The missing class comes first. A class with no rows here has no line.
        order = [-1, *range(len(labels) - 1)] if self._subjects.truth else []
        order = [row for row in order if tally.counts[row].any()]
        width = tally.classes + bool(tally.counts[:, -1].any())
        counts = np.vstack([tally.counts[order], tally.counts.sum(axis=0)])[:, :width]
        if percents:
            counts = np.column_stack([counts, counts.sum(axis=1)])
            below = 100 * counts / counts[:, -1:]
        else:
            below = (
                np.vstack([tally.posteriors[order], tally.posteriors.sum(axis=0)])[:, :width]
                / counts
            )
        blank = np.full(counts.shape[1], BLANK)
        priors = np.concatenate([self._model.priors.values, blank[tally.classes :]])
        rows = np.vstack([np.hstack([counts, below]).reshape(-1, len(blank)), priors, blank])

        stubs = [
            line
            for label in (*(labels[row] for row in order), "Total", "Priors")
            for line in (label, "")
        ]
        stub = classes.stub_column("From", 6)
        stub = stub if self._subjects.truth else stub._replace(heading="", width=10)
        extra = [OTHER] * (width > tally.classes) + ["Total"] * percents
        columns = classes._replace(labels=[*classes.labels, *extra], names=[*classes.names, *extra])
        count = Fixed(max(7, len(f"{counts.max():.0f}")))
        formats: list[Format] = [count, Fixed(7, 2 if percents else 4)] * len(counts) + [
            Best(7)
        ] * 2
        return Table.of(
            name,
            [f"Number of Observations and {measure} Classified into {classes.name}"],
            [stub.of(stubs), *columns.columns(rows, count)],
            gap=6,
            row_formats=formats,
            breaks=range(1, len(rows) - 1, 2),
            space_after=1,
        )

    def _rates(self, name: str, title: str, heading: str, rates: dict[str, Array]) -> Table:
        classes = self._classes
        rows = np.array([*rates.values(), np.append(self._model.priors.values, BLANK)])
        columns = [
            Column("Type", heading, width=12, role="stub").of([*rates, "Priors"]),
            *classes.columns(rows[:, :-1], _RATE),
            Column("Total", "Total", _RATE).of(rows[:, -1]),
        ]
        return Table.of(name, [f"{title} for {classes.name}"], columns)
