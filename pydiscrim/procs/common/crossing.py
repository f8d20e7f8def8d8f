"""Sort rows into the cells of some classification variables, for MEANS and FREQ."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from pydiscrim.data.dataset import Values, Variable
from pydiscrim.data.levels import Grouping, Level
from pydiscrim.output.table import Column

Order: TypeAlias = Literal["INTERNAL", "FORMATTED", "DATA", "FREQ"]
ORDER_HELP = "The order of levels: by value, by label, as they first come, or by falling count."


class Factor(NamedTuple):
    grouping: Grouping
    codes: Values
    levels: Sequence[Level]

    @classmethod
    def of(cls, grouping: Grouping, values: Values, order: Order, mass: Values | None) -> "Factor":
        codes, levels = grouping.encode(values, by_label=order == "FORMATTED")
        if order in ("INTERNAL", "FORMATTED"):
            return cls(grouping, codes, levels)
        firsts = np.unique(codes, return_index=True)[1]
        places = np.argsort(firsts if order == "DATA" else -np.bincount(codes, mass), kind="stable")
        return cls(grouping, np.argsort(places)[codes], [levels[place] for place in places])

    @property
    def variable(self) -> Variable:
        return self.grouping.variable

    @property
    def is_missing(self) -> Values:
        return np.array([level.is_missing for level in self.levels], bool)[self.codes]

    def labels(self, codes: Values) -> list[str]:
        return [self.levels[code].label for code in codes.tolist()]

    def values(self, codes: Values) -> Values:
        return self.variable.column([level.value for level in self.levels])[codes]

    def stub(self) -> Column:
        name, is_text = self.variable.name, self.grouping.format.aligns_left
        return Column(name, name, align="left" if is_text else "right", role="stub")


def crossed(factors: Sequence[Factor], rows: Values) -> tuple[Values, list[Values], int]:
    """Each of the rows' cells; each factor's level in each cell; and the number of cells."""
    cells, count = np.zeros(len(rows), np.intp), 1
    levels: list[Values] = []
    for factor in factors:
        size = max(len(factor.levels), 1)
        found, cells = np.unique(cells * size + factor.codes[rows], return_inverse=True)
        levels, count = [*(codes[found // size] for codes in levels), found % size], len(found)
    return cells, levels, count
