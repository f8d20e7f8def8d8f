"""Run SAS PROC DISCRIM scripts unedited and get SAS's listing, without SAS."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pydiscrim.version import VERSION as __version__

if TYPE_CHECKING:
    from pydiscrim.api import (
        Fit,
        Result,
        RunError,
        Selection,
        candisc,
        discrim,
        load_ipython_extension,
        run,
        run_file,
        stepdisc,
    )

__all__ = [
    "Fit",
    "Result",
    "RunError",
    "Selection",
    "__version__",
    "candisc",
    "discrim",
    "load_ipython_extension",
    "run",
    "run_file",
    "stepdisc",
]


def __getattr__(name: str) -> Any:
    """The API needs pandas, which the command must not wait for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("pydiscrim.api"), name)
