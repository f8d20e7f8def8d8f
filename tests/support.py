"""What the tests share."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import pydiscrim

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "fixtures"
SAMPLES = ROOT / "tests" / "samples"
SCRIPTS = sorted(FIXTURES.glob("*/script.sas"))
IRIS = pd.read_csv(ROOT / "pydiscrim" / "data" / "iris.csv")


def fixture_name(script):
    return script.parent.name


def attempt(text, data=None, **settings):
    """The result of a script, even if a step fails."""
    try:
        return pydiscrim.run(text, data, **settings)
    except pydiscrim.RunError as error:
        return error.result


def messages(result, severity=None):
    return "\n".join(str(d) for d in result.diagnostics if severity in (None, d.severity))


def rows(frame):
    """As lists, with None for a missing value."""
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


def made(text, name="a", **settings):
    """The rows of a data set that a script makes."""
    return rows(pydiscrim.run(text, **settings).datasets[name])


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def process(*arguments, **options):
    """The command, in a process of its own."""
    call = [sys.executable, "-m", "pydiscrim", *map(str, arguments)]
    return subprocess.run(call, capture_output=True, encoding="utf-8", check=False, **options)


def sample(seed=0, sizes=(9, 12, 15), p=3):
    """Classes A, B, ... in column g, each with its own mean and covariance of x1, x2, ..."""
    random = np.random.default_rng(seed)
    parts = [
        random.normal(size=(n, p)) @ (np.eye(p) + 0.3 * random.normal(size=(p, p)))
        + random.normal(size=p)
        for n in sizes
    ]
    frame = pd.DataFrame(np.vstack(parts), columns=[f"x{j + 1}" for j in range(p)])
    return frame.assign(g=np.repeat([chr(65 + t) for t in range(len(sizes))], sizes))


def figures(table):
    """A table's numbers."""
    return table.select_dtypes("number").to_numpy()
