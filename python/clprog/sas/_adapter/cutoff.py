"""sasmodels' cutoff, which leaves out the light points of the grid of all lists.

We leave out those of each list, which is the same if there is one list. Over several, the corners of the grid stay,
since the engine's speed comes from summing each list apart.
"""

import math
from collections.abc import Sequence

import numpy as np

from .._points import Array

NOTABLE_LOSS = 0.01  # of the whole weight


def trimmed(points: Array, weights: Array, cutoff: float, is_polar: bool) -> Array:
    """The weights, with 0 for each that is too light. A polar angle's weight counts with the cosine of the angle."""
    felt = weights * np.abs(np.cos(np.radians(points))) if is_polar else weights
    return np.where(felt <= cutoff, 0.0, weights)


def loss_in_corners(lists: Sequence[Array], cutoff: float) -> float:
    """The share of the grid's weight that sasmodels leaves out, and we keep."""
    *others, last = (np.sort(weights)[::-1] for weights in lists)
    products = np.ones(1)
    for index, weights in enumerate(others):
        products = np.outer(products, weights).ravel()
        products = products[products * math.prod(max(later) for later in lists[index + 1 :]) > cutoff]
    counts = np.searchsorted(-last, -cutoff / products)
    kept = float(products @ np.append(0, np.cumsum(last))[counts])
    return 1 - kept / math.prod(sum(weights) for weights in lists)
