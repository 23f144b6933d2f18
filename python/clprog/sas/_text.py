"""The text that models and results print as."""

from collections.abc import Iterable, Sequence


def table(rows: Sequence[Sequence[str]]) -> Iterable[str]:
    """Lines with the cells in columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("  ".join(["", *map(str.ljust, row, widths)]).rstrip() for row in rows)


def remarks(warnings: list[str], notices: list[str]) -> list[str]:
    return [f"warning: {one}" for one in warnings] + [f"note: {one}" for one in notices]
