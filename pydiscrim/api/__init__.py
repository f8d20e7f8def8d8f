"""The Python API. It runs the same `Job` as the command, and returns what that would print."""

from pydiscrim.api.magic import load_ipython_extension
from pydiscrim.api.procedures import Fit, Selection, candisc, discrim, stepdisc
from pydiscrim.api.result import Result, RunError
from pydiscrim.api.scripts import run, run_file

__all__ = [
    "Fit",
    "Result",
    "RunError",
    "Selection",
    "candisc",
    "discrim",
    "load_ipython_extension",
    "run",
    "run_file",
    "stepdisc",
]
