"""Keeps evaluators between kernels, since SasView makes a new kernel for every call."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from .._engine import Engine
from .._options import EvaluatorOptions
from .built_in import our_model

_MAX_BYTES_IN_SMALL_CACHE = 1 << 17


def _make(expression: str, options: EvaluatorOptions, points: tuple[tuple[str, Any], ...]) -> Engine:
    fields = {name: np.frombuffer(value) if isinstance(value, bytes) else value for name, value in points}
    return Engine(our_model(expression).source, fields, options)


_small = functools.lru_cache(maxsize=512)(_make)
_large = functools.lru_cache(maxsize=16)(_make)


def engine_for(expression: str, options: EvaluatorOptions, points: Mapping[str, Any]) -> Engine:
    """The points' arrays must hold doubles."""
    key = tuple((name, value.tobytes() if isinstance(value, np.ndarray) else value) for name, value in points.items())
    is_small = sum(len(value) for _, value in key if isinstance(value, bytes)) <= _MAX_BYTES_IN_SMALL_CACHE
    return (_small if is_small else _large)(expression, options, key)


def forget() -> None:
    _small.cache_clear()
    _large.cache_clear()
