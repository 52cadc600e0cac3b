"""Closed forms in numpy: x -> estimates in our order."""
import math

import numpy as np
from scipy import special


def normal(x: np.ndarray) -> tuple[float, ...]:
    m = x.sum() / x.size
    return m, math.sqrt(x @ x / x.size - m * m)  # the fast form: it cancels when |mean| >> sd


def truncated_poisson(x: np.ndarray) -> tuple[float, ...]:
    m = x.sum() / x.size
    return (m + special.lambertw(-m * math.exp(-m)).real,)


NUMPY_FITS = {
    "normal": normal,
    "lognormal": lambda x: normal(np.log(x)),
    "poisson": lambda x: (x.sum() / x.size,),
    "zeroTruncatedPoisson": truncated_poisson,
}
