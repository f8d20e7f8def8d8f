"""The pictures of a classification: scores, decision regions and the confusion matrix."""

from collections.abc import Iterator

import numpy as np

from pydiscrim.data.dataset import Dataset
from pydiscrim.output.plot import Axes, Heatmap, Plot, Points, Regions
from pydiscrim.procs.common.pictures import Pictured, pictured_rows, scores_plot
from pydiscrim.procs.discrim.formulas import rule_name
from pydiscrim.procs.discrim.model import Classifier, Fitted
from pydiscrim.procs.discrim.scoring import OTHER, Round
from pydiscrim.stats.classify import Tally, decide
from pydiscrim.stats.moments import Array

_GRID = 200
_KINDS = {"Resub": "resubstitution", "CrossVal": "cross-validation", "TestClass": "test data"}


def _assigned(model: Classifier, x: Array) -> Array:
    return decide(model.rule.scores(x, None)[0], model.prior_terms, model.options.threshold).into


def rule_plots(model: Fitted, dataset: Dataset) -> Iterator[Plot]:
    rows = pictured_rows(model.calibration, dataset)
    if not rows.x.size:
        return
    wrong = (_assigned(model, rows.x) != rows.classes) & (rows.classes >= 0)
    yield scores_plot(model.calibration, model.canonical, rows, wrong)
    if len(rows.x) <= 2:
        yield _regions(model, rows, wrong)


def _regions(model: Fitted, rows: Pictured, wrong: Array) -> Plot:
    names = [variable.caption for variable in model.roles.variables]
    ticks = [
        np.linspace(values.min() - margin, values.max() + margin, _GRID)
        for values in rows.x
        for margin in [0.08 * np.ptp(values) or 1.0]
    ]
    if len(ticks) == 2:
        grid = np.array(np.meshgrid(*ticks)).reshape(2, -1)
        regions = Regions(ticks[0], ticks[1], _assigned(model, grid).reshape(_GRID, _GRID))
        axes = Axes(
            names[0], names[1], [regions, Points(rows.x[0], rows.x[1], rows.classes, wrong)]
        )
    else:  # Each true class gets a line of its own.
        lines = np.array([min(rows.classes.min(), 0) - 0.5, len(model.levels) - 0.5])
        regions = Regions(ticks[0], lines, np.tile(_assigned(model, ticks[0][None]), (2, 1)))
        points = Points(rows.x[0], rows.classes.astype(float), rows.classes, wrong)
        axes = Axes(names[0], "", [regions, points])
    title = f"Decision regions: {rule_name(model).lower()}{rows.caption}"
    return Plot("DecisionRegions", title, [[axes]], model.classes.labels, model.classes.name)


def confusion_plot(model: Classifier, round: Round, tally: Tally) -> Plot:
    labels, counts = model.classes.labels, tally.counts[: tally.classes]
    columns = [*labels, *[OTHER] * bool(counts[:, -1].any())]
    name = model.classes.name
    axes = Axes(
        f"Classified into {name}",
        f"From {name}",
        [Heatmap(counts[:, : len(columns)], labels, columns)],
    )
    return Plot(f"Confusion{round.name}", f"Confusion matrix: {_KINDS[round.name]}", [[axes]])
