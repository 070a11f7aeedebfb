"""For each square, the placements that use it."""

from __future__ import annotations

from dataclasses import dataclass

from ._numbers import integer, integers
from ._run import Record
from ._views import Drawn


@dataclass(frozen=True, repr=False)
class SquareCounts(Drawn):
    """The counts by square. It prints as a table, and its picture is a heat map."""

    count: int
    """The number of placements."""
    by_square: tuple[tuple[int, ...], ...]
    """The rows from the top, with 0 for a closed square. The layers of a box follow each other."""
    forced: tuple[str, ...]
    """The squares that every placement uses."""
    impossible: tuple[str, ...]
    """The open squares that no placement uses."""


def read_square_counts(record: Record) -> SquareCounts:
    fields = record.fields
    count, rows = integer(fields["count"]), tuple(map(integers, fields["by_square"]))
    forced, impossible = tuple(fields["forced"]), tuple(fields["impossible"])
    return SquareCounts(record.views[0], count, rows, forced, impossible)
