"""Simulations in numpy, vectorised across a block of replicates."""
import math
from collections.abc import Callable

import numpy as np

from by_hand.estimators import TOL, gamma_shape
from by_hand.vector_math import BLOCK


def column_dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->j", a, b)


def normal(g: np.random.Generator, n: int, reps: int, mean: float, sd: float) -> tuple[np.ndarray, ...]:
    x = g.normal(mean, sd, (n, reps))
    m = x.mean(0)
    return m, np.sqrt(column_dot(x, x) / n - m * m)


def exponential(g: np.random.Generator, n: int, reps: int, rate: float) -> tuple[np.ndarray, ...]:
    return (rate / g.standard_exponential((reps, n)).mean(1),)


def poisson(g: np.random.Generator, n: int, reps: int, lam: float) -> tuple[np.ndarray, ...]:
    return (g.poisson(lam, (reps, n)).mean(1),)


def gamma(g: np.random.Generator, n: int, reps: int, shape: float, rate: float) -> tuple[np.ndarray, ...]:
    x = g.gamma(shape, 1 / rate, (n, reps))
    m = x.mean(0)
    a = gamma_shape(np.log(m) - np.log(x).mean(0))
    return a, a / m


def weibull(g: np.random.Generator, n: int, reps: int, shape: float, scale: float) -> tuple[np.ndarray, ...]:
    l = math.log(scale) + np.log(g.standard_exponential((n, reps))) * (1 / shape)
    mean = l.mean(0)
    l -= mean
    ll = l * l
    k = math.pi / np.sqrt(6 * ll.mean(0))
    for _ in range(50):
        t = np.exp(k * l)
        s0, s1, s2 = t.sum(0), column_dot(t, l), column_dot(t, ll)
        step = (1 / k - s1 / s0) / (1 / k**2 + s2 / s0 - (s1 / s0) ** 2)
        k += step
        if np.abs(step / k).max() < TOL:
            break
    return k, np.exp(mean + np.log((s0 + step * s1) / n) / k)


def cauchy(g: np.random.Generator, n: int, reps: int, m: float, s: float) -> tuple[np.ndarray, ...]:
    """fit_cauchy's Newton step, from the quartiles."""
    x = np.sort(m + s * np.tan(math.pi * (g.random((reps, n)) - 0.5))).T.copy()
    m, s = x[n // 2], (x[3 * n // 4] - x[n // 4]) / 2
    for _ in range(50):
        z = (x - m) * (1 / s)
        w = 1 / (1 + z * z)
        zw = z * w
        sw, szw = w.mean(0), zw.mean(0)
        a = 1 - 2 * sw - 2j * szw
        b = 1 - 8 * (sw - column_dot(w, w) / n) - 4j * (szw - 2 * column_dot(zw, w) / n)
        a = (a + b * a.conj()) / (1 - abs(b) ** 2)
        move = 1j * s * (1 + a) / (1 - a)
        m, s = m + move.real, move.imag
        if abs(a).max() < TOL:
            break
    return m, s


def numpy_study(family: str) -> Callable:
    f = {f.__name__: f for f in (normal, exponential, poisson, gamma, weibull, cauchy)}[family]

    def study(g: np.random.Generator, n: int, reps: int, *params: float) -> np.ndarray:
        size = 2 * BLOCK // n
        return np.hstack([f(g, n, min(size, reps - i), *params) for i in range(0, reps, size)])

    return study
