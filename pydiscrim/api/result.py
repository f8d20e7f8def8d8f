"""What a run returns. Tables and data sets become DataFrames when they are first asked for."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from pydiscrim.data.dataset import Dataset
from pydiscrim.data.frames import to_frame
from pydiscrim.diagnostics import Diagnostic, Severity, listed
from pydiscrim.output.ods import Placed, as_dataset
from pydiscrim.output.table import Table


class Frames(Mapping[str, pd.DataFrame]):
    """As in SAS, names may be in any letter case."""

    def __init__(self, datasets: Mapping[str, Dataset]) -> None:
        self._datasets = datasets
        self._names = {name.upper(): name for name in datasets}
        self._frames: dict[str, pd.DataFrame] = {}

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self:
            raise KeyError(f"{name} is not here. There are: {listed(list(self), 40) or 'none'}.")
        if (key := self._names[name.upper()]) not in self._frames:
            self._frames[key] = to_frame(self._datasets[key])
        return self._frames[key]

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name.upper() in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._datasets)

    def __len__(self) -> int:
        return len(self._datasets)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self)})"


class Tables(Frames):
    """A step's tables of one name are stacked, as by ODS OUTPUT. A later step's is `Name#2`."""

    def __init__(self, items: Sequence[Placed]) -> None:
        self._tables = [(item, page) for item, page in items if isinstance(item, Table)]
        steps: dict[tuple[str, int], list[Placed]] = {}
        for table, page in self._tables:
            steps.setdefault((table.name, page.step), []).append(Placed(table, page))
        datasets, seen = {}, Counter[str]()
        for (name, _), tables in steps.items():
            seen[name] += 1
            datasets[name if seen[name] == 1 else f"{name}#{seen[name]}"] = as_dataset(tables)
        super().__init__(datasets)

    def all(self, name: str) -> list[pd.DataFrame]:
        """Each table of that name as it was printed, with its titles in `attrs`."""
        frames = []
        for table, page in self._tables:
            if table.name.upper() == name.upper():
                frames.append(frame := to_frame(as_dataset([Placed(table, page)])))
                frame.attrs |= {"titles": [*page.subtitles, *table.titles], "by": page.by_line}
        return frames


class Record(NamedTuple):
    listing: str
    log: str
    diagnostics: list[Diagnostic]
    items: Sequence[Placed]
    datasets: Mapping[str, Dataset]


class Result:
    def __init__(self, record: Record) -> None:
        self._record = record
        self.listing = record.listing
        self.log = record.log
        self.diagnostics = record.diagnostics
        self.datasets = Frames(record.datasets)

    @cached_property
    def tables(self) -> Tables:
        return Tables(self._record.items)

    def __str__(self) -> str:
        return self.listing

    def __repr__(self) -> str:
        return self.listing.replace("\f", "\n") or f"<pydiscrim result: {list(self.datasets)}>"

    def _repr_html_(self) -> str:
        from pydiscrim.output.html import fragment

        return fragment(self._record.items, self.diagnostics)


class RunError(Exception):
    """A step failed. `result` holds what the other steps made."""

    def __init__(self, result: Result) -> None:
        errors = (one for one in result.diagnostics if one.severity is Severity.ERROR)
        super().__init__("\n".join(map(str, errors)))
        self.result, self.log, self.diagnostics = result, result.log, result.diagnostics

    def _render_traceback_(self) -> list[str]:
        """In a notebook, the script's own line says more than a Python traceback."""
        return str(self).split("\n")
