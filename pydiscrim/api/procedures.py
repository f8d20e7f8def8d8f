"""The analyses as functions. Each writes a step, with names and values in quotes, and runs it."""

from collections.abc import Hashable, Iterable, Mapping
from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from pydiscrim import procs
from pydiscrim.api.result import Record, Result
from pydiscrim.api.scripts import Keywords, Workspace
from pydiscrim.data.dataset import Dataset, Variable
from pydiscrim.data.frames import column_names, from_frame
from pydiscrim.data.numbers import Best
from pydiscrim.diagnostics import Source, Span, did_you_mean
from pydiscrim.syntax.clauses import parse_terms
from pydiscrim.syntax.options import DatasetRef
from pydiscrim.syntax.statement import Piece, Statement
from pydiscrim.text import printable

Columns: TypeAlias = Hashable | Iterable[Hashable]
Priors: TypeAlias = Literal["equal", "proportional"] | Mapping[Any, float]
# The options that decide where a new row goes.
_OF_THE_RULE = """
    class var priors freq weight id by method pool slpool threshold k kprop r kernel metric singular
""".split()
_PLACE = Variable("place in the frame")


def discrim(
    frame: pd.DataFrame,
    classes: Hashable,
    var: Columns = None,
    *,
    priors: Priors | None = None,
    **options: Any,
) -> "Fit":
    """PROC DISCRIM. Its options and other statements are keywords: `pool="test"`, `id="name"`."""
    return Fit(_Call("DISCRIM", frame, {"class": classes, "var": var, "priors": priors, **options}))


def candisc(frame: pd.DataFrame, classes: Hashable, var: Columns = None, **options: Any) -> Result:
    """PROC CANDISC. With `out=True`, the scores are in `.datasets["out"]`."""
    return Result(_Call("CANDISC", frame, {"class": classes, "var": var, **options}).run())


def stepdisc(
    frame: pd.DataFrame, classes: Hashable, var: Columns = None, **options: Any
) -> "Selection":
    """PROC STEPDISC."""
    call = _Call("STEPDISC", frame, {"class": classes, "var": var, **options})
    selection = Selection(call.run())
    chosen = call.workspace.job.session.symbols.get("_StdVar") or ""
    terms = parse_terms(Statement([Piece(chosen, Span.of_line("", 1), verbatim=False)]))
    selection.selected = [call.labels[term.text] for term in terms]
    return selection


class Selection(Result):
    selected: list[Hashable]  # The columns in the last model; under `by`, of the first group.


class Fit(Result):
    def __init__(self, call: "_Call") -> None:
        super().__init__(call.run())
        self._call = call

    def predict(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Each row's posteriors and `_INTO_`. They are missing where a variable is."""
        call = self._call
        test = from_frame(frame, call.labels)
        places, whole = np.arange(len(frame), dtype=np.float64), test.whole()
        needed = [(test.variables[key], whole[key]) for key in call.inputs() if key in whole]
        rows = Dataset.of([*needed, (_PLACE, places)])
        kept = {key: value for key, value in call.keywords.items() if key in _OF_THE_RULE}
        # An empty frame still gets its columns, from the training rows.
        testdata = rows if len(frame) else call.data
        record = call.run(kept | {"noprint": True, "testdata": testdata, "testout": True})
        scored = Result(record).datasets["testout"]
        added = scored.iloc[:, len(testdata.variables) :]
        ordered = added.set_index(scored[_PLACE.name]).reindex(places) if len(frame) else added[:0]
        return ordered.set_axis(frame.index)


class _Call:
    def __init__(self, name: str, frame: pd.DataFrame, keywords: Mapping[str, Any]) -> None:
        self._name, self._procedure = name, procs.load(name)
        self.data = from_frame(frame)
        self.labels: dict[str, Hashable] = dict(zip(column_names(frame), frame, strict=True))
        self._names = {label: name for name, label in reversed(self.labels.items())}
        given = {key.lower(): v for key, v in keywords.items() if v is not None}
        settings = {key: keywords[key] for key in keywords.keys() & Keywords.__optional_keys__}
        self.keywords = {key: value for key, value in given.items() if key not in settings}
        self.workspace = Workspace(settings)
        self.workspace.job.session.any_names = True

    def inputs(self) -> list[str]:
        """The variables that new rows need."""

        def named(*keys: str) -> list[str]:
            return [n.upper() for key in keys for n in self._columns(self.keywords.get(key, []))]

        roles = named("class", "freq", "weight", "id", "by")
        numeric = [key for key, v in self.data.variables.items() if not (v.is_text or key in roles)]
        return [*(named("var") or numeric), *named("by")]

    def run(self, keywords: Mapping[str, Any] | None = None) -> Record:
        keywords = keywords or self.keywords
        self.workspace.add("data", self.data)
        options, statements, sorts = [], [], []
        for key, value in keywords.items():
            if key.upper() in self._procedure.statements:
                statements.append(f"  {key} {self._statement(key, value)};")
            else:
                options.append(self._option(key, value))
        if "by" in keywords:
            by = self._statement("by", keywords["by"])
            sorts = [
                f"proc sort data={name}; by {by};"
                for name in ("data", "testdata")
                if name in ("data", *keywords)
            ]
        header = " ".join([f"proc {self._name.lower()} data=data", *options])
        return self.workspace.record(
            lambda: Source("call", "\n".join([*sorts, f"{header};", *statements, "run;"]))
        )

    def _columns(self, value: Any) -> list[str]:
        """The names, as variables, of one column or several."""
        if isinstance(value, pd.Series | pd.DataFrame):
            raise TypeError("Name the frame's columns, rather than passing their values.")
        is_one = isinstance(value, str) or not isinstance(value, Iterable)
        labels = [value] if is_one or (isinstance(value, tuple) and value in self._names) else value
        return [self._names.get(label, str(label)) for label in labels]

    def _statement(self, key: str, value: Any) -> str:
        if key != "priors":
            return " ".join(f"{_quoted(name)}n" for name in self._columns(value))
        if isinstance(value, str):
            return _quoted(value)
        if not isinstance(value, Mapping | pd.Series):
            raise TypeError('priors is "equal", "proportional" or a mapping from class to prior.')
        return " ".join(f"{_level(level)}={float(prior)!r}" for level, prior in value.items())

    def _option(self, key: str, value: Any) -> str:
        options = self._procedure.options
        declared = {alias: options.declared[name] for alias, name in options.names().items()}
        if key not in declared or key == "data":
            known = [*declared, *map(str.lower, self._procedure.statements)]
            raise TypeError(
                f"{self._name.lower()}() has no option {key}. {did_you_mean(key, known)}".strip()
            )
        if isinstance(value, pd.DataFrame | Dataset):
            self.workspace.add(key, value if isinstance(value, Dataset) else from_frame(value))
            return f"{key}={key}"
        if declared[key].type is DatasetRef and value is not False:
            return f"{key}={key}" if value is True else f"{key}={_quoted(str(value))}n"
        if isinstance(value, bool | np.bool_) and declared[key].choices:
            value = "yes" if value else "no"
        if isinstance(value, bool | np.bool_):
            return key * bool(value)
        written = repr(float(value)) if isinstance(value, Real) else _quoted(str(value))
        return f"{key}={written}"


def _quoted(text: str) -> str:
    """In single quotes nothing is special, not even & and %."""
    return "'" + printable(text).replace("'", "''") + "'"


def _level(value: object) -> str:
    return _quoted(Best(12).text(float(value)) if isinstance(value, Real) else str(value))
