"""Puzzles with one solution."""

from __future__ import annotations

import html
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

from . import _values
from ._ask import ask
from ._list import Placement, read_placement
from ._run import Record
from ._stream import gallery
from ._views import Drawn

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Army, BoardLike, ComposeOptions, ManyN, OneN


@dataclass(frozen=True, repr=False)
class Puzzle(Drawn):
    """Given pieces that leave one solution. Its picture has both; a notebook shows the first."""

    clues: int
    """The number of pieces that were added to those that the problem gives."""
    proved: bool
    """Whether it is proved that no fewer do."""
    at_least: int
    """No puzzle of the problem has fewer clues than this."""
    stipulation: str
    task: str
    """The pieces that are left to place, in words."""
    given: Placement
    solution: Placement
    added: Placement

    def _repr_svg_(self) -> None:
        """The picture would give the solution away."""

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>{gallery([self.given], 20)}"


def _read(record: Record) -> Puzzle:
    fields, (own, *views) = record.fields, record.views
    given, solution, added = (
        read_placement(fields[name], each)
        for name, each in zip(("given", "solution", "added"), views, strict=True)
    )
    clues, proved, at_least = fields["clues"], fields["proved"], fields["at_least"]
    stipulation, task = fields["stipulation"], fields["task"]
    return Puzzle(own, clues, proved, at_least, stipulation, task, given, solution, added)


@overload
def compose(
    board: BoardLike,
    army: Army,
    *,
    m: ManyN,
    n: ManyN | OneN = None,
    **options: Unpack[ComposeOptions],
) -> dict[Any, Puzzle]: ...
@overload
def compose(
    board: BoardLike, army: Army, *, m: OneN = None, n: ManyN, **options: Unpack[ComposeOptions]
) -> dict[int, Puzzle]: ...
@overload
def compose(
    board: BoardLike,
    army: Army,
    *,
    m: OneN = None,
    n: OneN = None,
    **options: Unpack[ComposeOptions],
) -> Puzzle: ...
def compose(
    board: BoardLike,
    army: Army,
    *,
    m: ManyN | OneN = None,
    n: ManyN | OneN = None,
    **options: Unpack[ComposeOptions],
) -> Puzzle | dict[Any, Puzzle]:
    """Given pieces that leave exactly one solution, none of them needless.

    `fewest=True` proves that no fewer do. If the time runs out in that proof, the `partial` of the
    `BudgetError` is the best puzzle so far.

    >>> puzzle = compose("8x8", "8 queens", fewest=True)
    >>> puzzle.clues, puzzle.proved, puzzle.task
    (2, True, 'place 6 more queens')
    """
    return ask("compose", _values.problem(board, army, options), (m, n), options, _read)
