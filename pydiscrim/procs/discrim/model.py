"""Fit the rule that the options ask for, or take it from a saved model."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pydiscrim.data.dataset import Dataset
from pydiscrim.data.levels import Level
from pydiscrim.diagnostics import ScriptError
from pydiscrim.procs.common.calibration import Calibration, Roles, complete_rows, warn_if_singular
from pydiscrim.procs.common.columns import Classes
from pydiscrim.procs.discrim.options import KERNELS, DiscrimOptions
from pydiscrim.procs.discrim.priors import Priors
from pydiscrim.procs.step import Step
from pydiscrim.stats.canonical import Canonical
from pydiscrim.stats.classify import Rule
from pydiscrim.stats.moments import Array, Scatter
from pydiscrim.stats.normal import Functions, LinearRule, QuadraticRule
from pydiscrim.stats.separation import ChiSquareTest, homogeneity_test
from pydiscrim.stats.whitening import Whitener, whiten


class Classifier:
    """All that classifying needs."""

    rule: Rule
    pooled: bool
    neighbours = 0

    def __init__(
        self,
        step: Step,
        options: DiscrimOptions,
        roles: Roles,
        levels: Sequence[Level],
        priors: Priors,
    ) -> None:
        self.options, self.roles, self.levels, self.priors = options, roles, levels, priors
        self.classes = Classes.of(
            step.session, roles.grouping.variable, [level.label for level in levels]
        )

    @property
    def uses_priors(self) -> bool:
        """Whether the priors enter the rule, and so its formulas."""
        return self.priors.stated and self.options.method != "DISTANCE"

    @property
    def prior_terms(self) -> Array:
        return self.priors.terms if self.uses_priors else np.zeros(len(self.levels))

    @property
    def block_rows(self) -> int:
        """A kernel is slow enough to share out finely, and many classes would crowd the cache."""
        return 2048 if self.options.r else max((1 << 18) // len(self.levels), 256)

    @property
    def is_linear(self) -> bool:
        return self.pooled and self.options.method != "NPAR"

    def functions(self) -> Functions:
        raise NotImplementedError

    @property
    def canonical(self) -> Canonical:
        raise ScriptError("A canonical analysis needs the means and covariances of the classes.")

    def places(self, labels: Sequence[Level]) -> Array:
        """Each level's place among the classes, or -1."""
        known = {level.label: place for place, level in enumerate(self.levels)}
        return np.array(
            [-1 if level.is_missing else known.get(level.label, -1) for level in labels], int
        )


class Fitted(Classifier):
    def __init__(
        self,
        step: Step,
        options: DiscrimOptions,
        calibration: Calibration,
        priors: Priors,
        dataset: Dataset,
    ) -> None:
        super().__init__(step, options, calibration.roles, calibration.levels, priors)
        self.calibration, self.sample = calibration, calibration.sample
        self.homogeneity: ChiSquareTest | None = None
        self.pooled = options.pool == "YES" or options.uses_neighbours
        if not calibration.has_class_covariances and not self.pooled:
            options.forbid(["pool"], "needs each class's covariances, which this data set lacks")
        if options.pool == "TEST":
            self.homogeneity = homogeneity_test(
                self.sample, self.linear.whitener, self.quadratic.whiteners
            )
            self.pooled = not self.homogeneity.p_value < options.slpool

        if options.method == "NPAR":
            self.rule = self._nonparametric(dataset)
        else:
            self.rule = self.linear if self.pooled else self.quadratic
        if self.pooled:
            warn_if_singular(step, self.roles, self.whiteners[0], "pooled covariance matrix")
        if not self.pooled or self.homogeneity:
            own = self.quadratic.whiteners if self.homogeneity else self.whiteners
            for label, size, whitener in zip(
                self.classes.labels, self.sample.sizes, own, strict=True
            ):
                rows = " (which has one row)" * bool(size == 1)
                warn_if_singular(
                    step, self.roles, whitener, f"covariance matrix of class {label}{rows}"
                )

    @cached_property
    def linear(self) -> LinearRule:
        return LinearRule(self.sample, self.options.singular)

    @cached_property
    def quadratic(self) -> QuadraticRule:
        determinants = self.options.method != "DISTANCE"
        return QuadraticRule(self.sample, self.options.singular, determinants=determinants)

    @cached_property
    def canonical(self) -> Canonical:
        return Canonical(self.sample, self.options.singular)

    @cached_property
    def whiteners(self) -> Sequence[Whitener]:
        """The metric in which each class is measured."""
        if self.options.metric == "FULL":
            return (self.linear if self.pooled else self.quadratic).whiteners
        if self.pooled:
            return [self._simplified(self.sample.pooled)] * len(self.levels)
        return [self._simplified(moments.scatter) for moments in self.sample.classes]

    def functions(self) -> Functions:
        constants, coefficients = (self.linear if self.pooled else self.quadratic).functions()
        return Functions(constants + self.prior_terms, coefficients)

    def _simplified(self, scatter: Scatter) -> Whitener:
        ones, singular = np.ones(self.sample.dimension), self.options.singular
        if self.options.metric == "IDENTITY":
            return whiten(np.diag(ones), ones, singular)
        return whiten(np.diag(scatter.covariance.diagonal()), self.sample.scale, singular)

    def _nonparametric(self, dataset: Dataset) -> Rule:
        from pydiscrim.stats.kernels import Kernel, KernelRule
        from pydiscrim.stats.neighbours import NeighbourRule

        roles, options = self.roles, self.options
        columns = [*roles.variables, roles.grouping.variable, *roles.masses]
        whole = dataset.whole(variable.key for variable in columns if variable)
        codes, levels = roles.grouping.encode(whole[roles.grouping.variable.key])
        x, own, frequency = (
            roles.matrix(whole),
            self.places(levels)[codes],
            roles.masses.frequencies(whole),
        )
        used = complete_rows(x) & (own >= 0) & (frequency > 0) & (roles.masses.weights(whole) > 0)
        rows = (x.compress(used, axis=1), own[used], frequency[used])
        if options.r is not None:
            return KernelRule(
                self.sample, self.whiteners, *rows, Kernel(KERNELS[options.kernel]), options.r
            )
        self.neighbours = options.k or max(1, int(self.sample.size * (options.kprop or 0) + 1e-9))
        if self.neighbours > self.sample.size:
            message = f"K= cannot be more than the number of rows, which is {self.sample.size:.0f}."
            raise ScriptError(message, options.given["k"])
        return NeighbourRule(self.sample, self.whiteners[0], *rows, self.neighbours)
