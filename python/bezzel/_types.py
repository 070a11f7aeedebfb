"""The combinatorial types of non-attacking riders."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, overload

from . import _numbers, _words
from ._errors import InputError
from ._options import Lasting, Running
from ._riders import (
    Angles,
    Configuration,
    Configurations,
    Types,
    TypesTable,
    read_angles,
    read_configuration,
    read_table,
    read_types,
)
from ._run import Line, ask, integer, lines

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import ManyN, OneN


class CountOptions(Running, Lasting, total=False):
    """The keywords of a number of types."""


class DrawingOptions(Running, total=False):
    spaces: bool
    problem_spaces: bool


def read_count(line: Line) -> Any:
    fields = line.fields
    if "table" in fields:
        return read_table(line)
    if "counts" in fields:
        return read_angles(line)
    return integer(fields["spaces"]) if "spaces" in fields else read_types(fields, line.views[0])


@overload
def types(piece: str, riders: ManyN, **options: Unpack[CountOptions]) -> dict[int, Types]: ...
@overload
def types(piece: str, riders: SupportsIndex, **options: Unpack[CountOptions]) -> Types: ...
@overload
def types(piece: str, riders: SupportsIndex, *, spaces: Literal[True]) -> int: ...
@overload
def types(
    *, table: Literal[True], riders: OneN = None, **options: Unpack[Running]
) -> TypesTable: ...
@overload
def types(
    *, angles: int, riders: OneN = None, steps: int = 3, **options: Unpack[Running]
) -> Angles: ...
@overload
def types(
    piece: str, *, record: str | Iterable[Iterable[int]], **options: Unpack[DrawingOptions]
) -> Configuration: ...
@overload
def types(
    piece: str, *, realise: str | Iterable[int], **options: Unpack[DrawingOptions]
) -> Configuration | None: ...
@overload
def types(
    piece: str,
    riders: SupportsIndex,
    *,
    list: Literal[True],
    limit: int | None = None,
    **options: Unpack[DrawingOptions],
) -> Configurations: ...
def types(piece: str | None = None, riders: Any = None, **options: Any) -> Any:
    """The number of combinatorial types of so many riders, or for a range of riders a dict.

    One keyword asks another question:

    - `list=True`: one drawing of each type.
    - `record=[(0, 0), (1, 2)]`: the recording of riders at these positions.
    - `realise=[1, 6, 5]`: positions with this recording, or None if there are none.
    - `spaces=True`: the number of spaces between the riders' lines.
    - `table=True`: the table by riders and lines, with the bounds.
    - `angles=4`: all sets of so many lines, by their number of types.

    >>> types("queen", riders=5).types
    14206
    """
    if isinstance(riders, str) and riders != "n":
        raise InputError(
            f"`riders` must be a number or a range, such as range(1, 6), not {riders!r}"
        )
    operands = [] if piece is None else [_words.army(piece)]
    if options.get("list"):
        flags = {**options, "riders": riders}
        return Configurations("types", operands, flags, read_configuration)._started()
    if any(options.get(name) is not None for name in ("record", "realise", "realize")):
        (line,) = lines("types", operands, {**options, "riders": riders})
        return read_configuration(line) if "positions" in line.fields else None
    n = options.pop("n", None)
    if _numbers.is_many(riders) and n is None:
        riders, n = "n", riders
    return ask("types", operands, n, {**options, "riders": riders}, read_count)
