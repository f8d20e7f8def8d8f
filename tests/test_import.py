"""PROC IMPORT and PROC EXPORT."""

from datetime import datetime

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook
from support import SAMPLES, attempt, messages, rows, write

import pydiscrim
from pydiscrim.procs.importing import assembly, delimited

CLEAN = "id,x,day\n007,1234.5,2020-01-31\n008,,2020-02-01\n009,-2,2020-02-02\n"
DAYS = pd.date_range("2020-01-31", periods=3)
ROWS = [["007", 1234.5, DAYS[0]], ["008", None, DAYS[1]], ["009", -2, DAYS[2]]]


def imported(path, statements=""):
    return attempt(f"proc import datafile='{path}' out=a; {statements}")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("1234.5", '"1,234.50"').replace("-2,", "(2),"),
        CLEAN.replace(",,", ",#N/A,"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n008", "\n\n,,\n008"),
        "# made, by, a tool\n" + CLEAN + "Mean,616.25,\nSD,874.3,\n",
        CLEAN.replace("day\n", "day\n,kg,\n"),
        CLEAN.replace("007", '="007"').replace("-2,", "$(2.00),"),
        "Results of 2020,,\n\n" + CLEAN,
        CLEAN + "Total,1232.5,\n\nSource: a survey\n",
        "id,x,day\n007,1234.5,31/01/2020\n008,NA,01/02/2020\n009,-2,02/02/2020",
        "id,x,day\n007,1234.5,31JAN2020\n008,.,1 Feb 2020\n009,−2,2020年2月2日",
    ],
)
def test_a_file_as_it_was_saved_gives_the_clean_rows(content):
    frame = imported(write("d.csv", content)).datasets["a"]
    assert (list(frame), rows(frame)) == (["id", "x", "day"], ROWS)


@pytest.mark.parametrize(
    ("content", "cure", "value"),
    [
        ("g;x\na;1,234\n", "decimal=',';", 1.234),
        ("g;x\na;1,234\n", "decimal='.';", 1234),
        ("g;x\na;1.200\nb;950\n", "decimal=',';", 1200),
        ("g,x\na,1/2/2020\n", "dateorder=dmy;", DAYS[1]),
    ],
)
def test_a_file_with_two_readings_is_refused_until_a_statement_settles_it(content, cure, value):
    assert cure in messages(imported(write("d.csv", content)), "ERROR")
    assert imported("d.csv", cure).datasets["a"].x[0] == value


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("", "no data"),
        ("g,x\na,1\nb,2,3\nc,4\n", "line 3 has 3 values"),
        ('g,x\n"a,1\nb,2\n', "never closed"),
        ("x\n1\n2\n3\n4\n5 cm\n", "also 5 cm"),
        ("g,x\na,<0.5\nb,3\na,4\nb,5\n", "also <0.5"),
        ("g,x\na,0\nb,#####\na,1\nb,1\n", "also #####"),
        ("g,x\n", "no row of data"),
        ("1,2\n3,4\n", "getnames=no"),
        (b"PK\x03\x04 damaged", "no workbook could be read"),
    ],
)
def test_a_doubtful_file_gets_a_message_that_names_the_cause(content, told):
    assert told in messages(imported(write("d.csv", content)))


def test_headers_become_names_that_literals_still_find():
    write("d.csv", "fixed acidity,2nd,x,X,产区\n1,2,3,4,a\n")
    result = imported("d.csv", "data b; set a; keep 'fixed acidity'n;")
    assert list(result.datasets["a"]) == ["fixed_acidity", "_2nd", "x", "X2", "产区"]
    assert rows(result.datasets["b"]) == [[1]]


@pytest.mark.parametrize("statements", ["sheet='DATA';", "range='Data$B3:D6';"])
def test_a_workbook_is_read_as_a_csv_is(statements):
    book = Workbook()
    sheet = book.create_sheet("Data")
    for row in [["A title"], [], ["id", "x", "day"], *ROWS]:
        sheet.append([None, *row])
    book.save("d.xlsx")
    assert rows(imported("d.xlsx", statements).datasets["a"]) == ROWS


@settings(max_examples=80)
@given(
    st.lists(
        st.tuples(
            st.integers(0, 299),
            st.integers(0, 2),
            st.sampled_from(
                ["", "NA", "007", " 3", '"4"', "inf", "1e999", "5%", "x", '"a\nb"', "1,2"]
            ),
        ),
        max_size=2,
    )
)
def test_long_files_are_read_as_short_ones_are(changes):
    lines = [[str(n), f"{n}.25", "abc"[n % 3]] for n in range(300)]
    for row, column, cell in changes:
        lines[row][column] = cell
    write("d.csv", "i,x,t\n" + "".join(",".join(line) + "\n" for line in lines))

    def outcome():
        return [rows(frame) for frame in imported("d.csv").datasets.values()]

    short = outcome()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(assembly, "BULK_BYTES", 100)
        patch.setattr(delimited, "BLOCK_SIZE", 1000)
        assert outcome() == short


@pytest.mark.parametrize("name", ["d.csv", "d.txt", "d.xlsx"])
def test_what_is_exported_comes_back(name):
    texts = ["=1+1", "'=2", 'a,"b"', "中文", None]
    frame = pd.DataFrame({"t": texts, "x": [1.234, None, -3, 1e-7, 5], "day": datetime(2020, 1, 2)})
    pydiscrim.run(f"proc export data=d outfile='{name}';", {"d": frame})
    assert rows(imported(name).datasets["a"]) == rows(frame)


def test_exported_text_is_never_a_formula(folder):
    script = "data a; t = '=1+1'; proc export outfile='d.csv'; proc export outfile='d.xlsx';"
    pydiscrim.run(script)
    assert (folder / "d.csv").read_text() == "t\n'=1+1\n"
    assert load_workbook("d.xlsx").active["A2"].data_type == "s"


def test_export_keeps_other_sheets_and_needs_replace_for_its_own():
    step = "proc export data=sashelp.iris outfile='d.xlsx'; sheet='{}';"
    result = attempt("".join(map(step.format, "pqp")))
    assert load_workbook("d.xlsx").sheetnames == ["p", "q"]
    assert "REPLACE" in messages(result, "ERROR")


def test_export_never_replaces_a_file_that_the_run_read(folder):
    write("d.csv", CLEAN)
    result = imported("d.csv", "proc export outfile='d.csv' replace;")
    assert "is an input of this run" in messages(result, "ERROR")
    assert (folder / "d.csv").read_text() == CLEAN


def test_a_class_merged_over_rows_counts_in_each_and_an_empty_sheet_is_passed_over():
    book = Workbook()
    sheet = book.create_sheet()
    for row in [["g", "x"], ["a", 1], [None, 2], ["b", 3], [None, 4]]:
        sheet.append(row)
    sheet.merge_cells("A2:A3")
    book.save("d.xlsx")
    assert rows(imported("d.xlsx").datasets["a"]) == [["a", 1], ["a", 2], ["b", 3], [None, 4]]


def test_a_formula_that_was_never_computed_is_an_error():
    book = Workbook()
    for row in [["x", "y"], [1, "=A2*2"]]:
        book.active.append(row)
    book.save("d.xlsx")
    assert "formula in B2" in messages(imported("d.xlsx"), "ERROR")


def test_an_old_workbook():
    frame = imported(SAMPLES / "old.xls").datasets["a"]
    assert rows(frame) == [["茶", 1.234, DAYS[0]], ["茶", 2, None]]


def test_a_cover_sheet_is_pointed_out():
    book = Workbook()
    book.active.append(["Exported today"])
    book.create_sheet("Data").append(["g", "x"])
    book.save("d.xlsx")
    assert "sheet='Data'" in messages(imported("d.xlsx"), "WARNING")
