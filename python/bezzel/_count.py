"""How many placements there are, in all and up to symmetry."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, overload

from . import _words
from ._run import Line, ask, integer, integers
from ._views import Answer

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Army, BoardLike, ManyN, OneN, Options


@overload
def count(
    board: BoardLike, army: Army, *, n: ManyN, **options: Unpack[Options]
) -> dict[int, int]: ...
@overload
def count(board: BoardLike, army: Army, *, n: OneN = None, **options: Unpack[Options]) -> int: ...
def count(
    board: BoardLike, army: Army, *, n: ManyN | OneN = None, **options: Unpack[Options]
) -> int | dict[int, int]:
    """The number of placements; with `distinct`, up to symmetry.

    >>> count("nxn", "n queens", n=range(4, 7))
    {4: 2, 5: 10, 6: 4}
    """
    return ask("count", _words.problem(board, army, options), n, options, read_count)


def read_count(line: Line) -> int:
    return integer(line.fields["count"])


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


def read_symmetry(line: Line) -> Symmetry:
    fixed, sizes, kinds = (
        {key: integer(number) for key, number in (line.fields.get(table) or {}).items()}
        for table in ("fixed", "orbit_sizes", "orbit_kinds")
    )
    totals = integers([line.fields["count"], line.fields["distinct"]])
    by_size = {int(size): number for size, number in sizes.items()}
    return Symmetry(line.views[0], totals[0], totals[1], fixed, by_size, kinds)


@overload
def symmetry(
    board: BoardLike, army: Army, *, n: ManyN, **options: Unpack[Options]
) -> dict[int, Symmetry]: ...
@overload
def symmetry(
    board: BoardLike, army: Army, *, n: OneN = None, **options: Unpack[Options]
) -> Symmetry: ...
def symmetry(
    board: BoardLike, army: Army, *, n: ManyN | OneN = None, **options: Unpack[Options]
) -> Symmetry | dict[int, Symmetry]:
    """The placements that each symmetry keeps, and the classes by size and by kind.

    >>> symmetry("8x8", "8 queens").orbit_sizes
    {4: 1, 8: 11}
    """
    return ask("symmetry", _words.problem(board, army, options), n, options, read_symmetry)
