"""python make_mixtures.py > ../mixtures.json: scikit-learn's EM, and standard errors from mpmath's derivatives."""
import json
import warnings

import mpmath as mp
import numpy as np
from sklearn.mixture import GaussianMixture

STEPS = 15
mp.mp.dps = 30
rng = np.random.default_rng(7)
warnings.simplefilter("ignore")  # a run of fixed length is reported as not having converged


def describe(model: GaussianMixture, x: np.ndarray) -> dict:
    full = model.covariance_type == "full"
    return {
        "weights": model.weights_,
        "means": model.means_,
        "covariances": model.covariances_ if full else np.array([np.diag(row) for row in model.covariances_]),
        "logLikelihood": model.score(x) * len(x),
        "bic": model.bic(x),
    }


def standard_errors(model: GaussianMixture, x: np.ndarray) -> dict:
    """By the inverse of a numerical Hessian in all weights but the last, the means and the variances."""
    k = model.n_components

    def log_likelihood(*theta: mp.mpf) -> mp.mpf:
        weights = [*theta[:k - 1], 1 - sum(theta[:k - 1])]
        parts = list(zip(weights, theta[k - 1:2 * k - 1], map(mp.sqrt, theta[2 * k - 1:])))
        return mp.fsum(mp.log(sum(w * mp.npdf(value, mean, sd) for w, mean, sd in parts)) for value in x[:, 0])

    theta = [*model.weights_[:-1], *model.means_.flat, *model.covariances_.flat]
    axes = np.eye(len(theta), dtype=int)
    hessian = [[float(mp.diff(log_likelihood, theta, (a + b).tolist())) for a in axes] for b in axes]
    covariance = np.linalg.inv(-np.array(hessian))
    se = np.sqrt(np.diag(covariance))
    last = np.sqrt(covariance[:k - 1, :k - 1].sum())
    return {"weights": [*se[:k - 1], last], "means": se[k - 1:2 * k - 1], "covariances": se[2 * k - 1:]}


def make_case(name: str, n: int, k: int, d: int, distance: float, kind: str) -> dict:
    centres = distance * (rng.normal(size=(k, d)) if d > 1 else np.arange(k)[:, None])
    roots = np.eye(d) + 0.3 * rng.normal(size=(k, d, d))
    labels = rng.integers(k, size=n)
    x = (centres[labels] + (roots[labels] @ rng.normal(size=(n, d, 1)))[..., 0]).round(2)
    start = {"weights": np.full(k, 1 / k), "means": centres.round()[::-1], "covariances": [2 * np.eye(d)] * k}

    def run(steps: int) -> GaussianMixture:
        return GaussianMixture(
            k, covariance_type=kind, tol=0, reg_covar=0, max_iter=steps, init_params="random_from_data",
            weights_init=start["weights"], means_init=start["means"],
            precisions_init=np.linalg.inv(start["covariances"]) if kind == "full" else np.full((k, d), 0.5),
        ).fit(x)

    stepped, limit = run(STEPS), run(10_000)
    defaults = [GaussianMixture(k, covariance_type=kind, random_state=seed).fit(x) for seed in range(3)]
    return {
        "id": name,
        "columns": x.T,
        "covariance": "full" if kind == "full" else "diagonal",
        "start": start,
        "steps": STEPS,
        "stepped": describe(stepped, x),
        "responsibilities": stepped.predict_proba(x[:5]).T,
        "logPdf": stepped.score_samples(x[:5]),
        "labels": stepped.predict(x[:20]),
        "limit": describe(limit, x),
        "se": standard_errors(limit, x) if d == 1 else None,
        "defaultLogLikelihood": max(model.score(x) for model in defaults) * n,
    }


cases = [
    make_case("overlapping", 301, 2, 1, 2, "full"),
    make_case("three", 150, 3, 1, 4, "full"),
    make_case("plane", 263, 3, 2, 2, "full"),
    make_case("space", 200, 2, 4, 1, "full"),
    make_case("diagonal", 201, 4, 3, 2.5, "diag"),
]
lines = (json.dumps(case, separators=(",", ":"), default=lambda array: array.tolist()) for case in cases)
print("[\n" + ",\n".join(lines) + "\n]")
