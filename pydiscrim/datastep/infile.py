"""The INFILE statement."""

import re
from typing import Literal

from pydiscrim.data.files import is_workbook
from pydiscrim.data.records import Origin, from_cards, from_file
from pydiscrim.diagnostics import ScriptError, Span
from pydiscrim.session import Session, refuse_devices
from pydiscrim.syntax.cards import CARDS
from pydiscrim.syntax.clauses import Term, parse_terms
from pydiscrim.syntax.options import Options, flag, option
from pydiscrim.syntax.statement import Statement
from pydiscrim.text import ODD_SPACES

BLANKS = " \t" + "".join(map(chr, ODD_SPACES))


class InfileOptions(Options):
    dsd: bool = flag("Commas delimit, two in a row mean a missing value, and quotes are removed.")
    dlm: str = option("", "The characters that each delimit values.", "delimiter")
    dlmstr: str = option("", "One delimiter of several characters.")
    firstobs: int = option(1, "The first line to read.", between=(1, 2**62))
    obs: int = option(2**62, "The last line to read.")
    flowover: bool = flag("A short line is continued from the next.")
    missover: bool = flag("Values that a short line lacks are missing.")
    truncover: bool = flag("As MISSOVER, but a field that is partly there is read.")
    stopover: bool = flag("A short line is an error.")
    pad: bool = flag("Lines are padded with blanks.")
    expandtabs: bool = flag("Tabs move to the next of every eight columns.")
    encoding: str = option("", "The file's encoding.")
    end: Term | None = option(None, "A variable that becomes 1 on the last line.")
    recfm: Literal["V"] = option("V", "Lines of varying length.")
    no_effect = ("LRECL", "LINESIZE", "LS", "TERMSTR", "N", "NOPAD", "IGNOREDOSEOF", "NOPRINT")

    @property
    def delimiters(self) -> str:
        named = self.dlm or ("," if self.dsd else " ")
        return named + BLANKS if " " in named and not self.dsd else named

    @property
    def ends_short(self) -> bool:
        return self.missover or self.truncover

    def field_pattern(self) -> re.Pattern[str]:
        """Matches the next field, as its first group, and the delimiter after it."""
        each = re.escape(self.delimiters)
        delimiter = re.escape(self.dlmstr) or f"[{each}]"
        other = f"(?:(?!{delimiter}).)" if self.dlmstr else f"[^{each}]"
        if self.dsd:
            lead = "" if " " in self.delimiters else " *"
            return re.compile(
                rf"""({lead}(?:(?:"[^"]*")+|(?:'[^']*')+)?{other}*)(?:{delimiter})?"""
            )
        return re.compile(rf"(?:{delimiter})*+(?! *$)({other}++)(?:{delimiter})?")


def open_infile(
    session: Session, statement: Statement, cards: Span | None
) -> tuple[Origin, InfileOptions]:
    name, *terms = parse_terms(statement.rest) or [Term("word", "", statement.span)]
    refuse_devices(terms)
    options = InfileOptions.bind(terms, "INFILE", session.log)
    if name.kind == "word" and name.key in CARDS:
        return cards_origin(cards, name.span), options
    written, at = session.path_named(name)
    path = session.files.find(written, at)
    if is_workbook(path):
        hint = "Read it with PROC IMPORT, or save it as CSV."
        raise ScriptError(f"{written} is a workbook or an archive, not text.", at, hint)
    named = options.encoding or session.fileref_encodings.get(name.key, "")
    return from_file(path, session.files.data_encoding(path, named, at)), options


def cards_origin(cards: Span | None, at: Span) -> Origin:
    if cards is None:
        hint = "Add CARDS; and the data lines, or an INFILE statement."
        raise ScriptError("This step has no data to read.", at, hint)
    return from_cards(cards)
