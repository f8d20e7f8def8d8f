"""Compile IF, DO, SELECT and the jumps. Any other statement is handed to `simple`."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from pydiscrim.datastep.context import Context
from pydiscrim.datastep.flow import Block, Branch, Item, Jump, Label, Loop, jump_if
from pydiscrim.diagnostics import ScriptError, Span
from pydiscrim.expressions.compiler import Code
from pydiscrim.syntax.clauses import Term, parse_terms
from pydiscrim.syntax.expressions import Constant, Guard, Stretch, parse
from pydiscrim.syntax.statement import MOST_NESTING, Statement, too_deep

MOST_COUNTED_PASSES = 1_000_000_000
PASSES = "passes"  # Of open-ended loops, since a record was last read.
KEYWORDS = {
    *("IF", "ELSE", "DO", "END", "SELECT", "WHEN", "OTHERWISE", "OTHER"),
    *("GOTO", "GO", "LINK", "RETURN", "LEAVE", "CONTINUE", "DELETE", "STOP"),
}
_LABEL = re.compile(r"\s*([^\W\d]\w*)\s*:(?![\w=$])|\s*([^\W\d]\w*):")
_OWNERS = {
    "ELSE": "IF-THEN",
    "END": "DO or SELECT",
    "WHEN": "SELECT",
    "OTHERWISE": "SELECT",
    "OTHER": "SELECT",
}


class _Exit(NamedTuple):
    """Where LEAVE goes, and the code of CONTINUE."""

    end: Label
    again: Block


class Control:
    def __init__(
        self,
        context: Context,
        statements: Sequence[Statement],
        keyword_of: Callable[[Statement], str],
        simple: Callable[[str, Statement], Block],
    ) -> None:
        self.waiting = deque(statements)
        self.next_row, self.finish_row = Label(), Label()
        self.depth = 0
        self.has_open_loop = self.has_stop = self.has_return = self.has_skip = False
        self.labels: dict[str, Label] = {}
        self.returns: list[Label] = []
        self._context, self._keyword_of, self._simple = context, keyword_of, simple
        self._exits: list[_Exit] = []
        self._open_loops = 0
        self._jumps: dict[str, Span] = {}
        self._placed: set[str] = set()

    def program(self) -> list[Item]:
        items: list[Item] = []
        while self.waiting:
            items += self.statement(self.waiting.popleft())
        for name, at in self._jumps.items():
            if name not in self._placed:
                raise ScriptError(f"There is no label {name}: in this step.", at)
        return items

    def count_pass(self, at: Span) -> str:
        limit = self._context.session.settings.max_loops
        error = endless(limit, at)
        self.has_open_loop = True
        return f"{PASSES} += 1\nif {PASSES} > {limit}: raise {self._context.bind(error)}"

    def statement(self, statement: Statement) -> Block:
        if statement.is_empty:
            return []
        if (label := _LABEL.match(statement.text)) and statement.word not in ("INPUT", "PUT"):
            if statement.word in self._placed:
                raise ScriptError(f"The label {statement.word} is used twice.", statement.word_span)
            self._placed.add(statement.word)
            self.waiting.appendleft(statement.part(label.end()))
            return [
                self.labels.setdefault(statement.word, Label()),
                *self.statement(self.waiting.popleft()),
            ]
        keyword = self._keyword_of(statement)
        if keyword not in KEYWORDS:
            return self._simple(keyword, statement)
        if keyword not in ("IF", "DO", "SELECT"):
            return self._jump(keyword, statement)
        self.depth += 1
        if self.depth > MOST_NESTING:
            raise too_deep(statement.word_span)
        block = {"IF": self._if, "DO": self._do, "SELECT": self._select}[keyword](statement)
        self.depth -= 1
        return block

    def _action(self, statement: Statement) -> Block:
        """`IF ... THEN DO` is one level of nesting, not two."""
        if self._keyword_of(statement) == "DO":
            return self._do(statement)
        return self.statement(statement)

    def _next_is(self, *keywords: str) -> bool:
        return bool(self.waiting) and self.waiting[0].keyword in keywords

    def _body(self, opener: Statement) -> list[Item]:
        items: list[Item] = []
        while not (self._next_is("END") and self.waiting[0].rest.is_empty):
            if not self.waiting:
                raise ScriptError(f"This {opener.word} has no END.", opener.word_span, "Add END;")
            items += self.statement(self.waiting.popleft())
        self.waiting.popleft()
        return items

    def _if(self, statement: Statement) -> Block:
        arms: list[tuple[str, Block]] = []
        while True:
            test, action = parse(statement.rest, "condition")
            condition = self._context.condition(test)
            if action is None:
                self.has_skip = True
                subset = [jump_if(f"not {condition}", self.next_row)]
                return [Branch(arms, subset)] if arms else subset
            arms.append((condition, self._action(action)))
            if not self._next_is("ELSE"):
                return [Branch(arms)]
            statement = self.waiting.popleft().rest
            if self._keyword_of(statement) != "IF":
                return [Branch(arms, self._action(statement))]

    def _select(self, statement: Statement) -> Block:
        context, items, subject = self._context, list[Item](), None
        if not statement.rest.is_empty:
            code = context.code(parse(statement.rest))
            subject = Code(context.temporary(), code.length)
            items.append(f"{subject.source} = {context.argument('a', code, statement.span)}")
        arms: list[tuple[str, Block]] = []
        while self._next_is("WHEN"):
            choices, action = parse(self.waiting.popleft().rest, "choices")
            tests = [
                context.compare(subject, "=", context.code(node), node.span)
                if subject
                else context.condition(node)
                for node in choices
            ]
            arms.append((" or ".join(tests), self._action(action)))
        unmatched = ScriptError("No WHEN matched a row.", statement.word_span, "Add OTHERWISE;")
        otherwise: Block = [f"raise {context.bind(unmatched)}"]
        if self._next_is("OTHERWISE", "OTHER"):
            otherwise = self._action(self.waiting.popleft().rest)
        if self._body(statement) or not arms:
            raise ScriptError("SELECT may hold only WHEN and OTHERWISE.", statement.word_span)
        return [*items, Branch(arms, otherwise)]

    def _do(self, statement: Statement) -> Block:
        context, rest = self._context, statement.rest
        if rest.is_empty:
            return self._body(statement)
        if rest.keyword == "OVER":
            array = context.array(next(iter(parse_terms(rest.rest)), Term("word", "", rest.span)))
            ends = (
                Constant(str(end), "NUMBER", rest.span)
                for end in (array.bounds[0][0], array.bounds[0][-1])
            )
            return self._loop(statement, array.index, [Stretch(next(ends), next(ends), None, None)])
        loop = parse(rest, "loop")
        if isinstance(loop, Guard):
            return self._loop(statement, None, [Stretch(loop.condition, None, None, loop)])
        return self._loop(statement, *loop)

    def _loop(
        self, statement: Statement, index: Term | None, stretches: Sequence[Stretch]
    ) -> Block:
        """An outer loop takes the stretches of `1, 3 to 9, 12` in turn, if there are several."""
        context, at = self._context, statement.word_span
        which, stop, step = context.temporary(), context.temporary(), context.temporary()
        top, end, outer_top, outer_end = Label(), Label(), Label(), Label()
        several = len(stretches) > 1
        starts: list[tuple[str, Block]] = []
        before: list[Item] = []
        after: list[Item] = []
        is_open = index is None

        for number, (first, last, by, guard) in enumerate(stretches, 1):
            mine = f"{which} == {number} and " if several else ""
            if index:
                setup = [context.assign(index, context.code(first))]
                counter = context.number(index) if last or by else ""
                if counter:
                    limit = context.number(last) if last else None
                    stride = context.number(by) if by else 1.0
                    check = context.bind(partial(_checked, at))
                    setup.append(f"{stop}, {step} = {check}({counter}, {limit}, {stride})")
                    before.append(jump_if(f"{mine}({counter} - {stop}) * {step} > 0", end))
                    is_open |= last is None
                else:
                    after.append(jump_if(f"{mine}True", end))
                starts.append((f"{which} == {number}", setup))
            if guard:
                test = f"{mine}{'' if guard.until else 'not '}{context.condition(guard.condition)}"
                (after if guard.until else before).append(jump_if(test, end))
        slot = context.slot(index) if index else None
        if slot and not slot.is_text and any(last or by for _, last, by, _ in stretches):
            after.append(f"{slot.source} += {step}")

        assignments = slot.assignments if slot else 0
        outermost = not self._open_loops
        self._open_loops += is_open
        self._exits.append(_Exit(outer_end if several else end, [*after, Jump(top)]))
        body = self._body(statement)
        self._exits.pop()
        self._open_loops -= is_open
        entry: list[Item] = []
        if is_open or (slot and slot.assignments > assignments):
            before.append(self.count_pass(at))
            entry = [f"{PASSES} = 0"] if outermost and is_open else []

        loop = Loop([*before, *body, *after], top, end)
        if not several:
            return [*entry, *(starts[0][1] if starts else ()), loop]
        choose: Block = [f"{which} += 1", Branch(starts, [Jump(outer_end)])]
        return [*entry, f"{which} = 0", Loop([*choose, loop], outer_top, outer_end)]

    def _jump(self, keyword: str, statement: Statement) -> Block:
        at, rest = statement.word_span, statement.rest
        if keyword in _OWNERS:
            hint = "A statement may stand between them, or a semicolon be missing."
            raise ScriptError(f"This {keyword} has no {_OWNERS[keyword]} before it.", at, hint)
        if keyword in ("GOTO", "GO", "LINK"):
            name = (rest.rest if keyword == "GO" else rest).word
            self._jumps[name] = at
            jump: Block = [self.count_pass(at), Jump(self.labels.setdefault(name, Label()))]
            if keyword != "LINK":
                return jump
            self.returns.append(Label())
            return [f"links.append({len(self.returns) - 1})", *jump, self.returns[-1]]
        if not rest.is_empty:
            raise ScriptError(
                f"Nothing may follow {keyword}.", rest.span, "Is a semicolon missing?"
            )
        if keyword in ("LEAVE", "CONTINUE"):
            if not self._exits:
                raise ScriptError(f"{keyword} needs a DO loop round it.", at)
            return [Jump(self._exits[-1].end)] if keyword == "LEAVE" else self._exits[-1].again
        self.has_stop |= keyword == "STOP"
        self.has_skip |= keyword == "DELETE"
        self.has_return |= keyword == "RETURN"
        if keyword == "STOP":
            return ["return"]
        return [Jump(self.finish_row if keyword == "RETURN" else self.next_row)]


def endless(limit: int, at: Span) -> ScriptError:
    message = f"This loop would pass the limit of {limit:,} passes with no new record read."
    return ScriptError(message, at, "Can it ever end? If it needs more, raise --max-loops.")


def _checked(at: Span, start: float, stop: float | None, step: float) -> tuple[float, float]:
    """The stop and step of a counted loop that is sure to end."""
    if start != start or stop != stop or step != step or start + step == start:
        raise ScriptError("This DO loop has a missing start or stop, or a step of zero.", at)
    if stop is not None and (stop - start) / step >= MOST_COUNTED_PASSES:
        raise ScriptError(f"This DO loop would make more than {MOST_COUNTED_PASSES:,} passes.", at)
    return step * float("inf") if stop is None else stop, step
