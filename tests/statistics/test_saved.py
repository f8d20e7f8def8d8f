"""Data sets of statistics give what the rows that they came from give."""

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from support import attempt, figures, messages, sample

import pydiscrim

X, CLASSES = ["x1", "x2", "x3"], ["A", "B", "C"]
OPTIONS = ["pool=yes", "pool=no", "pool=test", "method=distance pool=no", "can singular=1e-6"]


def scored_twice(frame, options, between=""):
    made = pydiscrim.run(
        f"""proc discrim data=d testdata=d testout=first outstat=model {options};
              class g; priors prop; run;
            {between}
            proc discrim data=model testdata=d testout=second; class g;""",
        {"d": frame},
    ).datasets
    return made["first"][CLASSES], made["second"][CLASSES]


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("options", OPTIONS)
def test_a_saved_model_scores_as_the_original_run(options, offset):
    frame = sample(1)
    frame[X] += offset
    assert_allclose(*scored_twice(frame, options), atol=1e-5)


@pytest.mark.parametrize("pool", ["yes", "no"])
def test_the_functions_alone_are_enough(pool):
    copy = "data model; set model; where _type_ in ('LINEAR' 'QUAD' 'PRIOR');"
    assert_allclose(*scored_twice(sample(2), f"pool={pool}", copy), atol=1e-9)


@pytest.mark.parametrize(
    ("kind", "rows"),
    [("cov", "'COV'"), ("corr", "'CORR' 'STD'"), ("csscp", "'CSSCP'"), ("cov", "'PCOV'")],
)
def test_matrices_stand_in_for_rows(kind, rows):
    tables = pydiscrim.run(
        f"""proc discrim data=d manova outstat=s; class g;
            data s(type={kind}); set s; where _type_ in ('N' 'MEAN' {rows});
            proc discrim manova; class g; proc candisc; class g;""",
        {"d": sample(3)},
    ).tables
    assert_allclose(figures(tables["LinearDiscFunc#2"]), figures(tables["LinearDiscFunc"]))
    assert_allclose(figures(tables["MultStat#3"]), figures(tables["MultStat"]))


def test_uncorrected_cross_products_stand_in_for_rows():
    frame, parts = sample(4), []
    for name, x in frame.assign(Intercept=1.0).groupby("g")[["Intercept", *X]]:
        parts.append((x.T @ x).assign(_TYPE_="SSCP", _NAME_=x.columns, g=name))
        parts.append((0 * x[:1] + len(x)).assign(_TYPE_="N", _NAME_="", g=name))
    script = "proc discrim data=d; class g; proc discrim data=s(type=sscp); class g;"
    tables = pydiscrim.run(script, {"d": frame, "s": pd.concat(parts)}).tables
    assert_allclose(figures(tables["LinearDiscFunc#2"]), figures(tables["LinearDiscFunc"]))


def test_statistics_that_lack_their_means_are_refused():
    script = """proc candisc data=d outstat=s; class g;
        data s(type=cov); set s; where _type_ in ('N' 'COV'); proc discrim; class g;"""
    assert "no MEAN row of class A" in messages(attempt(script, {"d": sample()}), "ERROR")
