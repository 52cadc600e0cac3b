"""Writes samplers.json: for each sampler and its parameters, rows [x, P(X <= x)] from tail to tail."""
import json
import math
from pathlib import Path

import mpmath as mp
from scipy import stats

LOWER = [1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.05, 0.15, 0.3, 0.45]
LEVELS = LOWER + [0.5] + [1 - p for p in reversed(LOWER)]
SCORES = stats.norm.ppf(LEVELS)


def quantiles(distribution, low=-math.inf, high=math.inf):
    return [(x, distribution.cdf(x)) for x in sorted(set(distribution.ppf(LEVELS))) if low < x < high]


def nearly_normal(mean, sd):
    """For parameters of 1e15, where the skewness moves no probability by 1e-7."""
    return [(mean + sd * z, p) for z, p in zip(SCORES, LEVELS)]


def log_gamma(shape):
    """A quantile that underflows is placed by P(X <= x) ~ x^shape."""
    points = [math.log(x) if x > 1e-300 else math.log(p) / shape for p in LEVELS for x in [stats.gamma.ppf(p, shape)]]
    exact = lambda y: mp.gammainc(shape, 0, mp.exp(y), regularized=True)
    cdf = lambda y: exact(y) if y > -700 else mp.exp(shape * y) / mp.gamma(shape + 1)
    return [(y, cdf(y)) for y in sorted(points)]


def von_mises(concentration):
    density = lambda t: mp.exp(concentration * (mp.cos(t) - 1))
    area = lambda x: mp.quad(density, mp.linspace(0, x, 20))
    return [(x, 0.5 + area(x) / (2 * area(mp.pi))) for x in stats.vonmises.ppf(LEVELS, concentration)]


CASES = [
    ("uniform", [0, 1], quantiles(stats.uniform())),
    ("uniform", [-1e308, 1e308], [(1e308 * (2 * p - 1), p) for p in LEVELS]),
    ("scalarUniform", [], quantiles(stats.uniform())),
    ("normal", [3, 2], quantiles(stats.norm(3, 2))),
    ("exponential", [0.25], quantiles(stats.expon(0, 0.25))),
    ("cauchy", [-1, 3], quantiles(stats.cauchy(-1, 3))),
    *[("gamma", [a, 3], quantiles(stats.gamma(a, 0, 3), 1e-300)) for a in (0.002, 0.4, 1, 2.5, 300)],
    ("gamma", [1e15, 1], nearly_normal(1e15, 1e15**0.5)),
    *[("logGamma", [a], log_gamma(a)) for a in (1e-300, 0.002, 0.7, 4)],
    *[("beta", p, quantiles(stats.beta(*p), 1e-300, 1 - 1e-12)) for p in ([2, 5], [0.3, 4], [0.5, 0.7], [2e-3, 1e-3])],
    ("beta", [1e-300, 3e-300], [(0, 0.75), (1 - 1e-12, 0.75)]),
    ("vonMises", [0], quantiles(stats.uniform(-math.pi, 2 * math.pi))),
    *[("vonMises", [k], von_mises(k)) for k in (0.3, 2, 40)],
    ("vonMises", [1e15], nearly_normal(0, 1e15**-0.5)),
    *[("poisson", [m], quantiles(stats.poisson(m))) for m in (1e-4, 4, 230, 16384, 16385.5)],
    ("poisson", [1e15], nearly_normal(1e15, 1e15**0.5)),
    *[("scalarPoisson", [m], quantiles(stats.poisson(m))) for m in (0.01, 9.9, 10, 47.3)],
    *[("binomial", p, quantiles(stats.binom(*p))) for p in ([1, 0.3], [20, 0.7], [3000, 0.5], [10**6, 0.9])],
    ("binomial", [1e15, 3e-15], quantiles(stats.poisson(3))),
    ("binomial", [1e15, 0.2], nearly_normal(2e14, 1.6e14**0.5)),
    *[("scalarBinomial", p, quantiles(stats.binom(*p))) for p in ([3, 0.8], [19, 0.5], [20, 0.5], [900, 0.012])],
    ("scalarBinomial", [1e15, 3e-15], quantiles(stats.poisson(3))),
]

table = [{"sampler": s, "parameters": p, "cdf": [[float(x), float(f)] for x, f in rows]} for s, p, rows in CASES]
Path(__file__).parent.parent.joinpath("samplers.json").write_text(json.dumps(table, separators=(",", ":")) + "\n")
