"""The count as a function of n."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, overload

from . import _numbers, _release_0_1, _values
from . import _series as series
from ._ask import records
from ._errors import BudgetError, InputError
from ._numbers import fraction, integers, is_many
from ._run import Record
from ._views import Answer

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Army, BoardLike, FormulaOptions


class Conjectured(int):
    """A value of a fitted formula that was never counted. It may be wrong."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"Conjectured({int(self)})"

    def __str__(self) -> str:
        return str(int(self))


@dataclass(frozen=True, repr=False)
class Formula(Answer):
    """`f(n)` and `f[n]` are the count, and `f[1:9]` a list of them.

    All that a fitted formula says is a conjecture. It gives a value only where it was `checked`,
    unless it is told to `extrapolate`. `write` takes text, table, latex, sage, mathematica, pari
    and oeis.
    """

    status: Literal["proved", "fitted"]
    reason: str | None
    """Why it is proved."""
    confirmed: int | None
    """How many terms a fitted formula predicted."""
    expression: str
    valid_from: int
    """The n from which the expression holds."""
    period: int | None
    at_minus_one: Fraction | None
    """The expression at n = -1, if it is a quasi-polynomial."""
    recurrence: tuple[int, ...]
    """The factors of a(n-1), a(n-2) and so on."""
    numerator: tuple[int, ...]
    """The numerator of the generating function, lowest power first."""
    denominator: tuple[int, ...]
    checked: range | None
    """The n at which a fitted formula agrees with a count."""
    extrapolate: bool
    """Whether a fitted formula gives later values too, each as a `Conjectured`."""
    _closed_form: list[dict[str, Any]] | str | None = field(compare=False)
    """The summands of the expression, if it has a closed form. From release 0.1, only its text."""
    no_placement: tuple[int, ...] = ()
    """For the formula of an optimum, the n that have none. The generating function has 0 there."""

    # The terms never end, so a loop over them is refused.
    __iter__ = None

    def __call__(self, n: SupportsIndex, *, extrapolate: bool = False) -> int:
        """The count, from the generating function, so also before `valid_from`."""
        place = _numbers.whole(n, "n")
        if place < 0:
            raise InputError("a count needs n from 0; see `at_minus_one` and `to_sympy`")
        if place in self.no_placement:
            raise InputError(f"there is no placement at n = {place}, and so no optimum")
        if self.checked is None or place < self.checked.stop:
            return series.coefficient(self.numerator, self.denominator, place)
        if not (extrapolate or self.extrapolate):
            raise InputError(
                f"the formula is a conjecture, checked only up to n = {self.checked[-1]}",
                mend="`count` gives a later value, and `extrapolate=True` a conjectured one",
            )
        return Conjectured(series.coefficient(self.numerator, self.denominator, place))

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

    def to_sympy(self, *, extrapolate: bool = False) -> Any:
        """The count in `Symbol("n")`: the closed form, or a `Piecewise` where that is not enough.

        Its other cases are the terms before `valid_from`, and `needs_extrapolate(n)` past the n
        that were `checked`. With `extrapolate`, it is the closed form alone.
        """
        if isinstance(self._closed_form, str):
            closed = _release_0_1.closed_form(self._closed_form)
        else:
            closed = None if self._closed_form is None else series.closed_form(self._closed_form)
        if closed is None:
            closed = series.taylor_coefficient(self.generating_function())
        if extrapolate:
            return closed
        end = None if self.checked is None or self.extrapolate else self.checked.stop
        early = [0 if n in self.no_placement else self(n) for n in range(self.valid_from)]
        return series.piecewise(early, closed, end)

    def generating_function(self) -> Any:
        """The sum of a(n)·xⁿ from n = 0, as an expression of SymPy's in `Symbol("x")`.

        The generating function of a fitted formula is a conjecture.
        """
        return series.in_sympy([[c] for c in self.numerator], [[c] for c in self.denominator])

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state if "_closed_form" in state else _release_0_1.formula_fields(state))

    def _sympy_(self) -> Any:
        return self.to_sympy()

    def _repr_latex_(self) -> str:
        return _displays(self, self.checked)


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
        """The generating function in SymPy, in `Symbol("x")` and `Symbol("z")`."""
        return series.in_sympy(self.numerator, self.denominator)

    def _sympy_(self) -> Any:
        return self.to_sympy()

    def _repr_latex_(self) -> str:
        return _displays(self)


def _displays(answer: Formula | StripFormula, checked: range | None = None) -> str:
    """The displays of the LaTeX as one block, with the status, which the LaTeX has in a comment."""
    displays = re.findall(r"\\\[(.*?)\\\]", answer.write("latex"), re.DOTALL)
    status = "proved"
    if checked is not None:
        status = f"fitted, not proved: a conjecture, checked up to n = {checked[-1]}"
    rows = r" \\ ".join(f"& {display.strip()}" for display in [*displays, rf"\text{{{status}}}"])
    return rf"$$\begin{{aligned}} {rows} \end{{aligned}}$$"


def _read(record: Record, extrapolate: bool) -> Formula | StripFormula:
    fields, views = record.fields, record.views[0]
    numerator, denominator = (
        fields["generating_function"][k] for k in ("numerator", "denominator")
    )
    if "expression" not in fields:
        rows = (tuple(map(integers, part)) for part in (numerator, denominator))
        return StripFormula(views, fields["status"], fields["reason"], *rows)
    checked = fields.get("checked")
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
        integers(numerator),
        integers(denominator),
        checked and range(checked["from"], checked["to"] + 1),
        extrapolate,
        fields["closed_form"],
        tuple(fields.get("no_placement", ())),
    )


@overload
def formula(
    board: BoardLike,
    army: Army,
    *,
    poly: Literal[False] = False,
    extrapolate: bool = False,
    **options: Unpack[FormulaOptions],
) -> Formula: ...
@overload
def formula(
    board: BoardLike, army: Army, *, poly: Literal[True], **options: Unpack[FormulaOptions]
) -> StripFormula: ...
def formula(
    board: BoardLike,
    army: Army,
    *,
    poly: bool = False,
    extrapolate: bool = False,
    **options: Unpack[FormulaOptions],
) -> Formula | StripFormula:
    """The count as a function of n, proved or fitted; with `poly`, a strip's by its pieces.

    With `extrapolate`, a fitted formula also gives values that were not counted.
    If nothing fits, the `partial` of the `BudgetError` is a dict of the terms.

    >>> rooks = formula("nxn", "2 rooks")
    >>> rooks.status, rooks.expression, rooks(8)
    ('proved', 'n^4/2 - n^3 + n^2/2', 1568)
    """
    return ask_formula(
        "formula", board, army, {**options, "poly": poly, "extrapolate": extrapolate}
    )


def ask_formula(
    command: str, board: BoardLike, army: Army, options: dict[str, Any]
) -> Formula | StripFormula:
    """The formula that a command gives."""
    if "n" in options:
        raise InputError(
            "a formula takes no `n`",
            mend=f"call it or slice it, as in {command}(...)[1:20]",
            field="n",
        )
    if is_many(options.get("m")) or isinstance(options.get("m"), str):
        raise InputError("a formula in n takes one number as `m`", field="m")
    found, extrapolate = [], bool(options.get("extrapolate"))
    try:
        for record in records(command, _values.problem(board, army, options), options):
            found.append(record)
    except BudgetError as error:
        if found and found[0].fields["status"] is None:
            error.partial = dict(
                enumerate(integers(found[0].fields["terms"]), found[0].fields["first"])
            )
        elif found:
            error.partial = _read(found[0], extrapolate)
        raise
    return _read(found[0], extrapolate)
