"""PROC DISTANCE: a data set of the distances between rows."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from pydiscrim.data.dataset import Batch, Dataset, Variable, size_of, unique_names
from pydiscrim.diagnostics import ScriptError, listed
from pydiscrim.procs.common.calibration import MATRIX_MEMORY
from pydiscrim.procs.step import BY_HELP, InputOptions, Procedure, Step, require_numbers
from pydiscrim.stats.moments import Array, Moments
from pydiscrim.stats.proximity import correlations, minkowski
from pydiscrim.stats.summaries import Method, Summary, location_and_scale
from pydiscrim.stats.whitening import whiten
from pydiscrim.syntax.clauses import Term, gather, split_at
from pydiscrim.syntax.lists import resolve
from pydiscrim.syntax.options import DatasetRef, Options, flag, option, repair

Measure = Callable[[Array, Array, Array], Array]
_EUCLID = partial(minkowski, power=2)
MEASURES: dict[str, Measure] = {
    "EUCLID": _EUCLID,
    "SQEUCLID": lambda *rows: _EUCLID(*rows) ** 2,
    "CITYBLOCK": partial(minkowski, power=1),
    "CHEBYCHEV": partial(minkowski, power=np.inf),
    "MAHALANOBIS": _EUCLID,  # Of the whitened rows.
    "CORR": correlations,
    "DCORR": lambda *rows: np.sqrt(1 - correlations(*rows)),
}
_BLOCK = 1 << 20


class DistanceOptions(InputOptions):
    out: DatasetRef | None = option(None, "The distances; by default DATA1, DATA2 and so on.")
    method: Term | None = option(
        None, f"{', '.join(MEASURES)} or L(p). EUCLID is the default; MAHALANOBIS is not in SAS."
    )
    shape: Literal["TRIANGLE", "SQUARE"] = option(
        "TRIANGLE",
        "Whether the upper half is filled.",
        synonyms={"TRI": "TRIANGLE", "SQU": "SQUARE", "SQR": "SQUARE"},
    )
    prefix: str = option("", "How the names of the distances begin: Dist, or with ID nothing.")
    undef: float | None = option(None, "The distance of two rows that share no variable.")
    nostd: bool = flag("Do not standardize, even variables of mixed levels.")
    nomiss: bool = flag("Give a row with any missing value missing distances.")


class LevelOptions(Options):
    std: Method | None = option(None, "How these variables are standardized.")


class _Scaled(NamedTuple):
    variable: Variable
    level: str
    method: str | None
    weight: float


def run(step: Step, options: DistanceOptions) -> None:
    dataset = step.input(options.data)
    name, measure = _measure(step, options.method)
    scaled = list(_variables(step, dataset))
    if not scaled:
        raise ScriptError(
            "PROC DISTANCE needs a VAR statement.", step.at, "Write var interval(x1-x4);"
        )
    if len({one.level for one in scaled}) > 1:
        scaled = [one._replace(method=one.method or "STD") for one in scaled]
    identifier = step.variable("ID", dataset)
    copied = [
        *step.by(dataset).variables,
        *step.variables("COPY", dataset),
        *filter(None, [identifier]),
    ]
    parts = []
    for group in step.groups(dataset):
        whole = group.dataset.whole()
        if 8 * (size := size_of(whole)) ** 2 > MATRIX_MEMORY:
            limit = f"{MATRIX_MEMORY >> 30} GiB"
            raise ScriptError(
                f"The distances of {size:,} rows would pass the limit of {limit}.", step.at
            )
        x = np.array([_values(one, whole, options) for one in scaled]).T
        if options.nomiss or name == "MAHALANOBIS":
            x[np.isnan(x).any(axis=1)] = np.nan
        x = _whitened(step, x) if name == "MAHALANOBIS" else x
        matrix = _matrix(measure, x, np.array([one.weight for one in scaled]), options)
        labels = [str(n + 1) for n in range(size)]
        if identifier:
            labels = step.grouping(identifier).labels(whole[identifier.key]).tolist()
        prefix = options.prefix or ("" if identifier else "Dist")
        names = unique_names(
            (step.session.made_name(prefix + label) for label in labels), (v.name for v in copied)
        )
        parts.append(
            Dataset.of(
                [
                    *((v, whole[v.key]) for v in copied),
                    *zip(map(Variable, names), matrix, strict=True),
                ]
            )
        )
    step.save(
        options.out,
        Dataset.united(parts).described(type="SIMILAR" if name == "CORR" else "DISTANCE"),
    )


def _measure(step: Step, term: Term | None) -> tuple[str, Measure]:
    if term is None:
        return "EUCLID", _EUCLID
    if term.key == "L" and term.inner and term.inner[0].number() > 0:
        return "L", partial(minkowski, power=term.inner[0].number())
    if name := repair(term.text, MEASURES, term.span, step.log):
        return name, MEASURES[name]
    hint = f"Use {listed([*MEASURES, 'L(p)'], last='or')}."
    raise ScriptError(f"METHOD={term.text} is not supported.", term.span, hint)


def _variables(step: Step, dataset: Dataset) -> Iterator[_Scaled]:
    for level in step.terms("VAR"):
        if level.key[:3] not in ("INT", "RAT") or not level.inner:
            hint = "Write var interval(x1-x4); or ratio(...). Other levels are not supported."
            raise ScriptError("VAR needs the variables inside their level.", level.span, hint)
        names, rest = split_at(level.inner, "/")
        variables = resolve(names, dataset.variables, dataset.name)
        require_numbers(variables, "VAR", level.span)
        given = gather(rest)
        weights = [
            value.number()
            for term, values in given
            if term.key in ("WEIGHTS", "WEIGHT")
            for value in values
        ]
        if min(weights, default=0) < 0:
            raise ScriptError("A weight cannot be negative.", level.span)
        others = (term for term, _ in given if term.key not in ("WEIGHTS", "WEIGHT"))
        method = LevelOptions.bind(others, "VAR", step.log).std
        for variable, weight in zip(variables, weights + [1.0] * len(variables), strict=False):
            yield _Scaled(variable, level.key[:3], method, weight)


def _values(scaled: _Scaled, whole: Batch, options: DistanceOptions) -> Array:
    values = whole[scaled.variable.key]
    if options.nostd or not scaled.method:
        return values
    location, scale = location_and_scale(Summary(values), scaled.method)
    return np.asarray((values - location * (scaled.level == "INT")) / (scale if scale > 0 else 1))


def _whitened(step: Step, x: Array) -> Array:
    complete = x[~np.isnan(x).any(axis=1)]
    if len(complete) > x.shape[1]:
        scatter = Moments.of(complete.T).scatter
        whitener = whiten(
            scatter.covariance, np.where(scatter.deviation > 0, scatter.deviation, 1), 1e-8
        )
        if not whitener.dependent:
            return np.asarray((x - complete[0]) @ whitener.matrix.T)
    hint = "It needs more rows than variables, and no variable that the others fix."
    raise ScriptError(
        "METHOD=MAHALANOBIS has a singular covariance matrix.", step.place_of("VAR"), hint
    )


def _matrix(measure: Measure, x: Array, weights: Array, options: DistanceOptions) -> Array:
    """One row for each column of the data set."""
    matrix, places = np.full((len(x), len(x)), np.nan), np.arange(len(x))
    rows = max(_BLOCK // max(len(x), 1), 1)
    for start in range(0, len(x), rows):
        first = start if options.shape == "TRIANGLE" else 0
        block = measure(x[start : start + rows], x[first:], weights)
        block[~np.isfinite(block)] = np.nan if options.undef is None else options.undef
        if options.shape == "TRIANGLE":
            block[places[start : start + rows, None] > places[first:]] = np.nan
        matrix[start : start + rows, first:] = block
    return matrix


STATEMENTS = {
    "VAR": "The variables, as `interval(x1-x4 / std=std weights=1 2)` or `ratio(...)`. Required.",
    "ID": "A variable whose values name the distances.",
    "COPY": "Variables to copy to the result.",
    "BY": BY_HELP,
}
PROCEDURE = Procedure(DistanceOptions, STATEMENTS, run)
