"""The rook theory of a board."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

from . import _values
from ._ask import ask
from ._numbers import integer, integers
from ._run import Record
from ._views import Answer

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import BoardLike, ManyN, OneN, RooksOptions


@dataclass(frozen=True, repr=False)
class RookTheory(Answer):
    """The numbers of a board. A polynomial is its coefficients, the lowest power first."""

    side: int
    """The side n of the smallest square that holds the board as it is written."""
    rook_numbers: tuple[int, ...]
    hit_numbers: tuple[int, ...]
    """The placements of n rooks on that square, by how many stand on the board."""
    factorial_polynomial: str
    """For that n, in factors."""
    factors: tuple[tuple[tuple[int, ...], int], ...]
    """The same factors, each with its exponent."""
    increasing_board: tuple[int, ...] | None
    """The strictly increasing heights of a Ferrers board with these rook numbers, if any."""
    equivalent_boards: int
    """How many Ferrers boards with no empty column have these rook numbers."""
    q_rook_numbers: tuple[tuple[int, ...], ...] | None
    """Under `q`, a polynomial for each number of rooks."""
    q_hit_numbers: tuple[tuple[int, ...], ...] | None


def _read(record: Record) -> RookTheory:
    fields = record.fields
    heights = fields["increasing_board"]
    q_rook_numbers, q_hit_numbers = (
        tuple(map(integers, fields[name])) if name in fields else None
        for name in ("q_rook_numbers", "q_hit_numbers")
    )
    return RookTheory(
        record.views[0],
        fields["side"],
        integers(fields["rook_numbers"]),
        integers(fields["hit_numbers"]),
        fields["factorial_polynomial"],
        tuple((integers(own["coefficients"]), own["exponent"]) for own in fields["factors"]),
        None if heights is None else tuple(heights),
        integer(fields["equivalent_boards"]),
        q_rook_numbers,
        q_hit_numbers,
    )


@overload
def rooks(
    board: BoardLike, *, m: ManyN, n: ManyN | OneN = None, **options: Unpack[RooksOptions]
) -> dict[Any, RookTheory]: ...
@overload
def rooks(
    board: BoardLike, *, m: OneN = None, n: ManyN, **options: Unpack[RooksOptions]
) -> dict[int, RookTheory]: ...
@overload
def rooks(
    board: BoardLike, *, m: OneN = None, n: OneN = None, **options: Unpack[RooksOptions]
) -> RookTheory: ...
def rooks(
    board: BoardLike,
    *,
    m: ManyN | OneN = None,
    n: ManyN | OneN = None,
    **options: Unpack[RooksOptions],
) -> RookTheory | dict[Any, RookTheory]:
    """The rook and hit numbers of a board, and the Ferrers boards that are equivalent to it.

    For a Ferrers board, `q=True` adds the q-analogues of Garsia and Remmel.

    >>> theory = rooks("ferrers:1,2,2,4")
    >>> theory.rook_numbers, theory.increasing_board
    ((1, 9, 19, 8), (2, 3, 4))
    """
    return ask("rooks", _values.problem(board, None, options), (m, n), options, _read)
