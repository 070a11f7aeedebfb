"""Any library's numbers and sequences."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any

from ._errors import InputError, LimitError


def whole(value: Any, what: str) -> int:
    """Any library's integer, as Python's."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"{what} must be a whole number, not {value!r}")
    try:
        return operator.index(value)
    except TypeError:
        raise InputError(f"{what} must be a whole number, not {value!r}") from None


def digits(value: Any, what: str) -> str:
    number = whole(value, what)
    if abs(number) >> 64:
        raise LimitError(f"{what} has more than 64 bits")
    return str(number)


def is_many(value: object) -> bool:
    """SageMath's vectors have a length and entries, and no iterator of their own."""
    is_sequence = hasattr(value, "__len__") and hasattr(value, "__getitem__")
    is_one = isinstance(value, str | bytes) or getattr(value, "ndim", None) == 0
    return (is_sequence or isinstance(value, Iterable)) and not is_one


def span(values: range, what: str) -> str:
    if not values or (values.step != 1 and values[0] != values[-1]):
        raise InputError(f"{what} must be a range that is not empty and rises by 1, not {values}")
    return f"{digits(values[0], what)}..{digits(values[-1], what)}"


def runs(values: Any, what: str) -> list[range]:
    """The numbers in order, as ranges that rise by 1."""
    if isinstance(values, range) and values.step == 1 and values:
        return [values]
    found: list[range] = []
    for n in sorted({whole(value, what) for value in values}):
        first = found.pop().start if found and found[-1].stop == n else n
        found.append(range(first, n + 1))
    return found
