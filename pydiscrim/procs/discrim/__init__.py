"""PROC DISCRIM: fit a rule, show it, and classify the training and test rows."""

from typing import Literal

from pydiscrim.diagnostics import ScriptError, listed
from pydiscrim.procs.common.analysis import for_each_group
from pydiscrim.procs.common.calibration import Roles, calibrate
from pydiscrim.procs.common.canonical import Scores
from pydiscrim.procs.common.outputs import Extended, StatisticsWriter
from pydiscrim.procs.common.special import Statistics, holds_statistics
from pydiscrim.procs.discrim import saved
from pydiscrim.procs.discrim.fit_tables import show_fit
from pydiscrim.procs.discrim.model import Classifier, Fitted
from pydiscrim.procs.discrim.options import STATEMENTS, DiscrimOptions
from pydiscrim.procs.discrim.priors import read_priors
from pydiscrim.procs.discrim.result_tables import RoundReport
from pydiscrim.procs.discrim.scoring import Round, Scorer, Subjects
from pydiscrim.procs.discrim.testdata import TestData
from pydiscrim.procs.step import Group, Procedure, Step


class _Discrim:
    def __init__(self, step: Step, options: DiscrimOptions) -> None:
        self._step, self._options = step, options
        self.dataset = dataset = step.input(options.data)
        self._is_raw = not holds_statistics(dataset)
        options.check(step.at, raw=self._is_raw)
        # A saved model has none of the variables that these statements name.
        self._identifier = step.variable("ID", dataset) if self._is_raw else None
        self._roles = roles = Roles.of(step, dataset, self._identifier)
        self._scores = (
            Scores.of(options, roles, options.canprefix) if options.wants_canonical else Scores([])
        )
        self._test = TestData(step, options, dataset, roles) if options.testdata else None
        self._statistics = StatisticsWriter(roles, step.by(dataset).variables)
        sources = dict.fromkeys(("out", "outcross", "outd"), dataset)
        sources |= dict.fromkeys(("testout", "testoutd"), self._test.dataset) if self._test else {}
        kept = [roles.grouping.variable, *roles.variables, *step.by(dataset).variables]
        self._outputs = {
            name: Extended(source, kept)
            for name, source in sources.items()
            if getattr(options, name)
        }

    def analyse(self, group: Group) -> None:
        step, options = self._step, self._options
        model = self._model(group)
        if options.outstat and isinstance(model, Fitted):
            self._statistics.begin(group, model.calibration)
            self._statistics.describe(model.calibration, model.priors.values)
            if options.wants_canonical:
                self._statistics.describe_canonical(model.canonical, self._scores)
            saved.write_rule(self._statistics, model)

        if self._is_raw:
            rounds = []
            if options.out or not (options.noclassify or options.noprint):
                rounds.append(self._round("Resub", options.list, options.listerr, "out"))
            if options.wants_crossvalidation:
                rounds.append(
                    self._round("CrossVal", options.crosslist, options.crosslisterr, "outcross")
                )
            subjects = Subjects(
                group.dataset, self._roles, self._roles.grouping, self._identifier, True
            )
            self._classify(model, subjects, rounds, "outd")
        if self._test and (test := self._test.subjects(group)):
            round = self._round("TestClass", options.testlist, options.testlisterr, "testout")
            self._classify(model, test, [round], "testoutd")
        if (
            step.ods.wants_plots
            and self._is_raw
            and not options.noprint
            and isinstance(model, Fitted)
        ):
            from pydiscrim.procs.discrim.pictures import rule_plots

            step.ods.new_page()
            step.ods.show(*rule_plots(model, group.dataset))

    def save(self) -> None:
        if self._options.outstat:
            self._step.save(
                self._options.outstat, self._statistics.dataset(saved.outstat_type(self._options))
            )
        for name, output in self._outputs.items():
            self._step.save(getattr(self._options, name), output.dataset())

    def _model(self, group: Group) -> Classifier:
        step, options = self._step, self._options
        if self._is_raw:
            calibration = calibrate(step, self._roles, group.dataset)
        else:
            statistics = Statistics(step, self._roles, group.dataset)
            if saved.is_saved_rule(statistics) and self._test:
                return saved.read_rule(step, options, statistics, group.dataset)
            calibration = statistics.calibration()
        priors = read_priors(step, calibration.labels, calibration.sample.sizes)
        model = Fitted(step, options, calibration, priors, group.dataset)
        if not options.noprint:
            show_fit(step, model, self._scores)
        return model

    def _round(
        self,
        name: Literal["Resub", "CrossVal", "TestClass"],
        all_rows: bool,
        errors: bool,
        output: str,
    ) -> Round:
        lists: Literal["all", "errors", ""] = "all" if all_rows else "errors" if errors else ""
        return Round(name, "" if self._options.noprint else lists, self._outputs.get(output))

    def _classify(
        self, model: Classifier, subjects: Subjects, rounds: list[Round], densities: str
    ) -> None:
        step, options = self._step, self._options
        if not rounds and densities not in self._outputs:
            return
        scorer = Scorer(step, model, subjects, self._scores)
        scorer.run(rounds, self._outputs.get(densities))
        if not subjects.were_fitted:
            self._check_test_rows(scorer, subjects, model)
        for round in rounds:
            if (
                round.tally
                and not options.noprint
                and not (round.name == "Resub" and options.noclassify)
            ):
                RoundReport(step, model, subjects, scorer, round).show(round.tally)
                if step.ods.wants_plots and round.tally.counts[: len(model.levels)].any():
                    from pydiscrim.procs.discrim.pictures import confusion_plot

                    step.ods.show(confusion_plot(model, round, round.tally))

    def _check_test_rows(self, scorer: Scorer, subjects: Subjects, model: Classifier) -> None:
        name, at = subjects.dataset.name, self._options.given["testdata"]
        if not scorer.rows_used:
            message = f"No row of the test data set {name} has a value for every variable."
            raise ScriptError(message, at, "Look at it with PROC PRINT.")
        if lost := scorer.rows_read - scorer.rows_used:
            self._step.log.warn(
                f"Missing values leave {lost:,} of the rows of {name} unclassified.", at
            )
        if scorer.others:
            strangers = listed([level.label for level in scorer.others])
            self._step.log.note(
                f"{name} has a class that the rule does not know: {strangers}.",
                at,
                f"It is not in the error rates. The classes are {listed(model.classes.labels)}.",
            )


def run(step: Step, options: DiscrimOptions) -> None:
    discrim = _Discrim(step, options)
    for_each_group(step, discrim.dataset, discrim.analyse)
    discrim.save()


PROCEDURE = Procedure(DiscrimOptions, STATEMENTS, run)
