"""Watch INPUT for the ways in which SAS quietly loses what was typed."""

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from pydiscrim.data.dataset import Value
from pydiscrim.data.informats import informat_for
from pydiscrim.data.missing import MISSING, special
from pydiscrim.datastep.infile import InfileOptions
from pydiscrim.diagnostics import ScriptError, Span, plural
from pydiscrim.session import Session
from pydiscrim.text import FILLER, PASTED

if TYPE_CHECKING:
    from pydiscrim.datastep.reader import Item


class _Borrowing(NamedTuple):
    name: str
    line: Span
    fixed_width: bool


class Audit:
    def __init__(self, session: Session, name: str, options: InfileOptions, at: Span) -> None:
        self.at = at
        self.counts_fields = False  # Set when one plain list INPUT reads the whole file.
        self.borrowed_from = 0
        self._session, self._name, self._options = session, name, options
        self.rows = 0
        self._multiples: set[float] = set()
        self._invalid: Counter[str] = Counter()
        self._first_invalid: tuple[str, str, Span] | None = None
        self._borrowing: _Borrowing | None = None
        self._dropped = False
        self._losses = 0
        self._first_loss: tuple[_Borrowing, int] | None = None

    @property
    def is_watching(self) -> bool:
        return self.counts_fields or self._borrowing is not None

    def begin(self) -> None:
        self._borrowing, self._dropped = None, False

    def borrow(self, item: "Item", number: int, line: str, *, dropped: bool) -> None:
        at = Span.of_line(self._name, number, line)
        self._borrowing = self._borrowing or _Borrowing(item.name, at, item.width > 0)
        self._dropped |= dropped

    def end(self, unread: int, read: int) -> None:
        if self._borrowing and (unread or self._dropped):
            self._losses += 1
            self._first_loss = self._first_loss or (self._borrowing, self.borrowed_from)
        self.count_lines(0, 0 if self._borrowing else 1 + unread / max(read, 1))

    def count_lines(self, rows: int, multiple: float) -> None:
        """Lines held `multiple` times the values that INPUT names."""
        self.rows += rows
        self._multiples.add(multiple)

    def undivided(self, number: int, line: str) -> None:
        """A line held one field. If it is the first, the delimiter may be wrong."""
        if not self.rows and (hint := self._delimiter_hint(line)):
            at = Span.of_line(self._name, number, line.replace(FILLER, ""))
            self._session.log.warn("This whole line was read as one value.", at, hint)

    def lost(self, line: Span) -> None:
        message = "The data end in the middle of a row, which was left out."
        self._session.log.warn(message, line, "Type a period for each value that is missing.")

    def invalid(self, item: "Item", field: str, locate: Callable[[], Span]) -> Value:
        session = self._session
        if len(field) == 1 and field.upper() in session.missing_letters:
            return special(field)
        if (repaired := field.translate(PASTED).replace("。", ".")) != field:
            try:
                value = item.read(repaired)
            except ValueError:
                field = repaired
            else:
                session.log.note_repair(locate())
                return value
        if item.modifiers & {"?", "??"}:
            return MISSING
        if item.plain and (informat := informat_for(field)) and session.depart_from_sas():
            raise ScriptError(
                f"{item.name} is {field} here, which SAS would turn into a missing value.",
                locate(),
                f"Read it with an informat, as in {item.name} :{informat}12., or put ?? after "
                f"{item.name} to let it be missing. {self._delimiter_hint(field)}".strip(),
            )
        self._invalid[item.name] += 1
        self._first_invalid = self._first_invalid or (item.name, field, locate())
        return MISSING

    def report(self) -> None:
        session = self._session
        rows = self.rows
        if self._first_loss and not self._options.flowover:
            (name, line, fixed_width), lender = self._first_loss
            if (self._losses < rows or fixed_width) and session.depart_from_sas():
                cure = "TRUNCOVER" if fixed_width else "MISSOVER"
                raise ScriptError(
                    f"Line {line.line} is too short to hold {name}. SAS would take {name} from "
                    f"line {lender}, and lose a row.",
                    line,
                    f"Type a period for a missing value; or add {cure} to INFILE (infile cards "
                    f"{cure.lower()};); or FLOWOVER, if rows do run on. FIRSTOBS= skips a title.",
                )
        if self._first_invalid:
            name, field, at = self._first_invalid
            if self._invalid[name] > rows / 2:
                hint = self._delimiter_hint(field) or f"If {name} is text, put $ after it in INPUT."
            elif field.upper() == name.upper() or self._invalid[name] == 1 < self._invalid.total():
                hint = "If this line is a header, skip it with FIRSTOBS=2 in INFILE."
            else:
                hint = "Type a period for a value that is missing."
            count = plural(self._invalid.total(), "value")
            message = (
                f"{count} could not be read and became missing. The first is {name}: {field[:40]}"
            )
            session.log.warn(message, at, hint)
        whole = all(multiple and multiple % 1 == 0 for multiple in self._multiples)
        if self.counts_fields and whole and max(self._multiples, default=1) > 1:
            session.log.warn(
                "The lines hold several times the values that INPUT names. The rest was not read.",
                self.at,
                "If each line holds several rows, end the INPUT statement with @@.",
            )

    def _delimiter_hint(self, field: str) -> str:
        for mark, name, cure in (
            (";", "semicolons", "DLM=';'"),
            ("\t", "tabs", "DLM='09'x"),
            (",", "commas", "DSD"),
        ):
            if mark in field and mark not in self._options.delimiters:
                return f"If {name} separate the values, add {cure} to INFILE."
        return ""
