"""A data set as a script names it: `lib.name(options)`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pydiscrim.data.dataset import Batch, Dataset, Variable, numbered, size_of, take
from pydiscrim.data.library import Member
from pydiscrim.data.store import stored
from pydiscrim.diagnostics import Log, ScriptError, Span
from pydiscrim.session import Session
from pydiscrim.syntax.clauses import Term, gather
from pydiscrim.syntax.lists import expand, find, key_in
from pydiscrim.syntax.options import repair
from pydiscrim.syntax.statement import Statement

_OPTIONS = ("KEEP", "DROP", "RENAME", "WHERE", "FIRSTOBS", "OBS", "TYPE", "IN")
_NO_EFFECT = ("BUFNO", "BUFSIZE", "COMPRESS", "ENCODING", "INDEX", "LABEL", "REPLACE", "SORTEDBY")


class Reshaping(NamedTuple):
    """KEEP, DROP and RENAME, as statements or as data set options."""

    keep: list[Term]
    drop: list[Term]
    rename: list[Term]

    def kept(self, known: Mapping[str, Variable], log: Log | None) -> list[Variable]:
        """With a log, a name that is not known is a warning rather than an error."""
        keep, drop = (_keys(expand(terms, known), known, log) for terms in (self.keep, self.drop))
        return [v for key, v in known.items() if (key in keep or not self.keep) and key not in drop]

    def applied(self, dataset: Dataset, log: Log | None) -> Dataset:
        kept = {variable.key: variable for variable in self.kept(dataset.variables, log)}
        names: dict[str, str] = {}
        for pair in self.rename:
            old, new = (expand([end], kept) for end in (pair._replace(value=None), pair.argument()))
            if len(old) != len(new):
                raise ScriptError("These two lists differ in length.", pair.span)
            for a, b in zip(old, new, strict=True):
                names |= dict.fromkeys(_keys([a], kept, log), b.text)
        if not names:
            return dataset.described(kept.values())
        renamed = {key: v._replace(name=names.get(key, v.name)) for key, v in kept.items()}
        if len({variable.key for variable in renamed.values()}) < len(renamed):
            raise ScriptError("RENAME would give two variables one name.", self.rename[0].span)

        def rename(batches: Iterable[Batch]) -> Iterator[Batch]:
            return (batch | {v.key: batch[key] for key, v in renamed.items()} for batch in batches)

        return dataset.transformed(rename, renamed.values())


def _keys(names: Sequence[Term], known: Mapping[str, Variable], log: Log | None) -> set[str]:
    keys = set()
    for name in names:
        try:
            keys.add(key_in(name, known) if name.key in known else find(name, known).key)
        except ScriptError as error:
            if log is None:
                raise
            log.warn(error.message, error.at, error.hint)
    return keys


def member_of(term: Term) -> Member:
    parts = term.text.split(".")
    if term.kind != "literal" and not (
        term.kind == "word" and len(parts) <= 2 and all(map(str.isidentifier, parts))
    ):
        raise ScriptError(f"{term.text} is not the name of a data set.", term.span)
    if any(character in term.text for character in "/\\:\0"):
        raise ScriptError("A data set's name cannot hold a path.", term.span)
    return Member.parse(term.text)


def options_of(term: Term | None, log: Log) -> dict[str, list[Term]]:
    options: dict[str, list[Term]] = {}
    for option, values in gather(term.inner or () if term else ()):
        key = repair(option.text, _OPTIONS + _NO_EFFECT, option.span, log)
        if key is None or not (values or option.condition):
            raise ScriptError(f"{option.key} is not a data set option of pydiscrim.", option.span)
        if key == "RENAME":
            values = list(values[0].inner or ())
        if key == "WHERE" and not option.condition:
            raise ScriptError("The condition of WHERE= needs brackets round it.", option.span)
        options.setdefault(key, []).extend([option] if option.condition else values)
    return options


def _with_options(
    session: Session,
    dataset: Dataset,
    options: dict[str, list[Term]],
    conditions: Sequence[Statement],
    log: Log | None,
) -> Dataset:
    lists = (options.get(key, []) for key in ("KEEP", "DROP", "RENAME"))
    dataset = Reshaping(*lists).applied(dataset, log)
    for condition in [*(term.condition for term in options.get("WHERE", ())), *conditions]:
        from pydiscrim.expressions.where import filtered

        assert condition
        dataset = filtered(dataset, condition, session.environment)
    return dataset.described(type=options["TYPE"][0].key) if "TYPE" in options else dataset


def open_dataset(
    session: Session, term: Term | None, at: Span, conditions: Sequence[Statement] = ()
) -> Dataset:
    """Without a `term`, the latest data set. `conditions` come from WHERE statements."""
    if term and term.kind == "string":
        suffix = "" if term.text.lower().endswith((".sas7bdat", ".parquet")) else ".sas7bdat"
        path = session.files.find(term.text + suffix, term.span)
        dataset = session.libraries.read_file(path, term.span).described(name=path.stem.upper())
    else:
        member = member_of(term) if term and term.key != "_LAST_" else None
        dataset = session.libraries.read(member, term.span if term else at)
    options = options_of(term, session.log)
    dataset = _with_options(session, dataset, options, conditions, None)
    first = options["FIRSTOBS"][0].integer(1) if "FIRSTOBS" in options else session.first_row
    last = options["OBS"][0].integer() if "OBS" in options else session.last_row
    if (first, last) == (1, 2**62):
        return dataset
    return dataset.transformed(lambda batches: _between(batches, first - 1, last))


def _between(batches: Iterable[Batch], start: int, stop: int) -> Iterator[Batch]:
    for batch in numbered(batches):
        if size_of(part := take(batch, slice(max(start, 0), stop))):
            yield part
        start, stop = start - size_of(batch), stop - size_of(batch)
        if stop <= 0:
            return


def prepare_output(session: Session, term: Term | None, dataset: Dataset) -> Dataset:
    """Apply an output's options, and evaluate its rows."""
    options = options_of(term, session.log)
    final = _with_options(session, dataset, options, (), session.log)
    return final if final.known_size is not None else stored(final)


def save_dataset(session: Session, term: Term | None, dataset: Dataset, at: Span) -> None:
    """Without a `term`, as the next of DATA1, DATA2 and so on."""
    if term and term.key == "_NULL_":
        return
    named = term and term.key != "_DATA_"
    member = member_of(term) if term and named else session.libraries.unnamed()
    dataset = prepare_output(session, term, dataset)
    session.libraries.write(member, dataset, term.span if term else at)
    session.symbols.set("SYSNOBS", str(dataset.size), 0)
    session.symbols.set("SYSLAST", str(member), 0)


def where_conditions(statements: Iterable[Statement]) -> list[Statement]:
    """A WHERE statement replaces those before it, unless it begins with ALSO or SAME AND."""
    conditions: list[Statement] = []
    for statement in statements:
        condition = statement.rest
        if condition.keyword == "SAME" and condition.rest.word == "AND":
            conditions.append(condition.rest.rest)
        elif condition.keyword == "ALSO":
            conditions.append(condition.rest)
        else:
            conditions = [] if condition.is_empty else [condition]
    return conditions
