import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import attempt, made, messages, rows, write

from pydiscrim.datastep import bulk, inputs
from pydiscrim.datastep.reader import RowReader


def script(statements, lines):
    return f"data a; {statements}; cards;\n{lines}\n;"


@pytest.mark.parametrize(
    ("statements", "lines", "expected"),
    [
        ("input x t $", "1 abcdefghij\n. .", [[1, "abcdefgh"], [None, None]]),
        ("input x y @@", "1 2 3\n4", [[1, 2], [3, 4]]),
        ("input x y", "1\n2\n\n3\n4", [[1, 2], [3, 4]]),
        ("input t $ 1-4 x 5-7 .1", "a b 123", [["a b", 12.3]]),
        ("input t $ 1-4 x 5-5", "中文7", [["中文", 7]]),
        ("input @3 x 2. +1 t $2.", "0012 ab", [[12, "ab"]]),
        ("input (x1-x3) (1.)", "789", [[7, 8, 9]]),
        ("input x / y", "1 9\n2 9", [[1, 2]]),
        ("input #2 y #1 x", "1\n2", [[2, 1]]),
        ("input t & $12. x", "New York  5", [["New York", 5]]),
        ("input x :comma9. y :numx4.", "$1,200 2,5", [[1200, 2.5]]),
        (
            "input k @; if k then input x; else input t $",
            "1 5\n0 b",
            [[1, 5, None], [0, None, "b"]],
        ),
        ("infile cards dsd; input t $ x y", '"a,b",,3', [["a,b", None, 3]]),
        ("infile cards dlm='09'x; input t $ x", "a b\t1", [["a b", 1]]),
        ("infile cards dlmstr='::'; input t $ x", "a:b::1", [["a:b", 1]]),
        ("infile cards missover; input x y", "1\n2 3", [[1, None], [2, 3]]),
        ("infile cards firstobs=2 obs=2; input x", "x\n1\n2", [[1]]),
        ("infile cards end=e; input x; if e", "1\n2", [[2]]),
        ("input; t = scan(_infile_, 2)", "a b", [["b"]]),
        ("input x ??", "2,5", [[None]]),
        ("input x y t $", "１．５\u3000−2 Ａ", [[1.5, -2, "Ａ"]]),
    ],
)
def test_styles_of_input(statements, lines, expected):
    assert made(script(statements, lines)) == expected


@pytest.mark.parametrize(
    ("statements", "lines", "ours", "told", "of_sas"),
    [
        (
            "input t $",
            "abcdefgh1\nabcdefgh2",
            [["abcdefgh1"], ["abcdefgh2"]],
            "widened",
            2 * [["abcdefgh"]],
        ),
        ("input x y", "1 2\n3\n5 6\n7 8", None, "MISSOVER", [[1, 2], [3, 5], [7, 8]]),
        ("input x", "1\n2;", [[1], [2]], "semicolon", [[1]]),
        ("input x", "2,5", None, "NUMX", [[None]]),
        ("input x", "1\nNA\n2", [[1], [None], [2]], "1 value could not", [[1], [None], [2]]),
        ("input x", "1 2\n3 4", [[1], [3]], "@@", [[1], [3]]),
    ],
)
def test_where_sas_loses_data(statements, lines, ours, told, of_sas):
    result = attempt(script(statements, lines))
    assert told in messages(result, "WARNING" if ours else "ERROR")
    assert (rows(result.datasets["a"]) if "a" in result.datasets else None) == ours
    assert made(script(statements, lines), as_sas=True) == of_sas


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_file_reads_alike_however_it_was_saved(encoding, end):
    write("d.txt", f"第一类别 1{end}第二类别\t2{end}\x1a".encode(encoding))
    assert made("data a; infile 'D:/course/D.TXT'; input t $ x;") == [
        ["第一类别", 1],
        ["第二类别", 2],
    ]


ODD_FIELDS = [
    ".",
    "",
    "NA",
    "1e3",
    "-.5",
    "+2",
    "inf",
    "nan",
    " 4",
    "'q'",
    '"a b"',
    "中",
    ".a",
    "0x1",
    "1d2",
]


@settings(max_examples=150)
@given(
    st.sampled_from(
        [
            ("; input x t $ y", " "),
            ("; input x t $ y", " \t "),
            ("; input x t $ y @@", " "),
            ("missover; input x t $ y", " "),
            ("dsd; input x t $ y", ","),
            ("dsd truncover; input x t :$3. y :comma5.", ","),
            ("dlm=';'; input x t $ y", ";"),
            ("; input x 1-2 t $ 3-4 y 2.", " "),
            ("truncover; input x 1-2 t $ 3-4 y 5-6", " "),
        ]
    ),
    st.lists(
        st.tuples(st.integers(0, 29), st.lists(st.sampled_from(ODD_FIELDS), max_size=4)), max_size=2
    ),
)
def test_the_shortcuts_agree_with_reading_one_value_at_a_time(style, changes):
    statements, separator = style
    lines = [[str(n), "ab"[n % 2], f"{n}.5"] for n in range(30)]
    for place, fields in changes:
        lines[place] = fields
    write("d.txt", "".join(separator.join(line) + "\n" for line in lines))

    def outcome():
        result = attempt(f"data a; infile 'd.txt' {statements};")
        return messages(result), [rows(frame) for frame in result.datasets.values()]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(RowReader, "_read_at_once", lambda *_: None)
        by_row = outcome()
    assert outcome() == by_row
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(inputs, "BULK_BYTES", 0)
        patch.setattr(bulk, "BLOCK_SIZE", 64)
        assert outcome() == by_row


def test_a_row_on_the_line_of_cards_is_kept():
    assert made("data a; input x; cards; 1\n2\n;") == [[1], [2]]
    assert made("data a; input x; cards; /* 1 */\n2\n;") == [[2]]


def test_a_line_that_the_delimiter_does_not_divide_gets_a_hint():
    write("d.csv", "a;1;2\n")
    assert "DLM=';'" in messages(attempt("data a; infile 'd.csv' dsd missover; input g $ x y;"))
