"""The ODS statement. Destinations other than HTML are accepted, and do nothing."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydiscrim.diagnostics import ScriptError, Span, listed
from pydiscrim.output.ods import ALL, Collector, Selection, as_dataset
from pydiscrim.session import Session
from pydiscrim.session.datasets import member_of, save_dataset
from pydiscrim.syntax.clauses import Term, parse_terms
from pydiscrim.syntax.statement import QUOTED, Statement, unquote


class Report(NamedTuple):
    """What ODS HTML FILE= asked for."""

    path: Path
    at: Span
    collector: Collector


class OdsStatements:
    def __init__(self, session: Session) -> None:
        self.reports: list[Report] = []
        self._session, self._ods = session, session.ods
        self._requests: dict[str, Term] = {}

    def execute(self, statement: Statement) -> None:
        rest = statement.rest
        if rest.word in ("LISTING", "HTML") and rest.rest.word in ("SELECT", "EXCLUDE"):
            rest = rest.rest
        match rest.word:
            case "SELECT" | "EXCLUDE":
                self._choose(parse_terms(rest.rest), excludes=rest.word == "EXCLUDE")
            case "OUTPUT":
                self._request(parse_terms(rest.rest))
            case "PROCTITLE" | "NOPROCTITLE" | "PTITLE" | "NOPTITLE":
                self._ods.procedure_titles = not rest.word.startswith("NO")
            case "HTML" | "HTML5" | "_ALL_":
                self._html(rest.rest)

    def _choose(self, terms: Sequence[Term], *, excludes: bool) -> None:
        names = {_table_name(term) for term in terms}
        if condition := next((term for term in terms if term.condition), None):
            self._session.log.warn("WHERE= is not supported, so all is shown.", condition.span)
        elif names in ({ALL}, {"NONE"}):
            self._ods.selection = Selection([ALL] if (ALL in names) == excludes else [])
        else:
            persists = any(_has(term, "PERSIST") for term in terms)
            self._ods.selection = Selection(names, excludes, persists)

    def _request(self, terms: Sequence[Term]) -> None:
        for term in terms:
            if term.key in ("CLOSE", "CLEAR") and not term.value:
                self._requests = {}
            elif term.value:
                member_of(term.value)
                if _has(term, "MATCH_ALL"):
                    raise ScriptError("MATCH_ALL is not supported.", term.span, "Leave it out.")
                self._requests[_table_name(term)] = term
        self._ods.captured = {name: self._ods.captured.get(name, []) for name in self._requests}

    def _html(self, statement: Statement) -> None:
        session, text = self._session, statement.text
        file = re.search(rf"\b(?:file|body)\s*=\s*({QUOTED})", text, re.IGNORECASE)
        if file or statement.word == "CLOSE":
            open_ones = [report.collector for report in self.reports]
            self._ods.destinations = [d for d in self._ods.destinations if d not in open_ones]
        if not file:
            return
        folder = re.search(rf"\bpath\s*=\s*({QUOTED})", text, re.IGNORECASE)
        path, at = (
            Path(unquote(folder[1])[0] if folder else "", unquote(file[1])[0]),
            statement.locate(*file.span(1)),
        )
        try:
            session.files.check_target(path, at)
        except ScriptError as error:
            session.log.warn(error.message, at, "To get a report, add --html FILE.")
            return
        self.reports.append(Report(path, at, Collector()))
        self._ods.destinations.append(self.reports[-1].collector)
        self._ods.wants_plots = True

    def end_procedure(self, at: Span, *, succeeded: bool) -> None:
        """Write the data sets that ODS OUTPUT asked for."""
        session, captured, requests = self._session, self._ods.captured, self._requests
        self._requests = {name: term for name, term in requests.items() if _has(term, "PERSIST")}
        names, excludes, persists = self._ods.selection
        made = sorted(self._ods.made)
        if made and not (excludes or persists or any(name.upper() in names for name in made)):
            message = f"ODS SELECT names {listed(sorted(names))}, but the step made no such table."
            session.log.warn(message, at, f"Its tables are {listed(made, 40)}.")
        self._ods.end_procedure()
        self._ods.captured = {name: captured[name] for name in self._requests}
        for name, term in requests.items():
            latest, target = session.libraries.latest, term.argument()
            if succeeded and name in self._requests and name not in map(str.upper, made):
                continue
            if succeeded and captured[name]:
                save_dataset(session, target, as_dataset(captured[name]), at)
                continue
            session.libraries.spoil(member_of(target), f"the step at {at.place} made no {name}")
            if succeeded:
                session.libraries.latest = latest
                message = f"ODS OUTPUT asked for {name}, but the step made no such table."
                session.log.warn(message, target.span)


def _has(table: Term, option: str) -> bool:
    return any(term.key == option for term in table.inner or ())


def _table_name(term: Term) -> str:
    """The last part of a path such as Discrim.Resub.ErrorResub."""
    return term.key.rpartition(".")[2]
