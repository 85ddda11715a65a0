"""What Deng et al. (2021) expect a network to learn, and the test of their premise (the ISGR paper's 3 and C.3)."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import torch
from scipy.special import gammaln, softmax
from scipy.stats import normaltest

from graphlaw.errors import InputError
from graphlaw.interactions.game import Game, Value
from graphlaw.interactions.sampled import corners, places_in_chains, second_difference

FEWEST_SLOPES = 20  # for the test of kurtosis


def expected_strength(n: int, first_order: int = 3) -> pd.DataFrame:
    """F(m) = (n - m + 1) / (n (n - 1)) / √C(n - 2, m - 2): its logarithm, and its share of the sum over orders."""
    if not 2 <= first_order <= n:
        raise InputError("the first order must be from 2 to n")
    m = np.arange(first_order, n + 1)
    log_f = np.log((n - m + 1) / (n * (n - 1))) - (gammaln(n - 1) - gammaln(m - 1) - gammaln(n - m + 1)) / 2
    return pd.DataFrame({"order": m, "log_f": log_f, "strength": softmax(log_f), "ratio": m / n})


def normality(value: Value, n: int, parameters: Iterable[torch.Tensor], *, seed: int = 0) -> pd.DataFrame:
    """D'Agostino and Pearson's test of ∂Δf(i, j, S)/∂W over the weights W, for a random i, j and S of each order.

    Weights that Δf does not depend on are left out. With too few others, an order's row is NaN.
    """
    if Game(value, n).of_nodes or n < 3:
        raise InputError("the normality test is of a graph-level value, on at least 3 nodes")
    rng, weights, rows = np.random.default_rng(seed), [one for one in parameters if one.requires_grad], []
    for order in range(3, n + 1):
        pair = rng.choice(n, (1, 2), replace=False)
        with torch.enable_grad():
            difference = second_difference(value(corners(places_in_chains(n, pair, rng) < order - 2, pair)))
            if not (weights and difference.requires_grad):
                raise InputError("the value has no gradient with respect to the parameters")
            parts = torch.autograd.grad(difference.sum(), weights, materialize_grads=True)
        slopes = torch.cat([part.flatten() for part in parts]).double().cpu().numpy()
        slopes = slopes[slopes != 0]
        rows.append((order, len(slopes), *(normaltest(slopes) if len(slopes) >= FEWEST_SLOPES else (np.nan, np.nan))))
    return pd.DataFrame(rows, columns=["order", "weights", "statistic", "p_value"])
