"""What the plotting procedures share: variables as the axes and groups of a picture."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from pydiscrim.data.dataset import Dataset, Values, Variable
from pydiscrim.diagnostics import ScriptError, Span
from pydiscrim.output.ods import DEFAULT_TITLE
from pydiscrim.output.plot import Axes, Plot, Points
from pydiscrim.procs.step import Group, InputOptions, Step
from pydiscrim.syntax.clauses import Term, parse_terms, split_at, ungrouped
from pydiscrim.syntax.lists import resolve
from pydiscrim.syntax.statement import Statement

MOST_GROUPS = 100


class PlotOptions(InputOptions):
    no_effect = """
        NOAUTOLEGEND NOLEGEND NOBORDER NOWALL ASPECT DATTRMAP HPERCENT VPERCENT HPCT VPCT UNIFORM
        GOUT FORMCHAR
    """.split()


class Canvas:
    """The rows of one BY group, and the legend of the picture that is being made of them."""

    def __init__(self, step: Step, group: Group) -> None:
        self._step, self._group, self._whole = step, group, group.dataset.whole()
        self._legend, self._groups = "", list[str]()

    @property
    def dataset(self) -> Dataset:
        return self._group.dataset

    def variables(self, terms: Sequence[Term]) -> list[Variable]:
        names = [
            name
            for term in terms
            for name in (term.inner or () if term.kind == "group" else [term])
        ]
        return resolve(names, self.dataset.variables, self.dataset.name)

    def named(self, options: Mapping[str, Term], key: str, at: Span) -> list[Variable]:
        if key not in options or not (variables := self.variables([options[key]])):
            raise ScriptError(f"{key}= is needed here.", at)
        return variables

    def numbers(self, variable: Variable) -> Values:
        if variable.is_text:
            raise ScriptError(f"An axis needs numbers, but {variable.name} is text.")
        return self._whole[variable.key]

    def labels(self, variable: Variable) -> list[str]:
        return list(self._step.grouping(variable).labels(self._whole[variable.key]))

    def groups(self, term: Term | None) -> Values | None:
        if term is None or not term.is_name:
            return None
        variable = self.variables([term])[0]
        codes, levels = self._step.grouping(variable).encode(self._whole[variable.key])
        if len(levels) > MOST_GROUPS:
            raise ScriptError(f"{variable.name} has more than {MOST_GROUPS} groups.", term.span)
        self._legend = self._legend or variable.caption
        labels = [level.label for level in levels if not level.is_missing]
        self._groups += [label for label in labels if label not in self._groups]
        places = [-1 if level.is_missing else self._groups.index(level.label) for level in levels]
        return np.array(places, int)[codes]

    def show(self, name: str, grid: Sequence[Sequence[Axes]]) -> None:
        ods = self._step.ods
        title = " ".join(line for line in ods.titles if line != DEFAULT_TITLE)
        ods.by_group(self._group.line, self._group.values)
        ods.show(Plot(name, title, grid, self._groups, self._legend))
        self._legend, self._groups = "", []


def options_in(terms: Sequence[Term]) -> dict[str, Term]:
    """Most of a plot's options are about its look, so any that we do not know is passed over."""
    return {term.key: term.value for term in terms if term.value}


def show_pairs(canvas: Canvas, statement: Statement, name: str) -> None:
    """Draw requests such as `y*x`, `y*x=group` and `(y z)*x / overlay`."""
    requests, rest = split_at(parse_terms(statement.rest), "/")
    terms, panes = ungrouped(requests), list[Axes]()
    overlaid = any(term.key == "OVERLAY" for term in rest)
    for down, star, across in zip(terms, terms[1:], terms[2:], strict=False):
        if not star.is_symbol("*"):
            continue
        for y, x in product(
            canvas.variables([down]), canvas.variables([across._replace(value=None)])
        ):
            groups = canvas.groups(across.value or options_in(rest).get("GROUP"))
            panes.append(
                Axes(x.caption, y.caption, [Points(canvas.numbers(x), canvas.numbers(y), groups)])
            )
            if not overlaid:
                canvas.show(name, [[panes.pop()]])
    if panes:
        canvas.show(name, [[panes[0]._replace(layers=[pane.layers[0] for pane in panes])]])
