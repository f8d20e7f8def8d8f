"""What went wrong, where, and the likely cure.

Every parsed object carries a `Span`, so even a late error points at the script. Code raises
`ScriptError`; the interpreter writes it to the `Log` and skips the step.
"""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import IO, NamedTuple

from pydiscrim.text import printable, width

EXCERPT_WIDTH = 70


class Source:
    """A script, or some lines of a data file."""

    def __init__(self, name: str, text: str, first_line: int = 1) -> None:
        self.name = name
        self.text = text
        self.first_line = first_line


class Span(NamedTuple):
    source: Source
    start: int
    end: int
    call: "Span | None" = None  # For a macro's text, the call that produced it.

    @classmethod
    def of_line(cls, name: str, number: int, text: str = "") -> "Span":
        return cls(Source(name, text, number), 0, len(text))

    @property
    def line(self) -> int:
        return self.source.first_line + self.source.text.count("\n", 0, self.start)

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    @property
    def place(self) -> str:
        return f"{self.source.name}:{self.line}"

    def excerpt(self) -> list[str]:
        """The line, shortened if need be, with carets under the span."""
        text, column = self.source.text, self.column - 1
        skipped = column - EXCERPT_WIDTH // 2 if column > EXCERPT_WIDTH - 10 else 0
        first = self.start - column + skipped
        shown = printable(text[first : first + EXCERPT_WIDTH].partition("\n")[0])
        if not shown.strip():
            return []
        before, marked = shown[: self.start - first], shown[self.start - first : self.end - first]
        number = str(self.line)
        carets = " " * width(before) + "^" * max(width(marked.rstrip()), 1)
        return [f"{number} | {shown.rstrip()}", f"{' ' * len(number)} | {carets}"]


class Severity(StrEnum):
    NOTE = "NOTE"
    WARNING = "WARNING"
    ERROR = "ERROR"


class Diagnostic(NamedTuple):
    severity: Severity
    message: str
    at: Span | None = None
    hint: str = ""

    def location(self) -> list[str]:
        """Where it is and, inside a macro, the innermost and outermost calls."""
        if self.at is None:
            return []
        lines = [f"at {self.at.place}:{self.at.column}", *self.at.excerpt()]
        calls, call = [], self.at.call
        while call:
            calls.append(call)
            call = call.call
        for call in calls[:1] + calls[1:][-1:]:
            lines += [f"in the macro called at {call.place}:{call.column}", *call.excerpt()]
        return lines

    def __str__(self) -> str:
        details = [*self.location(), printable(self.hint)] if self.hint else self.location()
        return "\n  ".join([f"{self.severity}: {printable(self.message)}", *details])


class ScriptError(Exception):
    def __init__(self, message: str, at: Span | None = None, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.at = at
        self.hint = hint


class Log:
    """The full SAS-style log goes to `file`; what the user must see also goes to `listener`."""

    def __init__(
        self, file: IO[str] | None = None, listener: Callable[[Diagnostic], None] | None = None
    ) -> None:
        self.file = file
        self.listener = listener
        self.diagnostics: list[Diagnostic] = []
        self.departed_from_sas = False
        self._repaired = False
        self._told: set[Diagnostic] = set()
        self._echoed: dict[Source, tuple[int, int]] = {}

    def restart(self, file: IO[str] | None) -> None:
        """Begin a new log for the same session, as each cell of a notebook does."""
        self.file, self.diagnostics, self._told = file, [], set()

    def write(self, line: str) -> None:
        if self.file:
            self.file.write(line + "\n")

    def record(self, message: str) -> None:
        """A routine NOTE, for the full log only."""
        self.write(f"NOTE: {message}")

    def record_read(self, rows: int, dataset: str) -> None:
        self.record(f"There were {rows} observations read from the data set {dataset}.")

    def note(self, message: str, at: Span | None, hint: str = "") -> None:
        """A NOTE that tells of a repair or a guess."""
        self._tell(Diagnostic(Severity.NOTE, message, at, hint))

    def note_repair(self, at: Span) -> None:
        """One NOTE covers all the pasted characters of a run."""
        if not self._repaired:
            self._repaired = True
            message = "Full-width or typographic characters were read as their plain forms."
            self.note(message, at, "This is the first. SAS itself would need them retyped.")

    def warn(self, message: str, at: Span | None, hint: str = "") -> None:
        self._tell(Diagnostic(Severity.WARNING, message, at, hint))

    def error(self, error: ScriptError, at: Span | None = None) -> None:
        self._tell(Diagnostic(Severity.ERROR, error.message, error.at or at, error.hint))

    def has(self, severity: Severity) -> bool:
        return any(diagnostic.severity is severity for diagnostic in self.diagnostics)

    def echo(self, span: Span, *, hidden: bool = False) -> None:
        """Copy the script to the log, as far as the line on which `span` ends."""
        if not self.file:
            return
        start, number = self._echoed.get(span.source, (0, 1))
        if span.end > start:
            text = span.source.text
            end = text.find("\n", span.end - 1) + 1 or len(text)
            if not hidden:
                for offset, line in enumerate(text[start:end].removesuffix("\n").split("\n")):
                    self.write(f"{number + offset:<11}{line}".rstrip())
            self._echoed[span.source] = (end, number + text.count("\n", start, end))

    def _tell(self, diagnostic: Diagnostic) -> None:
        if diagnostic in self._told:  # A loop would say the same thing on every pass.
            return
        self._told.add(diagnostic)
        self.diagnostics.append(diagnostic)
        self.write(str(diagnostic))
        if self.listener:
            self.listener(diagnostic)


def one_edit_apart(typed: str, keyword: str) -> bool:
    """Whether one wrong, missing, extra or swapped letter separates the two."""
    same = 0
    while same < min(len(typed), len(keyword)) and typed[same] == keyword[same]:
        same += 1
    a, b = typed[same:], keyword[same:]
    swapped = a[:2] == b[1::-1] and a[2:] == b[2:]
    return a != b and (a[1:] == b[1:] or a[1:] == b or a == b[1:] or swapped)


def did_you_mean(typed: str, candidates: Iterable[str]) -> str:
    from difflib import get_close_matches

    spellings = {candidate.upper(): candidate for candidate in candidates}
    lookalike = typed.upper().translate(str.maketrans("LO", "10"))
    near = [key for key in spellings if key == lookalike]
    near = near or get_close_matches(typed.upper(), spellings, 1, 0.75)
    near = near or [key for key in spellings if len(key) > 2 and one_edit_apart(typed.upper(), key)]
    return f"Did you mean {spellings[near[0]]}?" if near else ""


def listed(words: Sequence[str], most: int = 8, last: str = "and") -> str:
    """Join words as prose does: `a, b and c`."""
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
