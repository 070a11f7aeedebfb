"""Python's values as the words of a command."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Mapping
from datetime import timedelta
from difflib import get_close_matches
from functools import cache
from typing import Any

from . import _native
from ._errors import InputError


def whole(value: Any, what: str) -> int:
    """Any library's integer, as Python's."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"{what} must be a whole number, not {value!r}")
    try:
        return operator.index(value)
    except TypeError:
        raise InputError(f"{what} must be a whole number, not {value!r}") from None


def is_many(value: object) -> bool:
    """SageMath's vectors have a length and entries, and no iterator of their own."""
    is_sequence = hasattr(value, "__len__") and hasattr(value, "__getitem__")
    return (is_sequence or isinstance(value, Iterable)) and not isinstance(value, str | bytes)


def span(values: range, what: str) -> str:
    if not values or (values.step != 1 and values[0] != values[-1]):
        raise InputError(f"{what} must be a range that is not empty and rises by 1, not {values}")
    return f"{values[0]}..{values[-1]}"


def board(value: Any) -> str:
    if isinstance(value, str):
        if value == "-":
            raise InputError("`-` is for the command line; pass the board's text, or its path")
        return value
    if isinstance(value, os.PathLike):
        return f"file:{os.fsdecode(value)}"
    if hasattr(value, "board_fen"):
        return f"fen:{value.board_fen()}"
    if isinstance(value, tuple) and len(value) > 1 and all(map(_is_integer, value)):
        return "x".join(str(whole(side, "a side")) for side in value)
    rows = [
        row if isinstance(row, str) else "".join(_mark(cell, y, x) for x, cell in enumerate(row, 1))
        for y, row in enumerate(_rows(value, "a board"), 1)
    ]
    for y, row in enumerate(rows, 1):
        if not row.strip() or "/" in row or "\n" in row.rstrip():
            raise InputError(f"row {y} of the board must be one row of cells, not {row!r}")
    return "rows:" + "/".join(row.strip() for row in rows)


def _is_integer(value: object) -> bool:
    return hasattr(value, "__index__") and not is_many(value)


def _rows(value: Any, what: str) -> list[Any]:
    """The rows of nested lists, or of a matrix of NumPy's, SymPy's or SageMath's."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    elif hasattr(value, "nrows"):
        value = value.rows()
    is_ordered = is_many(value) and not isinstance(value, Mapping | set | frozenset)
    rows = [*value] if is_ordered else []
    if not rows or not all(isinstance(row, str) or is_many(row) for row in rows):
        raise InputError(
            f"{what} must be text, a path, or a list of rows, not {repr(value)[:60]}; "
            'write such as "8x8", ["..#", "..."] or [[1, 1, 0], [1, 1, 1]]'
        )
    return rows


def _mark(cell: Any, row: int, column: int) -> str:
    if type(cell) in (bool, int) and 0 <= cell <= 1:
        return "#."[cell]
    if isinstance(cell, str) and len(cell) == 1 and not cell.isspace():
        return cell
    if not isinstance(cell, str) and not is_many(cell) and cell in (0, 1):
        return "." if cell == 1 else "#"
    raise InputError(
        f"row {row}, column {column} of the board is {cell!r}; "
        "write 1 or True for an open cell, 0 or False for a closed one, or one mark"
    )


def _regions(value: Any) -> str:
    if isinstance(value, str | os.PathLike):
        return value if isinstance(value, str) else board(value)
    rows = _rows(value, "`regions`")
    return "\n".join(row if isinstance(row, str) else " ".join(map(str, row)) for row in rows)


def army(value: Any) -> str:
    if isinstance(value, Mapping):
        value = [f"{_how_many(number, kind)} {kind}".strip() for kind, number in value.items()]
    parts = [*value] if is_many(value) else [value]
    if not all(isinstance(part, str) for part in parts):
        raise InputError(
            f'an army must be such as "2 rooks bishops" or {{"rooks": 2}}, not {value!r}'
        )
    return " ".join(parts)


def _how_many(number: Any, kind: str) -> str:
    what = f"the number of {kind}"
    if number is None or isinstance(number, str):
        return number or ""
    return span(number, what) if isinstance(number, range) else str(whole(number, what))


def _values(name: str, value: Any) -> list[str]:
    """What follows the flag, each time that it is given."""
    if name == "regions":
        return [_regions(value)]
    if isinstance(value, str | os.PathLike):
        return [os.fsdecode(value)]
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if isinstance(value, range) and name in ("n", "riders"):
        return [span(value, f"`{name}`")]
    if isinstance(value, Mapping) and name == "given":
        return [f"{piece}:{square}" for square, piece in value.items()]
    if isinstance(value, Mapping) and name == "legend":
        return [f"{mark}={meaning}" for mark, meaning in value.items()]
    if name == "given" and hasattr(value, "pieces"):
        return _values(name, {square: piece for piece, square in value.pieces})
    if not is_many(value):
        is_real = hasattr(value, "__float__") and name in ("timeout", "memory", "checkpoint_every")
        return [f"{float(value):f}" if is_real else str(value)]
    if name == "record":
        return [" ".join(_values("point", point)[0] for point in value)]
    parts = [str(part) for part in value]
    return parts if name in ("close", "given") else [",".join(parts)]


@cache
def _keywords(command: str) -> dict[str, bool]:
    """Each with whether it takes a value. The others would leave no answer to read."""
    known = [
        flag for flag in _native.flags(command) if flag[0] not in ("json", "shard", "estimate")
    ]
    return {flag.replace("-", "_"): has_value for flag, has_value in known}


def flags(command: str, options: Mapping[str, Any]) -> list[str]:
    words, known = [], _keywords(command)
    for name, value in options.items():
        if name in ("progress", "dask", "shards"):
            continue
        if name not in known:
            hints = [f"; did you mean `{near}`?" for near in get_close_matches(name, known, 1)]
            raise InputError(f"`{name}` is not a keyword of `{command}`{''.join(hints)}")
        if value is None:
            continue
        if name == "format" and command != "export":
            raise InputError("`format` is not a keyword here; use the answer's `write(format)`")
        # NumPy has a truth of its own.
        if (type(value).__name__ in ("bool", "bool_")) == known[name]:
            wanted = "a value" if known[name] else "True or False"
            raise InputError(f"`{name}` takes {wanted}, not {value!r}")
        flag = "--" + name.replace("_", "-")
        if known[name]:
            words += [f"{flag}={text}" for text in _values(name, value)]
        elif value:
            words.append(flag)
    return words


def problem(board_like: Any, army_like: Any) -> list[str]:
    return [board(board_like), *([] if army_like is None else [army(army_like)])]
