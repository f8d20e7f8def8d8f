"""Run a script from Python."""

import logging
from collections.abc import Callable, Mapping, Sequence
from io import StringIO
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

import pandas as pd

from pydiscrim.api.result import Record, Result, RunError
from pydiscrim.data.dataset import Dataset
from pydiscrim.data.frames import from_frame
from pydiscrim.data.library import WORK, Member
from pydiscrim.diagnostics import Diagnostic, Log, ScriptError, Severity, Source
from pydiscrim.interpreter.job import Job
from pydiscrim.session import LINE_SIZES, PAGE_SIZES, Settings
from pydiscrim.text import plain_lines

Data = Mapping[str, pd.DataFrame]


class Keywords(TypedDict, total=False):
    """The command's flags."""

    line_size: int
    page_size: int
    date: bool
    number: bool
    center: bool
    sas_release: Literal["9.1", "9.4"]
    as_sas: bool
    encoding: str
    sysparm: str
    libraries: Mapping[str, str | PathLike[str]]
    data_dirs: Sequence[str | PathLike[str]]
    max_loops: int


def run(text: str, data: Data | None = None, **settings: Unpack[Keywords]) -> Result:
    """Run a script. Each frame of `data` is a data set in WORK. Raises RunError."""
    return Workspace(settings, data).run(text)


def run_file(
    path: str | PathLike[str], data: Data | None = None, **settings: Unpack[Keywords]
) -> Result:
    """As `run`, for a file. Its data are looked for beside it."""
    workspace = Workspace(settings, data)
    return Result(workspace.record(lambda: workspace.job.read(Path(path))))


class Workspace:
    """A session that may run one script after another."""

    def __init__(self, keywords: Mapping[str, Any], data: Data | None = None) -> None:
        self.job = Job(_settings(keywords), Log(listener=_log_warning))
        self.job.session.ods.wants_plots = True
        if not isinstance(data, Mapping | None):
            raise TypeError('data maps names to frames, as in data={"d": frame}.')
        for name, frame in (data or {}).items():
            self.add(name, from_frame(frame))

    def add(self, name: str, dataset: Dataset) -> None:
        self.job.session.libraries.write(Member(WORK, name.upper()), dataset, None)

    def run(self, text: str) -> Result:
        if not isinstance(text, str):
            raise TypeError("run() takes the text of a script. For a file, use run_file().")
        return Result(self.record(lambda: Source("script", plain_lines(text))))

    def record(self, read: Callable[[], Source]) -> Record:
        job, listing, log = self.job, StringIO(), StringIO()
        job.log.restart(log)
        try:
            job.run([read()], listing, keep=True)
        except ScriptError as error:
            job.log.error(error)
        datasets = {
            str(member).removeprefix(f"{WORK}.").lower(): dataset
            for member, dataset in job.session.libraries.in_memory.items()
        }
        record = Record(
            listing.getvalue(), log.getvalue(), job.log.diagnostics, job.items, datasets
        )
        if job.log.has(Severity.ERROR):
            raise RunError(Result(record))
        return record


def _log_warning(diagnostic: Diagnostic) -> None:
    if diagnostic.severity is Severity.WARNING:
        logging.getLogger("pydiscrim").warning("%s", diagnostic)


def _settings(keywords: Mapping[str, Any]) -> Settings:
    if unknown := keywords.keys() - Keywords.__optional_keys__:
        raise TypeError(f"There is no setting {min(unknown)}.")
    settings = Settings(**keywords)
    for name, (least, most) in (("line_size", LINE_SIZES), ("page_size", PAGE_SIZES)):
        if not least <= getattr(settings, name) <= most:
            raise ValueError(f"{name} must be from {least} to {most}.")
    folders = keywords.get("data_dirs", ())
    return settings._replace(
        libraries={name: Path(folder) for name, folder in settings.libraries.items()},
        data_dirs=list(map(Path, [folders] if isinstance(folders, str | PathLike) else folders)),
    )
