"""The PRIORS statement."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pydiscrim.diagnostics import ScriptError, did_you_mean, listed
from pydiscrim.procs.step import Step
from pydiscrim.stats.moments import Array
from pydiscrim.syntax.clauses import Term, parse_terms
from pydiscrim.syntax.options import repair


class Priors(NamedTuple):
    values: Array
    stated: bool  # Stated priors enter the distances and constants even if they are equal.

    @property
    def terms(self) -> Array:
        return np.log(self.values) if self.stated else np.zeros(len(self.values))


def read_priors(step: Step, labels: Sequence[str], sizes: Array | None) -> Priors:
    statement = step.last("PRIORS")
    terms = parse_terms(statement.rest) if statement else []
    if len(terms) == 1 and terms[0].value is None:
        word = repair(terms[0].text, ("EQUAL", "PROP", "PROPORTIONAL"), terms[0].span, step.log)
        if word == "EQUAL":
            terms = []
        elif (word or "PROPORTIONAL".startswith(terms[0].key[:4].ljust(4))) and sizes is not None:
            return Priors(sizes / sizes.sum(), stated=True)
    if not terms:
        return Priors(np.full(len(labels), 1 / len(labels)), stated=False)

    given: dict[str, float] = {}
    for term in terms:
        if term.value is None or not 0 <= term.value.number() <= 1:
            hint = (
                f"Write PRIORS EQUAL, PRIORS PROP, or a decimal for each class: '{labels[0]}'=0.5"
            )
            raise ScriptError("A prior is a class, = and a number from 0 to 1.", term.span, hint)
        given[_level(term, labels)] = term.value.number()
    if absent := [label for label in labels if label not in given]:
        strangers = [name for name in given if name not in labels]
        hint = f"The classes are {listed(labels)}."
        if strangers:
            hint = f"{strangers[0]} is not a class. {did_you_mean(strangers[0], labels) or hint}"
        raise ScriptError(
            f"PRIORS gives nothing for class {listed(absent)}.", step.place_of("PRIORS"), hint
        )
    values = np.array([given[label] for label in labels])
    if not values.sum():
        raise ScriptError("Every prior is zero.", step.place_of("PRIORS"))
    if abs(values.sum() - 1) > 1e-8:
        step.log.record(f"The priors sum to {values.sum():g}, and were rescaled to sum to 1.")
    return Priors(values / values.sum(), stated=True)


def _level(term: Term, labels: Sequence[str]) -> str:
    """SAS reads a level with no quotes in upper case; we take it as typed if that is a class."""
    text = term.text.strip()
    return term.key if term.kind == "word" and text not in labels and term.key in labels else text
