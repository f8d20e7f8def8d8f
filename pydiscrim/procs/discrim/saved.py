"""A model in an OUTSTAT= data set: writing it, and reading it back as DATA=."""

from copy import copy

import numpy as np

from pydiscrim.data.dataset import Dataset
from pydiscrim.diagnostics import ScriptError
from pydiscrim.procs.common.outputs import StatisticsWriter
from pydiscrim.procs.common.special import Statistics
from pydiscrim.procs.discrim.model import Classifier, Fitted
from pydiscrim.procs.discrim.options import DiscrimOptions
from pydiscrim.procs.discrim.priors import Priors, read_priors
from pydiscrim.procs.step import Step
from pydiscrim.stats.classify import Membership
from pydiscrim.stats.moments import Array
from pydiscrim.stats.normal import Functions

_LINEAR, _CONSTANT = "_LINEAR_", "_CONST_"


def outstat_type(options: DiscrimOptions) -> str:
    return (
        "CORR"
        if options.method == "NPAR"
        else {"YES": "LINEAR", "NO": "QUAD", "TEST": "MIXED"}[options.pool]
    )


def write_rule(writer: StatisticsWriter, model: Fitted) -> None:
    options = model.options
    if options.method == "NPAR":
        return
    if options.pool != "NO":
        writer.add("LNDETERM", model.linear.whitener.log_det)
    if options.pool != "YES":
        writer.each(
            "LNDETERM", np.array([whitener.log_det for whitener in model.quadratic.whiteners])
        )
    kind = "LINEAR" if model.pooled else "QUAD"
    for level, (constant, coefficients) in enumerate(zip(*model.functions(), strict=True)):
        if not model.pooled:
            writer.add(kind, -0.5 * model.whiteners[level].inverse, level)
        writer.add(kind, coefficients, level, [_LINEAR])
        writer.add(kind, constant, level, [_CONSTANT])
    # Rows that SAS does not write, for the settings that a later run could not otherwise know.
    if options.method == "DISTANCE":
        writer.add("METHOD", 1, names=["DISTANCE"])
    if "singular" in options.given:
        writer.add("SINGULAR", options.singular)


def is_saved_rule(statistics: Statistics) -> bool:
    return bool(statistics.kinds & {"LINEAR", "QUAD"})


def read_rule(
    step: Step, options: DiscrimOptions, statistics: Statistics, dataset: Dataset
) -> Classifier:
    """From the means and covariances if they are there: with large means, constants lose digits."""
    kind = "QUAD" if "QUAD" in statistics.kinds else "LINEAR"
    saved = copy(options)
    saved.pool = "NO" if kind == "QUAD" else "YES"
    if "pool" in options.given and options.pool not in (saved.pool, "TEST"):
        message = (
            f"POOL={options.pool} was not used: {statistics.name} holds a POOL={saved.pool} rule."
        )
        step.log.warn(message, options.given["pool"])
    if statistics.has("METHOD", name="DISTANCE"):
        saved.method = "DISTANCE"
    if statistics.has("SINGULAR"):
        saved.singular = float(statistics.vector("SINGULAR")[0])

    labels = [level.label for level in statistics.levels]
    sizes = statistics.scalars("N") if "N" in statistics.kinds else None
    priors = stored = read_priors(step, labels, sizes)
    if "PRIOR" in statistics.kinds:
        values = statistics.scalars("PRIOR")
        stored = Priors(values / values.sum(), stated=bool(np.ptp(values) > 1e-12))
        priors = priors if step.last("PRIORS") else stored
    if {"N", "MEAN"} <= statistics.kinds and statistics.kinds & {"CSSCP", "COV", "PSSCP", "PCOV"}:
        return Fitted(step, saved, statistics.calibration(), priors, dataset)
    return _Coefficients(step, saved, statistics, priors, stored, kind)


class _Coefficients(Classifier):
    """A rule of which only the functions were kept. Their constants hold the `stored` priors."""

    def __init__(
        self,
        step: Step,
        options: DiscrimOptions,
        statistics: Statistics,
        priors: Priors,
        stored: Priors,
        kind: str,
    ) -> None:
        super().__init__(step, options, statistics.roles, statistics.levels, priors)
        self.rule, self.pooled = self, kind == "LINEAR"
        labels = self.classes.labels
        included = (
            stored.terms if "PRIOR" in statistics.kinds and options.method != "DISTANCE" else 0
        )
        self._constants = statistics.scalars(kind, _CONSTANT) - included
        self._linear = np.array([statistics.vector(kind, label, _LINEAR) for label in labels])
        self._quadratic = [statistics.matrix(kind, label) for label in labels]

    def functions(self) -> Functions:
        return Functions(self._constants + self.prior_terms, self._linear)

    def scores(self, x: Array, members: Membership | None) -> tuple[Array, Array]:
        scores = self._constants[:, None] + self._linear @ x
        for row, matrix in zip(scores, self._quadratic, strict=True):
            row += 0 if matrix is None else ((matrix @ x) * x).sum(axis=0)
        return scores, scores

    def densities(self, x: Array) -> Array:
        raise ScriptError("Densities need the means and covariances of the classes.")
