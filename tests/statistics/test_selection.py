"""STEPDISC, against selection by determinants."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import f as f_law
from support import attempt, messages, sample

import pydiscrim

X = [f"x{j}" for j in range(1, 7)]


def wilks(frame, names):
    x = frame[names]
    within, total = x - x.groupby(frame.g).transform("mean"), x - x.mean()
    return np.linalg.det(within.T @ within) / np.linalg.det(total.T @ total) if names else 1.0


def p_value(frame, name, others):
    df = len(frame) - 3 - len(others)
    return f_law.sf((wilks(frame, others) / wilks(frame, [*others, name]) - 1) * df / 2, 2, df)


def moves(frame, method, level):
    model = X[:] if method == "backward" else []
    while True:
        inside = {v: p_value(frame, v, [w for w in model if w != v]) for v in model}
        outside = {v: p_value(frame, v, model) for v in X if v not in model}
        if method != "forward" and max(inside.values(), default=0) > level:
            model.remove(name := max(inside, key=inside.get))
        elif method != "backward" and min(outside.values(), default=1) <= level:
            model.append(name := min(outside, key=outside.get))
        else:
            return
        yield name, (inside | outside)[name], wilks(frame, model) if model else np.nan


@pytest.mark.parametrize("method", ["forward", "backward", "stepwise"])
@pytest.mark.parametrize("seed", range(6))
def test_each_move(method, seed):
    frame = sample(seed, (7, 8, 9), 6)
    expected = list(moves(frame, method, 0.02))
    result = pydiscrim.stepdisc(frame, "g", method=method, sle=0.02)
    names, p_values, lambdas = zip(*expected, strict=True)
    summary = result.tables["Summary"]
    assert tuple(summary.filter(["Entered", "Removed"]).fillna("").sum(axis=1)) == names
    assert_allclose(summary.ProbF, p_values, rtol=1e-6)
    assert_allclose(summary.WilksLambda, lambdas, rtol=1e-6)


@given(st.integers(0, 999), st.integers(1, 5))
def test_stop_and_include(seed, size):
    frame = sample(seed, p=6)
    forward = pydiscrim.stepdisc(frame, "g", method="forward", sle=1, stop=size, include=1)
    backward = pydiscrim.stepdisc(frame, "g", method="backward", sls=0, stop=size, include=1)
    assert len(forward.selected) == len(backward.selected) == size
    assert forward.selected[0] == backward.selected[0] == "x1"


def test_a_partial_r_square_takes_the_place_of_the_level():
    summary = pydiscrim.stepdisc(sample(1, p=6), "g", method="forward", pr2e=0.3).tables["Summary"]
    assert 0 < len(summary) < 6
    assert summary.PartialRSquare.min() >= 0.3


def test_a_copy_of_a_variable_never_enters():
    frame = sample(1).assign(copy=lambda frame: 2 * frame.x1 + 1)
    assert len(pydiscrim.stepdisc(frame, "g", sle=1).selected) == 3


def test_the_selection_reaches_the_next_step():
    script = "proc stepdisc data=d maxstep=2; class g; run; proc discrim; class g; var &_StdVar;"
    result = attempt(script, {"d": sample(1, p=6)})
    assert not messages(result)
    assert len(result.tables["LinearDiscFunc"]) == 3
