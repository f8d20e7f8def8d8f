"""The parts of the docs that are made from the declarations in the code."""

import re
import textwrap

from support import process

from pydiscrim import procs
from pydiscrim.data import dates, formats, informats
from pydiscrim.datastep.infile import InfileOptions
from pydiscrim.datastep.routines import ROUTINES
from pydiscrim.expressions.catalog import all_functions
from pydiscrim.procs.freq.counts import TablesOptions

_COMPILED = ["DIF", "DIM", "HBOUND", "INPUT", "LAG", "LBOUND", "PUT", "VLABEL", "VNAME"]


def regenerated(page):
    def fill(match):
        return f"{match[1]}\n{section(match[2])}\n<!-- end -->"

    return re.sub(r"(<!-- generated: (\w+) -->).*?<!-- end -->", fill, page, flags=re.DOTALL)


def section(name):
    if name == "help":
        flags = re.findall(r"(?m)^  (-.*?)  +(.*)", process("--help").stdout.replace(" N, ", ", "))
        return table(["Flag", "Meaning"], *((f"`{flag}`", text) for flag, text in flags[1:]))
    if name == "functions":
        return table(
            ["Kind", "Names"],
            ["Functions", listed([*all_functions(), *_COMPILED])],
            ["CALL routines", listed(ROUTINES)],
            ["Formats", f"`w.d`, {listed([*formats.BUILT_IN, *dates.DATE_STYLES])}"],
            ["Informats", f"`w.d`, {listed(informats.NAMES)}"],
        )
    if others := {"INFILE": InfileOptions, "TABLES": TablesOptions}.get(name):
        return options_table(others)
    procedure = procs.load(name)
    statements = table(["Statement", "Meaning"], *procedure.statements.items())
    ignored = listed([*procedure.not_shown, *procedure.options.not_shown])
    note = ignored and textwrap.fill(f"Ignored, with a warning: {ignored}.", 100)
    return "\n\n".join(filter(None, [options_table(procedure.options), statements, note]))


def listed(names):
    return ", ".join(f"`{name}`" for name in sorted(filter(None, names)))


def table(headings, *rows):
    lines = [headings, ["---"] * len(headings), *rows] if rows else []
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def options_table(options):
    def row(name, option):
        values = ", ".join(f"`{choice}`" for choice in option.choices)
        aliases = "".join(f", {alias.upper()}" for alias in option.aliases)
        default = str(option.default) if option.default else ""
        return [options().spelling(name) + aliases, default, f"{option.help} {values}".strip()]

    own_first = sorted(options.declared, key=lambda n: (n != "data", n not in vars(options)))
    return table(
        ["Option", "Default", "Meaning"], *(row(n, options.declared[n]) for n in own_first)
    )
