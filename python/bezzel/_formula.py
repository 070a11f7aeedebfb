"""The count as a function of n."""

from __future__ import annotations

from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, overload

from . import _numbers, _release_0_1, _values
from . import _series as series
from ._ask import records
from ._errors import BudgetError, InputError
from ._numbers import fraction, integers, is_many
from ._recurrence import Recurrence, read_recurrence
from ._run import Record
from ._terms import Terms, displays
from ._views import Answer

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Army, BoardLike, FormulaOptions


@dataclass(frozen=True)
class Growth:
    """The count grows as `constant * n**power * rate**n`."""

    rate: int | Decimal
    """A whole number, or else rounded to 12 significant digits."""
    power: int
    constant: Fraction | Decimal | None
    """None unless the count over `n**power * rate**n` is shown to have a limit."""


@dataclass(frozen=True)
class PeriodicCoefficient:
    """The coefficient of one power of n. Calling it gives its value at an n."""

    period: int
    cycles: tuple[tuple[Fraction, ...], ...]
    """It is the sum of the entries that n picks. There is one cycle unless the period is long."""

    def __call__(self, n: int) -> Fraction:
        return sum((cycle[n % len(cycle)] for cycle in self.cycles), Fraction(0))


@dataclass(frozen=True)
class Denominator:
    """A configuration whose denominator accounts for one `factor` of a period."""

    factor: int
    denominator: int
    pieces: tuple[tuple[str, Fraction, Fraction], ...]
    """Each piece, with its file and its rank as multiples of n."""
    diagram: str | None


@dataclass(frozen=True, repr=False)
class Formula(Terms):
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
    growth: Growth | None = None
    """How fast the count grows, if it grows exponentially."""
    residues: tuple[tuple[Fraction, ...], ...] | None = None
    """If asked for: a polynomial for each n modulo the period, lowest power first."""
    coefficients: tuple[PeriodicCoefficient, ...] | None = None
    """If asked for: the coefficient of each power of n, lowest power first."""
    denominators: tuple[Denominator, ...] | None = None
    """With either of those, for a few pieces: the configurations behind the period."""

    def _term(self, n: int) -> int:
        if n in self.no_placement:
            raise InputError(f"there is no placement at n = {n}, and so no optimum")
        return series.coefficient(self.numerator, self.denominator, n)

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


@dataclass(frozen=True, repr=False)
class StripFormula(Answer):
    """A narrow board's generating function, in x for its length and z for the number of pieces.

    `f[n]` lists the placements at that n by their number of pieces. A fitted function is a
    conjecture, and gives them only where it was `checked`.
    """

    status: Literal["proved", "fitted"]
    reason: str | None
    """Why it is proved."""
    numerator: tuple[tuple[int, ...], ...]
    """By the power of x, and then of z."""
    denominator: tuple[tuple[int, ...], ...]
    checked: range | None = None
    """The n at which a fitted function agrees with the counts."""

    __iter__ = None

    def __getitem__(self, n: SupportsIndex) -> list[int]:
        place = _numbers.whole(n, "n")
        if place < 0:
            raise InputError("a count needs n from 0")
        if self.checked is not None and place >= self.checked.stop:
            raise InputError(
                f"the formula is a conjecture, checked only up to n = {self.checked[-1]}",
                mend="`poly` counts a later n",
            )
        return series.row(self.numerator, self.denominator, place)

    def to_sympy(self) -> Any:
        """The generating function in SymPy, in `Symbol("x")` and `Symbol("z")`."""
        return series.in_sympy(self.numerator, self.denominator)

    def _sympy_(self) -> Any:
        return self.to_sympy()

    def _repr_latex_(self) -> str:
        return displays(self, self.checked)


def _fractions(rows: list[list[str]]) -> tuple[tuple[Fraction, ...], ...]:
    return tuple(tuple(map(fraction, row)) for row in rows)


def _growth(fields: dict[str, Any]) -> Growth:
    rate, power, constant = fields["rate"], fields["power"], fields["constant"]
    if fields["exact"]:
        return Growth(_numbers.integer(rate), power, constant and fraction(constant))
    return Growth(Decimal(rate), power, constant and Decimal(constant))


def _coefficient(fields: dict[str, Any]) -> PeriodicCoefficient:
    return PeriodicCoefficient(int(fields["period"]), _fractions(fields["cycles"]))


def _denominator(fields: dict[str, Any]) -> Denominator:
    pieces = tuple((name, fraction(x), fraction(y)) for name, x, y in fields["pieces"])
    return Denominator(fields["factor"], fields["denominator"], pieces, fields.get("diagram"))


def _read(record: Record, extrapolate: bool) -> Formula | Recurrence | StripFormula:
    fields, views = record.fields, record.views[0]
    if "polynomial_recurrence" in fields:
        return read_recurrence(record, extrapolate)
    ends = fields.get("checked")
    checked = ends and range(ends["from"], ends["to"] + 1)
    numerator, denominator = (
        fields["generating_function"][k] for k in ("numerator", "denominator")
    )
    if "expression" not in fields:
        above, below = (tuple(map(integers, part)) for part in (numerator, denominator))
        return StripFormula(views, fields["status"], fields.get("reason"), above, below, checked)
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
        checked,
        extrapolate,
        fields["closed_form"],
        tuple(fields.get("no_placement", ())),
        _growth(fields["growth"]) if "growth" in fields else None,
        _fractions(fields["residues"]) if "residues" in fields else None,
        tuple(map(_coefficient, fields["coefficients"])) if "coefficients" in fields else None,
        tuple(map(_denominator, fields["denominators"])) if "denominators" in fields else None,
    )


@overload
def formula(
    board: BoardLike,
    army: Army,
    *,
    poly: Literal[False] = False,
    extrapolate: bool = False,
    **options: Unpack[FormulaOptions],
) -> Formula | Recurrence: ...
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
) -> Formula | Recurrence | StripFormula:
    """The count as a function of n, proved or fitted; with `poly`, a narrow board's by its pieces.

    Where only a recurrence with polynomial coefficients fits, the answer is a `Recurrence`.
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
) -> Formula | Recurrence | StripFormula:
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
