"""The chess polynomial."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, cast, overload

from . import _numbers, _values
from ._ask import ask
from ._count import read_count
from ._errors import InputError
from ._numbers import integer
from ._run import Record
from ._views import Answer

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Army, BoardLike, ManyN, OneN, PolyOptions


@dataclass(frozen=True, repr=False)
class Polynomial(Answer):
    """A chess polynomial. `p[2, 1]` is a coefficient, and `p(1, 1)` or `p(r=1, b=1)` a value.

    `write` takes text, table, latex, sage, mathematica, pari and oeis.
    """

    variables: tuple[str, ...]
    terms: dict[tuple[int, ...], int] = field(hash=False)
    """The coefficients that are not zero, by their powers."""

    def __getitem__(self, powers: SupportsIndex | tuple[SupportsIndex, ...]) -> int:
        each = powers if isinstance(powers, tuple) else (powers,)
        key = tuple(_numbers.whole(power, "a power") for power in each)
        if len(key) != len(self.variables) or min(key, default=0) < 0:
            raise InputError(f"give one power, from 0, for each of {', '.join(self.variables)}")
        return self.terms.get(key, 0)

    def __iter__(self) -> Iterator[int]:
        if len(self.variables) > 1:
            raise TypeError("this polynomial has several variables; use `terms` or `coefficients`")
        return iter(self.coefficients)

    def __call__(self, *values: Any, **named: Any) -> Any:
        """The value at numbers, or at the elements of any ring."""
        if len(values) > len(self.variables) or {*named} != {*self.variables[len(values) :]}:
            raise InputError(f"give one value for each of {', '.join(self.variables)}")
        point = [*values, *(named[name] for name in self.variables[len(values) :])]
        point = [*map(_exact, point)]
        terms = (
            coefficient * math.prod(x**power for x, power in zip(point, powers, strict=True))
            for powers, coefficient in self.terms.items()
        )
        # A matrix cannot be added to 0.
        return sum(terms, next(terms, 0))

    @property
    def coefficients(self) -> list[int]:
        """The placements by their number of pieces of all kinds, from 0."""
        totals = [0] * (self.degree + 1)
        for powers, coefficient in self.terms.items():
            totals[sum(powers)] += coefficient
        return totals

    @property
    def degree(self) -> int:
        """The most pieces in a placement, or -1 if there is none."""
        return max(map(sum, self.terms), default=-1)

    def to_sympy(self) -> Any:
        """As an expression of SymPy's, in symbols with the variables' names."""
        import sympy

        return sympy.Poly.from_dict(self.terms, *map(sympy.Symbol, self.variables)).as_expr()

    def to_sage(self) -> Any:
        """As a polynomial of SageMath's, over the integers."""
        # If SageMath is not loaded yet, the ring of integers cannot be its first import.
        import sage.rings.integer  # noqa: F401
        from sage.rings.integer_ring import ZZ

        if len(self.variables) == 1:
            return ZZ[self.variables](self.coefficients)
        return ZZ[self.variables](self.terms)

    def _sympy_(self) -> Any:
        return self.to_sympy()

    def _repr_latex_(self) -> str:
        return f"${self.write('latex')}$"


def _exact(value: Any) -> Any:
    """NumPy's and pandas' integers would overflow, so they become Python's."""
    if type(value).__module__.partition(".")[0] not in ("numpy", "pandas"):
        return value
    if value.ndim == 0:
        return value.item()
    is_real = getattr(getattr(value, "dtype", None), "kind", None) in ("f", "c")
    return value if is_real else value.astype(object)


def read_polynomial(record: Record) -> Polynomial:
    terms = {tuple(term["powers"]): integer(term["coefficient"]) for term in record.fields["terms"]}
    return Polynomial(record.views[-1], tuple(record.fields["variables"]), terms)


@overload
def poly(
    board: BoardLike,
    army: Army,
    *,
    read: Literal["rows"],
    m: ManyN | OneN = None,
    n: ManyN | OneN = None,
    **options: Unpack[PolyOptions],
) -> dict[int, int]: ...
@overload
def poly(
    board: BoardLike,
    army: Army,
    *,
    m: ManyN,
    n: ManyN | OneN = None,
    **options: Unpack[PolyOptions],
) -> dict[Any, Polynomial]: ...
@overload
def poly(
    board: BoardLike, army: Army, *, m: OneN = None, n: ManyN, **options: Unpack[PolyOptions]
) -> dict[int, Polynomial]: ...
@overload
def poly(
    board: BoardLike, army: Army, *, m: OneN = None, n: OneN = None, **options: Unpack[PolyOptions]
) -> Polynomial: ...
def poly(
    board: BoardLike,
    army: Army,
    *,
    m: ManyN | OneN = None,
    n: ManyN | OneN = None,
    read: Literal["rows"] | None = None,
    **options: Unpack[PolyOptions],
) -> Polynomial | dict[Any, Polynomial] | dict[int, int]:
    """The chess polynomial, with one variable for each kind, in the army's order.

    With `read`, the coefficients by the number of pieces, by their index in one b-file.

    >>> poly("2x3", "rooks bishops")
    1 + 6r + 6b + 6r^2 + 4rb + 11b^2 + 6b^3 + b^4
    """
    operands = _values.problem(board, army, options)
    if read is None:
        return ask("poly", operands, (m, n), options, read_polynomial)
    rows = ask("poly", operands, (m, n), {**options, "read": read}, read_count)
    return cast("dict[int, int]", rows)
