"""How many placements there are, in all and up to symmetry."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _values
from ._ask import ask
from ._by_square import SquareCounts, read_square_counts
from ._numbers import integer, integers
from ._run import Record
from ._views import Answer

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Army, BoardLike, CountOptions, ManyN, OneN, SymmetryOptions


@overload
def count(
    board: BoardLike,
    army: Army,
    *,
    m: ManyN,
    n: ManyN | OneN = None,
    **options: Unpack[CountOptions],
) -> dict[Any, int]: ...
@overload
def count(
    board: BoardLike, army: Army, *, m: OneN = None, n: ManyN, **options: Unpack[CountOptions]
) -> dict[int, int]: ...
@overload
def count(
    board: BoardLike, army: Army, *, m: OneN = None, n: OneN = None, **options: Unpack[CountOptions]
) -> int: ...
@overload
def count(
    board: BoardLike,
    army: Army,
    *,
    m: ManyN | OneN = None,
    n: ManyN | OneN = None,
    probability: Literal[True],
    **options: Unpack[CountOptions],
) -> Any: ...
@overload
def count(
    board: BoardLike,
    army: Army,
    *,
    m: OneN = None,
    n: OneN = None,
    by_square: Literal[True],
    **options: Unpack[CountOptions],
) -> SquareCounts: ...
@overload
def count(
    board: BoardLike,
    army: Army,
    *,
    m: ManyN | OneN = None,
    n: ManyN | OneN = None,
    by_square: Literal[True],
    **options: Unpack[CountOptions],
) -> SquareCounts | dict[Any, SquareCounts]: ...
def count(
    board: BoardLike,
    army: Army,
    *,
    m: ManyN | OneN = None,
    n: ManyN | OneN = None,
    probability: bool = False,
    by_square: bool = False,
    **options: Unpack[CountOptions],
) -> Any:
    """The number of placements; with `distinct`, up to symmetry.

    With `probability`, that number over the number with no rule, as a `Fraction`. It is None if
    the army cannot be placed at all. With `by_square`, the `SquareCounts`: how many placements
    use each square.

    >>> count("nxn", "n queens", n=range(4, 7))
    {4: 2, 5: 10, 6: 4}
    >>> count("3x3", "3 rooks", probability=True)
    Fraction(1, 14)
    >>> count("3x3", "4 kings", by_square=True).forced
    ('a1', 'a3', 'c1', 'c3')
    """
    keywords = {**options, "probability": probability, "by_square": by_square}
    read = read_square_counts if by_square else _read_probability if probability else read_count
    return ask("count", _values.problem(board, army, options), (m, n), keywords, read)


def read_count(record: Record) -> int:
    return integer(record.fields["count"])


def _read_probability(record: Record) -> Fraction | None:
    out_of = integer(record.fields["out_of"])
    return Fraction(read_count(record), out_of) if out_of else None


@dataclass(frozen=True, repr=False)
class Symmetry(Answer):
    """Burnside's table."""

    count: int
    distinct: int
    fixed: dict[str, int] = field(hash=False)
    """The number of placements that each symmetry keeps."""
    orbit_sizes: dict[int, int] = field(hash=False)
    """The number of classes of each size."""
    orbit_kinds: dict[str, int] = field(hash=False)
    """The number of classes with each kind of symmetry."""


def read_symmetry(record: Record) -> Symmetry:
    fixed, sizes, kinds = (
        {key: integer(number) for key, number in (record.fields.get(table) or {}).items()}
        for table in ("fixed", "orbit_sizes", "orbit_kinds")
    )
    totals = integers([record.fields["count"], record.fields["distinct"]])
    by_size = {int(size): number for size, number in sizes.items()}
    return Symmetry(record.views[0], totals[0], totals[1], fixed, by_size, kinds)


@overload
def symmetry(
    board: BoardLike,
    army: Army,
    *,
    m: ManyN,
    n: ManyN | OneN = None,
    **options: Unpack[SymmetryOptions],
) -> dict[Any, Symmetry]: ...
@overload
def symmetry(
    board: BoardLike, army: Army, *, m: OneN = None, n: ManyN, **options: Unpack[SymmetryOptions]
) -> dict[int, Symmetry]: ...
@overload
def symmetry(
    board: BoardLike,
    army: Army,
    *,
    m: OneN = None,
    n: OneN = None,
    **options: Unpack[SymmetryOptions],
) -> Symmetry: ...
def symmetry(
    board: BoardLike,
    army: Army,
    *,
    m: ManyN | OneN = None,
    n: ManyN | OneN = None,
    **options: Unpack[SymmetryOptions],
) -> Symmetry | dict[Any, Symmetry]:
    """The placements that each symmetry keeps, and the classes by size and by kind.

    >>> symmetry("8x8", "8 queens").orbit_sizes
    {4: 1, 8: 11}
    """
    return ask("symmetry", _values.problem(board, army, options), (m, n), options, read_symmetry)
