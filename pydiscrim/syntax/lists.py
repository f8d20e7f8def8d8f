"""Variable lists: `x1-x4`, `a--d`, `x:`, `_NUMERIC_` and plain names."""

import re
from collections.abc import Iterable, Mapping
from typing import Protocol, TypeVar

from pydiscrim.diagnostics import ScriptError, Span, did_you_mean, listed
from pydiscrim.syntax.clauses import Term

MOST_VARIABLES = 100_000
_WHOLE_LISTS = {"_ALL_": None, "_NUMERIC_": False, "_CHARACTER_": True, "_CHAR_": True}
_STATEMENT_WORDS = {"BY", "CLASS", "FREQ", "ID", "PRIORS", "PROC", "RUN", "VAR", "WEIGHT", "WHERE"}


class Named(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def is_text(self) -> bool: ...


Item = TypeVar("Item", bound=Named)


def check_size(count: float, at: Span) -> None:
    if count > MOST_VARIABLES:
        raise ScriptError(f"A list or array can hold at most {MOST_VARIABLES:,} variables.", at)


def numbered_range(term: Term) -> list[Term]:
    assert term.inner
    first, last = (re.fullmatch(r"(.*?)([0-9]{1,18})", end.text) for end in term.inner)
    if not first or not last or first[1].upper() != last[1].upper():
        a, b = (end.text for end in term.inner)
        message = f"{a}-{b} is not a numbered range, such as x1-x4."
        raise ScriptError(message, term.span, f"For all the variables between them: {a}--{b}")
    start, stop = int(first[2]), int(last[2])
    check_size(abs(stop - start) + 1, term.span)
    step, digits = 1 if stop >= start else -1, min(len(first[2]), len(last[2]))
    numbers = range(start, stop + step, step)
    return [Term("word", f"{first[1]}{number:0{digits}}", term.span) for number in numbers]


def expand(terms: Iterable[Term], known: Mapping[str, Named]) -> list[Term]:
    """One term for each name. Plain and numbered names need not be `known`."""
    names: list[Term] = []
    for term in terms:
        if term.value:
            message = f"{term.text}= does not belong in a list of variables."
            raise ScriptError(message, term.span, "Is a semicolon missing before it?")
        if term.kind == "range" and term.text == "-":
            names += numbered_range(term)
        elif term.kind in ("range", "prefix") or term.key in _WHOLE_LISTS:
            names += [Term("literal", item.name, term.span) for item in _chosen(term, known)]
        else:
            term.name()
            names.append(term)
        check_size(len(names), term.span)
    return names


def _chosen(term: Term, known: Mapping[str, Named]) -> list[Named]:
    items = list(known.values())
    if term.kind == "prefix":
        return [item for key, item in known.items() if key.startswith(term.key)]
    wants_text = _WHOLE_LISTS.get(term.key.replace("-", "_"))
    if term.inner:
        first, last = (items.index(find(end, known)) for end in term.inner)
        if first > last:
            message = f"{items[first].name} comes after {items[last].name} in the data set."
            raise ScriptError(message, term.span, "Put the earlier variable first.")
        items = items[first : last + 1]
    return [item for item in items if wants_text in (None, item.is_text)]


def key_in(term: Term, known: Mapping[str, object]) -> str:
    """A name literal that matches nothing stands for the SAS name that would be made of it."""
    if term.kind == "literal" and term.key not in known:
        made = re.sub(r"^(?=\d)|\W", "_", term.key.strip())
        return next((key for key in (made, made[:32]) if key in known), term.key)
    return term.key


def find(term: Term, known: Mapping[str, Item], place: str = "") -> Item:
    if (key := key_in(term, known)) in known:
        return known[key]
    names = [item.name for item in known.values()]
    if key in _STATEMENT_WORDS:
        hint = f"Is a semicolon missing before {term.text}?"
    else:
        hint = did_you_mean(term.text, names) or f"The variables are {listed(names) or 'none'}."
    where = f" in {place}" if place else ""
    raise ScriptError(f"Variable {term.text} not found{where}.", term.span, hint)


def resolve(terms: Iterable[Term], known: Mapping[str, Item], place: str = "") -> list[Item]:
    terms = list(terms)
    for term in terms:  # A statement that ran on is better told by its keyword than by its `=`.
        if term.key in _STATEMENT_WORDS:
            find(term, known, place)
    return [find(name, known, place) for name in expand(terms, known)]
