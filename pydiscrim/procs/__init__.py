"""The procedures. Each module has a `PROCEDURE`, and is imported on first use."""

from importlib import import_module

from pydiscrim.procs.step import Procedure

MODULES = {
    "APPEND": "append",
    "CANDISC": "candisc",
    "DISCRIM": "discrim",
    "DISTANCE": "distance",
    "EXPORT": "export",
    "FORMAT": "format",
    "FREQ": "freq",
    "GPLOT": "gplot",
    "IMPORT": "importing",
    "MEANS": "means",
    "PLOT": "gplot",
    "PRINT": "print",
    "SGPLOT": "sgplot",
    "SGSCATTER": "sgscatter",
    "SORT": "sort",
    "STANDARD": "standard",
    "STDIZE": "stdize",
    "STEPDISC": "stepdisc",
    "SUMMARY": "means",
    "TRANSPOSE": "transpose",
}


def load(name: str) -> Procedure:
    procedure: Procedure = import_module(f"{__name__}.{MODULES[name]}").PROCEDURE
    return procedure
