"""Derives the rational approximations in assembly/math/coefficients.ts.

    python scripts/coefficients/special.py > assembly/math/coefficients.ts && npm run format

Each is a least-squares fit of the relative error, linearised and reweighted by the last denominator
(Sanathanan and Koerner, 1963), of the lowest odd degree from 5 up that reaches TARGET.
"""
from typing import Callable, NamedTuple

import mpmath as mp

mp.mp.dps = 90
TARGET = 3e-17  # An eighth of the spacing of doubles at 1, so rounding dominates the error.
NODES = 72  # At least twice the number of unknowns of the longest fit.
REWEIGHTINGS = 4  # The weights settle after three.
Real = Callable[[mp.mpf], mp.mpf]


class Fit(NamedTuple):
    """`function` on the image of (0, 1) under `place`. If it `decays`, the numerator has one degree less."""

    name: str
    meaning: str
    function: Real
    place: Real
    decays: bool = False
    target: float = TARGET


def solve(xs: list[mp.mpf], ys: list[mp.mpf], degree: int, decays: bool) -> tuple[list[mp.mpf], list[mp.mpf]]:
    """Numerator and denominator, highest power first."""
    count = degree + 1 - decays
    rows = [[x**k / y for k in range(count)] + [-x**k for k in range(1, degree + 1)] for x, y in zip(xs, ys)]
    weights = [(1 + x) ** -degree for x in xs]
    for _ in range(REWEIGHTINGS):
        columns = [[w * value for w, value in zip(weights, column)] for column in zip(*rows)]
        gram = mp.matrix([[mp.fdot(u, v) for u in columns] for v in columns])
        with mp.workdps(200):
            solution = list(mp.lu_solve(gram, [mp.fdot(u, weights) for u in columns]))
        top, bottom = [mp.mpf(0)] * decays + solution[:count][::-1], solution[count:][::-1] + [mp.mpf(1)]
        weights = [1 / mp.polyval(bottom, x) for x in xs]
    return top, bottom


def declare(fit: Fit) -> str:
    """The table for one fit, checked at its nodes and halfway between them."""
    xs = [fit.place(mp.sin(mp.pi * k / (4 * NODES)) ** 2) for k in range(1, 2 * NODES)]
    ys = [fit.function(x) for x in xs]
    for degree in range(5, 19, 2):
        top, bottom = solve(xs[::2], ys[::2], degree, fit.decays)
        if max(abs(mp.polyval(top, x) / mp.polyval(bottom, x) / y - 1) for x, y in zip(xs, ys)) < fit.target:
            values = ", ".join(repr(float(value)) for pair in zip(top, bottom) for value in pair)
            return f"/** {fit.meaning} */\nexport const {fit.name}: StaticArray<f64> = [{values}];\n"
    raise ArithmeticError(f"{fit.name} does not reach {fit.target}")


def stirling(x: mp.mpf) -> mp.mpf:
    return mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2


def hazard_excess(z: mp.mpf) -> mp.mpf:
    return mp.npdf(z) / mp.ncdf(-z) - z


def central_quantile(v: mp.mpf) -> mp.mpf:
    q = mp.sqrt(mp.mpf(3) / 16 - v)
    return mp.sqrt(2) * mp.erfinv(2 * q) / q


def tail_quantile(r: mp.mpf) -> mp.mpf:
    return mp.findroot(lambda z: mp.log(mp.ncdf(-z)) + r * r, r * mp.sqrt(2))


def gamma_shape(s: mp.mpf) -> mp.mpf:
    return 1 / mp.findroot(lambda t: -mp.log(t) - mp.digamma(1 / t) - s, (s, 2 * s), solver="anderson")


def ratio(k: mp.mpf) -> mp.mpf:
    return mp.besseli(1, k) / mp.besseli(0, k)


def ratio_slope(k: mp.mpf) -> mp.mpf:
    return 1 - ratio(k) / k - ratio(k) ** 2


def log_i0_scaled(k: mp.mpf) -> mp.mpf:
    return mp.log(mp.besseli(0, k)) - k


def far(name: str, meaning: str, function: Real) -> Fit:
    """A fit for k ≥ 16. In powers of 1/k itself the coefficients would alternate and cancel."""
    return Fit(name, f"{meaning} in 1/16 − 1/k ≥ 0.", lambda v: function(16 / (1 - 16 * v)), lambda u: u / 16)


ROOT = mp.findroot(mp.digamma, 1.46)
FITS = [
    Fit("ATANH", "(atanh r − r)/r³ in r² ≤ 1/9.",
        lambda v: (mp.atanh(mp.sqrt(v)) / mp.sqrt(v) - 1) / v, lambda u: u / 9),
    Fit("EXPM1MX", "(eˣ − 1 − x)/x² in |x| ≤ 1.", lambda x: (mp.expm1(x) - x) / x**2, lambda u: 2.001 * u - 1),
    Fit("STIRLING", "x δ(x) in 1/x ≤ 2.", lambda t: stirling(1 / t) / t, lambda u: 2 * u / (3 - 2 * u)),
    Fit("STIRLING_SLOPE", "x² δ′(x) in 1/x ≤ 2.",
        lambda t: (mp.digamma(1 / t) + mp.log(t) + t / 2) / t**2, lambda u: 2 * u / (3 - 2 * u)),
    Fit("STIRLING_CURVATURE", "x³ δ″(x) in 1/x ≤ 2.",
        lambda t: (mp.psi(1, 1 / t) - t - t * t / 2) / t**3, lambda u: 2 * u / (3 - 2 * u)),
    Fit("LOG_GAMMA", "log Γ(1 + a)/(a (a − 1)) in 0 ≤ a ≤ 4.",
        lambda a: mp.loggamma(1 + a) / (a * (a - 1)), lambda u: 4 * u / (2 - u)),
    Fit("DIGAMMA", "ψ(x)/(x − its root) in 0 ≤ x − 1 ≤ 1.", lambda a: mp.digamma(1 + a) / (1 + a - ROOT), lambda u: u),
    Fit("NORMAL_CENTRE", "(Φ(z) − ½)/z in z² ≤ 1.", lambda v: (mp.ncdf(mp.sqrt(v)) - 0.5) / mp.sqrt(v), lambda u: u),
    Fit("HAZARD_EXCESS", "φ(z)/(1 − Φ(z)) − z in z ≥ 0.", hazard_excess, lambda u: 4 * u / (1 - u), decays=True),
    Fit("QUANTILE_CENTRE", "Φ⁻¹(½ + q)/q in 3/16 − q² ≥ 0.", central_quantile, lambda u: 3 * u / 16),
    Fit("QUANTILE_TAIL", "−Φ⁻¹(p) in 0 ≤ √(−log p) − 1.625 ≤ 26.",
        lambda v: tail_quantile(v + 1.625), lambda u: 2 * (14**u - 1)),
    Fit("LOG_I0_NEAR", "(log I₀(k) − k)/k in k ≤ 16.", lambda k: log_i0_scaled(k) / k, lambda u: 16 * u / (3 - 2 * u)),
    far("LOG_I0_FAR", "log I₀(k) − k + ½ log k", lambda k: log_i0_scaled(k) + mp.log(k) / 2),
    Fit("RATIO_NEAR", "A(k)/k in k² ≤ 4, where A = I₁/I₀.", lambda v: ratio(mp.sqrt(v)) / mp.sqrt(v), lambda u: 4 * u),
    Fit("COMPLEMENT_NEAR", "1 − A(k) in k ≤ 16.", lambda k: 1 - ratio(k), lambda u: 16 * u / (3 - 2 * u)),
    far("COMPLEMENT_FAR", "k (1 − A(k))", lambda k: k * (1 - ratio(k))),
    Fit("SLOPE_NEAR", "A′(k) in k² ≤ 256.", lambda v: ratio_slope(mp.sqrt(v)), lambda u: 256 * u * u),
    far("SLOPE_FAR", "k² A′(k)", lambda k: k * k * ratio_slope(k)),
    Fit("GAMMA_SHAPE", "s·a to 1e-8, for a start, where log a − ψ(a) = s ≤ 3.",
        lambda s: s * gamma_shape(s), lambda u: 3 * u, target=1e-8),
]

if __name__ == "__main__":
    print("// Written by scripts/coefficients/special.py, in the layout that `rational` reads.\n")
    for each in FITS:
        print(declare(each), flush=True)
