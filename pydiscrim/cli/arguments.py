"""The command line. SAS's own flags take one dash or two, in any letter case."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from pydiscrim.diagnostics import ScriptError, did_you_mean
from pydiscrim.session import LINE_SIZES, MAX_LOOPS, PAGE_SIZES, Settings
from pydiscrim.version import VERSION

STDIN = Path("-")
_EXAMPLES = """examples:
  pydiscrim salt.sas                         print the listing
  pydiscrim salt.sas --html salt.html        also write a report with plots
  pydiscrim ch5/*.sas --outdir keys          write NAME.lst and NAME.log
  pydiscrim model.sas --compare golden.lst   check against a saved listing

exit status: 0 finished, 1 a check failed, 2 an error in the script or data"""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ScriptError(f"On the command line, {message}.", None, "See pydiscrim --help.")


def _size(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        size = {"MIN": least, "MAX": most}.get(text.upper()) or (text.isdecimal() and int(text))
        if not least <= size <= most:
            raise ArgumentTypeError(f"{text} is not a number from {least} to {most:,}")
        return size

    return read


def _folder(text: str) -> Path:
    if not os.path.isdir(text):  # noqa: PTH112  It is false for names that cannot be.
        raise ArgumentTypeError(f"there is no folder {text}")
    return Path(text)


def _library(text: str) -> tuple[str, Path]:
    name, equals, folder = text.partition("=")
    if not (equals and name.isidentifier()):
        raise ArgumentTypeError(f"{text} is not NAME=DIR")
    return name, _folder(folder)


def _parser() -> tuple[ArgumentParser, list[str]]:
    """The parser, and every flag that it knows."""
    parser = _Parser(
        "pydiscrim",
        usage="pydiscrim SCRIPT... [options]",
        description="Run SAS PROC DISCRIM scripts unedited, and print the listing that SAS would.",
        epilog=_EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    flags = ["-h", "--help"]

    def group(title: str) -> Callable[..., None]:
        section = parser.add_argument_group(title)

        def add(names: str, help: str, **how: Any) -> None:
            spellings = [name for name in names.split() if name.startswith("-")]
            flags.extend(spellings)
            if metavar := "".join(names.split()[len(spellings) :]):
                how = {"metavar": metavar, "type": Path} | how
            section.add_argument(*spellings, help=help, **(how or {"action": "store_true"}))

        return add

    parser.add_argument("scripts", nargs="*", metavar="SCRIPT", help="a .sas file, or - for stdin")
    add = group("output")
    add("--html FILE", "write a self-contained report, with plots")
    add("--json FILE", "write every table at full precision")
    add("--plots DIR", "write the plots as SVG and PNG")
    add("--outdir DIR", "write NAME.lst and NAME.log for each script")
    add("--sas-release 9.1", "open the listing as SAS 9.1 does", type=str, choices=["9.1", "9.4"])
    add = group("data")
    add("--data-dir DIR", "also look for data files in DIR", type=_folder, action="append")
    add("--lib NAME=DIR", "assign a libref; wins over LIBNAME", type=_library, action="append")
    add("--as-sas", "lose data where SAS quietly does")
    add("--max-loops N", "the most passes of an open-ended loop", type=_size(1, 10**15))
    add = group("checks")
    add("--compare FILE", "compare with a golden listing, or a folder of them")
    add("--update", "write the golden listing instead")
    add("--strict", "let a warning make the exit status 1")
    add("--junit FILE", "write the outcomes for a CI dashboard")
    add("--version", "print the version", action="version", version=f"pydiscrim {VERSION}")
    add = group("SAS's flags (one dash or two, any letter case)")
    add("-sysin FILE", "the script", type=str, action="append")
    add("-print FILE", "write the listing to a file or folder")
    add("-log FILE", "write the full log to a file or folder")
    add("-linesize -ls N", "columns in a line (132)", type=_size(*LINE_SIZES))
    add("-pagesize -ps N", "lines on a page (60)", type=_size(*PAGE_SIZES))
    add("-nodate", "leave out the date")
    add("-nonumber", "leave out page numbers")
    add("-nocenter", "align on the left")
    add("-sysparm TEXT", "the value of &SYSPARM", type=str)
    add("-autoexec FILE", "a script to run first")
    add("-encoding NAME", "the encoding of scripts and data", type=str)
    return parser, flags


def parse(arguments: Sequence[str]) -> Namespace:
    parser, flags = _parser()
    spellings = {flag.lstrip("-"): flag for flag in flags}

    def respelt(argument: str) -> str:
        name, equals, value = argument.partition("=")
        known = argument.startswith("-") and spellings.get(name.lstrip("-").lower())
        return known + equals + value if known else argument

    options, unknown = parser.parse_known_intermixed_args(list(map(respelt, arguments)))
    if unknown:
        hint = did_you_mean(unknown[0], flags) or "See pydiscrim --help."
        raise ScriptError(f"There is no option {unknown[0]}.", None, hint)
    options.scripts = [
        path for name in (*options.scripts, *(options.sysin or ())) for path in _paths(name)
    ]
    # A Path forgets its last slash.
    options.folders = {Path(a.rpartition("=")[2]) for a in arguments if a.endswith(("/", os.sep))}
    if STDIN in (options.html, options.json, options.junit, options.print, options.log):
        raise ScriptError("An output needs the name of a file, not -.")
    if not options.scripts:
        hint = "Run pydiscrim SCRIPT.sas, or see pydiscrim --help."
        raise ScriptError("No script was named.", None, hint)
    if options.update and not options.compare:
        raise ScriptError("--update needs --compare, to name the golden listing.")
    return options


def _paths(name: str) -> list[Path]:
    """Windows leaves wildcards to the program. As in SAS, `.sas` may be left off."""
    from glob import glob

    existing = [path for path in (name, f"{name}.sas") if os.path.isfile(path)]  # noqa: PTH113
    return list(map(Path, existing[:1] or sorted(glob(name, recursive=True)) or [name]))  # noqa: PTH207


def settings(options: Namespace, terminal_width: int | None) -> Settings:
    """`terminal_width` is given if the listing goes to a terminal."""
    default = Settings()
    fitted = terminal_width and max(min(terminal_width, default.line_size), LINE_SIZES[0])
    return Settings(
        line_size=options.linesize or fitted or default.line_size,
        page_size=options.pagesize or default.page_size,
        date=not options.nodate,
        number=not options.nonumber,
        center=not options.nocenter,
        form_feeds=terminal_width is None,
        sas_release=options.sas_release or default.sas_release,
        as_sas=options.as_sas,
        encoding=options.encoding or "",
        sysparm=options.sysparm or "",
        libraries=dict(options.lib or ()),
        data_dirs=options.data_dir or (),
        max_loops=options.max_loops or MAX_LOOPS,
    )
