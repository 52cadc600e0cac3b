"""exp, log and sin that LLVM can vectorise (numba without SVML calls scalar libm). No range checks."""
import math
from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic

fast = njit(fastmath=True, error_model="numpy")
BLOCK = 16384  # numpy works on this many numbers at a time, so its temporaries stay in cache


@intrinsic
def to_bits(_: Any, x: types.Type) -> tuple:
    return types.int64(types.float64), lambda c, b, s, a: b.bitcast(a[0], c.get_value_type(types.int64))


@intrinsic
def from_bits(_: Any, i: types.Type) -> tuple:
    return types.float64(types.int64), lambda c, b, s, a: b.bitcast(a[0], c.get_value_type(types.float64))


EXP_SERIES = tuple(1 / math.factorial(i) for i in range(12, -1, -1))
LOG_SERIES = tuple(2 / i for i in range(19, 0, -2))
LN2, SQRT_HALF_BITS = math.log(2), 0x3FE6A09E667F3BCD


@fast
def simd_exp(x: float) -> float:
    k = np.floor(x / LN2 + 0.5)
    r, p = x - k * LN2, 0.0
    for i in range(len(EXP_SERIES)):
        p = p * r + EXP_SERIES[i]
    return p * from_bits((np.int64(k) + 1023) << 52)


@fast
def simd_log(x: float) -> float:
    k = (to_bits(x) - SQRT_HALF_BITS) >> 52
    m = from_bits(to_bits(x) - (k << 52))
    s, p = (m - 1) / (m + 1), 0.0
    for i in range(len(LOG_SERIES)):
        p = p * (s * s) + LOG_SERIES[i]
    return k * LN2 + s * p


SINE_SERIES = tuple((-1) ** i * math.pi ** (2 * i + 1) / math.factorial(2 * i + 1) for i in range(9, -1, -1))


@fast
def sin_cos_pi(t: float) -> tuple[float, float]:
    """sin and cos of pi t, for |t| <= 1/2."""
    r, p, q = 0.5 - abs(t), 0.0, 0.0
    for i in range(len(SINE_SERIES)):
        p, q = p * (t * t) + SINE_SERIES[i], q * (r * r) + SINE_SERIES[i]
    return t * p, r * q
