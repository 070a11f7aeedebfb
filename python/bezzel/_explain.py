"""The cell decomposition."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, overload

from . import _values
from ._ask import ask
from ._poly import Polynomial, read_polynomial
from ._run import Record
from ._views import Drawn

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Army, BoardLike, ExplainOptions, ManyN, OneN


@dataclass(frozen=True, repr=False)
class Explanation(Drawn):
    """The chess polynomial, worked out cell by cell."""

    polynomial: Polynomial
    boards: list[dict[str, Any]] = field(hash=False)
    """The boards of the tree, as in the command's JSON."""


def _read(record: Record) -> Explanation:
    return Explanation(record.views[0], read_polynomial(record), record.fields["boards"])


@overload
def explain(
    board: BoardLike,
    army: Army,
    *,
    m: ManyN,
    n: ManyN | OneN = None,
    **options: Unpack[ExplainOptions],
) -> dict[Any, Explanation]: ...
@overload
def explain(
    board: BoardLike, army: Army, *, m: OneN = None, n: ManyN, **options: Unpack[ExplainOptions]
) -> dict[int, Explanation]: ...
@overload
def explain(
    board: BoardLike,
    army: Army,
    *,
    m: OneN = None,
    n: OneN = None,
    **options: Unpack[ExplainOptions],
) -> Explanation: ...
def explain(
    board: BoardLike,
    army: Army,
    *,
    m: ManyN | OneN = None,
    n: ManyN | OneN = None,
    **options: Unpack[ExplainOptions],
) -> Explanation | dict[Any, Explanation]:
    """The cell decomposition, first at `cell`, and `depth` steps down.

    With `direct` it never goes through the forbidden board, and with `worksheet` its text and
    pictures have blanks for the answers. `write("latex")` gives a fragment for a document.

    >>> explain("2x2", "rooks", cell="a1").polynomial
    1 + 4r + 2r^2
    """
    return ask("explain", _values.problem(board, army, options), (m, n), options, _read)
