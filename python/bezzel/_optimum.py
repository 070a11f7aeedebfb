"""The most pieces, the fewest pieces, and the most squares attacked."""

from __future__ import annotations

import html
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, cast, overload

from . import _values
from ._ask import ask
from ._formula import Formula, ask_formula
from ._list import Placement, read_placement
from ._numbers import integer
from ._run import Record
from ._stream import gallery
from ._views import PICTURES, Drawn, Views

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Army, BoardLike, CoverageOptions, ManyN, MaxMinOptions, OneN


@dataclass(frozen=True, repr=False)
class Optimum(Drawn):
    """An optimum with an example, which it draws with the attacked and the unguarded squares."""

    optimum: int | None
    """None if no placement obeys the rules, or none has been found."""
    proved: bool
    bound: int | None
    """No placement is better than this."""
    example: Placement | None
    count: int | None
    """The number of optima, unless `no_count`."""
    distinct: int | None
    shown: tuple[Placement, ...]
    """Under `show`, one optimum of each class."""
    on_unguarded_square: dict[str, int] | None = field(hash=False)
    """If just one square stays unguarded: the number of classes, by the piece that stands there."""

    def _picture(self) -> Views:
        none = dict.fromkeys(PICTURES, "there is no placement to draw")
        return self.example._views if self.example else Views({**none})

    def _repr_svg_(self) -> None:
        """The picture alone would hide the optimum, and whether it is proved."""

    def _repr_html_(self) -> str:
        pictures = self.shown or ([self.example] if self.example else [])
        return f"<pre>{html.escape(str(self))}</pre>{gallery(pictures, 20)}"


def read_optimum(record: Record) -> Optimum:
    fields, views = record.fields, iter(record.views)
    text = next(views)
    example = fields["example"] and read_placement(fields["example"], next(views))
    shown = tuple(read_placement(entry, next(views)) for entry in fields.get("shown", []))
    count, distinct = (integer(fields[k]) if k in fields else None for k in ("count", "distinct"))
    tally = fields.get("on_unguarded_square")
    tally = tally and {piece: int(classes) for piece, classes in tally.items()}
    optimum, proved, bound = fields["optimum"], fields["proved"], fields["bound"]
    return Optimum(text, optimum, proved, bound, example, count, distinct, shown, tally)


def _formula(
    command: str, board: BoardLike, army: Army, sizes: tuple[Any, Any], options: MaxMinOptions
) -> Formula:
    m, n = sizes
    keywords = {**options, "formula": True, "m": m, **({} if n is None else {"n": n})}
    return cast(Formula, ask_formula(command, board, army, keywords))


@overload
def max(
    board: BoardLike,
    army: Army,
    *,
    formula: Literal[True],
    m: OneN = None,
    **options: Unpack[MaxMinOptions],
) -> Formula: ...
@overload
def max(
    board: BoardLike,
    army: Army,
    *,
    m: ManyN,
    n: ManyN | OneN = None,
    **options: Unpack[MaxMinOptions],
) -> dict[Any, Optimum]: ...
@overload
def max(
    board: BoardLike, army: Army, *, m: OneN = None, n: ManyN, **options: Unpack[MaxMinOptions]
) -> dict[int, Optimum]: ...
@overload
def max(
    board: BoardLike,
    army: Army,
    *,
    m: OneN = None,
    n: OneN = None,
    **options: Unpack[MaxMinOptions],
) -> Optimum: ...
def max(
    board: BoardLike,
    army: Army,
    *,
    m: ManyN | OneN = None,
    n: ManyN | OneN = None,
    formula: bool = False,
    **options: Unpack[MaxMinOptions],
) -> Optimum | dict[Any, Optimum] | Formula:
    """The most pieces; with k in the army, the largest k.

    If the time runs out, the `partial` of the `BudgetError` is the best so far. For a board in n,
    `formula=True` gives the optimum as a `Formula`: proved on a strip, and otherwise fitted.

    >>> most = max("8x8", "knights")
    >>> most.optimum, most.count
    (32, 2)
    """
    if formula:
        return _formula("max", board, army, (m, n), options)
    return ask("max", _values.problem(board, army, options), (m, n), options, read_optimum)


@overload
def min(
    board: BoardLike,
    army: Army,
    *,
    formula: Literal[True],
    m: OneN = None,
    **options: Unpack[MaxMinOptions],
) -> Formula: ...
@overload
def min(
    board: BoardLike,
    army: Army,
    *,
    m: ManyN,
    n: ManyN | OneN = None,
    **options: Unpack[MaxMinOptions],
) -> dict[Any, Optimum]: ...
@overload
def min(
    board: BoardLike, army: Army, *, m: OneN = None, n: ManyN, **options: Unpack[MaxMinOptions]
) -> dict[int, Optimum]: ...
@overload
def min(
    board: BoardLike,
    army: Army,
    *,
    m: OneN = None,
    n: OneN = None,
    **options: Unpack[MaxMinOptions],
) -> Optimum: ...
def min(
    board: BoardLike,
    army: Army,
    *,
    m: ManyN | OneN = None,
    n: ManyN | OneN = None,
    formula: bool = False,
    **options: Unpack[MaxMinOptions],
) -> Optimum | dict[Any, Optimum] | Formula:
    """The fewest pieces. The default rule is cover.

    >>> min("8x8", "queens", no_count=True).optimum
    5
    >>> min("6xn", "wazirs", formula=True)(1000)
    1430
    """
    if formula:
        return _formula("min", board, army, (m, n), options)
    return ask("min", _values.problem(board, army, options), (m, n), options, read_optimum)


@overload
def coverage(
    board: BoardLike,
    army: Army,
    *,
    m: ManyN,
    n: ManyN | OneN = None,
    **options: Unpack[CoverageOptions],
) -> dict[Any, Optimum]: ...
@overload
def coverage(
    board: BoardLike, army: Army, *, m: OneN = None, n: ManyN, **options: Unpack[CoverageOptions]
) -> dict[int, Optimum]: ...
@overload
def coverage(
    board: BoardLike,
    army: Army,
    *,
    m: OneN = None,
    n: OneN = None,
    **options: Unpack[CoverageOptions],
) -> Optimum: ...
def coverage(
    board: BoardLike,
    army: Army,
    *,
    m: ManyN | OneN = None,
    n: ManyN | OneN = None,
    **options: Unpack[CoverageOptions],
) -> Optimum | dict[Any, Optimum]:
    """The most squares that the army attacks, or with `least` the fewest. The default rule is any.

    >>> coverage("8x8", "1 queen").optimum
    27
    """
    return ask("coverage", _values.problem(board, army, options), (m, n), options, read_optimum)
