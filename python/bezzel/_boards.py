"""Lists, matrices and other libraries' boards, as the text of a board."""

from __future__ import annotations

import csv
import io
import os
from collections.abc import Mapping, Set
from contextlib import suppress
from typing import Any

from ._errors import InputError
from ._numbers import digits, is_many


def board(value: Any, names_digits: bool = False) -> str:
    """The text of a board. A matrix keeps its 0s and 1s if a legend says what they mean."""
    if isinstance(value, str):
        return _typed(value, "board")
    if isinstance(value, os.PathLike):
        return _file(value)
    if hasattr(value, "board_fen"):
        return f"fen:{value.board_fen()}"
    if isinstance(value, tuple) and len(value) > 1 and all(map(_is_integer, value)):
        return "x".join(digits(side, "a side", "board") for side in value)
    marks = "01" if names_digits else "#."
    rows = [
        row.rstrip("\r\n")
        if isinstance(row, str)
        else "".join(_mark(cell, y, x, marks) for x, cell in enumerate(row, 1))
        for y, row in enumerate(_rows(value, "a board", "board"), 1)
    ]
    for y, row in enumerate(rows, 1):
        if not row.strip() or "/" in row or "\n" in row:
            raise InputError(
                f"row {y} of the board must be one row of cells, not {row!r}", field="board"
            )
        if _margins(row) != _margins(rows[0]):
            raise InputError(
                f"rows 1 and {y} of the board have different spaces at their ends, which may be "
                "cells",
                mend="write `.` for an open cell and `#` for a closed one",
                field="board",
            )
    return "rows:" + (_named(value, rows) or "/".join(row.strip() for row in rows))


def _named(frame: Any, rows: list[str]) -> str | None:
    """The rows as CSV with a DataFrame's names, if words name both its rows and its columns."""
    if not hasattr(frame, "to_numpy") or not hasattr(frame, "columns"):
        return None
    labels, heading = [*getattr(frame, "index", ())], [*frame.columns]
    if len(labels) != len(rows) or not all(map(_is_word, labels + heading)):
        return None
    heading, labels = ([" ".join(name.split()) for name in names] for names in (heading, labels))
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow(["", *heading])
    writer.writerows([label, *row] for label, row in zip(labels, rows, strict=True))
    return text.getvalue()


def _is_word(name: object) -> bool:
    return isinstance(name, str) and len(name.strip()) > 1 and any(map(str.isalpha, name))


def cells(value: Any) -> str:
    """The text of a board that is given as pairs of numbers."""
    if isinstance(value, str | os.PathLike):
        return board(value)
    lines = []
    for pair in _rows([*value] if isinstance(value, Set) else value, "the cells", "board"):
        if isinstance(pair, str) or len(pair) != 2 or not all(map(_is_integer, pair)):
            raise InputError(
                f"a cell must be a pair of integers, not {repr(pair)[:60]}", field="board"
            )
        lines.append("({},{})".format(*(digits(part, "a cell", "board") for part in pair)))
    return "\n".join(lines)


def weights(value: Any) -> str:
    """The text of a matrix of weights, from a text, a path, or rows of numbers."""
    if isinstance(value, str | os.PathLike):
        return _typed(value, "weights") if isinstance(value, str) else _file(value)
    rows = (
        row if isinstance(row, str) else ",".join(map(_weight, row))
        for row in _rows(value, "`weights`", "weights")
    )
    return "[" + ",".join(f"[{row}]" for row in rows) + "]"


def _weight(entry: Any) -> str:
    """A whole number may come as a truth value, a float or a fraction."""
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(entry, str) and entry == int(entry) and abs(entry) < 10**30:
            return str(int(entry))
    raise InputError(f"a weight must be a whole number, not {repr(entry)[:60]}", field="weights")


def _typed(text: str, field: str) -> str:
    if text == "-":
        mend = f"pass the {field} as text, or as a path"
        raise InputError("`-` is for the command line", mend=mend, field=field)
    return text


def _file(path: os.PathLike[Any]) -> str:
    """The text that names a file. A name that is not Unicode is known as one with no prefix."""
    name = os.fsdecode(path)
    return name if any("\ud800" <= letter <= "\udfff" for letter in name) else f"file:{name}"


def _margins(row: str) -> tuple[int, int]:
    return len(row) - len(row.lstrip()), len(row) - len(row.rstrip())


def _is_ordered(value: object) -> bool:
    return is_many(value) and not isinstance(value, Mapping | Set)


def _is_integer(value: object) -> bool:
    return hasattr(value, "__index__") and not is_many(value)


def _rows(value: Any, what: str, field: str) -> list[Any]:
    """The rows of nested lists, or of a matrix of NumPy's, pandas', SymPy's or SageMath's."""
    if hasattr(value, "to_numpy"):
        value = value.to_numpy()
    if hasattr(value, "tolist"):
        value = value.tolist()
    elif hasattr(value, "nrows"):
        value = value.rows()
    rows = [*value] if _is_ordered(value) else []
    if not rows or not all(isinstance(row, str) or _is_ordered(row) for row in rows):
        raise InputError(
            f"{what} must be text, a path, or a list of rows, not {repr(value)[:60]}",
            field=field,
            mend='write such as "8x8", ["..#", "..."] or [[1, 1, 0], [1, 1, 1]]',
        )
    return rows


def _mark(cell: Any, row: int, column: int, marks: str) -> str:
    if type(cell) in (bool, int) and 0 <= cell <= 1:
        return marks[cell]
    if isinstance(cell, str) and len(cell) == 1 and not cell.isspace():
        return marks[int(cell)] if cell in "01" else cell
    # A missing value of pandas' is neither true nor false, and raises if it is asked.
    with suppress(TypeError):
        if not isinstance(cell, str) and not is_many(cell) and cell in (0, 1):
            return marks[bool(cell == 1)]
    raise InputError(
        f"row {row}, column {column} of the board is {cell!r}",
        field="board",
        mend="write 1 or True for an open cell, 0 or False for a closed one, or one mark",
    )


def regions(value: Any) -> str:
    """The text of a grid of regions, from a text, a path, or rows of labels."""
    if isinstance(value, str | os.PathLike):
        return _typed(value, "regions") if isinstance(value, str) else _file(value)
    rows = _rows(value, "`regions`", "regions")
    return "\n".join(row if isinstance(row, str) else " ".join(map(_region, row)) for row in rows)


def _region(label: object) -> str:
    """An empty or missing label is in no region."""
    name = "_".join(str(label).split())
    is_missing = not isinstance(label, str) and name in ("None", "nan", "<NA>")
    return "." if is_missing or not name else name
