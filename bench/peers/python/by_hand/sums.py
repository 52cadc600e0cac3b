"""One pass over the data collects the few sums from which assemble.py makes the derivatives."""
import math
from collections.abc import Callable

import numpy as np

from by_hand.vector_math import BLOCK, fast


def numba_sums(family: str, exp: Callable, log: Callable) -> Callable:
    def weibull(x: np.ndarray, k: float, scale: float) -> tuple[float, ...]:
        sl = s0 = s1 = s2 = 0.0
        for i in range(x.size):
            l = log(x[i] / scale)
            t = exp(k * l)
            sl += l
            s0 += t
            s1 += t * l
            s2 += t * l * l
        return sl, s0, s1, s2

    def logistic(x: np.ndarray, m: float, s: float) -> tuple[float, ...]:
        rho = sg = szg = sh = szh = szzh = 0.0
        for start in range(0, x.size, 256):  # one log for each product of 256 terms
            block, product = x[start : start + 256], 1.0
            for i in range(block.size):
                z = (block[i] - m) / s
                e = exp(-abs(z))
                g = math.copysign((1 - e) / (1 + e), z)
                h = 0.5 - 0.5 * g * g
                product *= 1 + e
                rho += abs(z)
                sg += g
                szg += z * g
                sh += h
                szh += z * h
                szzh += z * z * h
            rho += 2 * log(product)
        return rho, sg, szg, sh, szh, szzh

    def student(x: np.ndarray, m: float, s: float, df: float) -> tuple[float, ...]:
        a = sw = szw = sww = szww = 0.0
        for i in range(x.size):
            z = (x[i] - m) / s
            w = 1 / (df + z * z)
            a += log(1 + z * z / df)
            sw += w
            szw += z * w
            sww += w * w
            szww += z * w * w
        return a, sw, szw, sww, szww

    return fast({"weibull": weibull, "logistic": logistic, "studentT": student}[family])


def numpy_sums(family: str) -> Callable:
    def weibull(x: np.ndarray, k: float, scale: float) -> tuple[float, ...]:
        l = np.log(x * (1 / scale))
        t = np.exp(k * l)
        return l.sum(), t.sum(), t @ l, (t * l) @ l

    def logistic(x: np.ndarray, m: float, s: float) -> tuple[float, ...]:
        z = (x - m) * (1 / s)
        a = np.abs(z)
        d = 1 + np.exp(-a)
        g = np.copysign(2 / d - 1, z)
        h = 0.5 - 0.5 * g * g
        return a.sum() + 2 * np.log(d).sum(), g.sum(), z @ g, h.sum(), z @ h, (z * h) @ z

    def student(x: np.ndarray, m: float, s: float, df: float) -> tuple[float, ...]:
        z = (x - m) * (1 / s)
        d = df + z * z
        w = 1 / d
        return np.log(d).sum() - x.size * math.log(df), w.sum(), z @ w, w @ w, (z * w) @ w

    f = {"weibull": weibull, "logistic": logistic, "studentT": student}[family]
    return lambda x, *at: np.sum([f(x[i : i + BLOCK], *at) for i in range(0, x.size, BLOCK)], axis=0)
