"""Numbers on their way in, from any library's types, and on their way out, from JSON."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ._errors import InputError, LimitError

# Python refuses to read more digits at once than a limit, which can be set as low as 640.
MOST_DIGITS = 600


def whole(value: Any, what: str, field: str | None = None) -> int:
    """Any library's integer as Python's. A refusal calls it `what`, and blames the `field`."""
    if not isinstance(value, bool):
        with suppress(TypeError):
            return operator.index(value)
    raise InputError(f"{what} must be a whole number, not {value!r}", field=field)


def digits(value: Any, what: str, field: str) -> str:
    """An integer as the text of a field."""
    number = whole(value, what, field)
    if abs(number) >> 64:
        raise LimitError(f"{what} has more than 64 bits", field=field)
    return str(number)


def is_many(value: object) -> bool:
    """Whether the value is a collection, and not one number or one text."""
    if value is None or isinstance(value, (int, str, bytes)) or getattr(value, "ndim", None) == 0:
        return False
    # SageMath's vectors have a length and entries, but no iterator of their own.
    is_sequence = hasattr(value, "__len__") and hasattr(value, "__getitem__")
    return is_sequence or isinstance(value, Iterable)


def span(values: range, what: str, field: str) -> str:
    """A range as the text of a field, in which both ends are included."""
    if not values or (values.step != 1 and values[0] != values[-1]):
        cause = f"{what} must be a range that is not empty and rises by 1, not {values}"
        raise InputError(cause, field=field)
    return f"{digits(values[0], what, field)}..{digits(values[-1], what, field)}"


def endless(values: Iterator[Any], field: str) -> str:
    """An `itertools.count` as the text of a field."""
    first, second = (whole(next(values), f"`{field}`", field) for _ in range(2))
    if second != first + 1:
        raise InputError(f"an endless `{field}` must rise by 1", field=field)
    return f"{digits(first, f'`{field}`', field)}.."


def runs(values: Any, field: str) -> list[range]:
    """The numbers in order, as the fewest ranges that rise by 1."""
    if isinstance(values, range) and values.step == 1 and values:
        return [values]
    found: list[range] = []
    for n in sorted({whole(value, f"`{field}`", field) for value in values}):
        first = found.pop().start if found and found[-1].stop == n else n
        found.append(range(first, n + 1))
    return found


def integer(text: str) -> int:
    """Reads an integer of any length, by halves if it is long."""
    if len(text) <= MOST_DIGITS:
        return int(text)
    if text[0] == "-":
        return -integer(text[1:])
    low = len(text) // 2
    scale: int = 10**low
    return integer(text[:-low]) * scale + integer(text[-low:])


def decimal(number: int) -> str:
    """Writes an integer of any length."""
    return str(Decimal(number))


def integers(texts: list[str]) -> tuple[int, ...]:
    return tuple(map(integer, texts))


def fraction(text: str) -> Fraction:
    return Fraction(*map(integer, text.split("/")))
