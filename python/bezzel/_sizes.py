"""The values of m and n that a call asks for, and the keys of its dict of answers."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any

from . import _numbers
from ._errors import InputError

# An endless range counts as so many values, so that its progress stays near 0.
ENDLESS = 10**15


class Sizes:
    """A key is the value of the one size that is a collection, or the pair (m, n) if both are.

    Under `read` it is the index in the b-file.
    """

    def __init__(self, m: Any, n: Any, options: Mapping[str, Any]) -> None:
        given = {name: value for name, value in (("m", m), ("n", n)) if value is not None}
        self.values = {name: _checked(value, name) for name, value in given.items()}
        self._many = [name for name, value in given.items() if _numbers.is_many(value)]
        self._endless = [name for name in self._many if isinstance(self.values[name], str)]
        self._read = options.get("read")
        self.is_many = bool(self._many) or self._read is not None
        self.is_empty = not all(self.values[name] for name in self._many)
        has_end = any(options.get(name) is not None for name in ("timeout", "against"))
        # In an array, the end of one size can end the other.
        is_cut = self._read == "antidiagonals" or (self._read == "rows" and self._endless == ["n"])
        if self._endless and not has_end and not (is_cut and len(given) > len(self._endless)):
            cause = f"`{self._endless[0]}` is endless, so the call would never return"
            mend = "add `against=`, or `timeout=` and take the `partial` of the `BudgetError`"
            raise InputError(cause, mend=mend, field=self._endless[0])

    def key(self, fields: Mapping[str, Any]) -> Any:
        if self._read is not None:
            return fields["index"]
        key = tuple(fields[name] for name in self._many)
        return key if len(key) > 1 else next(iter(key), None)

    def order(self, found: Iterable[Any]) -> Iterable[Any]:
        """The keys in the order in which the caller gave the values."""
        if self._read is not None or self._endless:
            return found
        values = [self.values[name] for name in self._many]
        return itertools.product(*values) if len(values) > 1 else iter(values[0])

    def problems(self, command: str) -> int:
        """About how many problems there are, for the share that is done."""
        lengths = [self._length(name) for name in self._many]
        if self._read is None or command == "poly" or len(lengths) < 2:
            return math.prod(lengths)
        side = min(lengths)
        whole_rows = lengths[0] - side if self._read == "rows" else 0
        return side * (side + 1) // 2 + whole_rows * side

    def _length(self, name: str) -> int:
        if name in self._endless:
            return ENDLESS
        return sum(run.stop - run.start for run in _numbers.runs(self.values[name], name))


def _checked(value: Any, name: str) -> Any:
    """One value, a range, a list of integers, or the text of an endless range."""
    if isinstance(value, str):
        cause = f"`{name}` must be a number or a range, such as range(1, 13), not {value!r}"
        raise InputError(cause, field=name)
    if isinstance(value, itertools.count):
        return _numbers.endless(value, name)
    if isinstance(value, range) or not _numbers.is_many(value):
        return value
    return [_numbers.whole(each, f"`{name}`", name) for each in value]
