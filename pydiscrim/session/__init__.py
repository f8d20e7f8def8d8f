"""One run's state: libraries, options, titles, macro symbols, the log and the destinations."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from pydiscrim.data import dates
from pydiscrim.data.dataset import Batch, Dataset, size_of, v7_name
from pydiscrim.data.files import Files
from pydiscrim.data.formats import Formats
from pydiscrim.data.library import Libraries, Member
from pydiscrim.diagnostics import Log, ScriptError, Span
from pydiscrim.expressions.catalog import Environment
from pydiscrim.output.ods import Ods
from pydiscrim.output.pages import PageSetup
from pydiscrim.syntax.clauses import Term
from pydiscrim.syntax.macro.symbols import Symbols

LINE_SIZES = (64, 256)
PAGE_SIZES = (15, 32767)
MAX_LOOPS = 20_000_000
_DEVICES = ("PIPE", "URL", "FTP", "SFTP", "SOCKET", "EMAIL", "DDE", "WEBDAV", "HADOOP", "S3")


class Settings(NamedTuple):
    """What the command line, or the Python API, decides before the script starts."""

    line_size: int = 132
    page_size: int = 60
    date: bool = True
    number: bool = True
    center: bool = True
    form_feeds: bool = True
    sas_release: str = "9.4"
    as_sas: bool = False
    encoding: str = ""
    sysparm: str = ""
    libraries: Mapping[str, Path] = {}
    data_dirs: Sequence[Path] = ()
    max_loops: int = MAX_LOOPS


def start_time() -> datetime:
    epoch = os.environ.get("SOURCE_DATE_EPOCH", "")
    return datetime.fromtimestamp(int(epoch[:11]), UTC) if epoch.isdecimal() else datetime.now()


def refuse_devices(terms: Iterable[Term]) -> None:
    if device := next((t for t in terms if t.kind == "word" and t.key in _DEVICES), None):
        message = f"{device.key} was refused: a script cannot run commands or use the network."
        raise ScriptError(message, device.span)


class Session:
    def __init__(self, settings: Settings, log: Log) -> None:
        self.settings = settings
        self.log = log
        self.files = Files(log, settings.data_dirs, settings.encoding)
        self.libraries = Libraries(self.files, settings.libraries)
        self.formats = Formats()
        self.symbols = Symbols()
        self.ods = Ods()
        self.page = PageSetup(start_time(), *settings[:6])
        self.filerefs: dict[str, Term | ScriptError] = {}
        self.fileref_encodings: dict[str, str] = {}
        self.any_names = False  # VALIDVARNAME=ANY
        self.missing_letters = ""
        self.first_row, self.last_row = 1, 2**62  # FIRSTOBS= and OBS=
        self.skipped: list[str] = []  # Procedures that we lack.
        self.told_of_plots = False
        # Told what is being done and, if it is known, what share of it is finished.
        self.progress: Callable[[str, float | None], None] = lambda task, share: None
        self.environment = Environment(
            self.formats,
            self.symbols,
            log,
            self.page.started,
            lambda name: self.libraries.exists(Member.parse(name.strip())),
            self._option,
        )
        self._set_automatic_symbols()

    def _set_automatic_symbols(self) -> None:
        now, write_date = self.page.started, dates.DATE_STYLES["DATE"][1]
        self.symbols.scopes[0] |= {
            "SYSPARM": self.settings.sysparm,
            "SYSDATE": write_date(now, 7),
            "SYSDATE9": write_date(now, 9),
            "SYSDAY": dates.WEEKDAYS[now.weekday()],
            "SYSTIME": f"{now:%H:%M}",
            "SYSVER": self.settings.sas_release,
            "SYSSCP": "WIN" if os.name == "nt" else "LIN X64",
            "SYSENV": "BACK",
            "SYSERR": "0",
            "SYSLAST": "_NULL_",
        }

    def _option(self, name: str) -> str:
        """A system option, as OPTIONS would set it again. One that we ignore is blank."""
        page, key = self.page, name.strip().upper()
        if key in ("DATE", "NUMBER", "CENTER"):
            return key if getattr(page, key.lower()) else f"NO{key}"
        sizes = dict.fromkeys(("LINESIZE", "LS"), page.line_size)
        return str((sizes | dict.fromkeys(("PAGESIZE", "PS"), page.page_size)).get(key, ""))

    def made_name(self, text: str) -> str:
        """The name of a variable that is made from a value or a header."""
        return (text or "_") if self.any_names else v7_name(text)

    def depart_from_sas(self) -> bool:
        """Whether to keep data that SAS would lose. Asking records that the run did."""
        self.log.departed_from_sas |= not self.settings.as_sas
        return not self.settings.as_sas

    def path_named(self, term: Term) -> tuple[str, Span]:
        """The path that a quoted name, a fileref, or `fileref(file)` stands for."""
        if term.kind == "string":
            return term.text.strip(), term.span
        assigned = self.filerefs.get(term.key)
        if isinstance(assigned, ScriptError):
            raise ScriptError(f"Fileref {term.key} cannot be used: {assigned.message}", term.span)
        if assigned is None:
            hint = "Put a file's name in quotes, or assign the fileref with FILENAME."
            raise ScriptError(f"Fileref {term.key} is not assigned.", term.span, hint)
        parts = [assigned.text.strip(), *(member.text for member in term.inner or ())]
        return "/".join(parts), term.span

    def tracked(self, dataset: Dataset, task: str) -> Iterator[Batch]:
        """A data set's batches, with their progress reported."""
        done = 0
        batches: Iterable[Batch] = dataset.batches()
        for batch in batches:
            yield batch
            done += size_of(batch)
            self.progress(task, done / dataset.known_size if dataset.known_size else None)
