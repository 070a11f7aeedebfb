"""A problem for other programs."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, Literal

from . import _words
from ._run import lines

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Army, BoardLike, OneN, Options


SLOT = re.compile(r"^c (\d+) (.+) on (\S+?)(, given)?$", re.MULTILINE)
EDGE = re.compile(r"^e (\d+) (\d+)$", re.MULTILINE)


def export(
    board: BoardLike,
    army: Army,
    *,
    format: Literal["cnf", "graph", "dot"] = "cnf",
    n: OneN = None,
    **options: Unpack[Options],
) -> str:
    """The problem as DIMACS CNF, or its conflict graph in DIMACS edge format or DOT."""
    flags = {**options, "format": format, "n": n}
    each = lines("export", _words.problem(board, army, options), flags, as_json=False)
    return "".join(line.text for line in each)


def graph(board: BoardLike, army: Army, *, n: OneN = None, **options: Unpack[Options]) -> Any:
    """The conflict graph, for NetworkX. A node is a piece and a square: `("queen", "a1")`.

    Its attribute `given` says whether every placement holds it.

    >>> graph("8x8", "queens").number_of_edges()
    728
    """
    import networkx

    text = export(board, army, format="graph", n=n, **options)
    slots, conflicts = {}, networkx.Graph()
    for number, piece, square, given in SLOT.findall(text):
        slots[number] = piece, square
        conflicts.add_node((piece, square), piece=piece, square=square, given=bool(given))
    conflicts.add_edges_from((slots[a], slots[b]) for a, b in EDGE.findall(text))
    return conflicts
