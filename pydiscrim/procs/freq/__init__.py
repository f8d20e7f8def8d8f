"""PROC FREQ."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from pydiscrim.data.dataset import Dataset, Variable
from pydiscrim.diagnostics import ScriptError
from pydiscrim.procs.common.crossing import ORDER_HELP, Factor, Order
from pydiscrim.procs.freq.counts import Counts, TablesOptions
from pydiscrim.procs.freq.tables import tables_of
from pydiscrim.procs.step import BY_HELP, InputOptions, Procedure, Step
from pydiscrim.syntax.clauses import Term, parse_terms, split_at, ungrouped
from pydiscrim.syntax.lists import resolve
from pydiscrim.syntax.options import flag, option


class FreqOptions(InputOptions):
    order: Order = option("INTERNAL", ORDER_HELP)
    noprint: bool = flag("Show nothing.")
    not_shown = ("NLEVELS",)
    no_effect = ("COMPRESS", "PAGE")


def run(step: Step, options: FreqOptions) -> None:
    dataset = step.input(options.data)
    weight = step.variable("WEIGHT", dataset, numeric=True)
    requests: list[tuple[Sequence[Variable], TablesOptions, list[Dataset]]] = []
    for statement in step.statements("TABLES"):
        terms, rest = split_at(parse_terms(statement.rest), "/")
        chosen = TablesOptions.bind(rest, "TABLES", step.log)
        requests += [(variables, chosen, []) for variables in _crossings(terms, dataset)]
    if not step.last("TABLES"):
        hidden = [weight, *step.by(dataset).variables]
        requests = [
            ([v], TablesOptions(), []) for v in dataset.variables.values() if v not in hidden
        ]
    for group in step.groups(dataset):
        whole = group.dataset.whole()
        mass = np.nan_to_num(whole[weight.key]) if weight else np.ones(group.dataset.size)
        if (mass < 0).any():
            raise ScriptError("WEIGHT has a negative value.", step.place_of("WEIGHT"))
        step.ods.by_group(group.line, group.values)
        for variables, chosen, parts in requests:
            factors = [
                Factor.of(step.grouping(v), whole[v.key], options.order, mass) for v in variables
            ]
            counts = Counts(factors, mass, chosen)
            if not options.noprint:
                step.ods.show(*tables_of(counts, step.at))
            if chosen.out:
                parts.append(counts.dataset().with_constants(group.values))
    # OUT= holds the last table of its statement.
    for chosen, parts in {chosen: parts for _, chosen, parts in requests if chosen.out}.items():
        step.save(chosen.out, Dataset.united(parts))


def _crossings(terms: Sequence[Term], dataset: Dataset) -> Iterator[tuple[Variable, ...]]:
    """`a b*(c d)` asks for a, for b by c and for b by d."""
    requests: list[list[list[Variable]]] = []
    joined = False
    for term in ungrouped(terms):
        if term.is_symbol("*") and requests and not joined:
            joined = True
            continue
        names = term.inner or () if term.kind == "group" else [term]
        variables = resolve(names, dataset.variables, dataset.name)
        requests += [] if joined else [[]]
        requests[-1].append(variables)
        joined = False
    return (variables for lists in requests for variables in product(*lists))


STATEMENTS = {
    "TABLES": "The tables, such as `a b*c`, and after a slash their options.",
    "WEIGHT": "A variable that holds each row's count.",
    "BY": BY_HELP,
}
PROCEDURE = Procedure(FreqOptions, STATEMENTS, run, ("EXACT", "TEST"))
