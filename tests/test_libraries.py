import json
import shutil

import pandas as pd
import pyarrow.parquet as pq
import pytest
from support import FIXTURES, SAMPLES, attempt, made, messages, rows, sample, write

import pydiscrim
from pydiscrim.data import store

STORED = FIXTURES / "stored_members"
LOOK = "proc print data=kept.member label; data a; set kept.member; is_a = x = .a;"


def check_member(folder):
    result = pydiscrim.run(LOOK, libraries={"kept": folder})
    assert rows(result.datasets["a"]) == [
        ["茶", 1.5, pd.Timestamp("2020-01-31"), 0],
        [None, None, None, 1],
    ]
    assert result.datasets["a"].attrs["labels"] == {"x": "Size (mm)"}
    assert "31JAN2020" in result.listing


def test_a_member_is_stored_with_its_labels_formats_and_missing_values(folder):
    pydiscrim.run_file(STORED / "write.sas", libraries={"kept": folder})
    check_member(folder)


@pytest.mark.parametrize("version", sorted(STORED.glob("version_*")), ids=lambda path: path.name)
def test_a_member_of_every_released_format_still_opens(version):
    check_member(version)


def test_a_member_from_a_later_release_is_refused():
    table = pq.read_table(STORED / "version_1" / "member.parquet")
    later = {"pydiscrim": json.dumps({"version": 99})}
    pq.write_table(table.replace_schema_metadata(later), "member.parquet")
    assert "later release" in messages(attempt(f"libname kept '.'; {LOOK}"), "ERROR")


def test_a_saved_model_keeps_its_type_between_runs():
    script = "libname k '.'; proc discrim data={} testdata=d testout=a {}; class g;"
    first = pydiscrim.run(script.format("d", "pool=no outstat=k.m"), {"d": sample()})
    second = pydiscrim.run(script.format("k.m", ""), {"d": sample()})
    pd.testing.assert_frame_equal(first.datasets["a"], second.datasets["a"])


def test_any_parquet_file_is_a_member():
    pd.DataFrame({"x": [1], "t": ["a"]}).to_parquet("b.parquet")
    assert made("libname k '.'; data a; set k.b;") == [[1, "a"]]


@pytest.mark.parametrize("name", ["b.parquet", "b.sas7bdat"])
def test_a_damaged_member_is_an_error(name):
    write(name, "damaged")
    assert "is not a sound" in messages(attempt("libname k '.'; data a; set k.b;"), "ERROR")


def test_a_library_with_no_folder_lasts_for_the_run():
    result = pydiscrim.run(r"libname k 'C:\absent'; data k.b; x = 1; data a; set k.b;")
    assert "--lib k=DIR" in messages(result, "WARNING")
    assert rows(result.datasets["a"]) == [[1]]


def test_files_are_found_by_base_name_unless_two_differ():
    script = r"data a; infile 'E:\sas\Data.txt'; input x;"
    write("one/deep/data.txt", "1")
    shutil.copytree("one", "same")
    assert made(script, data_dirs=["one", "same"]) == [[1]]
    write("other/DATA.TXT", "2")
    assert "which differ" in messages(attempt(script, data_dirs=["one", "other"]), "ERROR")


def test_data_beyond_the_memory_budget_give_the_same_results(monkeypatch):
    script = "data b; set d; proc discrim out=a crosslist; class g;"
    in_memory = pydiscrim.run(script, {"d": sample()})
    monkeypatch.setattr(store, "MEMORY_BUDGET", 0)
    spooled = pydiscrim.run(script, {"d": sample()})
    assert spooled.listing == in_memory.listing
    assert rows(spooled.datasets["a"]) == rows(in_memory.datasets["a"])


def test_a_sas7bdat_member_has_its_labels_and_formats():
    """The sample was written by R's haven."""
    result = pydiscrim.run("data a; set k.member(drop=pad);", libraries={"k": SAMPLES})
    assert rows(result.datasets["a"]) == [
        ["茶", 1.5, pd.Timestamp("2020-01-31")],
        ["b", None, None],
    ]
    assert result.datasets["a"].attrs["labels"] == {"x": "Size (mm)"}
