"""sasmodels' cutoff, which leaves out the light points of the grid of all lists.

We leave out those of each list, which is the same if there is one list. Over several, the corners of the grid stay,
since the engine's speed comes from summing each list apart.
"""

import math
from collections.abc import Sequence

import numpy as np

NOTABLE_LOSS = 0.01  # of the whole weight


def trimmed(points: list[float], weights: list[float], cutoff: float, is_polar: bool) -> list[float]:
    """The weights, with 0 for each that is too light. A polar angle's weight counts with the cosine of the angle."""
    if is_polar:
        pairs = zip(points, weights, strict=True)
        return [0.0 if weight * abs(math.cos(math.radians(x))) <= cutoff else weight for x, weight in pairs]
    return [0.0 if weight <= cutoff else weight for weight in weights]


def loss_in_corners(lists: Sequence[Sequence[float]], cutoff: float) -> float:
    """The share of the grid's weight that sasmodels leaves out, and we keep."""
    *others, last = (np.sort(weights)[::-1] for weights in lists)
    products = np.ones(1)
    for index, weights in enumerate(others):
        products = np.outer(products, weights).ravel()
        products = products[products * math.prod(max(later) for later in lists[index + 1 :]) > cutoff]
    counts = np.searchsorted(-last, -cutoff / products)
    kept = float(products @ np.append(0, np.cumsum(last))[counts])
    return 1 - kept / math.prod(sum(weights) for weights in lists)
