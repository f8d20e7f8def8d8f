"""What PROC IMPORT was asked, and how it tells of what it worked out."""

from pathlib import Path
from typing import Literal, NamedTuple

from pydiscrim.diagnostics import ScriptError, Span
from pydiscrim.procs.common.exchange import ExchangeSettings
from pydiscrim.session import Session
from pydiscrim.syntax.options import option


class ImportSettings(ExchangeSettings):
    getnames: Literal["YES", "NO"] = option("YES", "Whether a header names the variables.")
    datarow: int = option(0, "The line on which the data begin.", "startrow")
    range: str = option("", "Some cells, as `Sheet1$A3:C15`, or a named range.")
    encoding: str = option("", "The file's encoding.")
    decimal: Literal[".", ","] | None = option(None, "The decimal mark, in quotes (not in SAS).")
    dateorder: Literal["DMY", "MDY"] | None = option(None, "How to read 1/2/2024 (not in SAS).")

    no_effect = "GUESSINGROWS MIXED SCANTEXT SCANTIME TEXTSIZE USEDATE".split()


class Request(NamedTuple):
    session: Session
    path: Path
    at: Span
    settings: ImportSettings

    def note(self, finding: str, hint: str = "") -> None:
        self.session.log.note(f"In {self.path.as_posix()}, {finding}.", self.at, hint)

    def warn(self, finding: str, hint: str = "") -> None:
        self.session.log.warn(f"In {self.path.as_posix()}, {finding}.", self.at, hint)

    def error(self, finding: str, hint: str = "") -> ScriptError:
        return ScriptError(f"In {self.path.as_posix()}, {finding}.", self.at, hint)
