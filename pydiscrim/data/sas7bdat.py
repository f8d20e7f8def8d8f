"""SAS's own data files, read by pandas, with their labels and formats."""

from pathlib import Path
from typing import Any

import numpy as np
from pandas.io.sas.sas7bdat import SAS7BDATReader

from pydiscrim.data.dataset import (
    Dataset,
    FormatName,
    Values,
    Variable,
    factorize,
    text_column,
    unique_names,
)
from pydiscrim.data.files import Files
from pydiscrim.diagnostics import ScriptError, Span

# pandas does not report a format's width, so a date gets one that shows the century.
_DATE_WIDTHS = {"DATE": 9, "DATETIME": 19, "DDMMYY": 10, "MMDDYY": 10, "YYMMDD": 10, "MONYY": 7}
_NEEDS_WIDTH = ("", "F", "Z", "COMMA", "DOLLAR", "PERCENT")


def read_sas7bdat(path: Path, files: Files, at: Span | None) -> Dataset:
    open_raw: Any = SAS7BDATReader
    try:
        with open_raw(
            path, encoding=None, convert_dates=False, convert_header_text=False
        ) as reader:
            frame = reader.read()
    except Exception as error:  # pandas raises whatever a damaged file happens to cause.
        raise ScriptError(f"{path.as_posix()} is not a sound SAS data set: {error}", at) from None

    headers = [(c.name, c.label or b"", c.format or b"") for c in reader.columns]
    contents = [
        frame.iloc[:, place].to_numpy() if len(frame) else np.empty(0)
        for place in range(len(headers))
    ]
    texts = {
        place: factorize(np.array([v if isinstance(v, bytes) else b"" for v in values], object))
        for place, values in enumerate(contents)
        if reader.columns[place].ctype == b"s"
    }
    # Old files do not state their encoding, and Chinese ones often state it wrongly.
    sample = [part for header in headers for part in header]
    sample += [value for _, distinct in texts.values() for value in distinct[:10_000]]
    encoding = files.encoding_of(b"\n".join(sample), path.as_posix(), "", at)

    def decoded(raw: bytes) -> str:
        return raw.decode(encoding, "replace").rstrip(" \0")

    names = unique_names(decoded(header[0]) for header in headers)
    columns: list[tuple[Variable, Values]] = []
    for place, (_, label, format_name) in enumerate(headers):
        variable = Variable(names[place], 0, decoded(label), _format(decoded(format_name)))
        if place in texts:
            codes, distinct = texts[place]
            variable = variable._replace(length=int(reader.columns[place].length) or 1)
            columns.append((variable, text_column(map(decoded, distinct))[codes]))
        else:
            values = contents[place].astype(np.float64)
            columns.append((variable, np.where(np.isnan(values), np.nan, values)))
    return Dataset.of(columns)


def _format(name: str) -> FormatName | None:
    name = name.upper()
    return None if name in _NEEDS_WIDTH else FormatName(name, _DATE_WIDTHS.get(name))
