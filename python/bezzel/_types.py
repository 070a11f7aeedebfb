"""The combinatorial types of non-attacking riders."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, overload

from . import _numbers, _values
from ._ask import ask, records
from ._errors import InputError
from ._numbers import integer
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
from ._run import Record

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import DrawingOptions, ManyN, OneN, RecordingOptions, RunKeywords, TypesOptions


def _read_count(record: Record) -> Any:
    fields = record.fields
    if "table" in fields:
        return read_table(record)
    if "counts" in fields:
        return read_angles(record)
    return integer(fields["spaces"]) if "spaces" in fields else read_types(fields, record.views[0])


@overload
def types(piece: str, *, n: ManyN, **options: Unpack[TypesOptions]) -> dict[int, Types]: ...
@overload
def types(piece: str, riders: ManyN, **options: Unpack[TypesOptions]) -> dict[int, Types]: ...
@overload
def types(piece: str, riders: SupportsIndex, **options: Unpack[TypesOptions]) -> Types: ...
@overload
def types(
    piece: str, riders: SupportsIndex, *, spaces: Literal[True], **options: Unpack[RunKeywords]
) -> int: ...
@overload
def types(
    *, table: Literal[True], riders: OneN = None, **options: Unpack[TypesOptions]
) -> TypesTable: ...
@overload
def types(
    *, angles: int, riders: OneN = None, steps: int = 3, **options: Unpack[RunKeywords]
) -> Angles: ...
@overload
def types(
    piece: str, *, record: str | Iterable[Iterable[int]], **options: Unpack[RecordingOptions]
) -> Configuration: ...
@overload
def types(
    piece: str, *, realise: str | Iterable[int], **options: Unpack[RecordingOptions]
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
            f"`riders` must be a number or a range, such as range(1, 6), not {riders!r}",
            field="riders",
        )
    operands = [] if piece is None else [_values.army(piece, "piece")]
    if options.get("list"):
        keywords = {**options, "riders": riders}
        return Configurations("types", operands, keywords, read_configuration)._started()
    if any(options.get(name) is not None for name in ("record", "realise", "realize")):
        (record,) = records("types", operands, {**options, "riders": riders})
        return read_configuration(record) if "positions" in record.fields else None
    n = options.pop("n", None)
    if _numbers.is_many(riders) and n is None:
        riders, n = "n", riders
    return ask("types", operands, (None, n), {**options, "riders": riders}, _read_count)
