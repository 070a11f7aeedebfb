"""The time and the memory that a count would take."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import _native, _values
from ._run import follow

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Army, BoardLike, EstimateOptions, OneN


@dataclass(frozen=True)
class NextTerm:
    """What the term after a range would take. It has either `m` or `n`."""

    seconds: float
    bytes: int
    at_least: bool
    extrapolated: bool
    m: int | None = None
    n: int | None = None


@dataclass(frozen=True)
class Estimate:
    """A prediction for this machine, from a sample of the units into which the work is split."""

    seconds: float
    bytes: int
    units: int
    sampled: int
    at_least: bool
    """Whether the figures are only lower bounds."""
    extrapolated: bool = False
    """Whether some terms' figures come from the growth of the earlier ones."""
    next: NextTerm | None = None
    """For a range of one size, the term after it. The other figures leave that out."""


def estimate(
    board: BoardLike,
    army: Army,
    *,
    m: OneN | range = None,
    n: OneN | range = None,
    **options: Unpack[EstimateOptions],
) -> Estimate:
    """The time and the memory that `count` would take."""
    keywords = [*_values.keywords("count", {**options, "m": m, "n": n}), ("estimate", "")]
    request = _native.Request("count", _values.problem(board, army, options), keywords, False)
    (record,) = follow(request, request.start, options.get("progress"))
    fields = dict(record.fields)
    after = fields.pop("next", None)
    return Estimate(**fields, next=NextTerm(**after) if after else None)
