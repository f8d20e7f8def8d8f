"""PROC EXPORT: delimited text with formatted values, or a sheet of a workbook."""

import re
from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import IO, Any, Literal

from pydiscrim.data import dates
from pydiscrim.data.dataset import Dataset, Values, map_distinct
from pydiscrim.data.numbers import Format
from pydiscrim.diagnostics import ScriptError
from pydiscrim.procs.common.exchange import (
    Dbms,
    ExchangeSettings,
    bind_statements,
    default_delimiter,
    guarded,
    statements_of,
)
from pydiscrim.procs.step import InputOptions, Procedure, Step
from pydiscrim.syntax.clauses import Term
from pydiscrim.syntax.options import flag, option
from pydiscrim.text import printable

SHEET_ROWS, SHEET_COLUMNS = 1_048_575, 16_384


class ExportOptions(InputOptions):
    outfile: Term | None = option(None, "The file, or a fileref. Required.", "file")
    dbms: Dbms | None = option(None, "The kind of file; by default what its name ends in.")
    replace: bool = flag("Write the file, or the sheet, even if it exists.")
    label: bool = flag("Head the columns with their labels.")


class ExportSettings(ExchangeSettings):
    putnames: Literal["YES", "NO"] = option("YES", "Whether to write a header.")


def run(step: Step, options: ExportOptions) -> None:
    if not options.outfile:
        raise ScriptError("PROC EXPORT needs OUTFILE=.", step.at)
    dataset, settings = step.input(options.data), bind_statements(step, ExportSettings)
    written, at = step.session.path_named(options.outfile)
    path = Path(written)
    headers = [(options.label and v.label) or v.name for v in dataset.variables.values()]
    headers *= settings.putnames == "YES"
    is_text = (
        options.dbms in ("CSV", "TAB", "DLM") if options.dbms else ".xls" not in path.suffix.lower()
    )
    if not is_text and path.suffix.lower() != ".xlsx":
        path = path.with_suffix(".xlsx")
        step.log.note(f"Workbooks are written as .xlsx, so this one is {path.as_posix()}.", at)
    step.session.files.check_target(path, at)
    if is_text and path.is_file() and not options.replace:
        raise ScriptError(f"{written} exists already.", at, "To write it again, add REPLACE.")
    with step.session.files.writing(path, at, "w" if is_text else "wb") as file:
        if is_text:
            mark = settings.separator() or default_delimiter(options.dbms, path)
            _write_text(step, dataset, headers, mark, file)
        else:
            title = re.sub(
                r"[][\\/*?:]", "_", printable(settings.sheet or dataset.name.rpartition(".")[2])
            )[:31]
            book = _open_book(path, title, replace=options.replace)
            _fill_sheet(step, dataset, headers, book.create_sheet(title))
            book.save(file)
    step.log.record(f"{dataset.size} records were written to {path.as_posix()}.")


def _quoted(mark: str, text: str) -> str:
    # A spreadsheet may split at a semicolon or a tab, whatever the separator is.
    needs_quotes = any(character in text for character in (mark, '"', "\n", "\r", ";", "\t"))
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def _cells(format: Format, mark: str, values: Values) -> Sequence[str]:
    if format.aligns_left:
        return list(map_distinct(lambda v: _quoted(mark, guarded(format.text(v))), values))
    cells = list(map(str.strip, format.cells(values, format.width)))
    for row in (values != values).nonzero()[0].tolist():
        cells[row] = cells[row].strip(".")
    return list(map(partial(_quoted, mark), cells)) if mark in "".join(cells) else cells


def _write_text(
    step: Step, dataset: Dataset, headers: Sequence[str], mark: str, file: IO[str]
) -> None:
    if headers:
        file.write(mark.join(_quoted(mark, guarded(header)) for header in headers) + "\n")
    formats = {key: step.session.formats.of(v) for key, v in dataset.variables.items()}
    for batch in step.session.tracked(dataset, "PROC EXPORT"):
        columns = (_cells(format, mark, batch[key]) for key, format in formats.items())
        file.write("\n".join([*map(mark.join, zip(*columns, strict=True)), ""]))


def _open_book(path: Path, title: str, *, replace: bool) -> Any:
    """A workbook that exists keeps its other sheets."""
    from zipfile import ZipFile

    from openpyxl import Workbook, load_workbook

    if not path.is_file():
        return Workbook(write_only=True)
    try:
        with ZipFile(path) as archive:
            has_more = any(
                re.match("xl/(drawings|media|pivot)", name) for name in archive.namelist()
            )
        book = load_workbook(path)
    except Exception as error:  # The libraries raise whatever a damaged file happens to cause.
        raise ScriptError(
            f"{path.as_posix()} exists, and is not a sound workbook: {error}"
        ) from None
    if has_more:
        message = f"{path.as_posix()} has charts or pictures, which adding a sheet would lose."
        raise ScriptError(message, None, "Write to another file.")
    for old in [name for name in book.sheetnames if name.casefold() == title.casefold()]:
        if not replace:
            raise ScriptError(f"{path.as_posix()} has a sheet {old} already.", None, "Add REPLACE.")
        del book[old]
    return book


def _fill_sheet(step: Step, dataset: Dataset, headers: Sequence[str], sheet: Any) -> None:
    from openpyxl.cell import WriteOnlyCell

    if dataset.size > SHEET_ROWS or len(dataset.variables) > SHEET_COLUMNS:
        message = f"A sheet holds at most {SHEET_ROWS:,} rows and {SHEET_COLUMNS:,} columns."
        raise ScriptError(message, step.at, "Use DBMS=CSV.")

    def cell(format: Format | None, value: Any) -> Any:
        if isinstance(value, str):
            text = WriteOnlyCell(sheet, printable(value))
            text.data_type = "s"  # Never a formula.
            return text if value else None
        if isinstance(format, dates.Date | dates.DateTime) and abs(value) < 2e5 * (
            unit := dates.DAY if isinstance(format, dates.DateTime) else 1
        ):
            moment = dates.EPOCH + timedelta(days=value / unit)
            return moment if unit > 1 else moment.date()
        return value if value == value else None

    if headers:
        sheet.append([cell(None, header) for header in headers])
    formats = list(map(step.session.formats.of, dataset.variables.values()))
    for batch in step.session.tracked(dataset, "PROC EXPORT"):
        for row in zip(*(batch[key].tolist() for key in dataset.variables), strict=True):
            sheet.append(list(map(cell, formats, row)))


PROCEDURE = Procedure(ExportOptions, statements_of(ExportSettings), run)
