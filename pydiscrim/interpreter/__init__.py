"""Pull statements, group them into steps, run each step, and carry on past one that fails."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from pydiscrim import procs
from pydiscrim.diagnostics import ScriptError, Source, Span, did_you_mean
from pydiscrim.interpreter import lacking
from pydiscrim.interpreter.globals import Globals
from pydiscrim.interpreter.host import MacroHost
from pydiscrim.procs.step import Step
from pydiscrim.session import Session
from pydiscrim.syntax.cards import CARDS
from pydiscrim.syntax.clauses import parse_terms
from pydiscrim.syntax.macro.expander import Expander
from pydiscrim.syntax.options import repair
from pydiscrim.syntax.splitter import Splitter
from pydiscrim.syntax.statement import QUOTED, Statement, too_deep

_ENDS = ("RUN", "QUIT")
# What a missing semicolon swallows: a later line that can only begin a statement.
_SWALLOWED = re.compile(
    rf"{QUOTED}|\n\s*(?:(run|quit)\s*\Z|((?:cards|datalines)\s*\Z|proc\s+[a-z]|data\s+[\w.]+\s*\Z))",
    re.IGNORECASE,
)


@dataclass
class _OpenStep:
    name: str  # DATA, or the procedure's.
    header: Statement
    statements: list[Statement] = field(default_factory=list)
    cards: Span | None = None
    failed: bool = False

    @property
    def is_lacking(self) -> bool:
        return self.name in lacking.PROCEDURES and self.name not in procs.MODULES


class Interpreter:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.globals = Globals(session)
        self._log = session.log
        self._expander = Expander(session.symbols, session.log, MacroHost(session))
        self._step: _OpenStep | None = None
        self._paused: _OpenStep | None = None  # A plotting step, which may go on after RUN.

    def run(self, source: Source) -> None:
        # A figure that does not exist is NaN, and prints as missing.
        with np.errstate(all="ignore"):
            for statement in Splitter(self._expander, self._finish).statements(source):
                self._log.echo(statement.locate(len(statement.text), len(statement.text) + 1))
                if statement.keyword == "ENDSAS":
                    break
                self._accept(statement)
            self._finish()

    def _guarded(self, action: Callable[[], None], at: Span) -> bool:
        """Whether the action went well. If not, the log says why."""
        try:
            action()
        except ScriptError as error:
            self._log.error(error, at)
        except RecursionError:
            self._log.error(too_deep(at))
        except MemoryError:
            self._log.error(ScriptError("There is not enough memory for this step.", at))
        except OSError as error:
            if error.errno and not error.filename:  # The listing or the log cannot be written.
                raise
            name = f"{error.filename}: " if error.filename else ""
            self._log.error(ScriptError(f"{name}{error.strerror or error}.", at))
        else:
            return True
        return False

    def _accept(self, statement: Statement) -> None:
        if statement.fault:
            return self._break_off(statement, statement.fault)
        if statement.keyword not in _ENDS:
            for match in _SWALLOWED.finditer(statement.text):
                if match.lastindex and statement.text[: match.start()].strip():
                    return self._ran_on(statement, match)
        if not self._guarded(lambda: self._dispatch(statement), statement.span) and self._step:
            self._step.failed = True
        return None

    def _ran_on(self, statement: Statement, match: re.Match[str]) -> None:
        own, swallowed = statement.part(0, match.start()), statement.part(match.start())
        end = len(own.text.rstrip())
        message, hint = f"A semicolon is missing before {swallowed.word}.", "Add a semicolon here."
        if match[1] or (self._step and self._step.is_lacking):
            self._log.warn(message, own.locate(end, end + 1), hint)
            self._accept(own)
        else:
            self._break_off(own, ScriptError(message, own.locate(end, end + 1), hint))
        self._accept(swallowed)

    def _break_off(self, statement: Statement, fault: ScriptError) -> None:
        self._log.error(fault, statement.span)
        if statement.keyword.startswith(("TITLE", "FOOTNOTE")):  # No number depends on it.
            return
        if statement.keyword in ("DATA", "PROC"):
            self._finish()
            self._step = _OpenStep(
                statement.rest.word if statement.keyword == "PROC" else "DATA", statement
            )
        elif self._step:
            self._step.statements.append(statement)
        if self._step:
            self._step.failed = True

    def _dispatch(self, statement: Statement) -> None:
        step, keyword = self._step, statement.keyword
        if step and step.name == "DATA" and statement.next_character in ("+", "("):
            keyword = ""  # A sum statement, or an array element.
        if keyword in ("DATA", "PROC"):
            self._begin(keyword, statement)
        elif keyword in _ENDS:
            self._end(statement)
        elif keyword in CARDS and statement.rest.is_empty:
            self._read_cards(statement)
        elif (act := self.globals.action(keyword)) and not (
            step and step.is_lacking and keyword in ("X", "PAGE")
        ):
            self._guarded(lambda: act(statement), statement.span)
        elif self._is_misspelt(statement):
            self._dispatch(statement)
        elif step:
            step.statements.append(statement)
        elif paused := self._paused:
            kept = [one for one in paused.statements if not one.word.startswith("PLOT")]
            self._step = _OpenStep(paused.name, paused.header, [*kept, statement])
        else:
            hint = "It stands outside any step. Is DATA or PROC missing above it, or a semicolon?"
            raise ScriptError("This statement is not valid here.", statement.word_span, hint)

    def _is_misspelt(self, statement: Statement) -> bool:
        """If it is, its first word is put right."""
        step, word = self._step, statement.keyword
        if step and (
            step.is_lacking or len(word) < 4 or statement.next_character in ("+", "(", ":")
        ):
            return False
        legal = {"DATA", "PROC", "OPTIONS", "TITLE", "LIBNAME", "FILENAME", "FOOTNOTE"}
        if statement.rest.is_empty:
            legal = {"CARDS", "DATALINES"} | (set() if step and step.name == "DATA" else {"QUIT"})
        if keyword := repair(
            word and statement.text.split()[0], legal, statement.word_span, self._log
        ):
            statement.word = keyword
        return bool(keyword)

    def _begin(self, keyword: str, statement: Statement) -> None:
        self._finish()
        name = statement.rest.word if keyword == "PROC" else "DATA"
        self._step = step = _OpenStep(name, statement)
        self._paused = None
        if keyword == "PROC" and name not in procs.MODULES and not step.is_lacking:
            at, known = statement.rest.word_span, {*procs.MODULES, *lacking.PROCEDURES}
            if not (repaired := repair(name, known, at, self._log)):
                raise ScriptError(f"There is no procedure {name}.", at, did_you_mean(name, known))
            step.name = repaired

    def _end(self, statement: Statement) -> None:
        step, rest = self._step, statement.rest
        if step and step.name in lacking.NEED_QUIT and statement.keyword == "RUN":
            return
        if rest.word == "CANCEL":
            self._step = None
        elif step and not rest.is_empty and step.is_lacking and rest.word not in ("PROC", "DATA"):
            return
        self._finish()
        if step or statement.keyword == "QUIT":
            pauses = step and step.name in ("GPLOT", "PLOT") and statement.keyword == "RUN"
            self._paused = step if pauses else None
        if not rest.is_empty and rest.word != "CANCEL":
            self._log.warn(f"A semicolon is missing after {statement.word}.", statement.word_span)
            self._accept(rest)

    def _read_cards(self, statement: Statement) -> None:
        """The lines are taken even if their step has failed, or they would be read as code."""
        cards = self._expander.cards(statement.span, four=statement.word.endswith("4"))
        lines = cards.lines
        if (row := cards.first_row) and self.session.depart_from_sas():
            lines = lines._replace(start=row.start)
            message = (
                f"This row is on the line of {statement.word}. It was read; SAS would lose it."
            )
            self._log.warn(message, row, "Move it to a line of its own.")
        if (row := cards.last_row) and self.session.depart_from_sas():
            lines = lines._replace(end=row.end)
            message = "The semicolon is on the last row. It was read, but SAS would lose it."
            hint = "Put it on a line of its own. If semicolons separate the values, use CARDS4."
            self._log.warn(message, row, hint)
        self._log.echo(lines, hidden=True)
        if not self._step or self._step.name != "DATA":
            hint = (
                "A DATA statement must come first. Does the statement above it lack its semicolon?"
            )
            raise ScriptError("These data lines belong to no DATA step.", statement.span, hint)
        self._step.cards = lines
        self._finish()

    def _finish(self) -> None:
        step, self._step = self._step, None
        if step is None:
            return
        session, at = self.session, step.header.span
        session.progress("DATA step" if step.name == "DATA" else f"PROC {step.name}", None)
        if step.is_lacking:
            lacking.skip(session, step.name, step.header)
        succeeded = (
            not step.failed
            and not step.is_lacking
            and self._guarded(lambda: self._execute(step), at)
        )
        if not succeeded:
            lacking.spoil_outputs(
                session, step.name, step.header, step.statements, skipped=step.is_lacking
            )
        if step.name != "DATA":
            self._guarded(lambda: self.globals.ods.end_procedure(at, succeeded=succeeded), at)
        session.symbols.set("SYSERR", "0" if succeeded else "1012", 0)
        self._log.write("")

    def _execute(self, step: _OpenStep) -> None:
        session = self.session
        if step.name == "DATA":
            from pydiscrim.datastep.step import run_data_step

            return run_data_step(session, step.header, step.statements, step.cards)
        procedure = procs.load(step.name)

        def run() -> None:
            session.ods.begin(step.name, announced=procedure.announced)
            options = procedure.options.bind(
                parse_terms(step.header.rest.rest), f"PROC {step.name}", self._log
            )
            procedure.run(
                Step(session, step.name, step.header, step.statements, procedure), options
            )

        return (
            lacking.try_drawing(session, step.name, step.header.span, run)
            if procedure.draws
            else run()
        )
