"""Race whole processes against scikit-learn and R, in turn. A peer that is absent is skipped.

Usage: python benchmarks/race.py [--rounds N] [--seed N] [NAME...]
"""

import json
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from measure import PYDISCRIM, Timing, compile_package, generate, timed

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent


class Race(NamedTuple):
    shape: tuple[int, int, int] | None  # Rows, variables and classes; None for iris.
    options: str
    scikit_learn: tuple[str, ...]  # The fastest of these counts.
    r: str = ""
    scripts: int = 1


RACES = {
    "linear": Race((1_000_000, 20, 5), "", ("linear",), "linear"),
    "quadratic": Race((1_000_000, 20, 5), "pool=no", ("quadratic",), "quadratic"),
    "wide": Race((20_000, 500, 10), "", ("linear",), "linear"),
    "neighbours": Race((100_000, 10, 3), "method=npar k=5 noclassify", ("kd_tree", "brute")),
    "kernel": Race((20_000, 10, 3), "method=npar kernel=normal r=.8 noclassify", ("kernel",)),
    "iris": Race(None, "manova", ("linear",), "manova"),
    "forty": Race(None, "manova", (), "manova", scripts=40),
}


def prepare(race: Race, folder: Path, seed: int) -> list[str]:
    if race.shape:
        generate(folder / "d.csv", *race.shape, seed)
        columns = f"x1-x{race.shape[1]} g"
    else:
        shutil.copy(ROOT / "pydiscrim" / "data" / "iris.csv", folder / "d.csv")
        columns = "g :$10. x1-x4"
    names = [f"s{number}.sas" for number in range(race.scripts)]
    for name in names:
        (folder / name).write_text(
            f"data d; infile 'd.csv' dsd firstobs=2; input {columns};"
            f"proc discrim crossvalidate {race.options}; class g; run;"
        )
    return [PYDISCRIM, *names, *(["--outdir", "out"] if race.scripts > 1 else [])]


def peers(race: Race) -> Iterator[tuple[str, str, list[str]]]:
    """Each with the table of ours that counts the same errors, and its command."""
    for rule in race.scikit_learn if find_spec("sklearn") else ():
        table = "ClassifiedCrossVal" if "npar" in race.options else "ClassifiedResub"
        yield "scikit-learn", table, [sys.executable, str(HERE / "peer.py"), rule, "d.csv"]
    if race.r and shutil.which("Rscript"):
        yield "R", "ClassifiedCrossVal", ["Rscript", str(HERE / "peer.R"), race.r, "d.csv"]


def our_errors(folder: Path) -> dict[str, float]:
    call = [PYDISCRIM, "s0.sas", "--json", "s.json", "-print", "s.lst"]
    subprocess.run(call, cwd=folder, check=True)
    errors = {}
    for table in json.loads((folder / "s.json").read_text())["tables"]:
        if table["name"].startswith("Classified"):
            counts = table["rows"][:-4:2]
            errors[table["name"]] = sum(row[-1] - row[1 + i] for i, row in enumerate(counts))
    return errors


def run(race: Race, folder: Path, rounds: int, seed: int) -> list[str]:
    ours, output = prepare(race, folder, seed), folder / "output"
    errors = our_errors(folder)
    times: dict[str, list[Timing]] = {"pydiscrim": [], "scikit-learn": [], "R": []}
    for _ in range(rounds * (5 if race.shape is None and race.scripts == 1 else 1)):
        times["pydiscrim"].append(timed(ours, output))
        for name, table, command in peers(race):
            runs = [timed(command, output) for _ in range(race.scripts)]
            times[name].append(Timing(sum(run.seconds for run in runs), runs[0].mib))
            # The peers divide by n, or break near ties at random, which moves a few rows.
            if abs((theirs := int(output.read_text().split()[-1])) - errors[table]) > theirs / 500:
                raise SystemExit(f"{name} counts {theirs} errors, and we {errors[table]}.")
    own, *others = (min(found, default=None) for found in times.values())
    assert own
    return [str(own), *(f"{t} (**{t.seconds / own.seconds:.1f}x**)" if t else "" for t in others)]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(RACES))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    compile_package()
    print("| Race | pydiscrim | scikit-learn | R |\n|---|---|---|---|")
    for name in arguments.names:
        with TemporaryDirectory() as folder:
            cells = run(RACES[name], Path(folder), arguments.rounds, arguments.seed)
        print("|", " | ".join([name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
