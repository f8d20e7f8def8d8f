"""INPUT, one value at a time. This is the definition; `bulk` is a shortcut that must agree."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from pydiscrim.data import records
from pydiscrim.data.dataset import Value
from pydiscrim.data.informats import Reader
from pydiscrim.data.records import Origin
from pydiscrim.datastep.audit import Audit
from pydiscrim.datastep.infile import BLANKS, InfileOptions
from pydiscrim.diagnostics import ScriptError, Span
from pydiscrim.session import Session
from pydiscrim.text import FILLER, ODD_SPACES, spread

_CARD = 80
_EDITOR_TAB = 4  # SAS's editor turns the tabs of data lines into blanks.
_ODD_SPACE = re.compile(f"[{''.join(map(chr, ODD_SPACES))}]")
_WITH_BLANKS = re.compile(r"[ \t]*+(.+?)(?:  |\t| ?$)")
_QUOTED = re.compile(r"""(["'])((?:(?!\1).|\1\1)*)\1""")


class Item(NamedTuple):
    """How one value is read."""

    name: str
    read: Reader
    is_text: bool
    width: int = 0  # 0 for list input.
    column: int | None = None  # Where it starts, if not at the pointer.
    modifiers: frozenset[str] = frozenset()
    plain: bool = False  # It has the standard numeric informat.


class RowReader:
    """Running out of lines raises StopIteration, which ends the step."""

    def __init__(self, session: Session, origin: Origin, options: InfileOptions, at: Span) -> None:
        self.origin, self.options, self._session = origin, options, session
        self.audit = Audit(session, origin.name, options, at)
        self.blocks: Iterator[bytes] = self.open(1 << 20)
        self.next_number = origin.first_line + options.firstobs - 1
        self.waiting: deque[str] = deque()
        self.is_new = False  # Whether the latest INPUT took a new line.
        self._field = options.field_pattern()
        self._group: list[tuple[int, str]] = []  # The lines that this INPUT has taken.
        self._place, self._number, self._line, self._pointer = 0, 0, "", 0
        self._patterns: dict[int, re.Pattern[str] | Literal[False]] = {}  # For each INPUT list.
        self._hold = ""
        self._values = 0

    def open(self, size: int) -> Iterator[bytes]:
        last = min(self.options.obs, self._session.last_row)
        return records.blocks(self.origin, size, self.options.firstobs, last)

    @property
    def raw_line(self) -> str:
        return self._line.replace(FILLER, "")

    @property
    def padding(self) -> int:
        """A line counts as at least this long."""
        return 2**62 if self.options.pad or self.options.truncover else _CARD * self.origin.is_cards

    @property
    def is_between_lines(self) -> bool:
        return not self.waiting and (not self._hold or not self._has_more())

    def at_end(self) -> float:
        while not self.waiting and (block := next(self.blocks, None)):
            self.load(block)
        return float(not self.waiting)

    def load(self, block: bytes) -> None:
        self.waiting.extend(records.decoded(block, self.origin.name, self.next_number))

    def release(self) -> None:
        """A single @ holds a line only until the step goes round."""
        self._hold = "" if self._hold == "@" else self._hold

    def begin(self) -> None:
        self._values, self.is_new = 0, False
        self.audit.begin()
        is_used_up = self._pointer > len(self._line) and not self.origin.is_cards
        if not self._hold or (self._hold == "@@" and is_used_up):
            self._group = []
            self.to_line(1)
        elif self._hold == "@@":
            self._group, self._place = self._group[-1:], 0

    def end(self, hold: str, lines: int) -> None:
        if lines > len(self._group):
            self.to_line(lines)
        self._hold = hold
        self.audit.rows += 1
        if not hold and self.audit.is_watching:
            self.audit.end(self._remaining_fields(), self._values)

    def to_line(self, number: float) -> None:
        if not 1 <= number <= 32767:
            raise ScriptError("A line pointer must be a positive number.", self.audit.at)
        while len(self._group) < int(number):
            if not self.waiting and self.at_end():
                if self._values:
                    self.audit.lost(self._span(0, len(self._line)))
                raise StopIteration
            self._group.append((self.next_number, self._prepared(self.waiting.popleft())))
            self.next_number += 1
            self.is_new = True
        self._place, self._pointer = int(number) - 1, 0
        self._number, self._line = self._group[self._place]

    def next_line(self) -> None:
        self.to_line(self._place + 2)

    def to_column(self, column: float) -> None:
        self._pointer = int(min(column, 1e9)) - 1 if column >= 1 else 0

    def skip(self, columns: float) -> None:
        self.to_column(self._pointer + 1 + columns)

    def read_all(self, items: Sequence[Item]) -> list[Value]:
        return self._read_at_once(items) or [self.read(item) for item in items]

    def _read_at_once(self, items: Sequence[Item]) -> list[Value] | None:
        """A shortcut for list input from a plain line that has every value."""
        if id(items) not in self._patterns:
            is_listed = not any(item.width or item.modifiers for item in items)
            is_plain = is_listed and not self.options.dsd and len(items) < 200
            self._patterns[id(items)] = is_plain and re.compile(self._field.pattern * len(items))
        pattern = self._line.isascii() and self._patterns[id(items)]
        if not (match := pattern and pattern.match(self._line, self._pointer)):
            return None
        try:
            values = [item.read(field) for item, field in zip(items, match.groups(), strict=True)]
        except ValueError:
            return None
        self._pointer = match.end() + (match.end() == match.end(len(items)))
        self._values += len(items)
        return values

    def read(self, item: Item) -> Value:
        if item.column is not None:
            self._pointer = item.column
        start, field = self._fixed(item) if item.width else self._listed(item)
        self._values += 1
        if not field.isascii():
            field = field.replace(FILLER, "")
            field = field if item.is_text else field.strip(BLANKS)
        try:
            return item.read(field)
        except ValueError:
            return self.audit.invalid(
                item, field.strip(), lambda: self._span(start, start + len(spread(field)))
            )

    def _prepared(self, line: str) -> str:
        options = self.options
        if "\t" in line and (
            options.expandtabs or (self.origin.is_cards and "\t" not in options.dlm)
        ):
            line = line.expandtabs(8 if options.expandtabs else _EDITOR_TAB)
        if line.isascii():
            return line
        if " " in options.delimiters and (odd := _ODD_SPACE.search(line)):
            self._session.log.note_repair(
                Span.of_line(self.origin.name, self.next_number, line)._replace(
                    start=odd.start(), end=odd.end()
                )
            )
        return spread(line)

    def _span(self, start: int, end: int) -> Span:
        first, last = (len(self._line[:cell].replace(FILLER, "")) for cell in (start, end))
        return Span.of_line(self.origin.name, self._number, self.raw_line)._replace(
            start=first, end=last
        )

    def _has_more(self) -> bool:
        return bool(self._line[self._pointer :].strip(BLANKS))

    def _remaining_fields(self) -> int:
        if not self._has_more():
            return 0
        return sum(
            bool(field.strip(BLANKS)) for field in self._field.findall(self._line, self._pointer)
        )

    def _listed(self, item: Item) -> tuple[int, str]:
        dsd = self.options.dsd
        pattern = (
            _WITH_BLANKS
            if "&" in item.modifiers and " " in self.options.delimiters
            else self._field
        )
        while True:
            line, pointer = self._line, self._pointer
            exhausted = dsd and (
                pointer > len(line) or not line or (line.isspace() and not line.strip(" "))
            )
            if not exhausted and (match := pattern.match(line, pointer)):
                # With no delimiter after it, this was the line's last field.
                self._pointer = match.end() + (match.end() == match.end(1))
                keeps_quotes = not dsd or "~" in item.modifiers
                return match.start(1), match[1] if keeps_quotes else unquoted(match[1])
            if not self._flow(item):
                return pointer, ""

    def _fixed(self, item: Item) -> tuple[int, str]:
        length = max(len(self._line), self.padding)
        if self.origin.is_cards:
            length = max(-(-length // _CARD) * _CARD, item.width)
        fits = self._pointer + item.width <= length
        # On the next line SAS takes what there is, however short.
        if not fits and not self._flow(item):
            return self._pointer, ""
        start, self._pointer = self._pointer, self._pointer + item.width
        return start, self._line[start : self._pointer]

    def _flow(self, item: Item) -> bool:
        """The line is too short. Whether the next one was taken."""
        if self.options.ends_short:
            if self._values == 1 and self._pointer > 0:
                self.audit.undivided(self._number, self._line)
            self._pointer = len(self._line) + 1
            return False
        if self.options.stopover:
            message = f"This line has no value for {item.name}, and STOPOVER was asked for."
            raise ScriptError(message, self._span(0, len(self._line)))
        if self._values or self._has_more():
            self.audit.borrow(item, self._number, self.raw_line, dropped=self._has_more())
        del self._group[self._place :]
        self.to_line(self._place + 1)
        self.audit.borrowed_from = self._number
        return True


def unquoted(field: str) -> str:
    field = field.strip(" ")
    if field[:1] in ("'", '"') and (match := _QUOTED.match(field)):
        return match[2].replace(match[1] * 2, match[1]) + field[match.end() :]
    return field
