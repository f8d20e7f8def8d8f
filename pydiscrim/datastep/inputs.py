"""Compile INPUT."""

import re
from collections.abc import Iterator, Sequence
from itertools import cycle, groupby

from pydiscrim.data import informats
from pydiscrim.data.dataset import FormatName
from pydiscrim.data.formats import suited
from pydiscrim.data.records import BULK_BYTES
from pydiscrim.datastep.context import Context
from pydiscrim.datastep.declarations import DEFAULT_TEXT_LENGTH
from pydiscrim.datastep.feed import Feed
from pydiscrim.datastep.pdv import Slot, tuple_of
from pydiscrim.datastep.reader import Item, RowReader
from pydiscrim.diagnostics import ScriptError, Span
from pydiscrim.expressions.compiler import Code
from pydiscrim.syntax.clauses import Term, parse_terms
from pydiscrim.syntax.expressions import Node, parse
from pydiscrim.syntax.fields import LAST_COLUMN, Field, Pointer, Style, parse_fields
from pydiscrim.syntax.statement import Statement

_WHOLE_ARRAY = re.compile(r"\w+\s*[(\[{]\s*\*\s*[)\]}]")
_MOVES = {"@": "to_column", "+": "skip", "#": "to_line"}


def flattened(
    context: Context, items: Sequence[Field | Pointer | str]
) -> Iterator[tuple[Slot | Node, Style] | Pointer | str]:
    """Pair each variable or array element with its style, for INPUT and PUT."""
    for item in items:
        if not isinstance(item, Field):
            yield item
            continue
        styles = cycle(item.styles)
        for written in item.targets:
            targets: Sequence[Slot | Node]
            if isinstance(written, Term):
                is_implicit = written.key in (*context.pdv.arrays, "_N_", "_INFILE_")
                targets = [written] if is_implicit else context.pdv.mention_all([written])
            elif _WHOLE_ARRAY.fullmatch(written.text):
                targets = context.slots_in(parse_terms(written))
            else:
                targets = [parse(written)]
            for target in targets:
                while not isinstance(style := next(styles), Style):
                    yield style
                yield target, style


def pointer_code(context: Context, owner: str, pointer: Pointer) -> str:
    if pointer.control == "/":
        return f"{owner}.next_line()"
    amount = pointer.amount
    number = context.number(parse(amount)) if isinstance(amount, Statement) else amount
    return f"{owner}.{_MOVES[pointer.control]}({number})"


def format_in(style: Style, at: Span) -> FormatName | None:
    name = FormatName.parse(style.format) if style.format else None
    if style.format and (not name or (name.width or 0) > LAST_COLUMN):
        raise ScriptError(f"{style.format} is not a format or an informat.", at)
    return name


class InputStatement:
    def __init__(self, context: Context, statement: Statement) -> None:
        self._context, self.at = context, statement.span
        written, self.hold = parse_fields(statement.rest)
        self._steps: list[tuple[Slot, Item] | str] = []
        self._lines = 0
        for part in flattened(context, written):
            if isinstance(part, str):
                raise ScriptError("INPUT cannot hold a quoted string.", self.at)
            if isinstance(part, Pointer):
                if part.control == "#" and isinstance(part.amount, int):
                    self._lines = max(self._lines, part.amount)
                self._steps.append(pointer_code(context, "infile", part))
            elif isinstance(target := part[0], Slot):
                self._steps.append((target, self._item(target, part[1])))
                target.suppliers += 1
            else:
                slot = context.array(target).slots[0]
                read = Code(
                    f"infile.read({context.bind(self._item(slot, part[1]))})", slot.variable.length
                )
                self._steps.append(context.assign(target, read))
        self._fields = [step for step in self._steps if not isinstance(step, str)]

    def _item(self, slot: Slot, style: Style) -> Item:
        context, modifiers = self._context, style.modifiers
        if "=" in modifiers:
            raise ScriptError("Named input is not supported.", self.at, "Is a semicolon missing?")
        stated = format_in(style, self.at)
        name = stated or (None if style.columns else slot.informat)
        column, cells = None, 0
        if style.columns:
            column, cells = style.columns[0] - 1, style.columns[1] - style.columns[0] + 1
        elif stated and not modifiers & {":", "&", "~"}:
            cells = stated.width or informats.default_width(stated)
        is_text = "$" in modifiers or bool(name and name.is_text)
        length = cells or (name and name.width)
        context.pdv.settle(slot, (length or DEFAULT_TEXT_LENGTH) * is_text, stated=bool(length))
        if is_text and not slot.is_text:
            message = f"{slot.name} is read as text, but is already a number in this step."
            raise ScriptError(
                message, self.at, "Move the statement that first uses it below INPUT."
            )
        name = suited(name or FormatName("", None, style.decimals), slot.variable)
        read = informats.reader(name, context.session.formats, self.at)
        return Item(
            slot.name, read, slot.is_text, cells, column, modifiers, read is informats.read_number
        )

    @property
    def is_plain_list(self) -> bool:
        simple = all(not item.width and not item.modifiers & {"&", "~"} for _, item in self._fields)
        return simple and len(self._fields) == len(self._steps) > 0

    @property
    def never_advances(self) -> bool:
        """Whether it reads the same columns of a held line each time."""
        fixed = self._is_in_columns and self._fields[0][1].column is not None
        return fixed and self.hold == "@@"

    @property
    def _is_in_columns(self) -> bool:
        has_widths = all(item.width for _, item in self._fields)
        return has_widths and len(self._fields) == len(self._steps) > 0

    def feed(self, reader: RowReader) -> Feed | None:
        """The statement as a source of batches, if the input is long and the statement simple."""
        slots, items = [slot for slot, _ in self._fields], [item for _, item in self._fields]
        simple = (self.is_plain_list and self.hold != "@") or (
            self._is_in_columns and not self.hold
        )
        endless = self.hold and reader.options.ends_short
        if not simple or endless or reader.origin.size < BULK_BYTES or len(set(slots)) < len(slots):
            return None
        from pydiscrim.datastep.bulk import batches

        progress = self._context.session.progress
        columns = {slot.variable.key: slot for slot in slots}
        return Feed(columns, lambda: batches(reader, items, slots, self.hold, progress), gaps=False)

    def code(self) -> str:
        bind, lines = self._context.bind, ["infile.begin()"]
        for is_code, run in groupby(self._steps, lambda step: isinstance(step, str)):
            steps = list(run)
            if is_code:
                lines += map(str, steps)
                continue
            fields = [step for step in steps if not isinstance(step, str)]
            targets = tuple_of(slot for slot, _ in fields)
            lines.append(f"{targets} = infile.read_all({bind([item for _, item in fields])})")
            lines += [f"{s.source} = {bind(s.fit)}({s.source})" for s, _ in fields if s.is_text]
        return "\n".join([*lines, f"infile.end({bind(self.hold)}, {self._lines})"])
