"""What the macro language asks of the run: files to include, and functions."""

import re

from pydiscrim.diagnostics import ScriptError, Source, Span
from pydiscrim.session import Session
from pydiscrim.syntax.clauses import parse_terms, split_at
from pydiscrim.syntax.statement import Piece, Statement


class MacroHost:
    def __init__(self, session: Session) -> None:
        self._session = session

    def include(self, names: str, at: Span) -> list[Source]:
        session, sources = self._session, []
        terms, _ = split_at(parse_terms(Statement([Piece(names, at, verbatim=False)])), "/")
        if not terms:
            raise ScriptError("%INCLUDE needs the name of a file, in quotes.", at)
        for term in terms:
            written, _ = session.path_named(term)
            if term.inner and not re.search(r"\.\w+$", written):
                written += ".sas"
            path = session.files.find(written, at)
            sources.append(session.files.decode(path.read_bytes(), path.as_posix(), at))
        return sources

    def call_function(self, name: str, arguments: list[str], format: str, at: Span) -> str:
        from pydiscrim.expressions.sysfunc import call_with_text

        return call_with_text(name, arguments, format, self._session.environment, at)
