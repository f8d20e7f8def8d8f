"""Data sets to and from pandas."""

from typing import Any

import numpy as np
import pandas as pd

from pydiscrim.data.dataset import (
    Dataset,
    FormatName,
    Values,
    Variable,
    text_column,
    text_variable,
    unique_names,
)
from pydiscrim.data.dates import DAY, EPOCH

_NUMERIC_KINDS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean"}


def from_frame(frame: pd.DataFrame) -> Dataset:
    names = unique_names(str(name).strip() or "_" for name in frame.columns)
    return Dataset.of(from_series(name, frame.iloc[:, place]) for place, name in enumerate(names))


def from_series(name: str, series: "pd.Series[Any]") -> tuple[Variable, Values]:
    """NaN, None, NA and the infinities are missing. Dates become SAS dates."""
    categories = series.cat.categories if series.dtype == "category" else series
    kind = pd.api.types.infer_dtype(categories, skipna=True)
    if kind in _NUMERIC_KINDS:
        values = series.astype("float64") if series.dtype != object else series
        numbers = values.to_numpy(np.float64, na_value=np.nan)
        return Variable(name), np.where(np.isfinite(numbers), numbers, np.nan)
    if kind in ("datetime64", "datetime", "date"):
        moments = pd.to_datetime(series).dt.tz_localize(None)
        seconds = (moments - pd.Timestamp(EPOCH)).dt.total_seconds().to_numpy(np.float64)
        if (seconds % DAY > 0).any():
            return Variable(name, format=FormatName("DATETIME", 19)), seconds
        return Variable(name, format=FormatName("YYMMDD", 10)), seconds / DAY
    codes, distinct = pd.factorize(series)
    texts = [*(str(value).rstrip(" ") for value in distinct), ""]  # A missing value's code is -1.
    return text_variable(name, texts), text_column(texts)[codes]


def to_frame(dataset: Dataset) -> pd.DataFrame:
    """Blank text becomes a missing value. Labels are kept in `attrs["labels"]`."""
    whole = dataset.whole()
    variables = dataset.variables.values()
    absent: Any = None
    texts = {
        v.key: np.where(whole[v.key] == "", absent, whole[v.key]) for v in variables if v.is_text
    }
    frame = pd.DataFrame({v.name: texts.get(v.key, whole[v.key]) for v in variables})
    frame.attrs["labels"] = {v.name: v.label for v in variables if v.label}
    return frame
