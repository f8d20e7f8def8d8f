"""SASHELP.IRIS (Fisher 1936) and SASHELP.FISH (Brofeldt 1917), in SAS's row order."""

from pathlib import Path

from pydiscrim.data.dataset import Dataset, Variable
from pydiscrim.data.informats import read_number
from pydiscrim.diagnostics import ScriptError, Span

SAMPLES = {
    "IRIS": (
        Variable("Species", 10, "Iris Species"),
        Variable("SepalLength", label="Sepal Length (mm)"),
        Variable("SepalWidth", label="Sepal Width (mm)"),
        Variable("PetalLength", label="Petal Length (mm)"),
        Variable("PetalWidth", label="Petal Width (mm)"),
    ),
    "FISH": (
        Variable("Species", 9),
        *map(Variable, ("Weight", "Length1", "Length2", "Length3", "Height", "Width")),
    ),
}


def sample(name: str, at: Span | None) -> Dataset:
    if name not in SAMPLES:
        hint = "SASHELP.IRIS and SASHELP.FISH are built in."
        raise ScriptError(f"Data set SASHELP.{name} does not exist.", at, hint)
    lines = Path(__file__).with_name(f"{name.lower()}.csv").read_text("ascii").splitlines()
    fields = zip(*(line.split(",") for line in lines[1:]), strict=True)
    columns = (
        (variable, variable.column(texts if variable.is_text else list(map(read_number, texts))))
        for variable, texts in zip(SAMPLES[name], fields, strict=True)
    )
    return Dataset.of(columns, f"SASHELP.{name}")
