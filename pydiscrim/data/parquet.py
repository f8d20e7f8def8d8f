"""Library members as Parquet files, with what SAS knows of a variable in the metadata."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from pydiscrim.data.arrow import TEXT, numbers_from, texts_from, to_arrow
from pydiscrim.data.dataset import Batch, Dataset, FormatName, Variable, batch_rows
from pydiscrim.data.store import stored
from pydiscrim.diagnostics import ScriptError, Span

FORMAT_VERSION = 1
_METADATA_KEY = b"pydiscrim"


def write_member(dataset: Dataset, file: IO[bytes]) -> None:
    variables = list(dataset.variables.values())
    description = {
        "version": FORMAT_VERSION,
        "type": dataset.type,
        "variables": [v._asdict() | {"format": str(v.format or "")} for v in variables],
    }
    schema = pa.schema(
        [(variable.name, TEXT if variable.is_text else pa.float64()) for variable in variables],
        {_METADATA_KEY: json.dumps(description)},
    )
    texts = [variable.name for variable in variables if variable.is_text]
    with pq.ParquetWriter(file, schema, use_dictionary=texts, write_statistics=False) as writer:
        for batch in dataset.batches():
            columns = [to_arrow(batch[variable.key]) for variable in variables]
            writer.write_batch(pa.RecordBatch.from_arrays(columns, schema=schema))


def read_member(path: Path, at: Span | None) -> Dataset:
    try:
        with pq.ParquetFile(path) as file:
            metadata = file.schema_arrow.metadata or {}
            if _METADATA_KEY not in metadata:
                from pydiscrim.data.frames import from_frame

                return from_frame(file.read().to_pandas())
            description = json.loads(metadata[_METADATA_KEY])
            if description["version"] > FORMAT_VERSION:
                message = f"{path.as_posix()} was written by a later release of pydiscrim."
                raise ScriptError(message, at, "Upgrade pydiscrim to read it.")
            variables = [
                Variable(**(entry | {"format": FormatName.parse(entry["format"])}))
                for entry in description["variables"]
            ]
            view = Dataset(variables, lambda: _batches(file, variables), type=description["type"])
            return stored(view)
    except (pa.ArrowException, ValueError, KeyError, TypeError) as error:
        raise ScriptError(f"{path.as_posix()} is not a sound Parquet file: {error}", at) from None


def _batches(file: Any, variables: list[Variable]) -> Iterator[Batch]:
    for batch in file.iter_batches(batch_rows(len(variables))):
        yield {
            variable.key: texts_from(column) if variable.is_text else numbers_from(column)
            for variable, column in zip(variables, batch.columns, strict=True)
        }
