"""A problem for other programs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from . import _values
from ._ask import records

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Army, BoardLike, ExportOptions, OneN


def export(
    board: BoardLike,
    army: Army,
    *,
    format: Literal["cnf", "graph", "dot"] = "cnf",
    m: OneN = None,
    n: OneN = None,
    **options: Unpack[ExportOptions],
) -> str:
    """The problem as DIMACS CNF, or its conflict graph in DIMACS edge format or DOT."""
    operands, keywords = _values.problem(board, army, options), {"format": format, "m": m, "n": n}
    (record,) = records("export", operands, {**options, **keywords}, as_text=True)
    return record.views[0].text("text")


def graph(
    board: BoardLike,
    army: Army,
    *,
    m: OneN = None,
    n: OneN = None,
    **options: Unpack[ExportOptions],
) -> Any:
    """The conflict graph, for NetworkX. A node is a piece and a square: `("queen", "a1")`.

    The attribute `given` of a node says whether every placement holds it.

    >>> graph("8x8", "queens").number_of_edges()
    728
    """
    import networkx

    operands = _values.problem(board, army, options)
    (record,) = records("export", operands, {**options, "format": "graph", "m": m, "n": n})
    slots, conflicts = record.fields["slots"], networkx.Graph()
    nodes = [(slot["piece"], slot["square"]) for slot in slots]
    conflicts.add_nodes_from(zip(nodes, slots, strict=True))
    conflicts.add_edges_from((nodes[a], nodes[b]) for a, b in record.fields["edges"])
    return conflicts
