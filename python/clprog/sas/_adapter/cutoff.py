"""sasmodels' cutoff, which leaves out the points of low weight from the product grid of all the dispersity lists.

clprog applies it to each list on its own, since its speed comes from summing the lists separately. With one list the
result is the same. With several, clprog keeps the corners of the grid, which sasmodels leaves out.
"""

import math
from collections.abc import Sequence

import numpy as np

from .._points import Array

NOTABLE_LOSS = 0.01  # of the whole weight


def trimmed(points: Array, weights: Array, cutoff: float, is_polar: bool) -> Array:
    """Sets each weight up to the cutoff to 0. That of a polar angle is first multiplied by the angle's cosine."""
    effective = weights * np.abs(np.cos(np.radians(points))) if is_polar else weights
    return np.where(effective <= cutoff, 0.0, weights)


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
