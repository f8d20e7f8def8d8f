"""LABEL, FORMAT, INFORMAT, LENGTH, ATTRIB and BY, which DATA and PROC steps read alike."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pydiscrim.data.dataset import FormatName, Variable
from pydiscrim.data.formats import LONGEST_TEXT, suited
from pydiscrim.data.order import By, SortKey
from pydiscrim.diagnostics import ScriptError
from pydiscrim.session import Session
from pydiscrim.syntax.clauses import Term, gather, parse_terms
from pydiscrim.syntax.lists import resolve
from pydiscrim.syntax.statement import Statement


class Attribute(NamedTuple):
    kind: str  # LABEL, FORMAT, INFORMAT or LENGTH.
    variables: Sequence[Term]
    value: Term | None  # None removes a format.

    def label(self) -> str:
        return self.value.text.rstrip() if self.value else ""

    def format(self) -> FormatName | None:
        name = self.value and FormatName.parse(self.value.text)
        if self.value and not name:
            raise ScriptError(f"{self.value.text} is not a format, such as 8.2.", self.value.span)
        return name

    def length(self) -> int:
        """0 for a number."""
        if self.value is None:
            raise ScriptError("LENGTH needs a length after the names.", self.variables[-1].span)
        digits = self.value._replace(kind="number", text=self.value.text.strip("$."))
        length = digits.integer(1, LONGEST_TEXT)
        return length if self.value.text.startswith("$") else 0


def attributes_in(keyword: str, statement: Statement) -> Iterator[Attribute]:
    terms = _join_dollars(parse_terms(statement.rest))
    if keyword == "LABEL":
        for name, words in gather(terms):
            text = name.argument()._replace(text=" ".join(word.text for word in words))
            yield Attribute(keyword, [name._replace(value=None)], text)
        return
    names: list[Term] = []
    applied = False
    for term in terms:
        if keyword == "ATTRIB" and term.value:
            if term.key not in ("LABEL", "FORMAT", "INFORMAT", "LENGTH"):
                raise ScriptError(f"ATTRIB has no option {term.key}.", term.span)
            yield Attribute(term.key, names, term.value)
            applied = True
        elif term.key == "DEFAULT" and term.value and keyword == "LENGTH":
            continue
        elif term.kind == "number" or (term.kind == "word" and not term.is_name):
            yield Attribute(keyword, names, term)
            applied = True
        else:
            names, applied = [term] if applied else [*names, term], False
    if names and not applied and keyword != "ATTRIB":
        yield Attribute(keyword, names, None)


def _join_dollars(terms: Sequence[Term]) -> list[Term]:
    """`$ 8` is `$8`."""
    joined: list[Term] = []
    for term in terms:
        last = joined[-1] if joined and term.kind == "number" else None
        if last and (dollar := last.value or last).is_symbol("$"):
            whole = dollar._replace(kind="word", text=f"${term.text}")
            joined[-1] = last._replace(value=whole) if last.value else whole
        else:
            joined.append(term)
    return joined


def formatted(session: Session, variable: Variable, attribute: Attribute) -> Variable:
    name = attribute.format()
    if name is None or attribute.value is None:
        return variable._replace(format=None)
    try:
        session.formats.require(name, variable, attribute.value.span)
    except ScriptError as error:
        session.log.warn(f"{error.message} It was not used.", error.at, error.hint)
        return variable
    return variable._replace(format=suited(name, variable))


def read_by(statement: Statement | None, known: Mapping[str, Variable], place: str) -> By:
    if statement is None:
        return By()
    keys, descending, notsorted = list[SortKey](), False, False
    for term in parse_terms(statement.rest):
        if term.key == "DESCENDING" and term.key not in known:
            descending = True
        elif term.key == "NOTSORTED":
            notsorted = True
        else:
            keys += [SortKey(variable, descending) for variable in resolve([term], known, place)]
            descending = False
    return By(keys, notsorted, statement.span)
