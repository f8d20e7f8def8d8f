"""Data that strain the arithmetic. Pytest turns any NumPy warning into a failure."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import attempt, messages, sample

import pydiscrim

FRAMES = {
    "constant": sample().assign(x2=7.1),
    "collinear": sample().assign(x3=lambda frame: frame.x1 - 2 * frame.x2),
    "constant within classes": sample().assign(x1=lambda frame: frame.g.map(ord)),
    "class of one row": sample(0, (1, 8, 9)),
    "class of two rows": sample(0, (2, 8, 9)),
    "more variables than rows": sample(0, (2, 3, 2), 9),
    "huge and tiny": sample().assign(x1=lambda f: f.x1 * 1e100, x2=lambda f: f.x2 * 1e-100),
    "far outlier": sample().assign(x1=lambda frame: frame.x1.mask(frame.index == 3, 1e12)),
    "identical classes": pd.concat([sample(0, [8]), sample(0, [8]).assign(g="B")]),
}
STEPS = [
    "discrim all can crosslist list pairwise outd=o",
    "discrim pool=no all crosslist",
    "discrim pool=test crosslist outstat=o",
    "discrim method=npar k=2 crosslist posterr outd=o",
    "discrim method=npar r=.5 kernel=normal pool=no crosslist",
    "discrim method=npar r=.1 kernel=tri crosslist posterr",
    "candisc all out=o",
    "stepdisc all",
    "stepdisc backward",
]


def check_clean(result):
    assert not re.search(r"\b(nan|inf)\b", result.listing + result.log, re.IGNORECASE)
    for frame in result.datasets.values():
        assert not np.isinf(frame.select_dtypes("number")).any(axis=None)


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("name", FRAMES)
def test_the_analysis_runs_and_shows_no_nan(name, step):
    check_clean(pydiscrim.run(f"proc {step}; class g;", {"d": FRAMES[name]}))


@pytest.mark.parametrize("step", STEPS)
@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 1e-9, 1e9, np.nan])] * 2, st.integers(1, 3))))
def test_any_small_data_give_a_listing_or_a_message(step, rows):
    frame = pd.DataFrame(rows, columns=["x", "y", "g"], dtype=float)
    result = attempt(f"proc {step}; class g;", {"d": frame})
    assert result.listing or messages(result, "ERROR")
    check_clean(result)


def test_a_singular_matrix_is_named_with_its_variables():
    result = pydiscrim.discrim(FRAMES["collinear"], "g", pool="no")
    assert "matrix of class B is singular, with rank 2 of 3: x3 is" in messages(result, "WARNING")


@pytest.mark.parametrize("name", ["constant", "collinear"])
def test_a_redundant_variable_changes_no_linear_posterior(name):
    others = ["x1", "x3"] if name == "constant" else ["x1", "x2"]
    results = [
        pydiscrim.discrim(FRAMES[name], "g", var, outcross=True).datasets["outcross"][["A", "B"]]
        for var in (None, others)
    ]
    np.testing.assert_allclose(*results, atol=1e-6)


def test_an_exact_tie_goes_to_other():
    fit = pydiscrim.discrim(FRAMES["identical classes"], "g", list=True)
    assert set(fit.tables["PostResub"].Intog) == {"Other"}
    assert "T Tie for largest probability" in fit.listing


def test_classes_that_differ_only_in_spelling_are_pointed_out():
    frame = sample().replace({"g": {"A": "alpha", "B": "Alpha"}})
    assert "Alpha and alpha are two classes" in messages(pydiscrim.discrim(frame, "g"), "WARNING")
