"""Run one DATA step, again with longer variables if cutting their values would merge two."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress

from pydiscrim.datastep.program import Program
from pydiscrim.diagnostics import ScriptError, Span, did_you_mean
from pydiscrim.output.table import Lines
from pydiscrim.session import Session
from pydiscrim.session.datasets import member_of, save_dataset
from pydiscrim.syntax.clauses import Term, parse_terms, split_at
from pydiscrim.syntax.lists import numbered_range
from pydiscrim.syntax.statement import Statement


class _TooShort(Exception):
    """Abandons a try, and so the files that it was writing."""


def run_data_step(
    session: Session, header: Statement, statements: Sequence[Statement], cards: Span | None
) -> None:
    outputs, at = _outputs(header), header.span
    widened: dict[str, int] = {}
    while True:
        with suppress(_TooShort), ExitStack() as stack:
            program = Program(session, at, outputs, statements, cards, widened, stack)
            try:
                datasets = program.run()
                for reader in program.readers:
                    reader.audit.report()
                    if not (reader.origin.size or reader.origin.is_cards):
                        session.log.warn(f"{reader.origin.name} is empty.", reader.audit.at)
            except ScriptError:
                _write_lines(session, program)
                raise
            if _widen(session, program, widened):
                raise _TooShort
            _write_lines(session, program)
            _warn_of_unset(session, program)
            break
    for term, dataset in zip(outputs, datasets, strict=True):
        save_dataset(session, term, dataset, at)


def _outputs(header: Statement) -> list[Term | None]:
    terms, options = split_at(parse_terms(header.rest), "/")
    for term in terms[1:]:
        if term.key in ("INPUT", "INFILE", "SET", "MERGE", "LENGTH", "DO", "CARDS") or term.value:
            hint = f"Is a semicolon missing before {term.text}?"
            raise ScriptError(f"{term.text} was taken for the name of a data set.", term.span, hint)
    if options:
        raise ScriptError(f"DATA has no option {options[0].key} in pydiscrim.", options[0].span)
    names = [
        name
        for term in terms
        for name in (numbered_range(term) if term.kind == "range" else [term])
    ]
    wanted = [name for name in names if member_of(name).name != "_NULL_"]
    return [*wanted] if names else [None]


def _widen(session: Session, program: Program, widened: dict[str, int]) -> bool:
    short = [slot for slot in program.context.pdv.slots.values() if slot.collision]
    short = [
        slot
        for slot in short
        if slot.longest > widened.get(slot.variable.key, 0) and slot.longest <= 32767
    ]
    if not short or not session.depart_from_sas():
        return False
    for slot in short:
        assert slot.collision
        (first, second), length = slot.collision, slot.variable.length
        widened[slot.variable.key] = slot.longest
        session.log.warn(
            f"{slot.name} was widened from {length} to {slot.longest} characters. "
            f"SAS would cut {first} and {second} to the same value.",
            slot.at,
            f"Start the step with: length {slot.name} $ {slot.longest};",
        )
    return True


def _write_lines(session: Session, program: Program) -> None:
    if not program.has_put:
        return
    outputs = program.outputs
    for writer in outputs.writers.values():
        writer.close()
    for line in outputs.logged:
        session.log.write(line.replace("\f", ""))
    if outputs.printed:
        session.ods.begin("DATA", announced=False)
        session.ods.show(Lines(outputs.printed))


def _warn_of_unset(session: Session, program: Program) -> None:
    """SAS makes a misspelt variable, all missing, with no more than a note."""
    slots = program.context.pdv.slots.values()
    unset = [s for s in slots if not (s.assignments or s.suppliers or s.cell is not None)]
    for slot in unset:
        if slot.read_at and slot.automatic and "." in slot.name:
            message = f"{slot.name} needs a BY statement that names its variable."
            raise ScriptError(message, slot.read_at)
        if slot.read_at and slot.initial is None:
            hint = did_you_mean(slot.name, (other.name for other in slots if other not in unset))
            session.log.warn(
                f"{slot.name} is never given a value, so it is missing.", slot.read_at, hint
            )
