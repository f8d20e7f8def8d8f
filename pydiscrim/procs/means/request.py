"""The OUTPUT statement: `out=name mean=a b std(x)=s / autoname`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pydiscrim.data.dataset import Variable
from pydiscrim.diagnostics import ScriptError, did_you_mean
from pydiscrim.procs.means.statistics import ALIASES, STATISTICS
from pydiscrim.syntax.clauses import Term, parse_terms
from pydiscrim.syntax.lists import expand, resolve
from pydiscrim.syntax.statement import Statement

# A keyword and its `=`, which may have no value after it; or a bracket.
_PART = re.compile(r"(\w+)\s*(?:\(([^()]*)\))?\s*=|[()/]")


class Wanted(NamedTuple):
    statistic: str
    source: Variable
    variable: Variable


class Request(NamedTuple):
    out: Term | None
    wanted: Sequence[Wanted]  # If there are none, five statistics each get a row.


def read_request(statement: Statement, analysed: Sequence[Variable]) -> Request:
    parts, depth = [], 0
    for match in _PART.finditer(statement.text):
        depth += (match[0] == "(") - (match[0] == ")")
        if not depth and match[0] != ")":
            parts.append(match)
    ends = [match.start() for match in parts[1:]] + [None]
    tail = next((statement.text[match.end() :] for match in parts if match[0] == "/"), "")
    out, wanted = None, []
    for match, end in zip(parts, ends, strict=False):
        terms = parse_terms(statement.part(match.end(), end))
        keyword = ALIASES.get((match[1] or "").upper(), (match[1] or "").upper())
        if keyword == "OUT":
            out = terms[0] if terms else None
        elif keyword in STATISTICS:
            chosen = parse_terms(statement.part(*match.span(2))) if match[2] else []
            sources = resolve(chosen, {v.key: v for v in analysed}, "VAR") or analysed
            names = [term.text for term in expand(terms, {})]
            if "AUTONAME" in tail.upper():
                names += [f"{v.name}_{STATISTICS[keyword].name}" for v in sources[len(names) :]]
            pairs = zip(sources, names or [source.name for source in sources], strict=False)
            wanted += [Wanted(keyword, v, Variable(name, 0, v.label)) for v, name in pairs]
        elif keyword:
            message, at = f"OUTPUT has no statistic {keyword}.", statement.locate(*match.span(1))
            raise ScriptError(message, at, did_you_mean(keyword, STATISTICS))
    if len({one.variable.key for one in wanted}) < len(wanted):
        hint = "Name each after its =, or end the statement with / AUTONAME."
        raise ScriptError("OUTPUT would give two statistics one name.", statement.span, hint)
    return Request(out, wanted)
