"""Skew-normal fits to normal samples, whose likelihood has a point of inflection at a shape of 0.

    python generate/make_skew_normal.py > skew-normal.json
"""
import json

import numpy as np
from scipy import optimize, stats

# The size and the seed of each sample.
SAMPLES = [(6, 1), (6, 21), (12, 1), (12, 5), (20, 6), (20, 8), (150, 3), (150, 34), (200, 1), (200, 2)]
SHAPES = np.sinh(np.linspace(-7, 7, 140))


def profile(x, shape):
    """The greatest log-likelihood at a shape, and its location and scale. It is concave in these variables."""
    def loss(v):
        return -np.sum(stats.skewnorm.logpdf(v[1] * x - v[0], shape) + np.log(v[1]))
    best = optimize.minimize(loss, [-np.sign(shape), 0.5], method='Nelder-Mead', bounds=[(None, None), (1e-3, None)],
                             options={'xatol': 1e-10, 'fatol': 1e-13, 'maxiter': 5000, 'maxfev': 5000})
    return -best.fun, best.x[0] / best.x[1], 1 / best.x[1]


def case(n, seed):
    x = np.random.default_rng(seed).normal(size=n).round(2)
    k = np.argmax([profile(x, shape)[0] for shape in SHAPES])
    if k in (0, len(SHAPES) - 1):
        return {'data': x.tolist(), 'limit': 'Infinity' if k else '-Infinity'}
    shape = optimize.minimize_scalar(lambda a: -profile(x, a)[0], bracket=SHAPES[k - 1:k + 2], tol=1e-9).x
    value, location, scale = profile(x, shape)
    params = {'location': location, 'scale': scale, 'shape': shape}
    return {'data': x.tolist(), 'logLikelihood': value, 'params': params}


print(json.dumps([case(n, seed) for n, seed in SAMPLES]))
