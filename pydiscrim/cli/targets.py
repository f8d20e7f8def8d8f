"""Which files each script's run writes."""

import os
from argparse import Namespace
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydiscrim.cli.arguments import STDIN
from pydiscrim.data.dataset import unique_names
from pydiscrim.diagnostics import ScriptError


class Targets(NamedTuple):
    script: Path
    name: str
    listing: Path | None
    log: Path | None
    golden: Path | None
    html: Path | None
    json: Path | None


def plan(options: Namespace) -> list[Targets]:
    scripts = list({path.resolve(): path for path in reversed(options.scripts)}.values())[::-1]
    several = len(scripts) > 1

    def target(given: Path | None, name: str, flag: str, *, writes: bool = True) -> Path | None:
        if given is None:
            return None
        is_folder = flag == "--outdir" or given in options.folders or given.is_dir()
        if not (several or is_folder):
            return given
        if given.is_file() or (given.suffix and not is_folder):
            raise ScriptError(f"{flag} needs a folder here, but {given.as_posix()} names a file.")
        if writes:
            (given / name).parent.mkdir(parents=True, exist_ok=True)
        return given / name

    planned = [
        Targets(
            script,
            name,
            target(options.print, f"{name}.lst", "-print")
            or target(options.outdir, f"{name}.lst", "--outdir"),
            target(options.log, f"{name}.log", "-log")
            or target(options.outdir, f"{name}.log", "--outdir"),
            target(
                options.compare,
                _golden(options.compare, script, name),
                "--compare",
                writes=options.update,
            ),
            target(options.html, f"{name}.html", "--html"),
            target(options.json, f"{name}.json", "--json"),
        )
        for script, name in zip(scripts, _names(scripts), strict=True)
    ]
    _check_distinct([*(path for targets in planned for path in targets[2:]), options.junit])
    return planned


def _golden(folder: Path | None, script: Path, name: str) -> str:
    """A script that ran beside its namesakes has its golden listing in a subfolder."""
    parts = (*script.absolute().parent.parts[1:], f"{script.stem}.lst")
    nested = ("/".join(parts[start:]) for start in range(len(parts) - 1 - name.count("/")))
    return next((path for path in nested if folder and (folder / path).is_file()), f"{name}.lst")


def _names(scripts: Sequence[Path]) -> list[str]:
    """Scripts that share a base name keep as much of their folders as tells them apart."""
    alike = defaultdict(list)
    for script in scripts:
        alike[script.stem.casefold()].append(script.absolute().parent.resolve())
    names = []
    for script in scripts:
        shared = os.path.commonpath(alike[script.stem.casefold()])
        folder = script.absolute().parent.resolve().relative_to(shared)
        names.append("stdin" if script == STDIN else (folder / script.stem).as_posix())
    return unique_names(names)


def _check_distinct(paths: Sequence[Path | None]) -> None:
    seen = set()
    for path in filter(None, paths):
        if path.resolve() in seen and (path.is_file() or not path.exists()):
            message = (
                f"{path.as_posix()} is named for two purposes, so one would replace the other."
            )
            raise ScriptError(message, None, "Give each its own file.")
        seen.add(path.resolve())
