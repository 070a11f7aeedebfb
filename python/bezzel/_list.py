"""The placements themselves."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _release_0_1, _values
from ._run import Record
from ._stream import Stream
from ._views import Drawn, Views

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Army, BoardLike, ListOptions


@dataclass(frozen=True, repr=False)
class Placement(Drawn):
    """Pieces on squares. `write` takes text, squares, fen, permutation, ranks, svg and tex."""

    pieces: tuple[tuple[str, str], ...]
    """Each piece with its square."""
    symmetry: str | None = None
    """Under `distinct`, the kind of symmetry that the placement has."""
    chequering: str | None = None
    n: int | None = None
    m: int | None = None
    names: tuple[tuple[str, str], ...] | None = None
    """On a board with names, those of each piece's row and column, in the order of `pieces`."""

    @property
    def squares(self) -> tuple[str, ...]:
        """The occupied squares."""
        return tuple(square for _, square in self.pieces)

    def write(self, format: str = "text") -> str:
        """The placement in one of the command's formats."""
        if format in ("permutation", "ranks") and "ranks" not in self._views.names():
            return _release_0_1.placement_text(self._views, format, len(self.pieces))
        return super().write(format)

    def fen(self) -> str:
        """The placement as FEN, which python-chess reads."""
        return self.write("fen")

    def __repr__(self) -> str:
        return f"<Placement {self.write('squares')}>"


def read_pieces(fields: Any) -> tuple[tuple[str, str], ...]:
    return tuple((entry["piece"], entry["square"]) for entry in fields["pieces"])


def read_placement(fields: Any, views: Views) -> Placement:
    marks = {name: fields.get(name) for name in ("symmetry", "chequering", "n", "m")}
    names = tuple((entry["row"], entry["column"]) for entry in fields["pieces"] if "row" in entry)
    return Placement(views, read_pieces(fields), names=names or None, **marks)


def _read(record: Record) -> Placement:
    """A pickled list refers to this function by its module and name."""
    return read_placement(record.fields, record.views[0])


class Placements(Stream[Placement]):
    """A lazy iterator of placements. A notebook shows the first of them."""


def list(board: BoardLike, army: Army, **options: Unpack[ListOptions]) -> Placements:
    """The placements, in a repeatable order; or a uniform `sample` of so many.

    >>> sorted(placement.write("permutation") for placement in list("4x4", "4 queens"))
    ['2 4 1 3', '3 1 4 2']
    """
    return Placements("list", _values.problem(board, army, options), options, _read)._started()
