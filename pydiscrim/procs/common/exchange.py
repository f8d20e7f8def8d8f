"""What IMPORT and EXPORT share: statements of the form `name=value`, and the formula guard."""

import re
from pathlib import Path
from typing import Literal, TypeAlias, TypeVar

from pydiscrim.diagnostics import ScriptError
from pydiscrim.procs.step import Step
from pydiscrim.syntax.clauses import parse_terms
from pydiscrim.syntax.options import Options, option

Dbms: TypeAlias = Literal["CSV", "TAB", "DLM", "XLSX", "XLS", "EXCEL", "EXCELCS", "EXCEL2000"]
_FORMULA = re.compile(r"'*[\t\r ]*[-=+@]")


class ExchangeSettings(Options):
    delimiter: str = option("", "The separator of values, such as `';'` or `'09'x`.", "dlm")
    sheet: str = option("", "The sheet of a workbook.")

    def separator(self) -> str:
        mark = {"\\t": "\t"}.get(self.delimiter, self.delimiter)
        if len(mark) > 1 or mark in ('"', "\n", "\r"):
            hint = "For a tab, write delimiter='09'x;"
            raise ScriptError("DELIMITER= takes one character.", self.given["delimiter"], hint)
        return mark


Settings = TypeVar("Settings", bound=Options)


def statements_of(settings: type[Options]) -> dict[str, str]:
    described = {
        alias.upper(): settings.declared[name].help if alias == name else f"As {name.upper()}."
        for alias, name in settings.names().items()
    }
    return described | dict.fromkeys(settings.no_effect, "Accepted. It has no effect.")


def bind_statements(step: Step, settings: type[Settings]) -> Settings:
    legal = statements_of(settings)
    terms = (t for keyword, one in step.in_order if keyword in legal for t in parse_terms(one))
    return settings.bind(terms, f"PROC {step.name}", step.log)


def default_delimiter(dbms: str | None, path: Path) -> str:
    kind = dbms or {".txt": "TAB", ".tsv": "TAB"}.get(path.suffix.lower(), "CSV")
    return {"TAB": "\t", "DLM": " "}.get(kind, ",")


def guarded(text: str) -> str:
    """A spreadsheet must not run a text cell as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
