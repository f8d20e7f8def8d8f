"""The picture of canonical scores, and the thinned rows that every picture is drawn from."""

from typing import NamedTuple

import numpy as np

from pydiscrim.data.dataset import ROW_NUMBER, Dataset, numbered, take
from pydiscrim.output.plot import Axes, Distribution, Ellipses, Layer, Plot, Points
from pydiscrim.procs.common.calibration import Calibration, complete_rows
from pydiscrim.stats.canonical import Canonical
from pydiscrim.stats.moments import Array

MOST_POINTS = 2000
FEWEST_OUTLINED = 8


class Pictured(NamedTuple):
    x: Array
    classes: Array  # -1 for a row of no known class.
    caption: str


def pictured_rows(calibration: Calibration, dataset: Dataset) -> Pictured:
    roles, chance = calibration.roles, MOST_POINTS / max(dataset.size, 1)
    draws = np.random.default_rng(0)
    thinned = dataset.transformed(
        lambda batches: (
            take(b, draws.random(len(b[ROW_NUMBER])) < chance) for b in numbered(batches)
        )
    ).whole()
    x = roles.matrix(thinned)
    rows = complete_rows(x)
    places = {label: place for place, label in enumerate(calibration.labels)}
    labels = roles.grouping.labels(thinned[roles.grouping.variable.key])[rows]
    caption = f" (a sample of {rows.sum():,} rows)" if chance < 1 else ""
    return Pictured(x[:, rows], np.array([places.get(label, -1) for label in labels], int), caption)


def scores_plot(
    calibration: Calibration, canonical: Canonical, rows: Pictured, wrong: Array | None = None
) -> Plot:
    scores, shares = canonical.scores(rows.x), canonical.roots / canonical.roots.sum()
    names = [
        f"Can{i + 1} ({share:.1%} of the separation)"
        for i, share in enumerate(np.nan_to_num(shares))
    ]
    layers: list[Layer]
    if len(scores) > 1:
        # The ellipse of a small class is too uncertain to show, and would dwarf the rest.
        sizes = np.bincount(rows.classes + 1)[rows.classes + 1]
        layers = [
            Ellipses(scores[0], scores[1], np.where(sizes < FEWEST_OUTLINED, -1, rows.classes)),
            Points(scores[0], scores[1], rows.classes, wrong),
        ]
        axes = Axes(names[0], names[1], layers)
    else:
        rug = Points(scores[0], np.zeros_like(scores[0]), rows.classes, wrong)
        axes = Axes("Can1", "Density", [Distribution(scores[0], rows.classes, smooth=True), rug])
    title = f"Canonical scores by {calibration.roles.class_name}{rows.caption}"
    return Plot(
        "CanonicalScores", title, [[axes]], calibration.labels, calibration.roles.class_name
    )
