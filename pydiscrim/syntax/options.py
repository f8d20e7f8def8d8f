"""Options are declared once, as annotated attributes of an `Options` class.

The annotation says how a value is read. Validation, spelling repair, the reference pages and
the Python API's keywords all come from the declaration.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, ClassVar, Literal, NamedTuple, NewType, Self, get_args, get_origin

from pydiscrim.diagnostics import Log, ScriptError, Span, did_you_mean, listed, one_edit_apart
from pydiscrim.syntax.clauses import Term

DatasetRef = NewType("DatasetRef", Term)


class Option(NamedTuple):
    default: Any
    help: str
    aliases: tuple[str, ...]
    between: tuple[float, float] | None
    synonyms: Mapping[str, str]
    bare: Any  # The value of an option that may stand with no `=`.
    type: Any = None

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.type) if get_origin(self.type) is Literal else ()


def option(
    default: Any,
    help: str,
    *aliases: str,
    between: tuple[float, float] | None = None,
    synonyms: Mapping[str, str] | None = None,
    bare: Any = None,
) -> Any:
    return Option(default, help, aliases, between, synonyms or {}, bare)


def flag(help: str, *aliases: str) -> Any:
    return option(False, help, *aliases, bare=True)


def repair(typed: str, legal: Collection[str], at: Span, log: Log) -> str | None:
    """The legal keyword that was typed or, with a warning, the only one that was nearly typed."""
    if (key := typed.upper()) in legal:
        return key
    near = [word for word in legal if len(key) > 2 and one_edit_apart(key, word)]
    if len(near) != 1:
        return None
    log.warn(f"Assuming that {typed} is a misspelling of {near[0]}.", at)
    return near[0]


def warn_not_shown(keyword: str, at: Span, log: Log) -> None:
    log.warn(f"{keyword} is not supported and was ignored. It changes only what is shown.", at)


class Options:
    declared: ClassVar[dict[str, Option]] = {}
    # SAS's options that change only what is shown, or how fast. The first kind get a warning.
    not_shown: ClassVar[Collection[str]] = ()
    no_effect: ClassVar[Collection[str]] = ()

    def __init_subclass__(cls) -> None:
        cls.declared = dict(cls.declared)
        for name, annotation in cls.__annotations__.items():
            if isinstance(declaration := vars(cls).get(name), Option):
                if type(None) in get_args(annotation):
                    annotation = get_args(annotation)[0]
                cls.declared[name] = declaration._replace(type=annotation)
                setattr(cls, name, declaration.default)

    def __init__(self) -> None:
        self.given: dict[str, Span] = {}

    @classmethod
    def names(cls) -> dict[str, str]:
        """The option that each name and alias stands for."""
        return {
            spelling: name
            for name, declaration in cls.declared.items()
            for spelling in (name, *declaration.aliases)
        }

    @classmethod
    def bind(cls, terms: Iterable[Term], owner: str, log: Log) -> Self:
        options = cls()
        options.update(terms, owner, log)
        return options

    def update(self, terms: Iterable[Term], owner: str, log: Log) -> None:
        names = {spelling.upper(): name for spelling, name in self.names().items()}
        for term in terms:
            key = repair(term.text, [*names, *self.not_shown, *self.no_effect], term.span, log)
            if key is None:
                hint = did_you_mean(term.text, names)
                if term.key in ("CLASS", "VAR", "BY", "INPUT", "RUN", "PRIORS", "TABLES"):
                    hint = f"Is a semicolon missing before {term.text}?"
                raise ScriptError(
                    f"{owner} has no option {term.key} in pydiscrim.", term.span, hint
                )
            if key in self.not_shown:
                warn_not_shown(key, term.span, log)
            elif key in names:
                setattr(self, names[key], _value(term, self.declared[names[key]], log))
                self.given[names[key]] = term.span

    def spelling(self, name: str) -> str:
        return name.upper() + ("" if self.declared[name].type is bool else "=")

    def forbid(self, names: Iterable[str], reason: str, cure: str = "") -> None:
        """Refuse the first of these options that was given."""
        for name in names:
            if name in self.given:
                spelling = self.spelling(name)
                hint = f"Drop {spelling}{cure and ', or '}{cure}."
                raise ScriptError(f"{spelling} {reason}.", self.given[name], hint)


def _value(term: Term, declaration: Option, log: Log) -> Any:
    if term.value is None and declaration.bare is not None:
        return declaration.bare
    value = term.argument()
    if declaration.type is bool:
        raise ScriptError(f"{term.key} takes no value.", value.span, f"Write just {term.key}.")
    if choices := declaration.choices:
        chosen = repair(value.text, [*choices, *declaration.synonyms], value.span, log)
        if chosen is None:
            hint = f"Use {listed(choices, 20, 'or')}."
            raise ScriptError(f"{term.key}={value.text} is not supported.", value.span, hint)
        return declaration.synonyms.get(chosen, chosen)
    if declaration.type is int:
        return value.integer(*map(int, declaration.between or ()))
    if declaration.type is float:
        low, high = declaration.between or (-float("inf"), float("inf"))
        if not low <= value.number() <= high:
            limit = (
                "be positive" if high == float("inf") else f"lie between {low:.0f} and {high:.0f}"
            )
            raise ScriptError(f"{term.key}= must {limit}.", value.span)
        return value.number()
    return value.text if declaration.type is str else value


POSITIVE = (5e-324, float("inf"))
FRACTION = (5e-324, 1 - 1e-16)
PROBABILITY = (0, 1)
