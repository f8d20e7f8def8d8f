"""Run one script to its targets."""

import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from io import StringIO
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from pydiscrim.cli import Status
from pydiscrim.cli.arguments import STDIN, settings
from pydiscrim.cli.console import Console
from pydiscrim.cli.targets import Targets
from pydiscrim.data.files import Files
from pydiscrim.diagnostics import Diagnostic, Log, ScriptError, Severity, Source
from pydiscrim.interpreter.job import Job
from pydiscrim.output.pages import Writable


class Outcome(NamedTuple):
    script: str
    status: Status
    diagnostics: Sequence[Diagnostic]
    verdict: str  # Of --compare.
    seconds: float


class Tee(NamedTuple):
    files: Sequence[Writable]

    def write(self, text: str) -> None:
        for file in self.files:
            file.write(text)


class ScriptRun:
    def __init__(self, options: Namespace, targets: Targets, console: Console) -> None:
        self._options, self._targets, self._console = options, targets, console
        self._to_stdout = not (targets.listing or targets.golden)
        width = console.listing_width if self._to_stdout else None
        self._log = Log(listener=console.tell)
        self.job = Job(settings(options, width), self._log)
        self.job.session.progress = console.progress
        self.job.session.ods.wants_plots = bool(targets.html or options.plots)
        self._verdict, self._agrees = "", True
        self._new_golden = StringIO()

    def run(self) -> Outcome:
        started, targets, log = perf_counter(), self._targets, self._log
        self._guarded(self._run)
        failed = not self._agrees or self._fails_strict
        status = Status.ERROR if log.has(Severity.ERROR) else Status(bool(failed))
        name = targets.script.as_posix()
        return Outcome(name, status, log.diagnostics, self._verdict, perf_counter() - started)

    @property
    def _fails_strict(self) -> bool:
        return bool(self._options.strict and self._log.has(Severity.WARNING))

    def _guarded(self, action: Callable[[], None]) -> None:
        try:
            action()
        except ScriptError as error:
            self._log.error(error)

    def _run(self) -> None:
        options, targets, files = self._options, self._targets, self.job.files
        golden = None if options.update else targets.golden
        for path in filter(None, [*options.scripts, options.autoexec, golden]):
            files.protect(path)
        for path in filter(None, (targets.html, targets.json, options.update and targets.golden)):
            files.check_target(path, None)
        with ExitStack() as stack:
            if targets.log:
                self._log.file = stack.enter_context(files.writing(targets.log))
                stack.callback(setattr, self._log, "file", None)
            listing: Writable | None = self._console if self._to_stdout else None
            if targets.listing:
                listing = stack.enter_context(files.writing(targets.listing))
            self._guarded(partial(self._execute, listing))

    def _execute(self, listing: Writable | None) -> None:
        options, targets, job = self._options, self._targets, self.job
        keep = bool(targets.html or targets.json or targets.golden or options.plots)
        sources: list[Source] = []
        self._guarded(lambda: sources.extend(self._sources()))
        listings = list(filter(None, [listing, self._new_golden if options.update else None]))
        job.run(sources, Tee(listings) if listings else None, keep=keep)
        self._console.progress("Writing", None)
        if targets.golden:
            self._guarded(
                partial(self._update if options.update else self._compare, targets.golden)
            )
        if targets.html:
            job.write_html(targets.html, job.items)
        if targets.json:
            job.write_json(targets.json)
        if options.plots:
            options.plots.mkdir(parents=True, exist_ok=True)
            job.write_plots(options.plots, targets.name.replace("/", "-"))

    def _sources(self) -> list[Source]:
        job, script, first = self.job, self._targets.script, self._options.autoexec
        sources = [job.read(first)] if first else []
        if script != STDIN:
            return [*sources, job.read(script)]
        job.files.script_dir = Path()
        return [*sources, job.files.decode(sys.stdin.buffer.read(), "stdin")]

    def _update(self, golden: Path) -> None:
        failed = self._log.has(Severity.ERROR) or self._fails_strict
        if failed or not self._new_golden.getvalue():
            reason = "failed" if failed else "printed nothing"
            self._verdict = f"{golden.as_posix()} was not written, because the script {reason}."
            self._agrees = False
            return
        with self.job.files.writing(golden) as file:
            file.write(self._new_golden.getvalue())
        self._verdict = f"{golden.as_posix()} was written."

    def _compare(self, golden: Path) -> None:
        from pydiscrim.compare import compare

        if not golden.is_file():
            hint = "To write it from this run, add --update."
            raise ScriptError(f"The golden listing {golden.as_posix()} does not exist.", None, hint)
        # The listing has an encoding of its own, whatever -encoding says of the script.
        listing = Files(Log()).decode(golden.read_bytes(), golden.as_posix())
        verdict = compare(self.job.items, listing, self.job.session.skipped)
        self._agrees, self._verdict = verdict.agrees, str(verdict)
        if not verdict.agrees and self._log.departed_from_sas:
            self._verdict += "\nThis run kept data that SAS loses. For SAS's result, add --as-sas."
