"""A fit makes thousands of calls, so the adapter says each thing once."""

from collections.abc import Hashable

from .._errors import warn

_said: set[Hashable] = set()


def say_once(topic: Hashable, message: str) -> None:
    if topic not in _said:
        _said.add(topic)
        warn([f"clprog: {message}"])


def pass_on(model: str, warnings: list[str]) -> None:
    if warnings:
        say_once((model, "tolerance"), f"{model}: {'; '.join(warnings)}. This is said once for each model.")


def forget() -> None:
    _said.clear()
