"""Whether one position obeys the rules."""

from __future__ import annotations

import html
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, overload

from . import _values
from ._ask import ask
from ._run import Record
from ._stream import gallery
from ._views import Drawn

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._options import Army, BoardLike, CheckOptions, ManyN, OneN


@dataclass(frozen=True, repr=False)
class Verdict(Drawn):
    """The result of a check. It is true if the position obeys the rules."""

    holds: bool
    attacks: tuple[tuple[str, str], ...]
    """The square of each attacker, with the square that it attacks."""
    unguarded: tuple[str, ...]
    """The squares that nothing attacks."""
    breaches: list[Any] = field(hash=False)
    """How the rules are broken, as in the command's JSON."""
    rules: dict[str, bool] | None = field(default=None, hash=False)
    """Each rule that was asked about, with whether it holds. A pickle of release 0.1 has None."""
    safe: int | None = None
    """How many squares are neither occupied nor attacked. A pickle of release 0.1 has None."""

    def __bool__(self) -> bool:
        return self.holds

    def _repr_svg_(self) -> None:
        """The picture alone would hide the verdict."""

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>{gallery([Drawn(self._views)], 20)}"


def _read(record: Record) -> Verdict:
    fields = record.fields
    attacks, unguarded = tuple(map(tuple, fields["attacks"])), tuple(fields["unguarded"])
    findings = (fields[name] for name in ("breaches", "rules", "safe"))
    return Verdict(record.views[0], fields["holds"], attacks, unguarded, *findings)


@overload
def check(
    board: BoardLike,
    army: Army | None = None,
    *,
    m: ManyN,
    n: ManyN | OneN = None,
    **options: Unpack[CheckOptions],
) -> dict[Any, Verdict]: ...
@overload
def check(
    board: BoardLike,
    army: Army | None = None,
    *,
    m: OneN = None,
    n: ManyN,
    **options: Unpack[CheckOptions],
) -> dict[int, Verdict]: ...
@overload
def check(
    board: BoardLike,
    army: Army | None = None,
    *,
    m: OneN = None,
    n: OneN = None,
    **options: Unpack[CheckOptions],
) -> Verdict: ...
def check(
    board: BoardLike,
    army: Army | None = None,
    *,
    m: ManyN | OneN = None,
    n: ManyN | OneN = None,
    **options: Unpack[CheckOptions],
) -> Verdict | dict[Any, Verdict]:
    """Whether the pieces on the board, and those `given`, obey the rules.

    >>> check("3x3", given="Ra1,Nc1").attacks
    (('a1', 'c1'),)
    """
    return ask("check", _values.problem(board, army, options), (m, n), options, _read)
