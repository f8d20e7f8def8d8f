"""PROC MEANS, and PROC SUMMARY, which prints only if it is asked to."""

from collections.abc import Sequence
from functools import cache
from typing import Literal

import numpy as np

from pydiscrim.data.dataset import Batch, Dataset, Values, Variable
from pydiscrim.data.missing import BLANK
from pydiscrim.data.numbers import Fixed, Format, PValue
from pydiscrim.output.table import Column, Filled, Table
from pydiscrim.procs.common.columns import variable_stubs
from pydiscrim.procs.common.crossing import ORDER_HELP, Factor, Order, crossed
from pydiscrim.procs.means.request import Request, read_request
from pydiscrim.procs.means.statistics import ALIASES, STATISTICS, Convention
from pydiscrim.procs.step import BY_HELP, InputOptions, Masses, Procedure, Step
from pydiscrim.stats.summaries import Summary
from pydiscrim.syntax.clauses import split_at
from pydiscrim.syntax.lists import resolve
from pydiscrim.syntax.options import FRACTION, flag, option

_PRINTED = ["N", "MEAN", "STD", "MIN", "MAX"]
_WRITTEN = ["N", "MIN", "MAX", "MEAN", "STD"]


class MeansOptions(InputOptions):
    noprint: bool = flag("Show nothing.")
    print: bool = flag("Make PROC SUMMARY show its table.")
    nway: bool = flag("Write only the cells of all the CLASS variables together.")
    missing: bool = flag("Let a missing CLASS value be a level.")
    nonobs: bool = flag("Leave out the N Obs column.")
    maxdec: int | None = option(None, "The number of decimals.", between=(0, 8))
    fw: int = option(12, "The width of each statistic.", between=(4, 32))
    order: Order = option("INTERNAL", ORDER_HELP, synonyms={"UNFORMATTED": "INTERNAL"})
    vardef: Literal["DF", "N", "WDF", "WEIGHT"] = option(
        "DF", "The divisor of variances.", synonyms={"WGT": "WEIGHT"}
    )
    alpha: float = option(0.05, "For confidence limits.", between=FRACTION)
    clm: bool = flag("LCLM and UCLM.")
    not_shown = ("PRINTALLTYPES",)
    no_effect = ("THREADS", "NOTHREADS", "STACKODSOUTPUT", "STACKODS")

    @property
    def statistics(self) -> list[str]:
        asked = (["LCLM", "UCLM"] if name == "clm" else [name.upper()] for name in self.given)
        return [name for names in asked for name in names if name in STATISTICS] or _PRINTED


for _name, _statistic in STATISTICS.items():
    _aliases = [alias for alias, name in ALIASES.items() if name == _name]
    _help = " ".join(_statistic.heading.format(95).split()) + "."
    MeansOptions.declared[_name.lower()] = flag(_help, *_aliases)._replace(type=bool)


class _Cells:
    """The rows of one BY group, summarized by some of the CLASS variables."""

    def __init__(
        self,
        whole: Batch,
        rows: Values,
        factors: Sequence[Factor],
        masses: Masses,
        convention: Convention,
    ) -> None:
        cells, self.levels, self.count = crossed(factors, rows)
        frequency = masses.frequencies(whole)[rows]
        weight = masses.weights(whole)[rows] if masses.weight else None
        self.sizes = np.bincount(cells, frequency, self.count)
        self._convention = convention
        self._summary = cache(
            lambda key: Summary(whole[key][rows], cells, self.count, frequency, weight)
        )

    def values(self, statistic: str, variable: Variable) -> Values:
        values = STATISTICS[statistic].compute(self._summary(variable.key), self._convention)
        return np.where(np.isfinite(values), values, np.nan)


class _Decimals(Fixed):
    """Seven decimals, and for larger numbers two."""

    def number(self, value: float) -> str:
        size = abs(value)
        if 0 < size < 1e-7:
            return f"{value:.6E}".replace("E-0", "E-")
        decimals = 0 if not size else 7 if size < 1000 else 2
        return Fixed(self.width, decimals).number(value)

    cells = Format.cells


def run(step: Step, options: MeansOptions) -> None:
    dataset = step.input(options.data)
    names, class_options = split_at(step.terms("CLASS"), "/")
    options.update(class_options, "CLASS", step.log)
    classes, masses = resolve(names, dataset.variables, dataset.name), step.masses(dataset)
    analysed = step.analysed(dataset, *classes, *masses) * (
        step.name == "MEANS" or bool(step.last("VAR"))
    )
    requests = [read_request(statement.rest, analysed) for statement in step.statements("OUTPUT")]
    written: list[list[Dataset]] = [[] for _ in requests]
    prints = not options.noprint if step.name == "MEANS" else options.print
    convention = Convention(options.vardef, options.alpha)
    for number, group in enumerate(step.groups(dataset)):
        whole = group.dataset.whole(v.key for v in (*classes, *analysed, *masses) if v)
        factors = [Factor.of(step.grouping(v), whole[v.key], options.order, None) for v in classes]
        absent = [factor.is_missing for factor in factors if not options.missing]
        rows = np.flatnonzero(masses.counted(whole) & ~np.any(absent, axis=0))
        if prints and len(rows):
            step.ods.by_group(group.line, group.values, new_page=not number)
            step.ods.show(
                _table(options, factors, analysed, _Cells(whole, rows, factors, masses, convention))
            )
        last = 2 ** len(factors) - 1
        for kind in range(last * options.nway, last + 1) if requests and len(rows) else ():
            active = [f for place, f in enumerate(factors[::-1]) if kind >> place & 1][::-1]
            cells = _Cells(whole, rows, active, masses, convention)
            for request, parts in zip(requests, written, strict=True):
                parts.append(
                    _rows(request, analysed, classes, active, cells, kind).with_constants(
                        group.values
                    )
                )
    for request, parts in zip(requests, written, strict=True):
        step.save(request.out, Dataset.united(parts))


def _rows(
    request: Request,
    analysed: Sequence[Variable],
    classes: Sequence[Variable],
    active: Sequence[Factor],
    cells: _Cells,
    kind: int,
) -> Dataset:
    known = {f.variable: f.values(codes) for f, codes in zip(active, cells.levels, strict=True)}
    columns = [(v, known.get(v, v.repeated(v.missing, cells.count))) for v in classes]
    columns += [
        (Variable("_TYPE_"), np.full(cells.count, float(kind))),
        (Variable("_FREQ_"), cells.sizes),
    ]
    if request.wanted or not analysed:
        return Dataset.of(
            [*columns, *((v, cells.values(name, source)) for name, source, v in request.wanted)]
        )
    return Dataset.of(
        [
            *((variable, values.repeat(len(_WRITTEN))) for variable, values in columns),
            (Variable("_STAT_", 8), np.array(_WRITTEN * cells.count, object)),
            *(
                (v, np.array([cells.values(name, v) for name in _WRITTEN]).T.ravel())
                for v in analysed
            ),
        ]
    )


def _table(
    options: MeansOptions, factors: Sequence[Factor], analysed: Sequence[Variable], cells: _Cells
) -> Table:
    height = max(len(analysed), 1)
    columns: list[Filled] = []
    is_new = np.arange(cells.count) == 0
    for factor, codes in zip(factors, cells.levels, strict=True):
        is_new[1:] |= codes[1:] != codes[:-1]
        labels = (
            label * new for label, new in zip(factor.labels(codes), is_new.tolist(), strict=True)
        )
        stub = factor.stub()._replace(heading=factor.variable.caption)
        columns.append(
            stub._replace(preferred=min(len(stub.heading), 20)).of(
                text for label in labels for text in [label] + [""] * (height - 1)
            )
        )
    if (factors and not options.nonobs) or not analysed:
        sizes = np.full((cells.count, height), BLANK)
        sizes[:, 0] = cells.sizes
        columns.append(
            Column("NObs", "N\nObs", Fixed(15), role="stub", fitted=True).of(sizes.ravel())
        )
    if len(analysed) > 1:
        columns += variable_stubs([*analysed] * cells.count)
    for name in options.statistics if analysed else ():
        statistic = STATISTICS[name]
        heading = statistic.heading.format(f"{100 - 100 * options.alpha:g}")
        column = Column(
            statistic.name, heading, _format(options, name), fitted=name in ("N", "NMISS")
        )
        columns.append(column.of(np.array([cells.values(name, v) for v in analysed]).T.ravel()))
    titles = [f"Analysis Variable : {v.name} {v.label}".rstrip() for v in analysed if height == 1]
    breaks = range(height - 1, cells.count * height - 1, height)
    return Table.of("Summary", titles, columns, style="ruled", breaks=breaks)


def _format(options: MeansOptions, name: str) -> Format:
    fixed = {"N": Fixed(15), "NMISS": Fixed(15), "T": Fixed(7, 2), "PROBT": PValue(8, 4)}
    usual = _Decimals(options.fw) if options.maxdec is None else Fixed(options.fw, options.maxdec)
    return fixed.get(name, usual)


STATEMENTS = {
    "VAR": "The variables to summarize; by default every numeric one that has no other role.",
    "CLASS": "Variables whose levels divide the rows. MISSING and ORDER= may follow a slash.",
    "BY": BY_HELP,
    "FREQ": "A variable that says how many times each row counts.",
    "WEIGHT": "A variable that weights each row.",
    "OUTPUT": "Write statistics: `output out=m mean=a b std(x)=s / autoname;`",
}
PROCEDURE = Procedure(MeansOptions, STATEMENTS, run)
