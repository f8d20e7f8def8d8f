"""The same work in scikit-learn: peer.py RULE FILE. It prints the number of errors.

The linear and quadratic rules only fit and predict. The others leave one out, as SAS does.
"""

import sys

import numpy as np
import pandas as pd

K, RADIUS, BLOCK = 5, 0.8, 1000


def normal_theory(rule: str, x: np.ndarray, g: np.ndarray) -> np.ndarray:
    from sklearn import discriminant_analysis as rules

    priors = np.full(g.max() + 1, 1 / (g.max() + 1))
    if rule == "linear":
        model = rules.LinearDiscriminantAnalysis(solver="lsqr", priors=priors)
    else:
        model = rules.QuadraticDiscriminantAnalysis(priors=priors)
    return model.fit(x, g).predict(x)


def nonparametric(rule: str, x: np.ndarray, g: np.ndarray) -> np.ndarray:
    members = np.eye(g.max() + 1)[g]
    within = x - members @ (members.T @ x / members.sum(axis=0)[:, None])
    pooled = within.T @ within / (len(x) - members.shape[1])
    z = x @ np.linalg.inv(np.linalg.cholesky(pooled)).T
    if rule == "kernel":
        from sklearn.metrics.pairwise import rbf_kernel

        blocks = (z[start : start + BLOCK] for start in range(0, len(z), BLOCK))
        sums = [rbf_kernel(block, z, gamma=0.5 / RADIUS**2) @ members for block in blocks]
        mass = np.vstack(sums) - members
    else:
        from sklearn.neighbors import NearestNeighbors

        search = NearestNeighbors(n_neighbors=K, algorithm=rule, n_jobs=-1).fit(z)
        mass = members[search.kneighbors(return_distance=False)].sum(axis=1)
    return (mass / (members.sum(axis=0) - members)).argmax(axis=1)


def main(rule: str, path: str) -> None:
    frame = pd.read_csv(path)
    g = pd.factorize(frame.pop("g" if "g" in frame else "Species"))[0]
    classify = normal_theory if rule in ("linear", "quadratic") else nonparametric
    print((classify(rule, frame.to_numpy(float), g) != g).sum())


if __name__ == "__main__":
    main(*sys.argv[1:])
