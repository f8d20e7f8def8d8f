"""What the user sees: the listing on stdout, messages and progress on stderr."""

import os
import sys
import threading
from time import monotonic
from typing import TYPE_CHECKING

from pydiscrim.diagnostics import Diagnostic, Severity

if TYPE_CHECKING:
    from rich.progress import Progress

PATIENCE = 1.5  # Seconds of silence before a progress bar appears.
_COLOURS = {Severity.NOTE: "blue", Severity.WARNING: "yellow", Severity.ERROR: "red"}


class Console:
    """For pipes and files: plain text, and no progress."""

    @property
    def listing_width(self) -> int | None:
        return (
            os.get_terminal_size(sys.stdout.fileno()).columns or 80 if sys.stdout.isatty() else None
        )

    def write(self, text: str) -> None:
        sys.stdout.write(text)

    def tell(self, diagnostic: Diagnostic) -> None:
        sys.stdout.flush()
        print(diagnostic, file=sys.stderr)

    def progress(self, task: str, share: float | None) -> None:
        pass

    def close(self) -> None:
        pass


class Terminal(Console):
    """Rich is imported only when there is something to draw."""

    def __init__(self) -> None:
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._spoke = monotonic()
        self._state: tuple[str, float | None] = ("Starting", None)
        self._bar: Progress | None = None
        threading.Thread(target=self._watch, daemon=True).start()

    def write(self, text: str) -> None:
        with self._lock:
            if sys.stdout.isatty():
                self._clear()
            super().write(text)

    def tell(self, diagnostic: Diagnostic) -> None:
        from rich.console import Console as RichConsole
        from rich.text import Text

        colour = _COLOURS[diagnostic.severity]
        text = Text(str(diagnostic))
        text.highlight_regex(r"\A.*", "bold")
        text.highlight_regex(r"\A\w+:|(?m:\^+$)", f"bold {colour}")
        text.highlight_regex(r"(?m)^ +(\d* +\||at .*|in the macro called .*)", "dim")
        if diagnostic.hint:
            text.highlight_regex(r".*\Z", "green")
        with self._lock:
            self._clear()
            sys.stdout.flush()
            RichConsole(stderr=True).print(text, end="\n\n")

    def progress(self, task: str, share: float | None) -> None:
        self._state = (task, share)

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            self._clear()

    def _clear(self) -> None:
        self._spoke = monotonic()
        if self._bar:
            self._bar.stop()
            self._bar = None

    def _watch(self) -> None:
        while not self._closed.wait(0.2):
            with self._lock:
                if monotonic() - self._spoke > PATIENCE and not self._closed.is_set():
                    self._draw(*self._state)

    def _draw(self, task: str, share: float | None) -> None:
        from rich import progress
        from rich.console import Console as RichConsole

        if self._bar is None:
            self._bar = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.TaskProgressColumn(),
                console=RichConsole(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._bar.start()
        for old in self._bar.task_ids:
            self._bar.remove_task(old)
        total = None if share is None else 100
        self._bar.add_task(task, total=total, completed=int(100 * (share or 0)))
