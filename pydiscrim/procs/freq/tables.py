"""PROC FREQ's lists, crosstabulations and tests."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pydiscrim.data.dataset import Values
from pydiscrim.data.missing import BLANK
from pydiscrim.data.numbers import Best, Fixed, Format
from pydiscrim.diagnostics import ScriptError, Span
from pydiscrim.output.table import P_VALUE, Column, Table, widest
from pydiscrim.procs.common.crossing import Factor
from pydiscrim.procs.freq.counts import Counts, TablesOptions
from pydiscrim.stats import contingency
from pydiscrim.text import left, right

MOST_CELLS = 1_000_000
_CELL = 8


class _Boxed(Format):
    """A figure that stands one blank short of its cell's wall."""

    def __init__(self, inner: Format) -> None:
        super().__init__(inner.width + 1)
        self._inner = inner

    def text(self, value: Any) -> str:
        return f"{self._inner.text(value)} "


def tables_of(counts: Counts, at: Span) -> Iterator[Table]:
    factors, options = counts.factors, counts.options
    notes = [f"Frequency Missing = {Best(12).text(counts.missing)}"] * bool(counts.missing)
    if not len(counts.counts):
        return
    if (len(factors) == 1 or options.list) and not options.noprint:
        yield _listed(counts, notes)
    if len(factors) == 1:
        if options.chisq:
            yield _equal_proportions(counts.counts)
        return
    *strata, rows, columns = counts.levels
    places = np.unique(np.array([rows * 0, *strata]).T, axis=0, return_inverse=True)[1].ravel()
    for stratum in range(places.max() + 1):
        chosen = places == stratum
        (down, i), (across, j) = (
            np.unique(c[chosen], return_inverse=True) for c in (rows, columns)
        )
        if len(down) * len(across) > MOST_CELLS:
            raise ScriptError(
                f"This table would have more than {MOST_CELLS:,} cells.", at, "Add / LIST."
            )
        grid = np.zeros((len(down), len(across)))
        grid[i, j] = counts.counts[chosen]
        names = f"{factors[-2].variable.name} by {factors[-1].variable.name}"
        titles = [f"Table {f'{stratum + 1} ' * bool(strata)}of {names}"]
        if strata:
            fixed = (
                f"{f.variable.name}={f.labels(c[chosen])[0]}"
                for f, c in zip(factors, strata, strict=False)
            )
            titles.append(f"Controlling for {' '.join(fixed)}")
        if not (options.noprint or options.list):
            yield _crosstab(
                titles, (factors[-2], down), (factors[-1], across), grid, options, notes
            )
        if min(grid.shape) > 1 and options.chisq:
            yield _association(
                titles, grid, _scores(factors[-2], down), _scores(factors[-1], across)
            )
        if grid.shape == (2, 2) and (options.chisq or options.fisher):
            yield _fisher(grid)


def _listed(counts: Counts, notes: list[str]) -> Table:
    options, frequencies = counts.options, counts.counts
    percents = 100 * frequencies / frequencies.sum()
    columns = [
        *(
            f.stub().of(f.labels(codes))
            for f, codes in zip(counts.factors, counts.levels, strict=True)
        ),
        Column("Frequency", "Frequency", _Boxed(Best(8))).of(frequencies),
        *[Column("Percent", "Percent", _Boxed(Fixed(7, 2))).of(percents)] * (not options.nopercent),
    ]
    if not options.nocum:
        columns.append(
            Column("CumFrequency", "Cumulative Frequency", _Boxed(Best(8))).of(frequencies.cumsum())
        )
        if not options.nopercent:
            columns.append(
                Column("CumPercent", "Cumulative Percent", _Boxed(Fixed(7, 2))).of(
                    percents.cumsum()
                )
            )
    if len(counts.factors) > 1:
        return Table.of("List", [], columns, style="ruled", notes=notes)
    label = counts.factors[0].variable.label
    return Table.of("OneWayFreqs", [label] if label else [], columns, style="ruled", notes=notes)


def _crosstab(
    titles: list[str],
    down: tuple[Factor, Values],
    across: tuple[Factor, Values],
    grid: Values,
    options: TablesOptions,
    notes: list[str],
) -> Table:
    full = np.pad(grid, (0, 1))
    full[-1], full[:, -1] = full.sum(axis=0), np.append(grid.sum(axis=1), grid.sum())
    count, percent = _Boxed(Best(max(7, len(f"{grid.sum():.0f}")))), _Boxed(Fixed(7, 2))

    def inside(values: Values) -> Values:
        return np.pad(values, (0, 1), constant_values=BLANK)

    has_percents = not (options.nopercent and options.norow and options.nocol)
    layers = [
        ("Frequency", not (options.nofreq and has_percents), count, full),
        ("Expected", options.expected, _Boxed(Best(6)), inside(contingency.expected_counts(grid))),
        ("Percent", not options.nopercent, percent, 100 * full / grid.sum()),
        ("Row Pct", not options.norow, percent, inside(100 * grid / grid.sum(axis=1)[:, None])),
        ("Col Pct", not options.nocol, percent, inside(100 * grid / grid.sum(axis=0))),
    ]
    shown = [(name, format, values) for name, wanted, format, values in layers if wanted]
    indent = _CELL * (down[0].stub().align == "right")
    origins = [*(right(label, indent) for label in down[0].labels(down[1])), "Total"]
    lines = [
        (label * (not depth), format, values[row])
        for row, label in enumerate(origins)
        for depth, (_, format, values) in enumerate(shown)
        if not np.isnan(values[row]).all()
    ]
    stubs, formats, cells = zip(*lines, strict=True)
    legend = "\n".join(left(name, 9) for name, _, _ in shown)
    stub = down[0].stub()._replace(heading=legend, width=9, align="left")
    labels = [*across[0].labels(across[1]), "Total"]
    columns = [
        Column(label, label, count, _CELL, across[0].stub().align).of(values)
        for label, values in zip(labels, np.array(cells).T, strict=True)
    ]
    columns[-1] = columns[-1][0]._replace(heading="  Total", align="left").of(columns[-1][2])
    names = f"{left(down[0].variable.name, max(9, widest(stubs)))} {across[0].variable.name}"
    return Table.of(
        "CrossTabFreqs",
        [*titles, names],
        [stub.of(stubs), *columns],
        style="boxed",
        row_formats=formats,
        breaks=range(len(shown) - 1, len(grid) * len(shown), len(shown)),
        notes=notes,
    )


def _scores(factor: Factor, codes: Values) -> Values:
    return np.arange(1.0, len(codes) + 1) if factor.variable.is_text else factor.values(codes)


def _association(
    titles: list[str], grid: Values, row_scores: Values, column_scores: Values
) -> Table:
    found = contingency.association(grid, row_scores, column_scores)
    tests = {
        "Chi-Square": found.pearson,
        "Likelihood Ratio Chi-Square": found.likelihood_ratio,
        "Continuity Adj. Chi-Square": found.continuity_adjusted,
        "Mantel-Haenszel Chi-Square": found.mantel_haenszel,
    }
    measures = {
        "Phi Coefficient": found.phi,
        "Contingency Coefficient": found.contingency,
        "Cramer's V": found.cramers_v,
    }
    rows = {name: (test.df, test.statistic, test.p_value) for name, test in tests.items() if test}
    figures = np.array([*rows.values(), *((BLANK, value, BLANK) for value in measures.values())])
    columns = [
        Column("Statistic", "Statistic", role="stub").of([*rows, *measures]),
        Column("DF", "DF", Fixed(6), width=5, fitted=True).of(figures[:, 0]),
        Column("Value", "Value", Fixed(10, 4)).of(figures[:, 1]),
        Column("Prob", "Prob", P_VALUE).of(figures[:, 2]),
    ]
    notes = [f"Sample Size = {Best(12).text(grid.sum())}"]
    if (sparse := (contingency.expected_counts(grid) < 5).mean()) > 0.2:
        notes[:0] = [
            f"WARNING: {Fixed(3).text(100 * sparse)}% of the cells have expected counts less",
            "than 5. Chi-Square may not be a valid test.",
        ]
    return Table.of(
        "ChiSq", [f"Statistics for {titles[0]}", *titles[1:]], columns, style="ruled", notes=notes
    )


def _figures(name: str, title: str, rows: dict[str, tuple[float, Format]]) -> Table:
    values, formats = zip(*rows.values(), strict=True)
    columns = [Column("Label", "", width=34).of(rows), Column("Value", "", Best(12)).of(values)]
    return Table.of(name, [title], columns, style="pairs", row_formats=formats)


def _equal_proportions(counts: Values) -> Table:
    test = contingency.equal_proportions(counts)
    rows = {
        "Chi-Square": (test.statistic, Fixed(10, 4)),
        "DF": (test.df, Fixed(6)),
        "Pr > ChiSq": (test.p_value, P_VALUE),
    }
    return _figures("OneWayChiSq", "Chi-Square Test for Equal Proportions", dict(rows))


def _fisher(grid: Values) -> Table:
    names = (
        "Left-sided Pr <= F",
        "Right-sided Pr >= F",
        "Table Probability (P)",
        "Two-sided Pr <= P",
    )
    rows: dict[str, tuple[float, Format]] = {"Cell (1,1) Frequency (F)": (grid[0, 0], Best(12))}
    rows |= {
        name: (p, P_VALUE) for name, p in zip(names, contingency.fisher_exact(grid), strict=True)
    }
    return _figures("FishersExact", "Fisher's Exact Test", rows)
