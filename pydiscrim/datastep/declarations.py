"""The statements that describe variables and do nothing at run time."""

import math
from collections.abc import Sequence

from pydiscrim.data.dataset import Value
from pydiscrim.data.formats import LONGEST_TEXT
from pydiscrim.data.informats import read_number
from pydiscrim.datastep.context import Context
from pydiscrim.datastep.pdv import Array, Slot
from pydiscrim.diagnostics import ScriptError
from pydiscrim.session.attributes import attributes_in, formatted
from pydiscrim.syntax.clauses import Term, parse_terms, ungrouped
from pydiscrim.syntax.lists import check_size
from pydiscrim.syntax.statement import Statement
from pydiscrim.text import width

DEFAULT_TEXT_LENGTH = 8


def declare_attributes(context: Context, keyword: str, statement: Statement) -> None:
    pdv = context.pdv
    # In ATTRIB a length counts for more than a format's width, whichever comes first.
    for attribute in sorted(attributes_in(keyword, statement), key=lambda a: a.kind != "LENGTH"):
        for slot in pdv.mention_all(attribute.variables):
            if attribute.kind == "LABEL":
                slot.variable = slot.variable._replace(label=attribute.label())
            elif attribute.kind == "LENGTH":
                length = attribute.length()
                if (
                    slot.typed
                    and length != slot.variable.length
                    and not slot.variable.length_stated
                ):
                    message = f"LENGTH comes too late: the type and length of {slot.name} are set."
                    hint = "Move it to the top of the step."
                    context.session.log.warn(message, statement.word_span, hint)
                pdv.settle(slot, length, stated=True)
            else:
                if name := attribute.format():
                    length = min(name.width or DEFAULT_TEXT_LENGTH, LONGEST_TEXT) * name.is_text
                    pdv.settle(slot, length, stated=bool(name.width))
                if attribute.kind == "INFORMAT":
                    slot.informat = name
                else:
                    slot.variable = formatted(context.session, slot.variable, attribute)


def _values(terms: Sequence[Term]) -> list[Value]:
    """Initial values, in which `3*0` repeats."""
    values: list[Value] = []
    count = 1
    for term, following in zip(terms, [*terms[1:], None], strict=False):
        if following and following.is_symbol("*"):
            count = term.integer()
        elif not term.is_symbol("*"):
            these = _values(term.inner or ()) if term.kind == "group" else [_value(term)]
            check_size(len(values) + count * len(these), term.span)
            values, count = values + these * count, 1
    return values


def _value(term: Term) -> Value:
    if term.kind == "string":
        return term.text
    return read_number(term.text) if term.text[-1:] == "." == term.text[0] else term.number()


def _initialize(context: Context, slots: Sequence[Slot], values: Sequence[Value], at: Term) -> None:
    for slot, value in zip(slots, values, strict=False):
        context.pdv.settle(slot, width(value) or 1 if isinstance(value, str) else 0)
        if slot.is_text != isinstance(value, str):
            raise ScriptError(f"This initial value is not of the type of {slot.name}.", at.span)
        slot.initial = slot.fit(value.rstrip(" ")) if isinstance(value, str) else value


def declare_retain(context: Context, statement: Statement) -> bool:
    """Whether the statement, having no names, retains every variable."""
    terms = ungrouped(parse_terms(statement.rest))
    waiting: list[Slot] = []
    for term in terms:
        if term.kind in ("number", "string", "group"):
            _initialize(
                context, waiting, _values([term]) * (term.kind == "group" or len(waiting)), term
            )
            waiting = []
            continue
        slots = context.pdv.arrays[term.key].slots if term.key in context.pdv.arrays else None
        for slot in slots or context.pdv.mention_all([term]):
            slot.retained = True
            waiting.append(slot)
    return not terms


def _bounds(terms: Sequence[Term]) -> list[range]:
    bounds: list[range] = []
    for before, term in zip([None, *terms], terms, strict=False):
        if not term.is_symbol(":"):
            top = term.integer(-(2**62))
            low = bounds.pop().stop - 1 if before and before.is_symbol(":") and bounds else 1
            bounds.append(range(low, top + 1))
    return bounds


def declare_array(context: Context, statement: Statement) -> None:
    pdv = context.pdv
    name, *terms = parse_terms(statement.rest) or [Term("symbol", ";", statement.span)]
    if name.name().upper() in pdv.slots or name.key in pdv.arrays:
        raise ScriptError(f"{name.text} already names a variable or an array.", name.span)
    shape, terms = name.inner or (), ungrouped(terms)
    index = shape[0] if shape and shape[0].is_name else Term("word", "_I_", name.span)
    bounds = _bounds(shape) if shape and shape[0].kind == "number" else []
    size = math.prod(max(bound.stop - bound.start, 0) for bound in bounds)
    check_size(size, name.span)

    is_text, length, stated = False, DEFAULT_TEXT_LENGTH, False
    while terms and (terms[0].kind == "number" or terms[0].text.startswith("$")):
        first = terms.pop(0)
        is_text |= first.text.startswith("$")
        if digits := first.text.strip("$."):
            length, stated = (
                first._replace(kind="number", text=digits).integer(1, LONGEST_TEXT),
                True,
            )
    initial = terms.pop() if terms and terms[-1].kind == "group" else None

    temporary = [term.key for term in terms] == ["_TEMPORARY_"]
    if temporary or not terms:
        stem = f"{name.text} " if temporary else name.text
        terms = [Term("literal", f"{stem}{n + 1}", name.span) for n in range(size if bounds else 0)]
    slots = pdv.mention_all(terms)
    if not slots or (bounds and size != len(slots)):
        message = (
            f"Array {name.text} has {size if bounds else 'no'} places but {len(slots)} variables."
        )
        raise ScriptError(message, name.span)

    is_text = is_text or any(slot.is_text for slot in slots)
    for slot in slots:
        pdv.give_cell(pdv.settle(slot, length * is_text, stated=stated))
        slot.automatic |= temporary
        slot.retained |= temporary or bool(initial)
        if slot.is_text != is_text:
            raise ScriptError(f"Array {name.text} mixes numbers and text.", name.span)
    if initial:
        _initialize(context, slots, _values([initial]), initial)
    pdv.arrays[name.key] = Array(name, slots, bounds or [range(1, len(slots) + 1)], index)
