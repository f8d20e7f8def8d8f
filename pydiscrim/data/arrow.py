"""Columns to and from Arrow, through their buffers: Arrow's own converters import pandas."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa

from pydiscrim.data.dataset import Values, factorize

TEXT = pa.dictionary(pa.int32(), pa.string())


def _buffer(array: Any, dtype: type) -> Values:
    return np.frombuffer(array.buffers()[1], dtype, array.offset + len(array))[array.offset :]


def _present(array: Any) -> Values:
    bits = np.unpackbits(np.frombuffer(array.buffers()[0], np.uint8), bitorder="little")
    return bits[array.offset : array.offset + len(array)].view(bool)


def numbers_from(array: Any) -> Values:
    values = _buffer(array, np.float64)
    return np.where(_present(array), values, np.nan) if array.null_count else values


def coded_texts_from(array: Any) -> tuple[Values, list[str]]:
    """The codes and distinct values of a dictionary array. A null is the empty text."""
    codes, distinct = _buffer(array.indices, np.int32), array.dictionary.to_pylist()
    if array.null_count:
        return np.where(_present(array), codes, len(distinct)), [*distinct, ""]
    return codes, distinct


def texts_from(array: Any, convert: Callable[[str], str] = str) -> Values:
    codes, distinct = coded_texts_from(array)
    return np.array(list(map(convert, distinct)), object)[codes]


def to_arrow(values: Values, *, missing_as_null: bool = False) -> Any:
    """A NaN stays a NaN unless asked, which keeps the letter of a special missing value."""
    if values.dtype == object:
        codes, distinct = factorize(values)
        encoded = [text.encode() for text in distinct.tolist()]
        offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
        return pa.DictionaryArray.from_arrays(
            pa.Array.from_buffers(pa.int32(), len(codes), [None, pa.py_buffer(codes.astype("i4"))]),
            pa.Array.from_buffers(pa.string(), len(encoded), buffers),
        )
    present = np.packbits(~np.isnan(values), bitorder="little")
    validity = pa.py_buffer(present) if missing_as_null else None
    data = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.float64(), len(values), [validity, data])
