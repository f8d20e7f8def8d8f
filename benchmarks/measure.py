"""Time whole processes, and make the data that they read. It needs Linux or macOS."""

import compileall
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import pydiscrim

PYDISCRIM = str(Path(sys.executable).with_name("pydiscrim"))


class Timing(NamedTuple):
    seconds: float
    mib: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mib:.0f} MiB"


def timed(command: list[str], output: Path) -> Timing:
    """The caller must itself stay small, since a child's peak memory starts from its parent's."""
    with output.open("wb") as file:
        started = time.perf_counter()
        child = subprocess.Popen(command, stdout=file, cwd=output.parent)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
    if status:
        raise SystemExit(f"This failed: {' '.join(command)}")
    return Timing(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def compile_package() -> None:
    """As pip does for any install that is not editable."""
    compileall.compile_dir(Path(pydiscrim.__file__).parent, quiet=1)


def generate(path: Path, rows: int, variables: int, classes: int, seed: int = 1) -> None:
    script = Path(__file__).with_name("generate.py")
    numbers = map(str, (rows, variables, classes, seed))
    subprocess.run([sys.executable, str(script), str(path), *numbers], check=True)
