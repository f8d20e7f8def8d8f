"""A data set: variables, and rows that can be read again and again in batches.

A batch maps each variable's key to a NumPy column: `float64`, or Python strings with no
trailing blanks. Columns are shared between data sets, so nothing changes one in place.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pydiscrim.text import width

Values = NDArray[Any]
Batch = dict[str, Values]
Value = float | str

ROW_NUMBER = "row"  # In a batch that was filtered, each row's place in the original.
NAME_LENGTH = 32
_BATCH_ROWS = 1 << 15
_BATCH_CELLS = 1 << 20


class FormatName(NamedTuple):
    """A format or informat as a script writes it, such as `$CHAR10.` or `8.2`."""

    name: str
    width: int | None = None
    decimals: int | None = None

    @classmethod
    def parse(cls, text: str) -> "FormatName | None":
        match = re.fullmatch(r"(\$?(?:[A-Z_](?:\w*[A-Z_])?)?)(\d{0,5})\.(\d{0,2})", text.upper())
        if not match:
            return None
        name, cells, decimals = match.groups()
        return cls(name, int(cells or 0) or None, int(decimals) if decimals else None)

    @property
    def is_text(self) -> bool:
        return self.name.startswith("$")

    def __str__(self) -> str:
        return f"{self.name}{self.width or ''}.{self.decimals or ''}"


class Variable(NamedTuple):
    name: str
    length: int = 0  # In display cells; 0 for a number.
    label: str = ""
    format: FormatName | None = None
    length_stated: bool = False

    @property
    def key(self) -> str:
        return self.name.upper()

    @property
    def caption(self) -> str:
        return self.label or self.name

    @property
    def is_text(self) -> bool:
        return self.length > 0

    @property
    def missing(self) -> Value:
        return "" if self.is_text else np.nan

    def column(self, values: Sequence[Any]) -> Values:
        return np.array(values, object if self.is_text else np.float64)

    def repeated(self, value: Value, rows: int) -> Values:
        return self.column([value]).repeat(rows)


class Dataset:
    def __init__(
        self,
        variables: Iterable[Variable],
        batches: Callable[[], Iterable[Batch]],
        *,
        name: str = "",
        type: str = "",
        size: int | None = None,
    ) -> None:
        self.variables = {variable.key: variable for variable in variables}
        self.batches = batches
        self.name = name
        self.type = type
        self.known_size = size

    @classmethod
    def of(cls, columns: Iterable[tuple[Variable, Values]], name: str = "") -> "Dataset":
        pairs = list(columns)
        whole = {variable.key: values for variable, values in pairs}
        variables = [variable for variable, _ in pairs]
        return cls(variables, lambda: split(whole), name=name, size=size_of(whole))

    @classmethod
    def stacked(cls, variables: Sequence[Variable], parts: Sequence["Dataset"]) -> "Dataset":
        """The rows of each part in turn. What a part lacks is missing."""

        def batches() -> Iterator[Batch]:
            for part in parts:
                absent = [variable for variable in variables if variable.key not in part.variables]
                for batch in part.batches():
                    yield batch | {v.key: v.repeated(v.missing, size_of(batch)) for v in absent}

        return cls(variables, batches, size=sum(part.size for part in parts))

    @classmethod
    def united(cls, parts: Sequence["Dataset"]) -> "Dataset":
        """As `stacked`, with every variable of any part, at its greatest length."""
        variables: dict[str, Variable] = {}
        for variable in (v for part in parts for v in part.variables.values()):
            first = variables.setdefault(variable.key, variable)
            variables[variable.key] = first._replace(length=max(first.length, variable.length))
        return cls.stacked(list(variables.values()), parts)

    @cached_property
    def size(self) -> int:
        return sum(map(size_of, self.batches())) if self.known_size is None else self.known_size

    def described(
        self, variables: Iterable[Variable] | None = None, name: str = "", type: str | None = None
    ) -> "Dataset":
        """The same rows under another name, type or choice of variables."""
        return Dataset(
            self.variables.values() if variables is None else variables,
            self.batches,
            name=name or self.name,
            type=self.type if type is None else type,
            size=self.known_size,
        )

    def transformed(
        self,
        change: Callable[[Iterable[Batch]], Iterable[Batch]],
        variables: Iterable[Variable] | None = None,
    ) -> "Dataset":
        """A view, whose batches are changed each time that they are read."""
        kept = self.variables.values() if variables is None else variables
        return Dataset(kept, lambda: change(self.batches()), name=self.name, type=self.type)

    def with_constants(self, constants: Sequence[tuple[Variable, Value]]) -> "Dataset":
        """The same rows, after some variables that each have one value."""

        def batches() -> Iterator[Batch]:
            for batch in self.batches():
                yield batch | {v.key: v.repeated(value, size_of(batch)) for v, value in constants}

        variables = [*(variable for variable, _ in constants), *self.variables.values()]
        return Dataset(variables, batches, size=self.known_size)

    def whole(self, keys: Iterable[str] | None = None) -> Batch:
        """All rows in one batch, in memory."""
        wanted = [*(self.variables if keys is None else keys), ROW_NUMBER]
        parts = [{key: batch[key] for key in wanted if key in batch} for batch in self.batches()]
        if not parts:
            return {key: self.variables[key].column([]) for key in wanted[:-1]}
        if len(parts) == 1:
            return parts[0]
        return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def size_of(batch: Batch) -> int:
    return len(next(iter(batch.values()), ()))


def take(batch: Batch, rows: Values | slice) -> Batch:
    return {key: values[rows] for key, values in batch.items()}


def batch_rows(variables: int) -> int:
    return max(16, min(_BATCH_ROWS, _BATCH_CELLS // max(variables, 1)))


def split(batch: Batch) -> Iterator[Batch]:
    step = batch_rows(len(batch))
    for start in range(0, size_of(batch), step):
        yield take(batch, slice(start, start + step))


def numbered(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Give each row its place, unless an earlier filter already has."""
    first = 1
    for batch in batches:
        after = first + size_of(batch)
        yield {ROW_NUMBER: np.arange(first, after, dtype=np.float64)} | batch
        first = after


def factorize(values: Values) -> tuple[NDArray[np.intp], Values]:
    """Each row's code and the distinct values, so that `distinct[codes]` is the column."""
    if values.dtype != object:
        bits, codes = np.unique(values.view(np.int64), return_inverse=True)  # Keeps `.A` apart.
        return codes, bits.view(np.float64)
    texts = values.tolist()
    index = {text: code for code, text in enumerate(dict.fromkeys(texts))}
    return np.fromiter(map(index.__getitem__, texts), np.intp, len(texts)), text_column(index)


def map_distinct(change: Callable[[Any], Any], values: Values, dtype: type = object) -> Values:
    """Apply a function to a column, once for each distinct value."""
    codes, distinct = factorize(values)
    return np.array([change(value) for value in distinct.tolist()], dtype)[codes]


def text_column(texts: Iterable[str]) -> Values:
    return np.array(list(texts), object)


def text_variable(name: str, texts: Iterable[str], label: str = "") -> Variable:
    """A character variable just long enough for its values."""
    return Variable(name, max(map(width, set(texts)), default=1) or 1, label)


def variable_for(name: str, values: Values, label: str = "") -> Variable:
    is_text = values.dtype == object
    return text_variable(name, values.tolist(), label) if is_text else Variable(name, 0, label)


def v7_name(text: str) -> str:
    """Make a SAS name. Letters of any script stay, so that Chinese names stay distinct."""
    name = re.sub(r"\W", "_", text) or "_"
    return (f"_{name}" if name[0].isdigit() else name)[:NAME_LENGTH]


def unique_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Give a repeated name the suffix 2, then 3, and so on."""
    used = {name.upper() for name in taken}
    repeats: dict[str, int] = {}
    unique = []
    for name in names:
        candidate = name
        while candidate.upper() in used:
            repeats[name] = repeats.get(name, 1) + 1
            candidate = f"{name}{repeats[name]}"
        used.add(candidate.upper())
        unique.append(candidate)
    return unique
