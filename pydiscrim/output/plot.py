"""What a picture shows. Drawing it is left to `figures`, so that matplotlib loads only then."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import NDArray

Array = NDArray[Any]


class Points(NamedTuple):
    x: Array
    y: Array
    group: Array | None = None  # A place among the plot's groups; -1 for none.
    flagged: Array | None = None  # Misclassified rows, which get a ring.
    joined: bool = False
    labels: Sequence[str] = ()


class Ellipses(NamedTuple):
    """For each group, the region that holds a new row, or the mean, with this confidence."""

    x: Array
    y: Array
    group: Array | None = None
    confidence: float = 0.95
    of_mean: bool = False


class Distribution(NamedTuple):
    x: Array
    group: Array | None = None
    smooth: bool = False  # A density curve, in place of a histogram.


class Regions(NamedTuple):
    """The group that each point of a grid goes to."""

    x: Array
    y: Array
    group: Array


class Heatmap(NamedTuple):
    counts: Array
    rows: Sequence[str]
    columns: Sequence[str]


Layer: TypeAlias = Points | Ellipses | Distribution | Regions | Heatmap


class Axes(NamedTuple):
    x_label: str
    y_label: str
    layers: Sequence[Layer]


class Plot(NamedTuple):
    name: str
    title: str
    grid: Sequence[Sequence[Axes]]
    groups: Sequence[str] = ()
    legend: str = ""
