"""TESTDATA=: its variables, and which of its rows go with each BY group."""

from pydiscrim.data.dataset import Dataset, Variable
from pydiscrim.diagnostics import ScriptError, Span, did_you_mean, listed
from pydiscrim.procs.common.calibration import Roles
from pydiscrim.procs.discrim.options import DiscrimOptions
from pydiscrim.procs.discrim.scoring import Subjects
from pydiscrim.procs.step import Group, Masses, Step, require_numbers


class TestData:
    def __init__(
        self, step: Step, options: DiscrimOptions, training: Dataset, roles: Roles
    ) -> None:
        assert options.testdata
        self.dataset = dataset = step.input(options.testdata, filtered=False)
        at = options.testdata.span
        variables = [
            self._twin(v, at)
            for v in roles.variables
            if v.key != "INTERCEPT" or v.key in dataset.variables
        ]
        require_numbers(variables, f"The test data set {dataset.name}", at)
        frequency = step.variable("TESTFREQ", dataset, numeric=True)

        fitted = roles.grouping.variable
        truth = step.variable("TESTCLASS", dataset) or dataset.variables.get(fitted.key)
        if truth and truth.format is None and truth.is_text == fitted.is_text:
            truth = truth._replace(format=fitted.format)
        if truth is None:
            options.forbid(
                ["testlisterr"],
                f"needs the true class, which {dataset.name} lacks",
                "add TESTCLASS",
            )
        grouping = truth and step.grouping(truth)
        test_roles = Roles(roles.grouping, variables, Masses(frequency))
        self._subjects = Subjects(
            dataset, test_roles, grouping, step.variable("TESTID", dataset), False
        )

        by = step.by(training).variables
        shared = [
            v
            for v in by
            if v.key in dataset.variables and dataset.variables[v.key].is_text == v.is_text
        ]
        if shared != by and any(v.key in dataset.variables for v in by):
            names = listed([v.name for v in by if v not in shared])
            message = f"{dataset.name} needs all of the BY variables or none, but lacks {names}."
            raise ScriptError(
                message, at, "A BY variable must be of the same type in both data sets."
            )
        self._groups: dict[str, Dataset] | None = None
        if shared:
            like = dataset.described((dataset.variables | {v.key: v for v in by}).values())
            self._groups = {group.line: group.dataset for group in step.groups(like)}

    def _twin(self, variable: Variable, at: Span) -> Variable:
        dataset = self.dataset
        if variable.key not in dataset.variables:
            names = (other.name for other in dataset.variables.values())
            raise ScriptError(
                f"The test data set {dataset.name} has no variable {variable.name}.",
                at,
                did_you_mean(variable.name, names) or "Test data need every VAR variable.",
            )
        return dataset.variables[variable.key]

    def subjects(self, group: Group) -> Subjects | None:
        if self._groups is None:
            return self._subjects
        rows = self._groups.get(group.line)
        return self._subjects._replace(dataset=rows) if rows else None
