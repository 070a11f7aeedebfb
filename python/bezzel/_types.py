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
    ArmyTypes,
    Configuration,
    Configurations,
    ProblemSpaces,
    ProblemTable,
    Types,
    TypesTable,
    read_angles,
    read_army_types,
    read_configuration,
    read_problem_spaces,
    read_problem_table,
    read_table,
    read_types,
)
from ._run import Record

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import (
        Army,
        DrawingOptions,
        ManyN,
        OneN,
        RecordingOptions,
        RunKeywords,
        TypesOptions,
    )


def _read_count(record: Record) -> Any:
    fields = record.fields
    if "table" in fields:
        return read_table(record)
    if "counts" in fields:
        return read_angles(record)
    if "problem_table" in fields:
        return read_problem_table(record)
    if "extra_spaces" in fields:
        return read_problem_spaces(fields, record.views[0])
    if "spaces" in fields:
        return integer(fields["spaces"])
    return (read_types if "lower" in fields else read_army_types)(fields, record.views[0])


@overload
def types(piece: Army, *, n: ManyN, **options: Unpack[TypesOptions]) -> dict[int, Any]: ...
@overload
def types(
    piece: str,
    riders: SupportsIndex | Literal["m", "n"],
    *,
    m: OneN = None,
    n: ManyN,
    **options: Unpack[TypesOptions],
) -> dict[int, Types]: ...
@overload
def types(
    piece: Army,
    riders: SupportsIndex | Literal["m", "n"] | None = None,
    *,
    m: ManyN,
    n: OneN | ManyN = None,
    **options: Unpack[TypesOptions],
) -> dict[Any, Any]: ...
@overload
def types(
    piece: Army, *, m: OneN = None, n: OneN = None, **options: Unpack[TypesOptions]
) -> Types | ArmyTypes: ...
@overload
def types(
    piece: str,
    riders: ManyN,
    *,
    problem_spaces: Literal[True],
    verify: bool = False,
    **options: Unpack[RunKeywords],
) -> dict[int, ProblemSpaces]: ...
@overload
def types(
    piece: str,
    riders: SupportsIndex,
    *,
    problem_spaces: Literal[True],
    verify: bool = False,
    **options: Unpack[RunKeywords],
) -> ProblemSpaces: ...
@overload
def types(
    *,
    table: Literal[True],
    problem_spaces: Literal[True],
    riders: OneN = None,
    verify: bool = False,
    **options: Unpack[RunKeywords],
) -> ProblemTable: ...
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
def types(piece: Army | None = None, riders: Any = None, **options: Any) -> Any:
    """The number of combinatorial types of so many riders, or for a range of riders a dict.

    An army such as `"2 rooks 1 bishop"` has its own numbers. Those, and the lines of
    `"generic:n"`, may depend on `n` and `m`.

    One keyword asks another question:

    - `list=True`: one drawing of each type.
    - `record=[(0, 0), (1, 2)]`: the recording of riders at these positions.
    - `realise=[1, 6, 5]`: positions with this recording, or None if there are none.
    - `spaces=True`: the number of spaces between the riders' lines.
    - `problem_spaces=True`: the spaces that only some drawings of a type have.
    - `table=True`: the table by riders and lines, with the bounds. It can `write("latex")`.
    - `angles=4`: all sets of so many lines, by their number of types.

    >>> types("queen", riders=5).types
    14206
    >>> types("2 rooks 1 bishop").types
    68
    """
    if isinstance(riders, str) and riders not in ("m", "n"):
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
    m, n = options.pop("m", None), options.pop("n", None)
    if _numbers.is_many(riders) and n is None:
        riders, n = "n", riders
    return ask("types", operands, (m, n), {**options, "riders": riders}, _read_count)
