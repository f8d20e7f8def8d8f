"""PUT and FILE."""

import shutil
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from pydiscrim.data.dataset import Variable
from pydiscrim.data.numbers import Best, Fixed, Format
from pydiscrim.datastep.context import Context
from pydiscrim.datastep.inputs import flattened, format_in, pointer_code
from pydiscrim.datastep.pdv import Slot
from pydiscrim.diagnostics import Span
from pydiscrim.expressions.character import formatted
from pydiscrim.session import Session, refuse_devices
from pydiscrim.syntax.clauses import Term, parse_terms
from pydiscrim.syntax.expressions import Call, Node
from pydiscrim.syntax.fields import LAST_COLUMN, Field, Pointer, Style, parse_fields
from pydiscrim.syntax.options import Options, flag, option
from pydiscrim.syntax.statement import Statement
from pydiscrim.text import FILLER, spread


class FileOptions(Options):
    mod: bool = flag("Add to the end of the file.")
    dsd: bool = flag("Separate values with commas, and quote those that hold one.")
    dlm: str = option("", "The separator of list output.", "delimiter")
    not_shown = ("NOTITLES", "NOTITLE", "HEADER", "ODS", "ENCODING", "LINESLEFT", "LL")
    no_effect = "LRECL LINESIZE LS PAGESIZE PS OLD N NOPRINT TERMSTR DROPOVER".split()


class Writer:
    def __init__(self, emit: Callable[[str], object], options: FileOptions) -> None:
        self._emit = emit
        self._delimiter = options.dlm[:1] or ("," if options.dsd else " ")
        self._quotes = options.dsd
        self._line, self._pointer, self._row = "", 0, 1
        self._owes_delimiter = False

    def write(self, text: str) -> None:
        if self._owes_delimiter and self._pointer == len(self._line) + 1:
            self._line += self._delimiter
        line, start, text = self._line, self._pointer, spread(text)
        self._pointer, self._owes_delimiter = start + len(text), False
        self._line = line[:start].ljust(start) + text + line[self._pointer :]
        if self._pointer > LAST_COLUMN:
            self.next_line()

    def write_listed(self, text: str) -> None:
        if self._quotes and (self._delimiter in text or '"' in text):
            text = '"' + text.replace('"', '""') + '"'
        self.write(text or " " * (not self._quotes))
        self._pointer += 1
        self._owes_delimiter = True

    def to_column(self, column: float) -> None:
        self._pointer = int(min(column, LAST_COLUMN)) - 1 if column >= 1 else 0

    def skip(self, columns: float) -> None:
        self.to_column(self._pointer + 1 + columns)

    def to_line(self, number: float) -> None:
        while self._row < min(number, LAST_COLUMN):
            self.next_line()

    def next_line(self) -> None:
        self._emit(self._line.replace(FILLER, ""))
        self._line, self._pointer, self._row = "", 0, self._row + 1

    def end(self) -> None:
        self.next_line()
        self._row = 1

    def close(self) -> None:
        if self._line:
            self.end()


class Outputs:
    """Where one try at a step writes. Nothing shows until it is kept."""

    def __init__(self, session: Session, stack: ExitStack) -> None:
        self._session, self._stack = session, stack
        self.logged: list[str] = []
        self.printed: list[str] = []
        self.log = Writer(self.logged.append if session.log.file else len, FileOptions())
        self.writers: dict[str | Path, Writer] = {"LOG": self.log}

    def open(self, statement: Statement) -> Writer:
        session = self._session
        name, *terms = parse_terms(statement.rest) or [Term("word", "", statement.span)]
        refuse_devices(terms)
        options = FileOptions.bind([t for t in terms if t.key != "PRINT"], "FILE", session.log)
        if name.kind == "word" and name.key in ("LOG", "PRINT"):
            return self.writers.setdefault(name.key, Writer(self.printed.append, options))
        written, at = session.path_named(name)
        path = Path(written)
        session.files.check_target(path, at)
        if path.resolve() not in self.writers:
            file = self._stack.enter_context(session.files.writing(path, at, "wb"))
            if options.mod and path.is_file():
                with path.open("rb") as old:
                    shutil.copyfileobj(old, file)
            self.writers[path.resolve()] = Writer(
                lambda line: file.write(f"{line}\n".encode()), options
            )
        return self.writers[path.resolve()]


def compile_put(context: Context, statement: Statement) -> str:
    written, hold = parse_fields(statement.rest)
    lines = []
    for part in flattened(context, [_special(item) for item in written]):
        if isinstance(part, str):
            lines.append(f"file.write({context.bind(part)})")
        elif isinstance(part, Pointer):
            lines.append(pointer_code(context, "file", part))
        else:
            lines.append(_value_code(context, *part, statement.span))
    only_turns_page = lines and [_special(item) for item in written] == ["\f"]
    return "\n".join(lines if hold or only_turns_page else [*lines, "file.end()"])


def _special(item: Field | Pointer | str) -> Field | Pointer | str:
    if isinstance(item, Field) and isinstance(name := item.targets[0], Term) and not item.grouped:
        if name.key == "_PAGE_":
            return "\f"
        if name.key == "_ALL_":
            return item._replace(styles=[Style(frozenset("="))])
    return item


def _value_code(context: Context, target: Slot | Node, style: Style, at: Span) -> str:
    formats, bind = context.session.formats, context.bind
    if isinstance(target, Slot):
        code = context.read(target, at)
        label = bind(target.name)
    else:
        code = context.code(target)
        label = (
            context.described(target, label=False).source
            if isinstance(target, Term | Call)
            else "''"
        )
    value = context.argument("s" if code.length else "n", code, at)
    name = format_in(style, at)
    variable = Variable(target.name if isinstance(target, Slot) else "The value", code.length)
    format: Format | None = formats.require(name, variable, at) if name else None

    if style.columns:
        cells = style.columns[1] - style.columns[0] + 1
        number = Fixed(cells, style.decimals) if style.decimals else Best(min(cells, 32))
        format = formats.of(variable._replace(length=cells)) if code.length else number
        write = f"file.write({bind(partial(formatted, format))}({value}))"
        return f"file.to_column({style.columns[0]}); {write}"
    if format and not style.modifiers & {":", "=", "&", "~"}:
        return f"file.write({bind(partial(formatted, format))}({value}))"

    def listed(value: Any) -> str:
        # A FORMAT statement further down the step counts too, so it is looked up now.
        own = target.variable if isinstance(target, Slot) else variable
        return (format or formats.of(own)).text(value).strip(" ")

    prefix = f"{label} + '=' + " if "=" in style.modifiers else ""
    return f"file.write_listed({prefix}{bind(listed)}({value}))"
