"""Operators, functions and formats, with the values that SAS defines for them."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import attempt, made, messages

from pydiscrim.data.numbers import Best, Fixed
from pydiscrim.syntax.parsing import START_SYMBOLS, parser

VALUES = {
    "2 + 3 * 4 ** 2 / 8": 8, "-2 ** 2": -4, "2 ** 3 ** 2": 512, "1 / 0": None, ". + 1": None,
    "1e308 * 10": None, "(-8) ** 0.5": None, ". < -1e300": 1, ".a > .": 1, "._ < .": 1, ". = .": 1,
    "1 < 2 < 3": 1, "3 > 2 > 2": 0, "not .": 1, "0 or 2": 1, "2 and .": 0, "3 <> 5": 5, "3 >< .": None,
    "'ab' = 'ab  '": 1, "'abc' =: 'ab'": 1, "2 in (1, 2)": 1, "5 not in (1:4)": 1,
    "'abc' in: ('x' 'ab')": 1, "'a ' || 'b'": "a b", "'12' + 1": 13, "'01jan1961'd": 366,
    "'1:30't": 5400, "'02jan1960:00:00:01'dt": 86401, "'41'x": "A", "'it''s'": "it's",
    "sum(1, ., 2)": 3, "sum(., .)": None, "mean(1, ., 2)": 1.5, "n(1, ., 2)": 2, "nmiss(1, .)": 1,
    "std(1, 2, 3)": 1, "var(2, 4)": 2, "median(1, 9, 2)": 2, "largest(2, 5, 9, 7)": 7,
    "min(., 3)": 3, "range(1, 5)": 4, "coalesce(., 4)": 4, "ifn(1 > 2, 5, 6)": 6,
    "round(2.5)": 3, "round(-2.5)": -3, "round(2.675, 0.01)": 2.68, "round(17, 5)": 15,
    "int(-2.7)": -2, "ceil(2.0000000000001)": 2, "floor(-0.5)": -1, "mod(-7, 3)": -1,
    "mod(0.3, 0.1)": 0, "log(0)": None, "sqrt(-1)": None, "exp(1000)": None, "comb(5, 2)": 10,
    "constant('pi')": math.pi, "probnorm(1.959963985)": 0.975, "probit(0.975)": 1.959963985,
    "cinv(0.95, 1)": 3.841458821, "tinv(0.975, 10)": 2.228138852, "finv(0.95, 2, 10)": 4.102821015,
    "probf(4.102821015, 2, 10)": 0.95, "cdf('normal', 3, 3, 2)": 0.5, "ranuni(1)": 0.1849625698,
    "rantbl(1, .1, .1)": 2, "choosen(-1, 4, 5)": 5, "ksubstr('中文字', 2, 1)": "文",
    "rannor(1)": 1.804822951, "substr('abcde', 2, 3)": "bcd", "substr('中文字', 3, 2)": "文",
    "length('中é ')": 3, "scan('a, b c', -1)": "c", "scan('a,,b', 3, ',', 'm')": "b",
    "compress('a1 b2', , 'kd')": "12", "catx('-', ' a ', '', 1)": "a-1", "index('abc', 'c')": 3,
    "find('aBab', 'b', 'i')": 2, "indexw('ab a', 'a')": 4, "tranwrd('abab', 'b', 'xy')": "axyaxy",
    "translate('abc', 'x', 'b')": "axc", "propcase('ab cD')": "Ab Cd", "countw('a b.c')": 3,
    "repeat('ab', 1)": "abab", "verify('aab', 'a')": 3, "prxmatch('/B+/i', 'abb')": 2,
    "mdy(2, 29, 2020)": 21974, "mdy(2, 30, 2020)": None, "weekday('01jan1960'd)": 6,
    "intck('month', '31jan2020'd, '01feb2020'd)": 1, "intnx('year', 10, 1)": 366,
    "intnx('month', 0, 1, 'e')": 59, "input('1,234', comma8.)": 1234, "input('12%', percent4.)": 0.12,
    "input('123', 3.1)": 12.3, "input('1961-01-01', yymmdd10.)": 366, "input('x', ?? 1.)": None,
    "put(2.675, 4.2)": "2.68", "put(-0.001, 5.2)": " 0.00", "put(1257000, 6.1)": "1.26E6",
    "put(7, z3.)": "007", "put(1234.5, dollar9.2)": "$1,234.50", "put(0.123, percent7.1)": " 12.3%",
    "put(1 / 3, best8.)": "0.333333", "put(0.00001, pvalue6.4)": "<.0001",
    "put(366, date9.)": "01JAN1961", "put(31, mmddyy10.)": "02/01/1960", "put(3661, time8.)": " 1:01:01",
    "put(86400, datetime18.)": "02JAN1960:00:00:00", "put('ab', $upcase1.)": "A",
}  # fmt: skip


@pytest.mark.parametrize(("expression", "value"), VALUES.items())
def test_value(expression, value):
    assert made(f"data a; x = {expression};") == [
        [pytest.approx(value) if isinstance(value, float) else value]
    ]


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("x <> 2", [1, 3, None]),
        ("x between 3 and 2", [2, 3]),
        ("x is missing", [None]),
        ("not x > 1", [1, None]),
        ("t like 'b_%'", [2]),
        ("t contains 'a'", [1, 2]),
        ("t", [1, 2, 3]),
    ],
)
def test_where(condition, kept):
    script = (
        f"data b; input x t $ @@; cards;\n1 a 2 ba 3 b . .\n;\ndata a; set b; where {condition};"
    )
    assert [x for x, _ in made(script)] == kept


def test_rand_follows_its_law_and_says_that_the_numbers_are_not_those_of_sas():
    result = attempt(
        "data a; call streaminit(1); do i = 1 to 4000; x = rand('normal', 5, 2); output; end;"
    )
    assert list(result.datasets["a"].x.agg(["mean", "std"])) == pytest.approx([5, 2], abs=0.1)
    assert "not the numbers that SAS draws" in messages(result, "NOTE")


@given(
    st.lists(st.floats(allow_infinity=False) | st.floats(-1e4, 1e4), min_size=1),
    st.sampled_from([Fixed(6, 4), Fixed(8), Fixed(12, 8), Fixed(7, 2), Best(12), Best(6)]),
)
def test_a_whole_column_prints_as_its_values_do(values, format):
    column = np.resize([*values, *np.floor(values[:1]), 0.5, -0.00005, 9.99995], 200)
    with np.errstate(all="ignore"):
        assert format.cells(column, 14) == [format.text(x).rjust(14) for x in column.tolist()]


@pytest.mark.parametrize("grammar", START_SYMBOLS)
def test_a_grammar_builds_with_no_conflict(grammar, caplog):
    parser(grammar, debug=True)
    assert "conflict" not in caplog.text
