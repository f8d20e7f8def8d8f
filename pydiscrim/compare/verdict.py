"""What a comparison found, and how it reads in a CI log."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pydiscrim.diagnostics import listed, plural
from pydiscrim.text import printable

MOST_SHOWN = 40


class Difference(NamedTuple):
    table: str
    problem: str
    line: int = 0  # Of the golden listing, if it has one.


@dataclass
class Verdict:
    golden: str
    tables: int = 0
    numbers: int = 0
    differences: list[Difference] = field(default_factory=list)
    not_compared: set[str] = field(default_factory=set)

    @property
    def agrees(self) -> bool:
        return self.tables > 0 and not self.differences

    def __str__(self) -> str:
        counts = f"{plural(self.tables, 'table')} and {plural(self.numbers, 'number')}"
        if self.agrees:
            lines = [f"Agrees with {self.golden}: {counts}."]
        elif self.tables:
            found = plural(len(self.differences), "difference")
            lines = [f"Differs from {self.golden}: {found} in {counts}.", *self._details()]
        else:
            lines = [f"Nothing was compared: {self.golden} and this run have no table in common."]
            lines += self._details()
        if self.not_compared:
            names = listed([f"PROC {name}" for name in sorted(self.not_compared)])
            lines.append(f"Not compared: {names}, which pydiscrim does not print.")
        return "\n".join(map(printable, lines))

    def _details(self) -> list[str]:
        lines, current = [], None
        for table, problem, line in self.differences[:MOST_SHOWN]:
            lines += [f"  {table}"] * (table != current)
            lines.append(f"    {self.golden}:{line}: {problem}" if line else f"    {problem}")
            current = table
        hidden = len(self.differences) - MOST_SHOWN
        return lines + [f"  ... and {hidden:,} more."] * (hidden > 0)
