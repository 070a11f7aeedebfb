"""The count as a function of n."""

from __future__ import annotations

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, overload

from . import _numbers, _words
from . import _series as series
from ._errors import BudgetError, InputError
from ._run import Line, fraction, integers, lines
from ._views import Answer

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Army, BoardLike, Options


@dataclass(frozen=True, repr=False)
class Formula(Answer):
    """`f(n)` and `f[n]` are the count, and `f[1:9]` a list of them.

    A fitted formula gives a prediction. `write` takes text, table, latex, sage, mathematica, pari
    and oeis.
    """

    status: Literal["proved", "fitted"]
    reason: str | None
    """Why it is proved."""
    confirmed: int | None
    """How many terms a fitted one predicted."""
    expression: str
    valid_from: int
    """The n from which the expression holds."""
    period: int | None
    at_minus_one: Fraction | None
    recurrence: tuple[int, ...]
    """The factors of a(n-1), a(n-2) and so on."""
    numerator: tuple[int, ...]
    """Of the generating function, lowest power first."""
    denominator: tuple[int, ...]

    # The terms never end.
    __iter__ = None

    def __call__(self, n: SupportsIndex) -> int:
        """The count, from the generating function, so also before `valid_from`."""
        place = _numbers.whole(n, "n")
        if place < 0:
            raise InputError("a count needs n from 0; see `at_minus_one` and `to_sympy`")
        return series.coefficient(self.numerator, self.denominator, place)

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

    def to_sympy(self) -> Any:
        """The closed form, in `Symbol("n")`. It holds from `valid_from`."""
        return series.closed_form(self.expression, self.generating_function)

    def generating_function(self) -> Any:
        """The sum of a(n)·xⁿ from n = 0, as an expression of SymPy's in `Symbol("x")`."""
        return series.in_sympy([[c] for c in self.numerator], [[c] for c in self.denominator])

    def _sympy_(self) -> Any:
        return self.to_sympy()

    def _repr_latex_(self) -> str:
        return _displays(self)


@dataclass(frozen=True, repr=False)
class StripFormula(Answer):
    """A strip's generating function, in x for its length and z for the number of pieces.

    `f[n]` lists the placements at that n by their number of pieces.
    """

    status: Literal["proved"]
    reason: str
    numerator: tuple[tuple[int, ...], ...]
    """By the power of x, and then of z."""
    denominator: tuple[tuple[int, ...], ...]

    __iter__ = None

    def __getitem__(self, n: SupportsIndex) -> list[int]:
        place = _numbers.whole(n, "n")
        if place < 0:
            raise InputError("a count needs n from 0")
        return series.row(self.numerator, self.denominator, place)

    def to_sympy(self) -> Any:
        """As an expression of SymPy's, in `Symbol("x")` and `Symbol("z")`."""
        return series.in_sympy(self.numerator, self.denominator)

    def _sympy_(self) -> Any:
        return self.to_sympy()

    def _repr_latex_(self) -> str:
        return _displays(self)


def _displays(answer: Formula | StripFormula) -> str:
    """The command's displays. Its comment, which a notebook would hide, has the status."""
    displays = re.findall(r"\\\[(.*?)\\\]", answer.write("latex"), re.DOTALL)
    status = "proved" if answer.status == "proved" else "fitted, not proved"
    rows = r" \\ ".join(f"& {display.strip()}" for display in [*displays, rf"\text{{{status}}}"])
    return rf"$$\begin{{aligned}} {rows} \end{{aligned}}$$"


def _read(line: Line) -> Formula | StripFormula:
    fields, views = line.fields, line.views[0]
    above, below = (fields["generating_function"][k] for k in ("numerator", "denominator"))
    if "expression" not in fields:
        rows = (tuple(map(integers, part)) for part in (above, below))
        return StripFormula(views, fields["status"], fields["reason"], *rows)
    return Formula(
        views,
        fields["status"],
        fields.get("reason"),
        fields.get("confirmed"),
        fields["expression"],
        fields["valid_from"],
        int(fields["period"]) if "period" in fields else None,
        fraction(fields["at_minus_one"]) if "at_minus_one" in fields else None,
        integers(fields["recurrence"]),
        integers(above),
        integers(below),
    )


@overload
def formula(
    board: BoardLike, army: Army, *, poly: Literal[False] = False, **options: Unpack[Options]
) -> Formula: ...
@overload
def formula(
    board: BoardLike, army: Army, *, poly: Literal[True], **options: Unpack[Options]
) -> StripFormula: ...
def formula(
    board: BoardLike, army: Army, *, poly: bool = False, **options: Unpack[Options]
) -> Formula | StripFormula:
    """The count as a function of n, proved or fitted; with `poly`, a strip's by its pieces.

    If nothing fits, the `partial` of the `BudgetError` is a dict of the terms.

    >>> rooks = formula("nxn", "2 rooks")
    >>> rooks.status, rooks.expression, rooks(8)
    ('proved', 'n^4/2 - n^3 + n^2/2', 1568)
    """
    if "n" in options:
        raise InputError("a formula takes no `n`; call it or slice it, as in formula(...)[1:20]")
    found = []
    try:
        for line in lines(
            "formula", _words.problem(board, army, options), {**options, "poly": poly}
        ):
            found.append(line)
    except BudgetError as error:
        if found and found[0].fields["status"] is None:
            error.partial = dict(
                enumerate(integers(found[0].fields["terms"]), found[0].fields["first"])
            )
        elif found:
            error.partial = _read(found[0])
        raise
    return _read(found[0])
