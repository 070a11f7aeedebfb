"""What a formula and a recurrence share: their terms, and the limit on those of a conjecture."""

from __future__ import annotations

import re
from typing import SupportsIndex, overload

from . import _numbers
from ._errors import InputError
from ._views import Answer


class Conjectured(int):
    """A value of a fitted formula that was never counted. It may be wrong."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"Conjectured({int(self)})"

    def __str__(self) -> str:
        return str(int(self))


class Terms(Answer):
    """An answer that gives a term for each n."""

    checked: range | None
    extrapolate: bool

    def _term(self, n: int) -> int:
        raise NotImplementedError

    # The terms never end, so a loop over them is refused.
    __iter__ = None

    def __call__(self, n: SupportsIndex, *, extrapolate: bool = False) -> int:
        """The count, also where it comes before the formula holds."""
        place = _numbers.whole(n, "n")
        if place < 0:
            raise InputError("a count needs n from 0; see `to_sympy`")
        if self.checked is None or place < self.checked.stop:
            return self._term(place)
        if not (extrapolate or self.extrapolate):
            raise InputError(
                f"the formula is a conjecture, checked only up to n = {self.checked[-1]}",
                mend="`count` gives a later value, and `extrapolate=True` a conjectured one",
            )
        return Conjectured(self._term(place))

    @overload
    def __getitem__(self, n: SupportsIndex) -> int: ...
    @overload
    def __getitem__(self, n: slice) -> list[int]: ...
    def __getitem__(self, n: SupportsIndex | slice) -> int | list[int]:
        if not isinstance(n, slice):
            return self(n)
        if n.stop is None or n.stop < 0:
            raise InputError("the terms never end; give the slice an end, as in [1:20]")
        if n.step is not None and (n.step == 0 or (n.step < 0 and n.start is None)):
            raise InputError("a slice needs a step other than 0, and a start if it falls")
        return [self(place) for place in range(n.start or 0, n.stop, n.step or 1)]

    def _repr_latex_(self) -> str:
        return displays(self, self.checked)


def displays(answer: Answer, checked: range | None = None) -> str:
    """The displays of the LaTeX as one block, with the status, which the LaTeX has in a comment."""
    found = re.findall(r"\\\[(.*?)\\\]", answer.write("latex"), re.DOTALL)
    status = "proved"
    if checked is not None:
        status = f"fitted, not proved: a conjecture, checked up to n = {checked[-1]}"
    rows = r" \\ ".join(f"& {display.strip()}" for display in [*found, rf"\text{{{status}}}"])
    return rf"$$\begin{{aligned}} {rows} \end{{aligned}}$$"
