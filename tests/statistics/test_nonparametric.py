"""Neighbours and kernels, against plain and slow calculations."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from support import sample

import pydiscrim

CLASSES = ["A", "B", "C"]
SHAPES = {
    "uniform": lambda u: 1.0 * (u <= 1),
    "epanechnikov": lambda u: (1 - u).clip(0),
    "biweight": lambda u: (1 - u).clip(0) ** 2,
    "triweight": lambda u: (1 - u).clip(0) ** 3,
    "normal": lambda u: np.exp(-u / 2),
}
seeds, metrics = st.integers(0, 10**6), st.sampled_from(["full", "diagonal", "identity"])


def matrices(frame, metric, pool):
    groups = [rows.drop(columns="g").to_numpy() for _, rows in frame.groupby("g")]
    own = [np.atleast_2d(np.cov(rows.T)) for rows in groups]
    pooled = sum(s * (len(g) - 1) for s, g in zip(own, groups, strict=True)) / (len(frame) - 3)
    simplify = {"diagonal": lambda s: np.diag(np.diag(s)), "identity": lambda s: np.eye(len(s))}
    return [simplify.get(metric, np.array)(s if pool == "no" else pooled) for s in own]


def squared_distances(frame, matrix):
    x = frame.drop(columns="g")
    return cdist(x, x, "mahalanobis", VI=np.linalg.inv(matrix)) ** 2


def check(frame, masses, **options):
    """`masses(others)` gives each row's mass in each class, from the points that it may use."""
    made = pydiscrim.discrim(frame, "g", method="npar", out=True, outcross=True, **options).datasets
    members = pd.get_dummies(frame.g).to_numpy(float)
    everyone = np.ones((len(frame), len(frame)), bool)
    for name, others in (("out", everyone), ("outcross", ~np.eye(len(frame), dtype=bool))):
        density = masses(others, members) / (others @ members)
        with np.errstate(invalid="ignore"):
            expected = density / density.sum(axis=1, keepdims=True)
        assert_allclose(made[name][CLASSES], expected, atol=1e-8)
        leaders = (expected >= expected.max(axis=1, keepdims=True) - 1e-8).sum(axis=1)
        assert list(made[name]._INTO_.isna()) == list(leaders != 1)


def check_neighbours(frame, k, metric="full"):
    distances = squared_distances(frame, matrices(frame, metric, "yes")[0])

    def votes(others, members):
        usable = np.where(others, distances, np.inf)
        return (usable <= np.sort(usable)[:, [k - 1]] * (1 + 1e-10)) @ members

    check(frame, votes, k=k, metric=metric)


@given(seeds, st.integers(1, 12), metrics, st.booleans())
def test_neighbours_with_and_without_ties(seed, k, metric, coarse):
    check_neighbours(sample(seed).round(0 if coarse else 12), k, metric)


@pytest.mark.parametrize(("p", "decimals"), [(1, 1), (2, 12), (6, 0), (12, 12)])
def test_neighbours_in_a_tree_of_many_cells(p, decimals):
    check_neighbours(sample(p, (700, 800, 900), p).round(decimals), 5)


def test_kprop_is_a_share_of_the_rows():
    listing = pydiscrim.discrim(sample(), "g", method="npar", kprop=0.2).listing
    assert listing == pydiscrim.discrim(sample(), "g", method="npar", k=7).listing


def check_kernel(frame, kernel, r, metric="full", pool="yes"):
    def sums(others, members):
        heights = [
            (SHAPES[kernel](squared_distances(frame, s) / r**2) * others)
            @ members[:, t]
            / np.sqrt(np.linalg.det(s))
            for t, s in enumerate(matrices(frame, metric, pool))
        ]
        return np.array(heights).T

    check(frame, sums, kernel=kernel, r=r, metric=metric, pool=pool)


@pytest.mark.parametrize("kernel", SHAPES)
@given(seeds, st.sampled_from([0.7, 1.9]), metrics, st.sampled_from(["yes", "no"]))
def test_kernels(kernel, seed, r, metric, pool):
    check_kernel(sample(seed), kernel, r, metric, pool)


@pytest.mark.parametrize("kernel", ["biweight", "normal"])
def test_kernels_in_a_tree_of_many_cells(kernel):
    check_kernel(sample(1, (600, 700, 300), 4), kernel, 0.8)


@pytest.mark.parametrize("pool", ["yes", "no"])
@pytest.mark.parametrize("kernel", SHAPES)
def test_densities_integrate_to_one(kernel, pool):
    ticks = np.linspace(-12, 12, 241)
    grid = pd.DataFrame(np.reshape(np.meshgrid(ticks, ticks), (2, -1)).T, columns=["x1", "x2"])
    options = {"method": "npar", "kernel": kernel, "r": 1.2, "pool": pool, "noprint": True}
    fit = pydiscrim.discrim(sample(0, p=2), "g", testdata=grid, testoutd=True, **options)
    assert_allclose(fit.datasets["testoutd"][CLASSES].sum() * 0.1**2, 1, atol=5e-3)


def test_a_row_far_from_every_point_still_goes_to_the_nearest_class():
    frame = pd.DataFrame({"x": [0, 1, 2, 10, 11, 12.0], "g": list("AAABBB")})
    fit = pydiscrim.discrim(frame, "g", method="npar", kernel="normal", r=0.1)
    assert list(fit.predict(pd.DataFrame({"x": [-500, 500]}))._INTO_) == ["A", "B"]


def test_the_density_of_neighbours_is_their_share_over_the_length_that_holds_them():
    frame = pd.DataFrame({"x": [0, 1, 4, 2, 9, 12.0], "g": list("AAABBB")})
    fit = pydiscrim.discrim(frame, "g", method="npar", k=3, outd=True)
    assert_allclose(fit.datasets["outd"].loc[0, ["A", "B"]].astype(float), [2 / 3 / 4, 1 / 3 / 4])
