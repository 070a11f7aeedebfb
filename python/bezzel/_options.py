"""The types of the functions' keywords. A test holds their names to the fields of a request."""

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


class RunKeywords(TypedDict, total=False):
    """How a question is run. Every function takes these."""

    threads: int | None
    memory: int | str | None
    timeout: float | str | timedelta | None
    verbose: bool
    progress: Progress


class LongRunKeywords(TypedDict, total=False):
    """Where long work is kept, and where it is done."""

    checkpoint: Path | None
    checkpoint_every: float | str | timedelta | None
    device: Literal["cpu", "gpu", "auto"] | None
    dask: Client | None
    shards: int | None


class BoardKeywords(TypedDict, total=False):
    """How a board is read, and which of its cells are open."""

    close: Words | None
    cells: Literal["row,col", "x,y"] | None
    from_: Literal[0, 1] | None
    legend: str | Mapping[str, str] | None
    invert: bool


class ProblemKeywords(BoardKeywords, total=False):
    """What states a problem, beside its board and its army."""

    given: Words | Mapping[str, str] | None
    walls: bool
    rule: Words | None
    opposite_bishops: bool
    targets: Words | None
    regions: Path | Iterable[Any] | None
    per_region: HowMany
    per_row: HowMany
    per_column: HowMany
    per_diagonal: HowMany
    per_line: HowMany
    quota: Words | Mapping[str, HowMany] | None
    clue: Words | Mapping[str, HowMany] | None
    only: Words | None
    no_blocking: bool
    weights: Path | Iterable[Any] | None
    fixed: Words | None


class SymmetryKeywords(TypedDict, total=False):
    """Which placements are taken as one."""

    distinct: bool
    group: Words | None
    symmetry: str | None
    chequered: bool


class EngineKeyword(TypedDict, total=False):
    engine: (
        Literal[
            "reference", "sweep", "ranked", "frontier", "lines", "rows", "search", "bound", "sat"
        ]
        | None
    )


class VerifyKeyword(TypedDict, total=False):
    verify: bool


class OutputKeyword(TypedDict, total=False):
    output: Path | None


class TermKeywords(TypedDict, total=False):
    """How the terms of a sequence are numbered, and what they are compared with."""

    offset: int | None
    against: Path | Iterable[SupportsIndex] | Mapping[int, int] | None


class ReadKeyword(TypedDict, total=False):
    read: Literal["antidiagonals", "rows"] | None


class ExportOptions(ProblemKeywords, RunKeywords, total=False):
    """The keywords of `export` and `graph`, which every question about a board takes."""


class CheckOptions(ExportOptions, VerifyKeyword, OutputKeyword, total=False):
    permutation: str | Iterable[SupportsIndex] | None


class ComposeOptions(ExportOptions, VerifyKeyword, OutputKeyword, total=False):
    fewest: bool
    seed: int | None
    worksheet: bool


class RooksOptions(
    BoardKeywords, RunKeywords, EngineKeyword, VerifyKeyword, OutputKeyword, total=False
):
    q: bool


class ExplainOptions(ExportOptions, VerifyKeyword, OutputKeyword, total=False):
    cell: str | None
    depth: int | None
    direct: bool
    variables: Words | None
    worksheet: bool


class PlacementOptions(ExportOptions, SymmetryKeywords, EngineKeyword, total=False):
    """The keywords of every question about all the placements."""


class ListOptions(PlacementOptions, total=False):
    limit: int | None
    sample: int | None
    seed: int | None
    m: OneN | ManyN
    n: OneN | ManyN


class ShowOptions(PlacementOptions, VerifyKeyword, OutputKeyword, total=False):
    """The keywords of `show`."""


class PeriodKeywords(TypedDict, total=False):
    residues: bool
    coefficients: bool


class FormulaOptions(
    PlacementOptions, VerifyKeyword, OutputKeyword, PeriodKeywords, LongRunKeywords, total=False
):
    """The keywords of `formula`."""

    m: OneN


class SymmetryOptions(PlacementOptions, VerifyKeyword, LongRunKeywords, total=False):
    """The keywords of `symmetry`."""


class SequenceOptions(SymmetryOptions, OutputKeyword, TermKeywords, total=False):
    """The keywords of every question whose answers can be the terms of a sequence."""


class CountOptions(SequenceOptions, ReadKeyword, total=False):
    """The keywords of `count`, where it gives a whole number."""


class EstimateOptions(CountOptions, total=False):
    probability: bool


class PolyOptions(SequenceOptions, total=False):
    variables: Words | None
    single: bool
    hits: bool
    by: Literal["safe", "pairs"] | None
    powers: str | range | int | None


class OptimumOptions(SequenceOptions, ReadKeyword, total=False):
    no_count: bool
    print: Literal["optimum", "count", "distinct"] | None
    show: int | Literal["all"] | None
    proof: Path | None


class MaxMinOptions(OptimumOptions, PeriodKeywords, total=False):
    """The keywords of `max` and `min`."""

    extrapolate: bool


class CoverageOptions(OptimumOptions, total=False):
    least: bool
    occupied: bool
    safe: bool


class TypesOptions(RunKeywords, VerifyKeyword, LongRunKeywords, total=False):
    """The keywords of `types`, where it counts."""

    details: bool


class DrawingOptions(RunKeywords, total=False):
    """The keywords of `types`, where it gives positions of riders."""

    spaces: bool
    problem_spaces: bool


class RecordingOptions(DrawingOptions, OutputKeyword, total=False):
    """The keywords of `types` with `record` or `realise`."""


class PiecesOptions(RunKeywords, EngineKeyword, VerifyKeyword, total=False):
    """The keywords of `pieces`."""
