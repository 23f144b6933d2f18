"""Keeps evaluators between kernels, since SasView makes a new kernel for every call."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from .._engine import Engine, Options

_MOST_BYTES_OF_A_SMALL_ONE = 1 << 17


def _make(expression: str, options: Options, points: tuple[tuple[str, Any], ...]) -> Engine:
    return Engine(expression, {k: np.frombuffer(v) if isinstance(v, bytes) else v for k, v in points}, options)


_small = functools.lru_cache(maxsize=512)(_make)
_large = functools.lru_cache(maxsize=16)(_make)


def engine_for(expression: str, options: Options, points: Mapping[str, Any]) -> Engine:
    """The points' arrays must hold doubles."""
    key = tuple((name, value.tobytes() if isinstance(value, np.ndarray) else value) for name, value in points.items())
    is_small = sum(len(value) for _, value in key if isinstance(value, bytes)) <= _MOST_BYTES_OF_A_SMALL_ONE
    return (_small if is_small else _large)(expression, options, key)


def forget() -> None:
    _small.cache_clear()
    _large.cache_clear()
