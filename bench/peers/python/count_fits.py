"""The libraries' own fits of counts: x -> estimates in our order."""
from collections.abc import Callable
from typing import Any

import numpy as np
import statsmodels.api as sm
from scipy import optimize, stats
from statsmodels.discrete.truncated_model import TruncatedLFPoisson


def scipy_poisson(x: np.ndarray) -> tuple[float, ...]:
    def local(f: Callable, bounds: list, x0: np.ndarray, **_: Any) -> optimize.OptimizeResult:
        return optimize.minimize(f, x0, bounds=bounds, method="L-BFGS-B")

    return stats.fit(stats.poisson, x, {"mu": (1e-9, x.max())}, guess={"mu": x.mean()}, optimizer=local).params[:1]


def statsmodels_negative_binomial(x: np.ndarray) -> tuple[float, ...]:
    m, model = x.mean(), sm.NegativeBinomial(x, np.ones((x.size, 1)), check_rank=False)
    log_mean, alpha = model.fit([np.log(m), (x.var() - m) / m**2], method="newton", disp=0).params
    return 1 / alpha, np.exp(log_mean)


def statsmodels_truncated_poisson(x: np.ndarray) -> np.ndarray:
    model = TruncatedLFPoisson(x, np.ones((x.size, 1)), check_rank=False)
    return np.exp(model.fit([np.log(x.mean())], method="bfgs", disp=0, skip_hessian=True).params)


COUNT_FITS = {
    "poisson": ("scipy", scipy_poisson),
    "negativeBinomial": ("statsmodels", statsmodels_negative_binomial),  # scipy.stats.fit wants an integer size
    "zeroTruncatedPoisson": ("statsmodels", statsmodels_truncated_poisson),
}
