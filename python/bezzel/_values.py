"""Turns the arguments of a call into the texts that the fields of a request take."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Mapping
from datetime import timedelta
from difflib import get_close_matches
from typing import Any

from . import _boards, _native
from ._errors import InputError
from ._numbers import decimal, digits, endless, is_many, runs, span, whole

# These keywords are the package's own, and reach no request.
PACKAGE_KEYWORDS = ("progress", "dask", "shards")
# These fields choose how the command prints. Each comes with what a caller uses instead.
PRINTING = {
    "format": "the answer's `write(format)`",
    "triangle": "several `n`, and each polynomial's `coefficients`",
}
# These may be repeated, but a checkpoint knows a list of them as one text with commas.
JOINED = ("legend", "targets")
# These take a real number of any library's.
REALS = ("timeout", "memory", "checkpoint_every")


def problem(board_like: Any, army_like: Any, options: Mapping[str, Any]) -> list[str]:
    """The operands of a question about a board: the board, and the army if there is one."""
    legend = options.get("legend")
    names_digits = legend is not None and bool(
        re.search(r"(^|[,;\s])[01]\s*=", ",".join(_texts("legend", legend)))
    )
    is_pairs = options.get("cells") is not None
    board = _boards.cells(board_like) if is_pairs else _boards.board(board_like, names_digits)
    return [board] if army_like is None else [board, army(army_like)]


def army(value: Any, field: str = "army") -> str:
    """An army from a text, a list of texts, or a dict from pieces to their numbers."""
    if isinstance(value, str):
        return value
    if isinstance(value, Mapping):
        value = [
            f"{_how_many(number, f'the number of {kind}', 'army')} {kind}".strip()
            for kind, number in value.items()
        ]
    parts = [*value] if is_many(value) else [value]
    if not all(isinstance(part, str) for part in parts):
        cause = f'an army must be such as "2 rooks bishops" or {{"rooks": 2}}, not {value!r}'
        raise InputError(cause, field=field)
    return " ".join(parts)


def _how_many(number: Any, what: str, field: str) -> str:
    if number is None or isinstance(number, str):
        return number or ""
    return span(number, what, field) if isinstance(number, range) else digits(number, what, field)


def keywords(command: str, options: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each keyword that is set, with the text of its value. A switch has an empty text."""
    pairs: list[tuple[str, str]] = []
    for name, value in options.items():
        if name in PACKAGE_KEYWORDS:
            continue
        if name not in _native.KEYWORDS:
            raise _unknown(command, name)
        if value is None:
            continue
        if name in PRINTING and command != "export":
            cause = f"`{name}` is not a keyword here"
            instead = "the numbers that it returns" if command == "count" else PRINTING[name]
            raise InputError(cause, mend=f"use {instead}", field=name)
        is_switch = _native.KEYWORDS[name] == "switch"
        # NumPy's truth values are not Python's.
        if (type(value).__name__ in ("bool", "bool_")) != is_switch:
            wanted = "True or False" if is_switch else "a value"
            raise InputError(f"`{name}` takes {wanted}, not {value!r}", field=name)
        if not is_switch:
            pairs += [(name, text) for text in _texts(name, value)]
        elif value:
            pairs.append((name, ""))
    return pairs


def _unknown(command: str, name: str) -> InputError:
    near = get_close_matches(name, [*_native.parameters(command), *PACKAGE_KEYWORDS], 1)
    mend = f"did you mean `{near[0]}`?" if near else None
    return InputError(f"`{name}` is not a keyword of `{command}`", mend=mend, field=name)


def _texts(name: str, value: Any) -> list[str]:
    """The texts that set a field to this value: one, or several if the field may be repeated."""
    if name == "regions":
        return [_boards.regions(value)]
    if name == "weights":
        return [_boards.weights(value)]
    if name.startswith("per_"):
        return [_how_many(value, f"`{name}`", name)]
    if name in ("quota", "clue") and isinstance(value, Mapping):
        return [f"{cells}: {_how_many(own, f'`{name}`', name)}" for cells, own in value.items()]
    if isinstance(value, str | os.PathLike):
        return [os.fsdecode(value)]
    if name == "given":
        value = _given_pieces(value)
    if name == "legend" and isinstance(value, Mapping):
        return [
            f"{int(mark) if mark in (0, 1) else mark}={meaning}" for mark, meaning in value.items()
        ]
    # A variable of SageMath's is one value, though it iterates over its coefficients.
    if not is_many(value) or hasattr(value, "is_gen"):
        return [_scalar(name, value)]
    if isinstance(value, itertools.count):
        return [endless(value, name)]
    if name == "against":
        return [_terms(value)]
    if name == "powers" and isinstance(value, range):
        return [span(value, "`powers`", name)]
    if name in ("m", "n", "riders"):
        return [",".join(span(run, f"`{name}`", name) for run in runs(value, name))]
    if name == "record":
        return [" ".join(map(_point, value))]
    parts = [
        ":".join(map(str, part)) if name == "given" and isinstance(part, tuple) else str(part)
        for part in value
    ]
    is_joined = name in JOINED and not (name == "targets" and re.search("[=<>]", "".join(parts)))
    is_repeated = _native.KEYWORDS[name] == "repeated" and not is_joined
    return parts if is_repeated else [",".join(parts)]


def _scalar(name: str, value: Any) -> str:
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if isinstance(value, int):
        return digits(value, f"`{name}`", name)
    return f"{float(value):f}" if name in REALS and hasattr(value, "__float__") else str(value)


def _terms(terms: Any) -> str:
    """A dict as a b-file, and any other collection as a list, with a term on each line."""

    def text(number: Any) -> str:
        return decimal(whole(number, "a term", "against"))

    if hasattr(terms, "items"):
        lines = [f"{text(index)} {text(term)}" for index, term in terms.items()]
    else:
        lines = [*map(text, terms)]
    return "\n".join(lines) + "\n"


def _point(point: Any) -> str:
    return ",".join(map(str, point)) if is_many(point) else str(point)


def _given_pieces(value: Any) -> Any:
    """A placement, or a dict from squares to pieces, as pairs of a piece and its square."""
    if hasattr(value, "board_fen"):
        cause = "pass a board of python-chess as the board; its pieces are then given"
        raise InputError(cause, field="given")
    if isinstance(value, Mapping):
        if not all(isinstance(square, str) for square in value):
            raise InputError('`given` names its squares, as in {"b4": "queen"}', field="given")
        return [(piece, square) for square, piece in value.items()]
    return getattr(value, "pieces", value)
