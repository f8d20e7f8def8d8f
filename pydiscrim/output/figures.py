"""Draw a `Plot` with matplotlib, on a figure of its own, leaving no setting changed."""

import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from io import BytesIO
from typing import Any

import matplotlib
import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from pydiscrim.output.plot import (
    Array,
    Axes,
    Distribution,
    Ellipses,
    Heatmap,
    Plot,
    Points,
    Regions,
)
from pydiscrim.stats.shapes import confidence_ellipse, density_curve
from pydiscrim.text import cut, printable, width, wrap

MOST_POINTS = 5000
_MOST_LABELS = 200
_MOST_NAMED = 24  # Groups in a legend, or rows of a heat map.
# Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes repeat the message.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#333333")
_MARKERS = "os^DvP<>Xph"
_GREY, _INK = "#8a8f98", "#1c2330"
_CHINESE_FONTS = (
    "Microsoft YaHei,PingFang SC,Noto Sans CJK SC,Noto Sans CJK JP,SimHei,Heiti TC,"
    "WenQuanYi Micro Hei,Arial Unicode MS"
).split(",")


@cache
def _style() -> dict[Any, Any]:
    installed = {font.name for font in fontManager.ttflist}
    return {
        "font.family": [
            "DejaVu Sans",
            *(f for f in _CHINESE_FONTS if f in installed),
            "sans-serif",
        ],
        "font.size": 9,
        "text.parse_math": False,
        "text.usetex": False,
        "axes.formatter.use_mathtext": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": _GREY,
        "svg.fonttype": "none",
        "svg.hashsalt": "pydiscrim",
    }


def render(plot: Plot, kinds: Sequence[str]) -> dict[str, bytes]:
    """A glyph that no font has would raise a warning. In SVG the viewer supplies it."""
    with (
        matplotlib.rc_context(_style()),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        figure, files = _figure(plot), {}
        for kind in kinds:
            unstamped = dict.fromkeys(
                ("Date", "Creator", "Format", "Type") if kind == "svg" else ["Software"]
            )
            figure.savefig(file := BytesIO(), format=kind, dpi=150, metadata=unstamped)
            files[kind] = file.getvalue()
    return files


def _short(text: str, cells: int = 40) -> str:
    return printable(text if width(text) <= cells else cut(text, cells - 1) + "…")


def _figure(plot: Plot) -> Figure:
    size = len(plot.grid)
    inches = (6.8, 4.4) if size == 1 else (2 + 1.6 * size, 0.6 + 1.6 * size)
    if isinstance(counts := plot.grid[0][0].layers[0], Heatmap):
        side = min(0.4 * len(counts.rows), 4)
        inches = (3.4 + side, 1.8 + side)
    figure = Figure(figsize=inches, layout="constrained")
    panes = figure.subplots(size, len(plot.grid[0]), squeeze=False, sharex="col")
    for (row, column), pane in np.ndenumerate(panes):
        axes = plot.grid[row][column]
        _draw(pane, axes, plot.groups)
        pane.set_xlabel(_short(axes.x_label, 70 if size == 1 else 22) * (row == size - 1))
        pane.set_ylabel(_short(axes.y_label, 50 if size == 1 else 22) * (column == 0))
        if size > 1 and row == column:
            pane.set_yticks([])
        pane.tick_params(labelleft=column == (size > 1 and row == 0))
    figure.suptitle("\n".join(wrap(printable(plot.title), 75)[:3]), fontsize=11, color=_INK)
    if keys := _legend(plot):
        labels, handles = zip(*keys, strict=True)
        figure.legend(
            handles,
            labels,
            title=_short(plot.legend, 24),
            loc="outside right center",
            frameon=False,
            alignment="left",
        )
    return figure


def _look(group: int) -> dict[str, Any]:
    if group < 0:
        return {"color": _GREY, "marker": "x"}
    return {"color": _COLOURS[group % len(_COLOURS)], "marker": _MARKERS[group % len(_MARKERS)]}


def _legend(plot: Plot) -> list[tuple[str, Line2D]]:
    """Each label begins with a blank, because matplotlib hides one that begins with `_`."""
    shown = plot.groups if len(plot.groups) <= _MOST_NAMED else ()
    keys = [(f" {_short(name, 24)}", _look(place)) for place, name in enumerate(shown)]
    points = [
        one for row in plot.grid for axes in row for one in axes.layers if isinstance(one, Points)
    ]
    if any(one.group is not None and (one.group < 0).any() for one in points):
        keys.append((" (unknown)", _look(-1)))
    if any(one.flagged is not None and one.flagged.any() for one in points):
        ring = {"color": _INK, "marker": "o", "fillstyle": "none", "markersize": 10}
        keys.append((" misclassified", ring))
    return [(label, Line2D([], [], linestyle="", **look)) for label, look in keys]


def _groups(group: Array | None, *columns: Array) -> Iterator[tuple[int, Array]]:
    """Each group, with the rows of it that can be drawn."""
    codes = np.zeros(len(columns[0]), int) if group is None else group
    usable = (np.abs(columns) < 1e150).all(axis=0)
    for code in np.unique(codes[usable]).tolist():
        yield code, np.flatnonzero(usable & (codes == code))


def _draw(pane: Any, axes: Axes, groups: Sequence[str]) -> None:
    for number, layer in enumerate(axes.layers):
        match layer:
            case Points():
                earlier = sum(
                    isinstance(one, Points) and one.joined == layer.joined
                    for one in axes.layers[:number]
                )
                _points(pane, layer, earlier)
            case Ellipses():
                for code, rows in _groups(layer.group, layer.x, layer.y):
                    if code >= 0 and len(rows) > 2:
                        outline = confidence_ellipse(
                            layer.x[rows], layer.y[rows], layer.confidence, of_mean=layer.of_mean
                        )
                        colour = _look(code)["color"]
                        pane.fill(*outline, facecolor=(colour, 0.08), edgecolor=colour, linewidth=1)
            case Distribution():
                _distribution(pane, layer)
            case Regions():
                tints = np.array(
                    [to_rgb(_look(code)["color"]) for code in range(len(groups))] + [(1, 1, 1)]
                )
                extent = (*layer.x[[0, -1]], *layer.y[[0, -1]])
                pane.imshow(
                    0.8 + 0.2 * tints[layer.group],
                    extent=extent,
                    origin="lower",
                    aspect="auto",
                    interpolation="none",
                )
                if not axes.y_label:
                    pane.set_yticks(range(len(groups)), [_short(name, 20) for name in groups])
            case Heatmap():
                _heatmap(pane, layer)


def _points(pane: Any, points: Points, earlier: int) -> None:
    """Layers with no groups of their own differ by the number of `earlier` ones."""
    x, y, step = points.x, points.y, -(-len(points.x) // MOST_POINTS)
    size = 22 if len(x) < 400 else 7
    for code, every in _groups(points.group, x, y):
        rows = every[:: min(step, -(-len(every) // 20))]
        look = _look(earlier if points.group is None else code)
        if points.joined:
            pane.plot(
                x[rows], y[rows], color=look["color"], marker="o" * (len(x) < 40), markersize=4
            )
        else:
            pane.scatter(x[rows], y[rows], size, alpha=0.85, linewidths=1.2 * (code < 0), **look)
        for row in rows.tolist() if 0 < len(points.labels) <= _MOST_LABELS else ():
            pane.annotate(
                _short(points.labels[row], 20),
                (x[row], y[row]),
                (4, 4),
                textcoords="offset points",
                fontsize=8,
            )
    if points.flagged is not None:
        rings = (x[points.flagged], y[points.flagged], 4.5 * size)
        pane.scatter(*rings, facecolors="none", edgecolors=_INK, linewidths=size / 28)
    if step > 1:
        pane.set_title(f"1 row in {step:,} is drawn", loc="right", fontsize=7, color=_GREY)
    if len(x) and not (x % 1).any():
        pane.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))


def _distribution(pane: Any, layer: Distribution) -> None:
    groups = [(code, layer.x[rows]) for code, rows in _groups(layer.group, layer.x) if code >= 0]
    low, high = (end([end(x) for _, x in groups] or [0]) for end in (np.min, np.max))
    margin = 0.5 * max(abs(low), 1) * (high - low <= 1e-12 * abs(low))
    edges = np.linspace(low - margin, high + margin, 1 + int(np.clip(len(layer.x) ** 0.5, 6, 50)))
    for code, values in groups:
        colour = _look(code)["color"]
        if not layer.smooth:
            heights = np.histogram(values, edges, density=True)[0]
            pane.stairs(
                heights, edges, fill=True, facecolor=(colour, 0.45), edgecolor=colour, linewidth=0.8
            )
        elif np.ptp(values):
            pane.fill_between(*density_curve(values), facecolor=(colour, 0.15), edgecolor=colour)


def _heatmap(pane: Any, layer: Heatmap) -> None:
    shares = layer.counts / layer.counts.sum(axis=1, keepdims=True).clip(1)
    pane.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="none")
    pane.spines[:].set_visible(False)
    pane.tick_params(length=0)
    if len(layer.rows) > _MOST_NAMED:
        return
    rows, columns = ([_short(name, 20) for name in names] for names in (layer.rows, layer.columns))
    slant = {"rotation": 35, "ha": "right"} if len(columns) * max(map(width, columns)) > 70 else {}
    pane.set_xticks(range(len(columns)), columns, **slant)
    pane.set_yticks(range(len(rows)), rows)
    for (row, column), count in np.ndenumerate(layer.counts):
        colour = "white" if shares[row, column] > 0.6 else _INK if count else _GREY
        pane.text(
            column,
            row,
            f"{count:.0f}",
            ha="center",
            va="center",
            color=colour,
            size=min(11, 130 / len(columns)),
        )
