"""The keywords that the functions share. Each is the flag of the same name."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from os import PathLike
from typing import Any, Literal, Protocol, SupportsIndex, TypeAlias, TypedDict


class ChessBoard(Protocol):
    """A board of python-chess."""

    def board_fen(self) -> str: ...


class Bar(Protocol):
    """A progress bar of tqdm's."""

    n: Any
    total: Any

    def update(self, n: Any, /) -> object: ...


class Client(Protocol):
    """A client of Dask's."""

    def submit(self, func: Any, /, *args: Any, **kwargs: Any) -> Any: ...

    def nthreads(self) -> Any: ...


Path: TypeAlias = "str | PathLike[str]"
BoardLike: TypeAlias = "Path | ChessBoard | Iterable[Any]"
HowMany: TypeAlias = "SupportsIndex | range | str | None"
Army: TypeAlias = "str | Mapping[str, HowMany] | Iterable[str]"
Words: TypeAlias = "str | Iterable[str]"
OneN: TypeAlias = "SupportsIndex | None"
ManyN: TypeAlias = "Iterable[SupportsIndex]"
Progress: TypeAlias = "Callable[[float], object] | Bar | type | None"


class Running(TypedDict, total=False):
    """How a question is run."""

    threads: int | None
    memory: int | str | None
    timeout: float | str | timedelta | None
    engine: Literal["reference", "sweep", "lines", "rows", "search", "bound", "sat"] | None
    verify: bool
    verbose: bool
    progress: Progress


class Lasting(TypedDict, total=False):
    """How a long count is run."""

    checkpoint: Path | None
    checkpoint_every: float | str | timedelta | None
    device: Literal["cpu", "gpu", "auto"] | None
    dask: Client | None
    shards: int | None


class Stating(TypedDict, total=False):
    """What states a problem, beside its board and its army."""

    given: Words | Mapping[str, str] | None
    close: Words | None
    legend: str | Mapping[str, str] | None
    invert: bool
    walls: bool
    rule: Words | None
    opposite_bishops: bool
    targets: Words | None
    regions: Path | Iterable[Any] | None
    per_region: int | None
    distinct: bool
    group: Words | None
    chequered: bool


class Options(Stating, Running, Lasting, total=False):
    """The keywords of any question about a problem."""
