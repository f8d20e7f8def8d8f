"""The JSON destination: every table at full precision, and the diagnostics."""

import json
from collections.abc import Iterable
from typing import IO, Any

import numpy as np

from pydiscrim.diagnostics import Diagnostic
from pydiscrim.output.ods import Placed
from pydiscrim.output.table import Page, Table

FORMAT_VERSION = 1


def write_json(
    file: IO[str], script: str, items: Iterable[Placed], diagnostics: Iterable[Diagnostic]
) -> None:
    opening = {
        "version": FORMAT_VERSION,
        "script": script,
        "diagnostics": list(map(_fields, diagnostics)),
    }
    file.write(_dumps(opening)[:-1] + ', "tables": [')
    separator = "\n"
    for item, page in items:
        if isinstance(item, Table):
            file.write(separator)
            _write_table(file, item, page)
            separator = ",\n"
    file.write("\n]}\n")


def _dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _fields(diagnostic: Diagnostic) -> dict[str, object]:
    at = diagnostic.at
    place = {"file": at and at.source.name, "line": at and at.line, "column": at and at.column}
    return {
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        "hint": diagnostic.hint,
        **place,
    }


def _write_table(file: IO[str], table: Table, page: Page) -> None:
    """The rows are written a batch at a time, since a LIST table may not fit in memory."""
    description = {
        "name": table.name,
        "procedure": page.procedure,
        "by": page.by_line,
        "subtitles": page.subtitles,
        "titles": table.titles,
        "columns": [
            {
                "name": v.name,
                "label": " ".join(c.heading.split()),
                "type": "text" if v.is_text else "number",
            }
            for c, v in zip(table.columns, table.variables, strict=True)
        ],
    }
    file.write(_dumps(description)[:-1] + ', "rows": [')
    null: Any = None
    for number, batch in enumerate(table.rows.batches()):
        columns = [batch[variable.key] for variable in table.variables]
        cells = (np.where(values != values, null, values).tolist() for values in columns)
        file.write(", " * bool(number) + _dumps(list(zip(*cells, strict=True)))[1:-1])
    file.write("]}")
