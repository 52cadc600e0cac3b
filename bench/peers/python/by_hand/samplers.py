"""Samplers that fill x, compiled by numba.

Their source is a numpy Generator or, for "numba-inline", four words of SFC64 state:
numba reaches a Generator through a function pointer, which costs several times the draw itself.
"""
import math
from collections.abc import Callable

import numpy as np

from by_hand.vector_math import fast, simd_log, sin_cos_pi

Source = np.random.Generator | np.ndarray


@fast
def generator_uniforms(g: np.random.Generator, x: np.ndarray) -> None:
    for i in range(x.size):
        x[i] = 1 - g.random()


@fast
def generator_normals(g: np.random.Generator, x: np.ndarray) -> None:
    for i in range(x.size):
        x[i] = g.standard_normal()


@fast
def inline_uniforms(state: np.ndarray, x: np.ndarray) -> None:
    a, b, c, count, u64 = state[0], state[1], state[2], state[3], np.uint64
    for i in range(x.size):
        t = a + b + count
        a, b, c, count = b ^ (b >> u64(11)), c + (c << u64(3)), (c << u64(24) | c >> u64(40)) + t, count + u64(1)
        x[i] = (np.int64(t >> u64(11)) + 1) * 2.0**-53
    state[0], state[1], state[2], state[3] = a, b, c, count


@fast
def inline_normals(state: np.ndarray, x: np.ndarray) -> None:
    """Box-Muller, which vectorises; x.size is even."""
    inline_uniforms(state, x)
    u, v = x[: x.size // 2], x[x.size // 2 :]
    for i in range(u.size):
        radius = math.sqrt(-2 * simd_log(u[i]))
        sin, cos = sin_cos_pi(v[i] - 0.5)
        u[i], v[i] = radius * 2 * sin * cos, radius * (cos * cos - sin * sin)


def sampler(family: str, uniforms: Callable, normals: Callable) -> Callable:
    def normal(g: Source, x: np.ndarray, mean: float, sd: float) -> None:
        normals(g, x)
        for i in range(x.size):
            x[i] = mean + sd * x[i]

    def exponential(g: Source, x: np.ndarray, rate: float) -> None:
        uniforms(g, x)
        for i in range(x.size):
            x[i] = -simd_log(x[i]) / rate

    def poisson(g: Source, x: np.ndarray, lam: float) -> None:
        """Inversion with a guide table: one uniform a draw, where g.poisson uses lambda + 1."""
        cdf = np.cumsum(
            np.array([math.exp(k * math.log(lam) - lam - math.lgamma(k + 1)) for k in range(int(5 * lam) + 20)])
        )
        cdf[-1] = 1
        guide = np.searchsorted(cdf, np.arange(257) / 256).astype(np.uint32)
        uniforms(g, x)
        for i in range(x.size):
            k = guide[np.uint32(x[i] * 256)]
            while x[i] > cdf[k]:
                k = np.uint32(k + 1)
            x[i] = k

    def gamma(g: Source, x: np.ndarray, shape: float, rate: float) -> None:
        """Marsaglia and Tsang (shape >= 1), 256 candidates at a time."""
        d, z, u, filled = shape - 1 / 3, np.empty(256), np.empty(256), 0
        c = 1 / math.sqrt(9 * d)
        while filled < x.size:
            normals(g, z)
            uniforms(g, u)
            for i in range(256):
                v = max((1 + c * z[i]) ** 3, 1e-300)
                z[i] = d * v / rate * (simd_log(u[i]) < z[i] * z[i] / 2 + d * (1 - v + simd_log(v)))
            for i in range(min(256, x.size - filled)):
                x[filled] = z[i]
                filled += z[i] > 0

    def weibull(g: Source, x: np.ndarray, shape: float, scale: float) -> None:
        """On the log scale, which is all the fit needs."""
        uniforms(g, x)
        for i in range(x.size):
            x[i] = math.log(scale) + simd_log(-simd_log(x[i])) / shape

    def cauchy(g: Source, x: np.ndarray, m: float, s: float) -> None:
        uniforms(g, x)
        for i in range(x.size):
            sin, cos = sin_cos_pi(x[i] - 0.5)
            x[i] = m + s * sin / cos

    return fast({f.__name__: f for f in (normal, exponential, poisson, gamma, weibull, cauchy)}[family])
