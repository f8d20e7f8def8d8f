"""Compile a DATA step's statements into one function, and run it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from functools import cache, cached_property, partial
from itertools import takewhile
from typing import TYPE_CHECKING

from pydiscrim.data.dataset import Dataset, batch_rows
from pydiscrim.datastep import control, declarations
from pydiscrim.datastep.context import CELLS, Context
from pydiscrim.datastep.control import PASSES, Control
from pydiscrim.datastep.feed import Feed, Sink
from pydiscrim.datastep.flow import Block, Branch, Item, Jump, Label, Loop, to_python
from pydiscrim.datastep.infile import InfileOptions, cards_origin, open_infile
from pydiscrim.datastep.inputs import InputStatement
from pydiscrim.datastep.pdv import Slot, tuple_of
from pydiscrim.datastep.reader import RowReader
from pydiscrim.datastep.sets import SetStatement
from pydiscrim.diagnostics import ScriptError, Span, did_you_mean
from pydiscrim.expressions.compiler import Code
from pydiscrim.session import Session
from pydiscrim.session.datasets import Reshaping, member_of
from pydiscrim.syntax.clauses import Term, parse_terms
from pydiscrim.syntax.expressions import parse
from pydiscrim.syntax.options import repair
from pydiscrim.syntax.statement import Statement

if TYPE_CHECKING:
    from pydiscrim.datastep.put import Outputs

ATTRIBUTES = {"LENGTH", "LABEL", "FORMAT", "INFORMAT", "ATTRIB"}
KEYWORDS = {
    *control.KEYWORDS,
    *ATTRIBUTES,
    *("ARRAY", "RETAIN", "KEEP", "DROP", "RENAME", "BY", "WHERE", "SET", "MERGE"),
    *("INFILE", "INPUT", "FILE", "PUT", "PUTLOG", "OUTPUT", "CALL", "LIST", "ABORT"),
}
_LACKING = {"UPDATE", "MODIFY", "DECLARE", "DCL", "LOSTCARD", "ERROR", "WINDOW", "DISPLAY"}


class Program:
    def __init__(
        self,
        session: Session,
        at: Span,
        outputs: Sequence[Term | None],
        statements: Sequence[Statement],
        cards: Span | None,
        widened: dict[str, int],
        stack: ExitStack,
    ) -> None:
        self.context = Context(session, widened)
        self.readers: list[RowReader] = []
        self._session, self._at, self._cards, self._stack = session, at, cards, stack
        self._names = outputs
        self._sinks = [Sink() for _ in outputs]
        self._reshaping = Reshaping([], [], [])
        self._inputs: list[InputStatement] = []
        self._sets: list[SetStatement] = []
        self._carrier: Feed | None = None
        self._sure_input: InputStatement | None = None  # One that every pass begins with.
        self._has_output = self._retains_all = False
        self._actions = 0
        self._control = Control(self.context, statements, self._keyword_of, self._statement)
        self._body = self._control.program()
        if self._inputs and not self.readers:
            origin = cards_origin(cards, self._inputs[0].at)
            self.readers.append(RowReader(session, origin, InfileOptions(), self._inputs[0].at))
        if cards and not self._inputs:
            raise ScriptError("This step has data lines but no INPUT statement.", at)

    @cached_property
    def outputs(self) -> "Outputs":
        from pydiscrim.datastep.put import Outputs

        return Outputs(self._session, self._stack)

    @property
    def has_put(self) -> bool:
        return "outputs" in vars(self)

    def _keyword_of(self, statement: Statement) -> str:
        if statement.is_empty:
            return ""
        word, following = statement.word, statement.next_character
        is_array = word in self.context.pdv.arrays
        if word in ("INPUT", "PUT", "IF") and following != "=" and not is_array:
            return word
        is_target = following == "+" or (is_array and following == "(")
        if statement.keyword in KEYWORDS and not is_target:
            return word
        target = r"\s*(?:['\"].*?['\"]n|[\w.]+)\s*(?:[(\[{].*?[)\]}])?\s*"
        if operator := re.match(rf"{target}([=+])", statement.text, re.DOTALL | re.IGNORECASE):
            return operator[1]
        if word in _LACKING:
            raise ScriptError(f"The {word} statement is not supported.", statement.word_span)
        if keyword := repair(word, KEYWORDS, statement.word_span, self._session.log):
            return keyword
        hint = did_you_mean(word, KEYWORDS) or "Is a semicolon, or CARDS; before the data, missing?"
        raise ScriptError("This is not a statement of the DATA step.", statement.word_span, hint)

    def _statement(self, keyword: str, statement: Statement) -> Block:
        context = self.context
        match keyword:
            case "ARRAY":
                declarations.declare_array(context, statement)
            case "RETAIN":
                self._retains_all |= declarations.declare_retain(context, statement)
            case "KEEP" | "DROP" | "RENAME":
                getattr(self._reshaping, keyword.lower()).extend(parse_terms(statement.rest))
            case "BY" | "WHERE" if not self._sets and not self._ahead("SET", "MERGE"):
                hint = "To choose rows that INPUT reads, use IF." if keyword == "WHERE" else ""
                raise ScriptError(
                    f"{keyword} needs a SET or MERGE statement.", statement.word_span, hint
                )
            case "WHERE" if not self._sets:
                self._control.waiting.append(statement)  # It applies to the SET below it.
            case "BY" | "WHERE" | "LIST":
                pass
            case "INFILE":
                origin, options = open_infile(self._session, statement, self._cards)
                self.readers.append(RowReader(self._session, origin, options, statement.span))
                if options.end:
                    context.pdv.automatic(options.end)
                return [f"infile = {context.bind(self.readers[-1])}"]
            case _ if keyword in ATTRIBUTES:
                declarations.declare_attributes(context, keyword, statement)
            case _:
                self._actions += 1
                return [self._action(keyword, statement)]
        return []

    def _ahead(self, *keywords: str) -> bool:
        return any(statement.keyword in keywords for statement in self._control.waiting)

    def _action(self, keyword: str, statement: Statement) -> Item:
        context = self.context
        match keyword:
            case "=":
                target, value = parse(statement, "assignment")
                if isinstance(target, Term) and target.key not in context.pdv.arrays:
                    context.slot(target)  # It takes its place before the variables on the right.
                return context.assign(target, context.code(value))
            case "+":
                return self._sum(statement)
            case "SET" | "MERGE":
                return self._set(keyword, statement)
            case "INPUT":
                self._inputs.append(read := InputStatement(context, statement))
                self._sure_input = read if self._is_sure and not self._sets else self._sure_input
                return cache(partial(self._input_code, read))
            case "OUTPUT":
                self._has_output = True
                return partial(self._output_code, self._chosen_sinks(statement))
            case "FILE":
                return f"file = {context.bind(self.outputs.open(statement))}"
            case "PUT" | "PUTLOG":
                from pydiscrim.datastep.put import compile_put

                log, code = context.bind(self.outputs.log), compile_put(context, statement)
                to_log = f"held, file = file, {log}\n{code}\nfile = held"
                return code if keyword == "PUT" else to_log
            case "CALL":
                from pydiscrim.datastep.routines import compile_call

                return compile_call(context, statement)
        abort = ScriptError("The step stopped itself with ABORT.", statement.span)
        return f"raise {context.bind(abort)}"

    @property
    def _is_sure(self) -> bool:
        """Whether each pass reaches the present statement before it can write a row."""
        flow = self._control
        return not (
            flow.depth or flow.has_return or flow.has_skip or flow.labels or self._has_output
        )

    def _sum(self, statement: Statement) -> str:
        context = self.context
        target, value = parse(statement, "sum_statement")
        is_plain = isinstance(target, Term) and target.key not in context.pdv.arrays
        for slot in [context.slot(target)] if is_plain else context.array(target).slots:
            slot.retained = True
            slot.initial = 0.0 if slot.initial is None and not slot.is_text else slot.initial
        total = context.number(target)
        added = Code(f"(added + {total} if {total} == {total} else added)", 0, "arithmetic")
        store = context.assign(target, added).replace("\n", "\n ")
        return f"added = {context.number(value)}\nif added == added:\n {store}"

    def _set(self, keyword: str, statement: Statement) -> Item:
        following = list(
            takewhile(lambda s: s.keyword not in ("SET", "MERGE"), self._control.waiting)
        )
        self._sets.append(read := SetStatement(self.context, keyword, statement, following))
        if read.is_direct:
            return f"{read.direct_code()}\ndirect = True"
        feed = read.feed()
        if self._is_sure and not self._carrier:
            self._carrier = feed
        return cache(partial(self._feed_code, feed))

    def _feed_code(self, feed: Feed) -> str:
        lines = [feed.code(self.context.bind, self._flush if feed is self._carrier else None)]
        if self._control.has_open_loop:
            lines.append(f"{PASSES} = 0")
        if not self._carrier:
            lines.append("progressed = True")
        return "\n".join(lines)

    def _input_code(self, read: InputStatement) -> str:
        if read is self._sure_input and self._carrier and not self._sets:
            return self._feed_code(self._carrier)
        lines = [read.code(), f"if infile.is_new: {PASSES} = 0; progressed = True", "direct = True"]
        for reader in self.readers:
            if reader.options.end:
                flag, name = self.context.slot(reader.options.end).source, self.context.bind(reader)
                lines.append(f"if infile is {name}: {flag} = infile.at_end()")
        return "\n".join(lines)

    def _chosen_sinks(self, statement: Statement) -> list[Sink]:
        by_member = {
            member_of(name): sink
            for name, sink in zip(self._names, self._sinks, strict=True)
            if name
        }
        terms = parse_terms(statement.rest)
        for term in terms:
            if member_of(term) not in by_member:
                raise ScriptError(f"{term.text} is not named in the DATA statement.", term.span)
        return [by_member[member_of(term)] for term in terms] or self._sinks

    def _output_code(self, sinks: Sequence[Sink]) -> str:
        if not sinks:
            return ""
        bind, most = self.context.bind, batch_rows(len(self.context.pdv.slots))
        appends = [f"{bind(sink.rows.append)}({sink.row_code})" for sink in sinks]
        flush = f"if written > {most}: written = {bind(self._flush)}()"
        return "\n".join([*appends, "written += 1", flush])

    def _flush(self) -> int:
        for sink in self._sinks:
            sink.flush()
        return 0

    def _choose_carrier(self) -> None:
        flow, read = self._control, self._sure_input
        if read and len(self._inputs) == len(self.readers) == 1:
            reader = self.readers[0]
            reader.audit.at = read.at
            reader.audit.counts_fields = read.is_plain_list and not self.context.uses_raw_line
            if read.never_advances and not flow.has_stop:
                raise control.endless(self._session.settings.max_loops, read.at)
            sees_lines = self.context.uses_raw_line or reader.options.end
            if not (flow.has_stop or self._sets or sees_lines):
                self._carrier = read.feed(reader)
        if flow.labels:
            self._carrier = None

    def run(self) -> list[Dataset]:
        self._choose_carrier()
        slots = {key: s for key, s in self.context.pdv.visible.items() if s.typed}
        kept = self._reshaping.kept(
            {key: s.variable for key, s in slots.items()}, self._session.log
        )
        for sink in self._sinks:
            sink.open([slots[variable.key] for variable in kept], self._carrier)
        if self._carrier and self._only_copies(slots.values()):
            for batch in self._carrier.batches():
                for sink in self._sinks:
                    sink.store.append(batch)
        else:
            function = self.context.load(self._source(), self._at)
            with suppress(StopIteration):
                function()
            self._flush()
        renaming = Reshaping([], [], self._reshaping.rename)
        return [renaming.applied(sink.store.dataset(), self._session.log) for sink in self._sinks]

    def _only_copies(self, slots: Iterable[Slot]) -> bool:
        """Whether the step does nothing but read, so that whole batches can pass through."""
        is_straight = all(callable(item) or isinstance(item, str) for item in self._body)
        only_reads = self._actions == 1 and not self._control.has_stop
        return is_straight and only_reads and all(slot.suppliers for slot in slots)

    def _source(self) -> str:
        context, flow, pdv = self.context, self._control, self.context.pdv
        carried = set(self._carrier.carried()) if self._carrier else set()
        live = [slot for slot in pdv.slots.values() if slot not in carried]
        start = [_initial(slot) for slot in pdv.cells]
        scalars = [slot for slot in live if slot.cell is None]
        lines = [
            f"{CELLS} = {context.bind(start)}",
            f"{tuple_of(scalars)} = {context.bind(list(map(_initial, scalars)))}",
            f"infile = {context.bind(self.readers[0] if self.readers else None)}",
            f"file = {context.bind(self.outputs.log if self.has_put else None)}",
            f"written = {PASSES} = 0; count = 0.0; links = []; progressed = True; direct = False",
            *to_python([Loop(self._pass(live), flow.next_row, Label())]),
        ]
        cells = {slot.source: f"{CELLS}[{slot.cell}]" for slot in pdv.cells}
        source = "def run():\n " + "\n ".join(lines)
        return re.sub(r"\bv\d+\b", lambda name: cells.get(name[0], name[0]), source)

    def _pass(self, live: Sequence[Slot]) -> Block:
        """One time round the step."""
        flow, pdv = self._control, self.context.pdv
        top: list[Item] = []
        if not self._carrier:
            # A pass that read nothing is the last. A held line could be read for ever.
            again = flow.count_pass(self._inputs[0].at if self._inputs else self._at)
            reread = Branch([("not direct", ["return"])], [again])
            top += [Branch([("not progressed", [reread])]), "progressed = direct = False"]
        if "_N_" in pdv.slots:
            top.append(f"count += 1.0; {pdv.slots['_N_'].source} = count")
        cleared = [] if self._retains_all else [slot for slot in live if not slot.retained]
        for is_text, missing in ((False, "MISSING"), (True, "''")):
            if sources := [slot.source for slot in cleared if slot.is_text == is_text]:
                top.append(" = ".join([*sources, missing]))
        if any(read.hold == "@" for read in self._inputs):
            top.append("infile.release()")

        bottom: list[Item] = [flow.finish_row] if flow.has_return else []
        if flow.returns:
            arms = [(f"link == {n}", [Jump(label)]) for n, label in enumerate(flow.returns)]
            bottom.append(Branch([("links", ["link = links.pop()", Branch(arms)])]))
        if not self._has_output:
            bottom.append(partial(self._output_code, self._sinks))
        return [*top, *self._body, *bottom]


def _initial(slot: Slot) -> object:
    return slot.variable.missing if slot.initial is None else slot.initial
