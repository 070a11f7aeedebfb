"""Python's values as the words of a command."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from datetime import timedelta
from difflib import get_close_matches
from functools import cache
from typing import Any

from . import _native
from ._boards import board, regions
from ._errors import InputError
from ._numbers import digits, is_many, runs, span

# The flags that choose how the command prints, with what takes their place.
PRINTING = {
    "format": "the answer's `write(format)`",
    "triangle": "several `n`, and each polynomial's `coefficients`",
}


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
    return span(number, what) if isinstance(number, range) else digits(number, what)


def _values(name: str, value: Any) -> list[str]:
    """What follows the flag, each time that it is given."""
    if name == "regions":
        return [regions(value)]
    if isinstance(value, str | os.PathLike):
        return [os.fsdecode(value)]
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if name in ("n", "riders") and is_many(value):
        return [",".join(span(run, f"`{name}`") for run in runs(value, f"`{name}`"))]
    if name == "given" and hasattr(value, "board_fen"):
        raise InputError("pass a board of python-chess as the board; its pieces are then given")
    if isinstance(value, Mapping) and name == "given":
        if not all(isinstance(square, str) for square in value):
            raise InputError('`given` names its squares, as in {"b4": "queen"}')
        value = [(piece, square) for square, piece in value.items()]
    if isinstance(value, Mapping) and name == "legend":
        return [
            f"{int(mark) if mark in (0, 1) else mark}={meaning}" for mark, meaning in value.items()
        ]
    if name == "given" and hasattr(value, "pieces"):
        value = value.pieces
    # A generator of SageMath's iterates over its coefficients.
    if not is_many(value) or hasattr(value, "is_gen"):
        if isinstance(value, int):
            return [digits(value, f"`{name}`")]
        is_real = hasattr(value, "__float__") and name in ("timeout", "memory", "checkpoint_every")
        return [f"{float(value):f}" if is_real else str(value)]
    if name == "record":
        return [" ".join(_values("point", point)[0] for point in value)]
    parts = [
        ":".join(map(str, part)) if name == "given" and isinstance(part, tuple) else str(part)
        for part in value
    ]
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
        if name in PRINTING and command != "export":
            raise InputError(f"`{name}` is not a keyword here; use {PRINTING[name]}")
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


def problem(board_like: Any, army_like: Any, options: Mapping[str, Any]) -> list[str]:
    legend = ",".join(_values("legend", options.get("legend") or ""))
    names_digits = bool(re.search(r"(^|[,;\s])[01]\s*=", legend))
    return [board(board_like, names_digits), *([] if army_like is None else [army(army_like)])]
