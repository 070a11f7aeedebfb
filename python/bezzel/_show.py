"""How a board and a piece are read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

from . import _values
from ._ask import ask, records
from ._list import Placement, read_pieces
from ._run import Record
from ._views import Answer, Drawn

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Army, BoardLike, ManyN, OneN, PiecesOptions, ShowOptions


@dataclass(frozen=True, repr=False, eq=False)
class Board(Drawn):
    """A problem as it was read."""

    description: str
    pieces: tuple[tuple[str, str], ...]
    """Each given piece with its square."""

    def write(self, format: str = "text") -> str:
        """The board with its given pieces, in any format of a placement."""
        return Placement(self._views, self.pieces).write(format)

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.description, self._views.offer("text")]))

    def __eq__(self, other: object) -> bool:
        """Boards are compared by their diagrams, so one too large to draw equals no other."""
        is_drawn = isinstance(other, Board) and other._views.offer("text") is not None
        return self is other or (is_drawn and str(self) == str(other))

    def __hash__(self) -> int:
        return hash(self.description)


def _read_board(record: Record) -> Board:
    return Board(record.views[0], record.fields["description"], read_pieces(record.fields))


@overload
def show(
    board: BoardLike,
    army: Army | None = None,
    *,
    m: ManyN,
    n: ManyN | OneN = None,
    **options: Unpack[ShowOptions],
) -> dict[Any, Board]: ...
@overload
def show(
    board: BoardLike,
    army: Army | None = None,
    *,
    m: OneN = None,
    n: ManyN,
    **options: Unpack[ShowOptions],
) -> dict[int, Board]: ...
@overload
def show(
    board: BoardLike,
    army: Army | None = None,
    *,
    m: OneN = None,
    n: OneN = None,
    **options: Unpack[ShowOptions],
) -> Board: ...
def show(
    board: BoardLike,
    army: Army | None = None,
    *,
    m: ManyN | OneN = None,
    n: ManyN | OneN = None,
    **options: Unpack[ShowOptions],
) -> Board | dict[Any, Board]:
    """The board as it is read, in words and as a diagram.

    >>> show([[1, 1, 0], [1, 1, 1]], "rooks").description
    '2×3, 1 closed cell that lines pass over; any number of rooks; no attacks'
    """
    return ask("show", _values.problem(board, army, options), (m, n), options, _read_board)


@dataclass(frozen=True, repr=False)
class Piece(Answer):
    """A kind of piece. It prints a diagram of its moves."""

    name: str
    moves: str
    letter: str | None
    glyphs: tuple[str, ...]
    synonyms: tuple[str, ...]
    leaps: tuple[tuple[int, int], ...]
    rides: tuple[tuple[int, int], ...]
    hops: tuple[tuple[int, int], ...]

    def __repr__(self) -> str:
        return f"<Piece {self.name}>"


def _read_piece(record: Record) -> Piece:
    fields = record.fields
    names = fields["name"], fields["moves"], fields["letter"]
    leaps, rides, hops = (tuple(map(tuple, fields[k])) for k in ("leaps", "rides", "hops"))
    glyphs, synonyms = tuple(fields["glyphs"]), tuple(fields["synonyms"])
    return Piece(record.views[0], *names, glyphs, synonyms, leaps, rides, hops)


def pieces(*names: str, **options: Unpack[PiecesOptions]) -> list[Piece]:
    """The pieces with these names or moves, or all the named ones.

    >>> pieces("superqueen")
    [<Piece amazon>]
    """
    operands = [_values.army(name, "pieces") for name in names]
    return [*map(_read_piece, records("pieces", operands, options))]
