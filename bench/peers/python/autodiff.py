"""The jax peers: log-densities in our parameter order, and their derivatives."""
from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from jax.scipy import special


def weibull(x: Array, k: Array, s: Array) -> Array:
    l = jnp.log(x / s)
    return jnp.log(k / s) + (k - 1) * l - jnp.exp(k * l)


def logistic(x: Array, m: Array, s: Array) -> Array:
    z = (x - m) / s
    return -z - 2 * jnp.log1p(jnp.exp(-z)) - jnp.log(s)


def student(x: Array, m: Array, s: Array, v: Array) -> Array:
    constant = special.gammaln((v + 1) / 2) - special.gammaln(v / 2) - jnp.log(v * jnp.pi) / 2 - jnp.log(s)
    return constant - (v + 1) / 2 * jnp.log1p(((x - m) / s) ** 2 / v)


LOG_DENSITY = {"weibull": weibull, "logistic": logistic, "studentT": student}


def derivatives(log_density: Callable, x: np.ndarray, block: int | None) -> Callable:
    """p -> (log-likelihood, score, Hessian) from one compiled call; block: scan the data in pieces this long."""

    def whole(p: Array, x: Array) -> tuple:
        def first(p: Array) -> tuple:
            value, score = jax.value_and_grad(lambda p: jnp.sum(log_density(x, *p)))(p)
            return score, (value, score)

        hessian, (value, score) = jax.jacfwd(first, has_aux=True)(p)
        return value, score, hessian

    def scanned(p: Array, x: Array) -> list:
        return [part.sum(0) for part in jax.lax.map(lambda piece: whole(p, piece), x.reshape(-1, block))]

    compiled, x = jax.jit(scanned if block else whole), jax.device_put(x)
    return lambda p: [np.asarray(part) for part in compiled(np.asarray(p, float), x)]
