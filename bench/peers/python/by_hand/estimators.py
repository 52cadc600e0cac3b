"""Maximum-likelihood estimates of one sample, compiled by numba."""
import math

import numpy as np

from by_hand.vector_math import fast, simd_exp

TOL = 1e-5  # a Newton step this small leaves an error near 1e-10


def gamma_shape(s: float | np.ndarray) -> float | np.ndarray:
    """Solves log(a) - digamma(a) = s by Minka's Newton step, for an array or, compiled, a number."""
    a = (3 - s + np.sqrt((s - 3) ** 2 + 24 * s)) / (12 * s)
    for _ in range(2):  # the start is within 1.5%; two steps reach 1e-9
        i = 1 / (a + 8)
        j = i * i
        f = np.log(a * i) + i / 2 + j * (1 / 12 - j * (1 / 120 - j * (1 / 252 - j / 240))) - s
        d = 1 / a - i - j / 2 - i * j * (1 / 6 - j * (1 / 30 - j / 42))
        for k in range(8):
            t = 1 / (a + k)
            f, d = f + t, d - t * t
        a = 1 / (1 / a + f / (a * a * d))
    return a


compiled_gamma_shape = fast(gamma_shape)


@fast
def fit_weibull(l: np.ndarray) -> tuple[float, ...]:
    """Newton on the profile likelihood of the shape; l = log(x) is centred in place."""
    n, mean, ss = l.size, l.mean(), 0.0
    for i in range(n):
        l[i] -= mean
        ss += l[i] * l[i]
    k = math.pi / math.sqrt(6 * ss / n)
    for _ in range(50):
        s0 = s1 = s2 = 0.0
        for i in range(n):
            t = simd_exp(k * l[i])
            s0 += t
            s1 += t * l[i]
            s2 += t * l[i] * l[i]
        step = (1 / k - s1 / s0) / (1 / k**2 + s2 / s0 - (s1 / s0) ** 2)
        k += step
        if abs(step) < TOL * k:
            break
    return k, math.exp(mean + math.log((s0 + step * s1) / n) / k)


@fast
def fit_cauchy(x: np.ndarray) -> tuple[float, ...]:
    """The MLE g = m + is makes the points u = (x - g)/(x - conj g) of the unit circle average zero."""
    n, m, s = x.size, x[0], abs(x[1] - x[0])
    for _ in range(200):
        sw = szw = sww = szww = 0.0
        for i in range(n):
            z = (x[i] - m) / s
            w = 1 / (1 + z * z)
            sw += w
            szw += z * w
            sww += w * w
            szww += z * w * w
        a = complex(1 - 2 * sw / n, -2 * szw / n)  # the mean of u: a safe step when far away
        size = a.real**2 + a.imag**2
        if size < 0.09:  # Newton, with b the mean of u^2
            b = complex(1 - 8 * (sw - sww) / n, -4 * (szw - 2 * szww) / n)
            a = (a + b * a.conjugate()) * (1 / (1 - b.real**2 - b.imag**2))
        d = s / ((1 - a.real) ** 2 + a.imag**2)
        m, s = m - 2 * a.imag * d, (1 - a.real**2 - a.imag**2) * d
        if size < TOL**2:
            break
    return m, s


@fast
def fit_normal(x: np.ndarray) -> tuple[float, ...]:
    s = ss = 0.0
    for i in range(x.size):
        s += x[i]
        ss += x[i] * x[i]
    return s / x.size, math.sqrt(ss / x.size - (s / x.size) ** 2)


@fast
def fit_gamma(x: np.ndarray) -> tuple[float, ...]:
    s, product = 0.0, 1.0  # one log a sample: safe at this n and scale
    for i in range(x.size):
        s += x[i]
        product *= x[i]
    a = compiled_gamma_shape(math.log(s / x.size) - math.log(product) / x.size)
    return a, a * x.size / s


FIT = {
    "normal": fit_normal,
    "exponential": fast(lambda x: (x.size / x.sum(),)),
    "poisson": fast(lambda x: (x.sum() / x.size,)),
    "gamma": fit_gamma,
    "weibull": fit_weibull,
    "cauchy": fit_cauchy,
}
