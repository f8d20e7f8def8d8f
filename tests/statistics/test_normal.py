"""Normal-theory rules, against SciPy's densities and against refitting."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import softmax
from scipy.stats import multivariate_normal, pearsonr
from support import figures, sample

import pydiscrim
from pydiscrim.data import dataset

X, CLASSES = ["x1", "x2", "x3"], ["A", "B", "C"]
seeds, pools = st.integers(0, 10**6), st.sampled_from(["yes", "no"])


def densities(train, points, pool):
    groups = [rows[X] for _, rows in train.groupby("g")]
    pooled = sum(rows.cov() * (len(rows) - 1) for rows in groups) / (len(train) - len(groups))
    laws = [multivariate_normal(g.mean(), pooled if pool == "yes" else g.cov()) for g in groups]
    return np.array([law.pdf(points[X]) for law in laws]).T


def normalized(weights):
    return weights / weights.sum(axis=-1, keepdims=True)


def posteriors(frame, **options):
    made = pydiscrim.discrim(frame, "g", X, out=True, outcross=True, **options).datasets
    return np.hstack([made["out"][CLASSES], made["outcross"][CLASSES]])


@given(seeds, pools)
def test_posteriors_and_densities_follow_the_normal_law(seed, pool):
    frame, priors = sample(seed), {"A": 0.5, "B": 0.2, "C": 0.3}
    made = pydiscrim.discrim(frame, "g", pool=pool, priors=priors, out=True, outd=True).datasets
    expected = densities(frame, frame, pool)
    assert_allclose(made["outd"][CLASSES], expected, rtol=1e-6, atol=1e-200)
    assert_allclose(made["out"][CLASSES], normalized(expected * [*priors.values()]), atol=1e-8)


@settings(max_examples=12)
@given(seeds, pools)
def test_cross_validation_equals_refitting(seed, pool):
    frame = sample(seed)
    refits = [densities(frame.drop(i), frame.loc[[i]], pool) for i in frame.index]
    assert_allclose(posteriors(frame, pool=pool)[:, 3:], normalized(np.array(refits)), atol=1e-7)


@pytest.mark.parametrize("pool", ["yes", "no"])
@pytest.mark.parametrize("seed", range(3))
def test_weighted_cross_validation_equals_refitting(pool, seed):
    frame = sample(seed, (6, 7, 6)).assign(w=np.random.default_rng(seed).uniform(0.5, 3, 19))
    refits = [
        pydiscrim.discrim(frame.drop(i), "g", X, weight="w", pool=pool).predict(frame.loc[[i]])
        for i in frame.index
    ]
    left_out = posteriors(frame, weight="w", pool=pool)[:, 3:]
    assert_allclose(left_out, pd.concat(refits)[CLASSES], atol=1e-7)


@given(seeds, pools, st.lists(st.integers(-100, 100), min_size=3, max_size=3))
def test_units_do_not_matter(seed, pool, powers):
    frame = sample(seed)
    rescaled = (frame[X] * 10.0 ** np.array(powers)).assign(g=frame.g)
    assert_allclose(posteriors(rescaled, pool=pool), posteriors(frame, pool=pool), atol=1e-7)


@given(seeds, pools)
def test_a_mean_of_a_billion_costs_no_digits(seed, pool):
    frame = sample(seed)
    frame[X] = (frame[X] * 2**20).round() / 2**20  # Then adding 1e9 is exact.
    moved = (frame[X] + 1e9).assign(g=frame.g)
    assert_allclose(posteriors(moved, pool=pool), posteriors(frame, pool=pool), atol=1e-9)


@given(seeds, pools, st.permutations(range(36)))
def test_row_order_does_not_matter(seed, pool, order):
    frame = sample(seed)
    shuffled = posteriors(frame.iloc[order], pool=pool)
    assert_allclose(shuffled, posteriors(frame, pool=pool)[order], atol=1e-8)


@pytest.mark.parametrize("size", [16, 17, 64])
@pytest.mark.parametrize("pool", ["yes", "no"])
def test_batch_size_does_not_matter(size, pool, monkeypatch):
    frame = sample(1, (50, 60, 70)).sample(frac=1, random_state=0)
    whole = posteriors(frame, pool=pool)
    monkeypatch.setattr(dataset, "_BATCH_ROWS", size)
    assert_allclose(posteriors(frame, pool=pool), whole, atol=1e-10)


def test_threads_change_no_bit(monkeypatch):
    monkeypatch.setattr(dataset, "_BATCH_ROWS", 16)
    frame, results = sample(2, (90, 90, 90)), set()
    for threads in "125":
        monkeypatch.setenv("PYDISCRIM_THREADS", threads)
        results.add(posteriors(frame, pool="test").tobytes())
    assert len(results) == 1


@given(seeds, pools)
def test_a_frequency_is_so_many_rows(seed, pool):
    frame = sample(seed).assign(f=np.random.default_rng(seed).integers(1, 4, 36))
    options = {"pool": pool, "all": True, "crossvalidate": True, "priors": "prop"}
    counted = pydiscrim.discrim(frame, "g", X, freq="f", **options).tables
    repeated = pydiscrim.discrim(frame.loc[frame.index.repeat(frame.f)], "g", X, **options).tables
    for name in set(counted) - {"NObs"}:
        assert_allclose(figures(counted[name]), figures(repeated[name]), 1e-6, 1e-9, err_msg=name)


def test_descriptive_tables():
    frame = sample()
    tables, first = pydiscrim.discrim(frame, "g", all=True).tables, frame[frame.g == "A"][X]
    assert_allclose(figures(tables["TCov"]), frame[X].cov())
    assert_allclose(figures(tables["WCov"])[:3], first.cov())
    assert_allclose(figures(tables["WCorr"])[:2, 1], pearsonr(first.x1, first.x2))
    assert_allclose(figures(tables["TCorr"])[:2, 2], pearsonr(frame.x1, frame.x3))
    assert_allclose(tables["SimpleStatistics"].Variance[3:6], first.var())
    standardized = (first.mean() - frame[X].mean()) / frame[X].std()
    assert_allclose(tables["TStdMeans"].A, standardized)


def test_a_row_below_the_threshold_goes_to_other():
    fit = pydiscrim.discrim(sample(3), "g", threshold=0.8, out=True, list=True)
    doubtful = fit.datasets["out"][CLASSES].max(axis=1) < 0.8
    assert 0 < doubtful.sum() < 36
    assert fit.datasets["out"]._INTO_.isna().equals(doubtful)
    assert (fit.tables["PostResub"].Mark == "@").tolist() == doubtful.tolist()


def test_error_rates_are_weighted_by_the_priors():
    frame, priors = sample(3), {"A": 0.6, "B": 0.3, "C": 0.1}
    fit = pydiscrim.discrim(frame, "g", priors=priors, out=True, posterr=True)
    out, q = fit.datasets["out"], pd.Series(priors)
    rates = (out._INTO_ != out.g).groupby(out.g).mean()
    assert_allclose(figures(fit.tables["ErrorResub"])[0], [*rates, rates @ q])
    best, shares = out[CLASSES].max(axis=1), out.g.map(q / out.g.value_counts())
    for row, weights in enumerate([shares, 1 / len(out)]):
        expected = 1 - (best * weights).groupby(out._INTO_).sum() / q
        assert_allclose(figures(fit.tables["PostErrResub"])[row], [*expected, expected @ q])


def test_the_distance_rule_ignores_determinants_and_priors():
    frame = sample(4)
    fit = pydiscrim.discrim(frame, "g", method="distance", pool="no", priors="prop", out=True)
    distances = {
        name: ((gaps := frame[X] - rows.mean()) @ np.linalg.inv(rows.cov()) * gaps.values).sum(
            axis=1
        )
        for name, rows in frame.groupby("g")[X]
    }
    assert list(fit.datasets["out"]._INTO_) == list(pd.DataFrame(distances).idxmin(axis=1))


def test_scores_and_pairwise_functions_come_from_the_linear_function():
    frame = sample(5)
    fit = pydiscrim.discrim(frame, "g", priors="prop", pairwise=True, scores=True, out=True)
    function = figures(fit.tables["LinearDiscFunc"])
    assert_allclose(figures(fit.tables["PairwiseFunc"])[:, 1], function[:, 0] - function[:, 2])
    scores = function[0] + frame[X].to_numpy() @ function[1:]
    assert_allclose(fit.datasets["out"][["Sc_A", "Sc_B", "Sc_C"]], scores)
    assert_allclose(fit.datasets["out"][CLASSES], normalized(np.exp(scores)))


def test_canonical_scores_are_centred_with_a_unit_pooled_covariance():
    out = pydiscrim.candisc(sample(6), "g", out=True).datasets["out"]
    scores = out[["Can1", "Can2"]]
    within = scores - scores.groupby(out.g).transform("mean")
    assert_allclose(within.T @ within / 33, np.eye(2), atol=1e-10)
    assert_allclose(scores.mean(), 0, atol=1e-10)
    assert out.Can3.isna().all()


def test_each_by_group_is_an_analysis_of_its_own():
    parts = [sample(seed).assign(site=seed) for seed in (1, 2)]
    expected = np.vstack([posteriors(part) for part in parts])
    assert_allclose(posteriors(pd.concat(parts[::-1]), by="site"), expected)


@pytest.mark.parametrize("pool", ["yes", "no"])
def test_frequencies_and_weights_multiply(pool):
    frame = sample().assign(f=np.arange(36) % 3 + 1, w=np.arange(36) % 5 + 0.5)
    repeated = posteriors(frame.loc[frame.index.repeat(frame.f)], weight="w", pool=pool)
    counted = posteriors(frame, freq="f", weight="w", pool=pool)
    assert_allclose(counted.repeat(frame.f, axis=0), repeated, atol=1e-9)


@pytest.mark.parametrize(
    ("pool", "sizes"),
    [("no", (4, 4, 4)), ("no", (3, 3, 3)), ("yes", (2, 2, 2)), ("yes", (3, 3, 3))],
)
def test_cross_validation_of_singular_matrices_equals_refitting(pool, sizes):
    frame, singular = sample(7, sizes, 3), 0.001
    frame[X] = frame[X] - 0.9 * frame.groupby("g")[X].transform("mean")  # So that they overlap.
    x, scale = frame[X].to_numpy(), frame[X].std().to_numpy()

    def score(gap, sscp, df):
        values, vectors = np.linalg.eigh(sscp / df / np.outer(scale, scale))
        null = values < 1e-12
        values[null] = singular * values[~null].mean()
        return -0.5 * ((gap / scale @ vectors) ** 2 @ (1 / values) + np.log(values).sum())

    expected = []
    for row in frame.index:
        groups = [rows.to_numpy() for _, rows in frame.drop(row).groupby("g")[X]]
        own = [((g - g.mean(axis=0)).T @ (g - g.mean(axis=0)), len(g) - 1) for g in groups]
        used = own if pool == "no" else [tuple(map(sum, zip(*own, strict=True)))] * 3
        expected.append(
            [score(x[row] - g.mean(axis=0), *s) for g, s in zip(groups, used, strict=True)]
        )
    found = posteriors(frame, pool=pool, singular=singular)[:, 3:]
    assert_allclose(found, softmax(expected, axis=1), rtol=1e-5, atol=1e-250)


def test_a_class_that_the_test_data_lack_is_left_out_of_the_total_error():
    frame, priors = sample(3), {"A": 0.6, "B": 0.3, "C": 0.1}
    fit = pydiscrim.discrim(frame, "g", priors=priors, testdata=frame[frame.g != "B"])
    a, b, c, total = figures(fit.tables["ErrorTestClass"])[0]
    assert np.isnan(b)
    assert 0 < total == pytest.approx((0.6 * a + 0.1 * c) / 0.7)
