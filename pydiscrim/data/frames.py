"""Data sets to and from pandas."""

from collections.abc import Hashable, Iterable
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from pydiscrim.data.dataset import (
    Dataset,
    Values,
    Variable,
    factorize,
    text_column,
    text_variable,
    unique_names,
)
from pydiscrim.data.dates import DATE_STYLES, DAY, EPOCH, dated_variable
from pydiscrim.text import printable

_NUMERIC_KINDS = {"integer", "floating", "decimal", "boolean"}


def from_frame(frame: pd.DataFrame, known: dict[str, Hashable] | None = None) -> Dataset:
    """A column that is `known` from another frame keeps the name that it got there."""
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"A pandas DataFrame is needed, not {type(frame).__name__}.")
    earlier = {label: name for name, label in reversed((known or {}).items())}
    names = column_names(earlier.get(label, label) for label in frame.columns)
    return Dataset.of(from_series(name, frame.iloc[:, place]) for place, name in enumerate(names))


def column_names(labels: Iterable[Hashable]) -> list[str]:
    return unique_names(printable(str(label)).strip() or "_" for label in labels)


def from_series(name: str, series: "pd.Series[Any]") -> tuple[Variable, Values]:
    """NaN, None, NA and the infinities are missing. Dates become SAS dates."""
    categories = series.cat.categories if series.dtype == "category" else series
    kind = pd.api.types.infer_dtype(categories, skipna=True)
    if kind.startswith("mixed"):
        known = series.dropna()
        is_numeric = all(isinstance(value, Real | Decimal | np.bool_) for value in known)
        series, kind = (series, "floating") if is_numeric else (series.map(str, "ignore"), "string")
    if kind.startswith("timedelta"):
        series, kind = pd.to_timedelta(series).dt.total_seconds(), "floating"
    if kind in _NUMERIC_KINDS or (kind != "string" and series.isna().all()):
        values = series.mask(series.isna(), np.nan) if series.dtype == object else series
        numbers = values.astype("float64").to_numpy(np.float64, na_value=np.nan)
        return Variable(name), np.where(np.isfinite(numbers), numbers, np.nan)
    if kind in ("datetime64", "datetime", "date"):
        is_mixed = series.dtype == object  # Its time zones may differ.
        moments = pd.to_datetime(series, utc=is_mixed).dt.tz_localize(None)
        seconds = (moments - pd.Timestamp(EPOCH)).dt.total_seconds().to_numpy(np.float64)
        return dated_variable(name, seconds)
    codes, distinct = pd.factorize(series)
    texts = [*(str(value).rstrip(" ") for value in distinct), ""]  # A missing value's code is -1.
    return text_variable(name, texts), text_column(texts)[codes]


def to_frame(dataset: Dataset) -> pd.DataFrame:
    """Blank text becomes a missing value. Labels are kept in `attrs["labels"]`."""
    whole = dataset.whole()
    variables = dataset.variables.values()
    frame = pd.DataFrame({v.name: _column(v, whole[v.key]) for v in variables})
    frame.attrs["labels"] = {v.name: v.label for v in variables if v.label}
    return frame


def _column(variable: Variable, values: Values) -> Any:
    if variable.is_text:
        codes, distinct = factorize(values)
        return pd.Series([text or None for text in distinct]).array.take(codes)
    name = variable.format.name if variable.format else ""
    if name not in (*DATE_STYLES, "DATETIME"):
        return values
    seconds = values * (1 if name == "DATETIME" else DAY)
    return np.datetime64(EPOCH, "ms") + np.rint(1000 * seconds).astype("timedelta64[ms]")
