"""python make_glm_hard.py > ../glm-hard.json: ill-conditioned and extreme regressions, solved by mpmath."""
import json

import mpmath as mp
import numpy as np

mp.mp.dps = 500  # the columns differ in size by 200 digits
rng = np.random.default_rng(7)
MEANS = {"gaussian": lambda eta: eta, "poisson": mp.exp, "binomial": lambda eta: 1 / (1 + mp.exp(-eta))}
VARIANCES = {"gaussian": lambda mu: 1, "poisson": lambda mu: mu, "binomial": lambda mu: mu * (1 - mu)}


def solve(name: str, family: str, y: np.ndarray, **x: np.ndarray) -> dict:
    """Newton's method with the canonical link. No step moves a linear predictor near the data by more than 2."""
    rows = mp.matrix(np.column_stack([np.ones(len(y)), *x.values()]).tolist())
    values = mp.matrix(y.astype(float).tolist())
    beta = mp.matrix(rows.cols, 1)
    for _ in range(500):
        eta = rows * beta
        mu = eta.apply(MEANS[family])
        weighted = mp.matrix([[rows[i, j] * VARIANCES[family](mu[i]) for j in range(rows.cols)] for i in range(len(y))])
        covariance = (rows.T * weighted) ** -1
        step = covariance * (rows.T * (values - mu))
        length = max(abs(change) / (1 + abs(now)) for change, now in zip(rows * step, eta))
        beta += step * (1 if family == "gaussian" else min(1, 0.5 / (length + mp.eps)))
        if length < 1e-30:
            break
    else:
        raise ArithmeticError(name)
    dispersion = mp.norm(values - mu) ** 2 / (rows.rows - rows.cols) if family == "gaussian" else 1
    first = rows[0, :]
    return {
        "id": name,
        "spec": {"family": family, "y": y.tolist(), "x": {key: column.tolist() for key, column in x.items()}},
        "coefficients": [float(value) for value in beta],
        "se": [float(mp.sqrt(dispersion * covariance[j, j])) for j in range(rows.cols)],
        "firstLink": float(eta[0]),
        "firstLinkSe": float(mp.sqrt(dispersion * (first * covariance * first.T)[0])),
    }


year = np.arange(1995.0, 2025)
t = (year - 2010) / 10
noise = rng.normal(size=30).round(3)
coins = (rng.random(30) < 1 / (1 + np.exp(-t))).astype(int)
counts = rng.poisson(np.exp(2 + t - t * t / 2))
steps = (t > 0).astype(int)
cases = [
    solve("year-squared-poisson", "poisson", counts, year=year, square=year**2),
    solve("year-squared-binomial", "binomial", coins, year=year, square=year**2),
    solve("year-cubed-gaussian", "gaussian", t * t + noise, year=year, square=year**2, cube=year**3),
    solve("nearly-equal-columns", "poisson", counts, a=t, b=t + 1e-6 * noise),
    solve("timestamps", "binomial", coins, time=1.7e12 + 1000 * year),
    solve("mixed-units", "poisson", counts, small=1e-100 * t, large=1e100 * noise),
    solve("outlying-column", "binomial", np.append(coins, 1), dose=np.append(t, 1e9)),
    solve("outlying-zero-count", "poisson", np.append(counts, 0), dose=np.append(t, -1e7)),
    solve("barely-overlapping", "binomial", np.append(steps, [1, 0]), dose=np.append(t, [0.05, 0.05 + 1e-7])),
    solve("steep", "binomial", np.append(steps, [1, 0, 1, 0]), dose=np.append(t, 0.05 + 1e-4 * np.arange(4))),
    solve("huge-counts", "poisson", rng.poisson(np.exp(22 + 3 * t)), dose=t),
    solve("counts-from-0-to-1e9", "poisson", rng.poisson(np.exp(2 + 13 * t)), dose=t),
]
print("[\n" + ",\n".join(json.dumps(case, separators=(",", ":")) for case in cases) + "\n]")
