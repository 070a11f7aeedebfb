"""What a count would take."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import _words
from ._run import lines_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Army, BoardLike, OneN, Options


@dataclass(frozen=True)
class Estimate:
    """A prediction for this machine, from a sample of the units."""

    seconds: float
    bytes: int
    units: int
    sampled: int
    at_least: bool
    """Whether the figures are only lower bounds."""


def estimate(
    board: BoardLike, army: Army, *, n: OneN | range = None, **options: Unpack[Options]
) -> Estimate:
    """The time and the memory that `count` would take."""
    flags = _words.flags("count", {**options, "n": n})
    words = ["count", "--json", "--estimate", *flags, "--", *_words.problem(board, army, options)]
    (line,) = lines_of(words, options)
    return Estimate(**line.fields)
