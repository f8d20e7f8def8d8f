"""Figures that textbooks and SAS's own output give for well-known data."""

import pytest
from support import FIXTURES, figures

import pydiscrim


def printed(values, decimals):
    return [f"{value:.{decimals}f}" for value in values]


@pytest.fixture(scope="module")
def iris():
    return pydiscrim.run("""
        proc discrim data=sashelp.iris distance anova manova can crossvalidate; class Species;
        proc discrim data=sashelp.iris pool=test crossvalidate; class Species;
    """).tables


def test_iris_multivariate_tests(iris):
    table = iris["MultStat"]
    assert printed(table.Value, 8) == ["0.02343863", "1.19189883", "32.47732024", "32.19192920"]
    assert printed(table.FValue, 2) == ["199.15", "53.47", "582.20", "1166.96"]
    assert printed(table.DenDF, 1) == ["288.0", "290.0", "203.4", "145.0"]


def test_iris_univariate_tests(iris):
    assert printed(iris["ANOVA"].FValue, 2) == ["119.26", "49.16", "1180.16", "960.01"]
    assert printed(iris["ANOVA"].BetweenSTD, 4) == ["7.9506", "3.3682", "20.9070", "8.9673"]
    assert printed(iris["AveRSquare"].Value, 7) == ["0.7224358", "0.8689444"]


def test_iris_distances(iris):
    assert printed(figures(iris["Dist"])[0], 5) == ["0.00000", "89.86419", "179.38471"]
    assert printed(figures(iris["DistFValues"])[1], 5) == ["550.18889", "0.00000", "105.31265"]


def test_iris_linear_function(iris):
    constants = figures(iris["LinearDiscFunc"])[0]
    assert printed(constants, 5) == ["-85.20986", "-71.75400", "-103.26971"]


def test_iris_canonical_analysis(iris):
    table = iris["CanCorr"]
    assert printed(table.CanCorr, 6) == ["0.984821", "0.471197"]
    assert printed(table.AdjCanCorr, 6) == ["0.984508", "0.461445"]
    assert printed(table.StdErr, 6) == ["0.002468", "0.063734"]
    assert printed(table.FValue, 2) == ["199.15", "13.79"]
    assert printed(iris["RCoef"].Can1, 5) == ["-0.08294", "-0.15345", "0.22012", "0.28105"]
    assert printed(iris["TStruc"].Can2, 6) == ["0.217593", "0.757989", "0.046037", "0.222902"]
    assert printed(iris["CanonicalMeans"].Can1, 6) == ["-7.607600", "1.825049", "5.782550"]


def test_iris_homogeneity_and_errors(iris):
    assert printed(figures(iris["ChiSq"])[0][:2], 6) == ["140.943050", "20.000000"]
    assert printed(iris["LogDet#2"].LogDet, 5) == ["5.35332", "7.54636", "9.49362", "8.46214"]
    assert printed(figures(iris["ErrorCrossVal"])[0], 4) == ["0.0000", "0.0400", "0.0200", "0.0200"]
    assert printed(iris["ErrorCrossVal#2"].Total[:1], 4) == ["0.0267"]


def test_fish_stepwise_selection():
    summary = pydiscrim.run("proc stepdisc data=sashelp.fish; class Species;").tables["Summary"]
    assert " ".join(summary.Entered) == "Height Length2 Length3 Width Weight Length1"
    assert printed(summary.FValue[:3], 2) == ["77.69", "299.31", "186.77"]
    assert printed(summary.WilksLambda[:2], 8) == ["0.24466983", "0.01886065"]
    assert printed(summary.ASCC[:2], 8) == ["0.12588836", "0.25905822"]


def test_fish_with_a_singular_class_gets_the_quasi_determinant():
    result = pydiscrim.run(
        "proc discrim data=sashelp.fish pool=test; class Species; where Weight > 0;"
    )
    assert printed(figures(result.tables["ChiSq"])[0][:2], 6) == ["749.819804", "126.000000"]


def test_salt_springs_as_the_textbook_pools_them():
    tables = pydiscrim.run_file(FIXTURES / "salt_springs_pooled" / "script.sas").tables
    assert "".join(tables["PostResub"].Intogroup[10:]) == "BAABBAAA"
    assert printed(figures(tables["PairwiseTest"])[0], 2)[:4] == ["37.03", "14.46", "4.00", "5.00"]


def test_salt_springs_all_go_to_b_once_the_test_rejects_pooling():
    tables = pydiscrim.run_file(FIXTURES / "salt_springs" / "script.sas").tables
    assert printed(tables["ChiSq"].ProbChiSq, 4) == ["0.0396"]
    assert "".join(tables["PostResub"].Intogroup[10:]) == "B" * 8
