"""The replicate loop in numba."""
from collections.abc import Callable

import numpy as np

from by_hand.estimators import FIT
from by_hand.samplers import Source, generator_normals, generator_uniforms, inline_normals, inline_uniforms, sampler
from by_hand.vector_math import BLOCK, fast


def numba_study(family: str, inline: bool) -> Callable:
    source = (inline_uniforms, inline_normals) if inline else (generator_uniforms, generator_normals)
    draw, fit = sampler(family, *source), FIT[family]

    @fast
    def study(g: Source, n: int, reps: int, params: tuple) -> np.ndarray:
        out, size = np.empty((len(params), reps)), 2 * (BLOCK // 2 // n)
        x = np.empty(size * n)
        for start in range(0, reps, size):
            draw(g, x, *params)
            for r in range(min(size, reps - start)):
                for j, estimate in enumerate(fit(x[r * n : (r + 1) * n])):
                    out[j, start + r] = estimate
        return out

    return lambda g, n, reps, *params: study(g.bit_generator.state["state"]["state"] if inline else g, n, reps, params)
