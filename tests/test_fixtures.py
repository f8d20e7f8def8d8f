"""A golden file shows that output has not changed. Its numbers are checked in `statistics`."""

import json

import numpy as np
import pytest
from support import SCRIPTS, figures, fixture_name

import pydiscrim

pytestmark = pytest.mark.parametrize("script", SCRIPTS, ids=fixture_name)


def test_script_reproduces_its_listing_and_log(script, golden, monkeypatch):
    monkeypatch.chdir(script.parent)
    result = pydiscrim.run_file(script.name)
    golden(script.with_suffix(".lst"), result.listing)
    golden(script.with_suffix(".log"), result.log)


def test_script_agrees_with_its_golden_listing_in_another_layout(script, command):
    status, out, _ = command(script, "-ls", 80, "--compare", script.with_suffix(".lst"))
    assert (status, out[:6]) == (0, "Agrees")


def test_api_gives_the_numbers_of_the_command(script, command, folder):
    _, listing, _ = command(script, "--json", "tables.json")
    result = pydiscrim.run_file(script)
    assert result.listing == listing
    tables = json.loads((folder / "tables.json").read_text("utf-8"))["tables"]
    frames = {table["name"]: iter(result.tables.all(table["name"])) for table in tables}
    for table in tables:
        frame = next(frames[table["name"]])
        names = {c["name"]: i for i, c in enumerate(table["columns"]) if c["type"] == "number"}
        written = np.array([[row[i] for i in names.values()] for row in table["rows"]], float)
        np.testing.assert_array_equal(figures(frame[list(names)]), written)
