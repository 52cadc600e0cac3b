"""(n, *parameters, *sums) -> (log-likelihood, score, Hessian), from the sums of sums.py."""
import math

import numpy as np
from scipy import special


def assemble_weibull(n: int, k: float, s: float, sl: float, s0: float, s1: float, s2: float) -> tuple:
    cross = (s0 - n + k * s1) / s
    hessian = [[-n / k**2 - s2, cross], [cross, -k * ((k + 1) * s0 - n) / s**2]]
    return n * math.log(k / s) + (k - 1) * sl - s0, [n / k + sl - s1, k * (s0 - n) / s], hessian


def assemble_location_scale(
    n: int, m: float, s: float, rho: float, sg: float, szg: float, sh: float, szh: float, szzh: float
) -> tuple:
    cross = -(sg + szh) / s**2
    hessian = [[-sh / s**2, cross], [cross, (n - 2 * szg - szzh) / s**2]]
    return -rho - n * math.log(s), [sg / s, (szg - n) / s], hessian


def assemble_student(
    n: int, m: float, s: float, v: float, a: float, sw: float, szw: float, sww: float, szww: float
) -> tuple:
    u, q, qq = v + 1, n - v * sw, sw - v * sww
    sums = u * np.array([a / 2, szw, q, 2 * v * sww - sw, 2 * v * szww - szw, 2 * v * qq - q])
    value, score, h = assemble_location_scale(n, m, s, *sums)
    value += n * (math.lgamma(u / 2) - math.lgamma(v / 2) - math.log(v * math.pi) / 2)
    dv = (n * (special.psi(u / 2) - special.psi(v / 2) - 1 / v) - a + u / v * q) / 2
    dvv = n * (special.zeta(2, u / 2) - special.zeta(2, v / 2) + 2 / v**2) / 4 + (q - q / v - u * qq) / (2 * v)
    dmv, dsv = (szw - u * szww) / s, (q - u * qq) / s
    return value, [*score, dv], [[*h[0], dmv], [*h[1], dsv], [dmv, dsv, dvv]]


ASSEMBLE = {"weibull": assemble_weibull, "logistic": assemble_location_scale, "studentT": assemble_student}
