"""The procedures around an analysis, against pandas and SciPy."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial.distance import cdist
from support import attempt, figures, made, messages, rows, sample

import pydiscrim

X = ["x1", "x2", "x3"]
FRAME = sample()


def run(script, frame=FRAME):
    return pydiscrim.run(script, {"d": frame})


@pytest.mark.parametrize(
    ("keyword", "compute"),
    {
        "n": len,
        "mean": np.mean,
        "std": stats.tstd,
        "stderr": stats.sem,
        "median": np.median,
        "q1": lambda x: np.quantile(x, 0.25, method="averaged_inverted_cdf"),
        "range": np.ptp,
        "skewness": lambda x: stats.skew(x, bias=False),
        "kurtosis": lambda x: stats.kurtosis(x, bias=False),
        "probt": lambda x: stats.ttest_1samp(x, 0).pvalue,
        "lclm": lambda x: stats.ttest_1samp(x, 0).confidence_interval().low,
    }.items(),
)
def test_means(keyword, compute):
    result = run(f"proc means {keyword} nway; class g; var x1; output out=a {keyword}=value;")
    expected = [compute(x.to_numpy()) for _, x in FRAME.groupby("g").x1]
    assert_allclose(result.datasets["a"].value, expected)
    assert_allclose(figures(result.tables["Summary"])[:, -1], expected)


def test_summary_writes_every_type_of_cell_and_prints_nothing():
    result = run("proc summary; class g; var x1; output out=a;")
    assert rows(result.datasets["a"].query("_STAT_ == 'N'"))[:2] == [
        [None, 0, 36, "N", 36],
        ["A", 1, 9, "N", 9],
    ]
    assert not result.listing


def test_freq_tests_of_a_two_by_two_table():
    counts = np.array([[11, 4], [2, 6]])
    frame = pd.DataFrame({"r": [0, 0, 1, 1], "c": list("abab"), "n": counts.ravel()})
    result = run("proc freq; weight n; tables r*c / chisq expected out=a;", frame)
    expected = [
        stats.chi2_contingency(counts, correction=yates, lambda_=power).statistic
        for yates, power in [(False, 1), (False, 0), (True, 1)]
    ]
    assert_allclose(result.tables["ChiSq"].Value[:4], [*expected, expected[0] * 22 / 23])
    assert_allclose(result.tables["FishersExact"].Value[4], stats.fisher_exact(counts).pvalue)
    assert_allclose(result.datasets["a"].PERCENT, 100 * counts.ravel() / 23)


def test_freq_leaves_out_missing_values_and_orders_by_count():
    result = run("proc freq order=freq; tables g;", pd.DataFrame({"g": [*"abb", None]}))
    assert rows(result.tables["OneWayFreqs"][["g", "CumFrequency"]]) == [["b", 2], ["a", 3]]
    assert "Frequency Missing = 1" in result.listing


@pytest.mark.parametrize(
    ("method", "level", "metric"),
    [
        ("euclid", "", {"metric": "euclidean"}),
        ("cityblock", "", {"metric": "cityblock"}),
        ("chebychev", "", {"metric": "chebyshev"}),
        ("l(3)", "/ weights=1 2 3", {"metric": "minkowski", "p": 3, "w": [1, 2, 3]}),
        ("euclid", "/ std=std", {"metric": "seuclidean", "V": FRAME[X].var()}),
        ("mahalanobis", "", {"metric": "mahalanobis", "VI": np.linalg.inv(FRAME[X].cov())}),
    ],
)
def test_distance(method, level, metric):
    result = run(f"proc distance method={method} shape=square out=a; var interval(x1-x3 {level});")
    assert_allclose(result.datasets["a"], cdist(FRAME[X], FRAME[X], **metric), atol=1e-12)


def test_distance_scales_up_for_missing_values_and_fills_one_triangle():
    frame = pd.DataFrame({"n": ["p q", "r"], "x": [0, 3], "y": [1, None]})
    out = run("proc distance method=cityblock out=a; var ratio(x y); id n;", frame).datasets["a"]
    assert (list(out), rows(out)) == (["n", "p_q", "r"], [["p q", 0, None], ["r", 6, 0]])


def test_dcorr():
    frame = sample(p=6).drop(columns="g").mask(np.eye(36, 6, dtype=bool))
    out = run("proc distance method=dcorr shape=square out=a; var interval(x:);", frame).datasets[
        "a"
    ]
    assert_allclose(out**2, 1 - frame.T.corr(), atol=1e-12)


@pytest.mark.parametrize(
    ("step", "compute"),
    {
        "standard mean=50 std=10 print": lambda x: 50 + 10 * stats.zscore(x, ddof=1),
        "stdize": lambda x: stats.zscore(x, ddof=1),
        "stdize method=range pstat": lambda x: (x - x.min()) / np.ptp(x),
        "stdize method=mad": lambda x: (x - x.median()) / stats.median_abs_deviation(x),
    }.items(),
)
def test_rescaling_within_by_groups(step, compute):
    out = run(f"proc {step} out=a; by g;").datasets["a"]
    assert_allclose(out.x2, FRAME.groupby("g").x2.transform(compute), atol=1e-12)


def test_sort_is_stable_and_puts_missing_values_first():
    frame = pd.DataFrame({"k": [2, None, 2, 10], "t": list("aBba")})
    assert list(run("proc sort; by k;", frame).datasets["d"].t) == list("Baba")
    result = run("proc sort nodupkey out=a dupout=b; by descending t;", frame).datasets
    assert (list(result["a"].t), rows(result["b"])) == (list("baB"), [[10, "a"]])


def test_transpose_and_append():
    script = """data b; do g = 1, 2; do t = 'p', 'q'; x + 1; output; end; end;
        proc transpose out=c; by g; id t; proc append base=a data=c; proc append base=a data=c(obs=1);"""
    assert made(script) == [[1, "x", 1, 2], [2, "x", 3, 4], [1, "x", 1, 2]]


def test_a_format_makes_the_classes():
    result = run("""proc format; value side low-<0='under' 0-high='over';
        proc discrim data=d; class x1; format x1 side.; var x2 x3;""")
    over = (FRAME.x1 >= 0).sum()
    assert rows(result.tables["Levels"][["x1", "Frequency"]]) == [
        ["over", over],
        ["under", 36 - over],
    ]


def test_an_informat_of_ones_own():
    assert made("proc format; invalue g 'A'=4 other=0; data a; x = input('A', g.);") == [[4]]


def test_print_lays_out_a_small_table():
    frame = pd.DataFrame({"name": ["中文", "abcd"], "x": [1.5, None]})
    lines = pydiscrim.run("proc print;", {"d": frame}, center=False).listing.split("\n")
    assert [line.rstrip() for line in lines[2:6]] == [
        "Obs    name     x",
        "",
        " 1     中文    1.5",
        " 2     abcd     .",
    ]


def test_ods_selects_for_one_step_and_writes_tables():
    step = "proc discrim data=d; class g; run;"
    result = run(f"ods select Levels; ods output ErrorResub=a; {step} {step}")
    assert result.listing.count("Class Level") == 2
    assert result.listing.count("Error Count") == 1
    assert rows(result.datasets["a"]) == rows(result.tables["ErrorResub"])


def test_test_data_follow_by_groups_frequencies_and_their_own_class():
    frame = pd.concat([sample(seed).assign(site=seed) for seed in (1, 2)])
    script = """data t; set d(rename=(g=truth)); where site = 2; n = 2; data d; set d;
        proc discrim data=d testdata=t testlisterr; class g; by site; testclass truth; testfreq n;"""
    tables = run(script, frame).tables
    (tested,), fitted = tables.all("ClassifiedTestClass"), tables.all("ClassifiedResub")[1]
    assert_allclose(figures(tested)[:8:2], figures(fitted)[:8:2] * [1, 2, 2, 2, 2])


def test_one_bad_by_group_does_not_hide_the_others():
    frame = pd.concat([sample().assign(site=1), sample(0, [5]).assign(site=2)])
    result = attempt("proc discrim; class g; by site;", {"d": frame})
    assert "In BY group site=2" in messages(result, "ERROR")
    assert "site=1" in result.listing


@pytest.mark.parametrize(
    ("definition", "expression", "value"),
    [
        ("value f 1='Control' other=[z2.]", "put(3, f.)", "03"),
        ("value f 1=Not admitted 2-3=Two or three 4=Four", "put(2, f.)", "Two or three"),
        ("value f (fuzz=.2 default=2) 1='one'", "put(1.1, f.)", "on"),
        ("value f .3='near'", "put(.1 + .2, f.)", "near"),
        ("value $f 'a'-'c', 'x'=early other='late'", "put('b', $f.)", "early"),
        ("invalue f (upcase) 'Y'=1 other=_same_", "input('y', f.) + input('5', f.)", 6),
    ],
)
def test_formats_of_ones_own(definition, expression, value):
    assert made(f"proc format; {definition}; data a; x = {expression};") == [[value]]


def test_test_data_get_the_scale_of_the_training_data():
    script = "proc stdize outstat=s out=a; proc stdize data=d(obs=3) method=in(s) out=b;"
    written = run(script).datasets
    assert rows(written["b"]) == rows(written["a"][:3])


def test_freq_writes_row_and_column_percents():
    out = run("data e; set d; s = x1 > 0; proc freq; tables g*s / out=a outpct;").datasets["a"]
    assert_allclose(out.PCT_ROW, 100 * out.COUNT / out.groupby("g").COUNT.transform("sum"))
    assert_allclose(out.PCT_COL, 100 * out.COUNT / out.groupby("s").COUNT.transform("sum"))


def test_print_shows_sums():
    assert (
        "Sum of x = 3.5" in run("proc print; sum x;", pd.DataFrame({"x": [1, 2.5, None]})).listing
    )


def test_a_deleted_data_set_can_be_begun_again():
    script = "data a b; x = 1; proc datasets; delete a; quit; proc append base=a data=b;"
    assert made(script) == [[1]]


def test_options_set_the_page_and_the_rows():
    script = "options ls=70 pageno=5 nodate firstobs=2 obs=3; footnote 'End'; proc print data=d;"
    result = run(script)
    lines = result.listing.split("\n")
    assert (len(lines[0]), lines[0][-2:], len(lines), lines[-2].strip()) == (70, " 5", 61, "End")
    assert list(result.tables["Print"].Obs) == [2, 3]


def test_stdize_fills_in_missing_values():
    frame = pd.DataFrame({"x": [1, 2, 9, None]})
    script = "proc stdize data=d reponly missing={} out=a;"
    filled = [run(script.format(how), frame).datasets["a"].x[3] for how in ("median", "mean", 0)]
    assert filled == [2, 4, 0]


def test_a_persistent_ods_output_collects_several_steps():
    step = "proc discrim data=d; class g; run; proc print style(header)=[color=red]; run;"
    result = run(f"ods output Levels(persist=proc)=a; {step * 2} ods output close; {step}")
    assert (len(result.datasets["a"]), messages(result)) == (6, "")
