"""The counts that one TABLES request asks for."""

from collections.abc import Sequence

import numpy as np

from pydiscrim.data.dataset import Dataset, Values, Variable
from pydiscrim.procs.common.crossing import Factor, crossed
from pydiscrim.syntax.options import DatasetRef, Options, flag, option


class TablesOptions(Options):
    nofreq: bool = flag("Leave out the counts of the cells.")
    nopercent: bool = flag("Leave out percents of the total.", "nopct")
    norow: bool = flag("Leave out row percents.")
    nocol: bool = flag("Leave out column percents.")
    nocum: bool = flag("Leave out the cumulative columns.")
    expected: bool = flag("Show the counts expected under independence.")
    list: bool = flag("Show one line for each cell.")
    missing: bool = flag("Let a missing value be a level.")
    chisq: bool = flag("Test for independence or, with one variable, for equal proportions.")
    fisher: bool = flag("Add Fisher's exact test of a 2 by 2 table.", "exact")
    noprint: bool = flag("Show the tests only.")
    out: DatasetRef | None = option(None, "Write COUNT and PERCENT for each cell.")
    outpct: bool = flag("Add PCT_ROW and PCT_COL to OUT=.")
    not_shown = """
        AGREE ALL BINOMIAL CELLCHI2 CMH CROSSLIST DEVIATION MEASURES MISSPRINT RELRISK RISKDIFF
        TREND
    """.split()
    no_effect = ("PLOTS", "PLOT", "NOWARN")


class Counts:
    """The cells that hold any rows. `levels` has each factor's level in each cell."""

    def __init__(self, factors: Sequence[Factor], mass: Values, options: TablesOptions) -> None:
        self.factors, self.options = factors, options
        rows = np.flatnonzero(mass > 0)
        cells, self._all_levels, size = crossed(factors, rows)
        self._all = np.bincount(cells, mass[rows], size)
        absent = np.any([factor.is_missing[rows] for factor in factors], axis=0)
        self._valid = (np.bincount(cells, absent, size) == 0) | options.missing
        self.counts = self._all[self._valid]
        self.levels = [codes[self._valid] for codes in self._all_levels]
        self.missing = float(self._all[~self._valid].sum())

    def dataset(self) -> Dataset:
        percents = np.where(self._valid, 100 * self._all / self.counts.sum(), np.nan)
        pairs = zip(self.factors, self._all_levels, strict=True)
        columns = [
            *((factor.variable, factor.values(codes)) for factor, codes in pairs),
            (Variable("COUNT", label="Frequency Count"), self._all),
            (Variable("PERCENT", label="Percent of Total Frequency"), percents),
        ]
        if self.options.outpct and len(self.factors) > 1:
            *strata, rows, across = self._all_levels
            columns += [
                (
                    Variable("PCT_ROW", label="Percent of Row Frequency"),
                    self._within(*strata, rows),
                ),
                (
                    Variable("PCT_COL", label="Percent of Column Frequency"),
                    self._within(*strata, across),
                ),
            ]
        return Dataset.of(columns)

    def _within(self, *levels: Values) -> Values:
        """Each cell's percent of the cells that share these levels."""
        margins = np.unique(np.array(levels), axis=1, return_inverse=True)[1].ravel()
        totals = np.bincount(margins, self._all * self._valid)[margins]
        return np.where(self._valid, 100 * self._all / totals, np.nan)
