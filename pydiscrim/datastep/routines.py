"""CALL routines."""

from pydiscrim.datastep.context import Context
from pydiscrim.diagnostics import ScriptError
from pydiscrim.expressions.compiler import Code
from pydiscrim.expressions.random import Stream
from pydiscrim.syntax.clauses import Term
from pydiscrim.syntax.expressions import Call, Chain, Constant, Node, OfList, parse
from pydiscrim.syntax.statement import Statement

ROUTINES = ("LABEL", "MISSING", "RANNOR", "RANUNI", "STREAMINIT", "SYMPUT", "SYMPUTX", "VNAME")


def compile_call(context: Context, statement: Statement) -> str:
    call, session, bind = parse(statement.rest), context.session, context.bind
    if not isinstance(call, Call):
        raise ScriptError("CALL needs a routine and its arguments in brackets.", statement.span)
    name, at = call.name.key, call.span
    if name == "SYSTEM":
        raise ScriptError("CALL SYSTEM was refused: a script cannot run shell commands.", at)
    if name not in ROUTINES:
        raise ScriptError(f"pydiscrim has no CALL {name}.", at)
    if name == "MISSING":
        return "\n".join(_clear(context, call))

    nodes: list[Node] = [a for a in call.arguments if isinstance(a, Term | Call | Chain | Constant)]
    match name, nodes:
        case "SYMPUT", [variable, value]:
            texts = (
                f"{context.stripped(context.code(variable))}, {context.padded(context.code(value))}"
            )
            return f"{bind(session.symbols.put)}({texts})"
        case "SYMPUTX", [variable, value, *table]:
            scope = table[0].text[:1].upper() if table and isinstance(table[0], Constant) else ""

            def put(variable: str, value: str) -> None:
                if scope in ("G", "L"):
                    session.symbols.declare(variable, local=scope == "L")
                session.symbols.put(variable, value.strip(" "))

            texts = ", ".join(context.padded(context.code(node)) for node in (variable, value))
            return f"{bind(put)}({texts})"
        case "RANUNI" | "RANNOR", [seed, result]:
            stream = Stream(session.log)

            def draw(seed: float) -> tuple[float, float]:
                stream.state = 0  # The routines keep their state in the seed variable.
                value = stream.uniform(seed) if name == "RANUNI" else stream.normal(seed)
                return float(stream.state), value

            drawn = f"state, drawn = {bind(draw)}({context.number(seed)})"
            return "\n".join(
                [drawn, context.assign(seed, Code("state")), context.assign(result, Code("drawn"))]
            )
        case "STREAMINIT", [seed]:
            return f"{bind(context.stream.twister)}({context.number(seed)})"
        case "VNAME" | "LABEL", [Term() | Call() as source, result]:
            return context.assign(result, context.described(source, label=name == "LABEL"))
    raise ScriptError(f"CALL {name} was given the wrong arguments.", at)


def _clear(context: Context, call: Call) -> list[str]:
    lines = []
    for argument in call.arguments:
        if isinstance(argument, OfList):
            for slot in context.slots_in(argument.terms):
                lines.append(
                    context.store(slot, _missing(context.read(slot, call.span)), call.span)
                )
        elif argument:
            lines.append(context.assign(argument, _missing(context.code(argument))))
    return lines


def _missing(like: Code) -> Code:
    return Code("''", 1) if like.length else Code("MISSING")
