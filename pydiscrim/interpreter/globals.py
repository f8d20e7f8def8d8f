"""The global statements, which act as soon as they are read."""

import re
from collections.abc import Callable

from pydiscrim.diagnostics import ScriptError
from pydiscrim.interpreter.ods import OdsStatements
from pydiscrim.session import LINE_SIZES, PAGE_SIZES, Session, refuse_devices
from pydiscrim.session.datasets import member_of
from pydiscrim.syntax.clauses import Term, parse_terms
from pydiscrim.syntax.options import repair, warn_not_shown
from pydiscrim.syntax.statement import Statement, unquote

_IGNORED = re.compile(r"(SYMBOL|AXIS|LEGEND|PATTERN)\d*|GOPTIONS?|PAGE|SKIP|DM|RESETLINE|SASFILE")
_HEADING = re.compile(r"(TITLE|FOOTNOTE)(10|[1-9])?")
_STRING = re.compile(r"""(=\s*)?((?:'[^']*')+|(?:"[^"]*")+)""")
_ONLY_STYLES = re.compile(r"(\s*\w+\s*=\s*[\w.]+)+\s*")
_SWITCHES = {"DATE": "date", "NUMBER": "number", "CENTER": "center", "CENTRE": "center"}
_VALUED = "LINESIZE LS PAGESIZE PS PAGENO OBS FIRSTOBS VALIDVARNAME _LAST_".split()
_NOT_SHOWN = ("NOBYLINE", "NOLABEL", "MISSING")
_ENGINES = ("XLSX", "EXCEL", "PCFILES", "XPORT", "SPSS", "ODBC")
# Options that would change what is read or computed. Any other is about the session's look.
_REFUSED = ("YEARCUTOFF", "SORTSEQ", "INVALIDDATA", "USER", "NOREPLACE", "DATESTYLE")


class Globals:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.ods = OdsStatements(session)
        self._actions: dict[str, Callable[[Statement], None]] = {
            "OPTIONS": self._options,
            "OPTION": self._options,
            "LIBNAME": self._libname,
            "FILENAME": self._filename,
            "MISSING": self._missing,
            "ODS": self.ods.execute,
            "X": _refuse,
            "SYSTASK": _refuse,
        }

    def action(self, keyword: str) -> Callable[[Statement], None] | None:
        if _HEADING.fullmatch(keyword):
            return self._heading
        return (lambda _: None) if _IGNORED.fullmatch(keyword) else self._actions.get(keyword)

    def _heading(self, statement: Statement) -> None:
        """It replaces its own line, and clears those below."""
        match, ods = _HEADING.fullmatch(statement.word), self._session.ods
        assert match
        written = statement.rest.text
        quoted = [
            unquote(string)[0] for is_value, string in _STRING.findall(written) if not is_value
        ]
        bare = "" if _ONLY_STYLES.fullmatch(written) else " ".join(written.split())
        text = "".join(quoted) if quoted else bare
        lines, above = ods.titles if match[1] == "TITLE" else ods.footnotes, int(match[2] or 1) - 1
        del lines[above:]
        if quoted or text:
            lines += [""] * (above - len(lines)) + [text.rstrip()]

    def _options(self, statement: Statement) -> None:
        for term in parse_terms(statement.rest):
            if term.key in _REFUSED:
                raise ScriptError(f"The option {term.key} is not supported.", term.span)
            if term.key in _NOT_SHOWN:
                warn_not_shown(term.key, term.span, self._session.log)
            elif term.value:
                # SAS has hundreds of options, so only a long name is taken to be misspelt.
                legal = [name for name in _VALUED if len(name) > 7 or name == term.key]
                self._set(repair(term.text, legal, term.span, self._session.log), term.value)
            else:
                legal = [prefix + name for name in _SWITCHES for prefix in ("", "NO")]
                if key := repair(term.text, legal, term.span, self._session.log):
                    setattr(self._session.page, _SWITCHES[key.removeprefix("NO")], key in _SWITCHES)

    def _set(self, name: str | None, value: Term) -> None:
        session, page = self._session, self._session.page
        match name:
            case "LINESIZE" | "LS":
                page.line_size = self._size(value, *LINE_SIZES)
            case "PAGESIZE" | "PS":
                page.page_size = self._size(value, *PAGE_SIZES)
            case "PAGENO":
                page.next_number = value.integer(1)
            case "OBS":
                session.last_row = value.integer()
            case "FIRSTOBS":
                session.first_row = value.integer(1)
            case "VALIDVARNAME":
                session.any_names = value.key == "ANY"
            case "_LAST_":
                session.libraries.latest = member_of(value)

    def _size(self, value: Term, least: int, most: int) -> int:
        asked = value.integer(least, most) if value.kind == "word" else value.integer()
        if asked != (size := min(max(asked, least), most)):
            self._session.log.warn(
                f"This size must be from {least} to {most}, so {size} was used.", value.span
            )
        return size

    def _libname(self, statement: Statement) -> None:
        name, *terms = parse_terms(statement.rest) or [Term("symbol", ";", statement.span)]
        if terms and terms[0].kind == "word" and terms[0].key in _ENGINES:
            message = f"The {terms[0].key} engine is not supported."
            self._session.log.warn(message, terms[0].span, "For a workbook, use PROC IMPORT.")
        terms = [
            inner
            for term in terms
            for inner in (term.inner or [term] if term.kind == "group" else [term])
        ]
        folders = (
            self._session.files.folder(term.text.strip())
            for term in terms
            if term.kind == "string" and not term.value
        )
        self._session.libraries.assign(name.name(), next(filter(None, folders), None))

    def _filename(self, statement: Statement) -> None:
        session = self._session
        name, *terms = parse_terms(statement.rest) or [Term("symbol", ";", statement.span)]
        session.filerefs.pop(name.name().upper(), None)
        try:
            refuse_devices(terms[:1])
        except ScriptError as error:
            session.filerefs[name.key] = error
            raise
        if path := next((term for term in terms if term.kind == "string"), None):
            session.filerefs[name.key] = path
        encodings = (term.value.text for term in terms if term.key == "ENCODING" and term.value)
        session.fileref_encodings[name.key] = next(encodings, "")

    def _missing(self, statement: Statement) -> None:
        self._session.missing_letters += "".join(re.findall(r"[A-Z_]", statement.rest.text.upper()))


def _refuse(statement: Statement) -> None:
    raise ScriptError(
        f"{statement.word} was refused: a script cannot run shell commands.", statement.span
    )
