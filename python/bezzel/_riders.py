"""The answers about riders in the plane."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from ._numbers import fraction, integer, integers
from ._run import Record
from ._stream import Stream
from ._views import Answer, Drawn, Views


@dataclass(frozen=True, repr=False)
class Types(Answer):
    """The number of combinatorial types, with its bounds."""

    types: int
    regions: int
    """The number of labelled types."""
    characteristic: tuple[int, ...]
    """The arrangement's characteristic polynomial, lowest power first."""
    lower: Fraction
    upper: Fraction
    proved: bool
    """False if the count rests on slopes that were drawn at random."""


def read_types(fields: Any, views: Views) -> Types:
    counts = integer(fields["types"]), integer(fields["regions"])
    bounds = fraction(fields["lower"]), fraction(fields["upper"])
    return Types(views, *counts, integers(fields["characteristic"]), *bounds, fields["proved"])


@dataclass(frozen=True, repr=False)
class ArmyTypes(Answer):
    """The number of combinatorial types of an army with several kinds of rider."""

    types: int
    regions: int
    """The number of labelled types."""
    characteristic: tuple[int, ...]
    """The arrangement's characteristic polynomial, lowest power first."""
    proved: bool


def read_army_types(fields: Any, views: Views) -> ArmyTypes:
    counts = integer(fields["types"]), integer(fields["regions"])
    return ArmyTypes(views, *counts, integers(fields["characteristic"]), fields["proved"])


@dataclass(frozen=True, repr=False)
class ProblemSpaces(Answer):
    """The problem spaces of all the types of q riders with r lines.

    The fields that may be None are None if the types are too many to go through.
    """

    piece: str
    """The rider. A generic one is given with the slopes that were chosen for it, if any were."""
    riders: int
    lines: int
    types: int
    spaces: int
    """s(q, r), the spaces of one drawing in general position."""
    extra_spaces: int
    """The spaces past s(q, r) that a type has in all its drawings, summed over the types."""
    bound: int
    """a(q + 1, r), the published bound on the extra spaces of one type. Some types exceed it."""
    total_problem_spaces: int | None
    types_with_problem_spaces: int | None
    most_problem_spaces: int | None
    most_extra_spaces: int | None
    example: tuple[int, ...] | None
    """The recording of a type with the most problem spaces, if any type has one."""
    proved: bool
    """False if the numbers rest on slopes that were drawn at random."""


def read_problem_spaces(fields: Any, views: Views) -> ProblemSpaces:
    def tallied(name: str) -> int | None:
        return None if fields[name] is None else integer(fields[name])

    return ProblemSpaces(
        views,
        piece=fields["piece"],
        riders=fields["riders"],
        lines=fields["lines"],
        types=integer(fields["types"]),
        spaces=integer(fields["spaces"]),
        extra_spaces=integer(fields["extra_spaces"]),
        bound=integer(fields["bound"]),
        total_problem_spaces=tallied("total_problem_spaces"),
        types_with_problem_spaces=tallied("types_with_problem_spaces"),
        most_problem_spaces=tallied("most_problem_spaces"),
        most_extra_spaces=tallied("most_extra_spaces"),
        example=None if fields["example"] is None else tuple(fields["example"]),
        proved=fields["proved"],
    )


@dataclass(frozen=True, repr=False)
class ProblemTable(Answer):
    """The problem spaces by riders and lines. The queen comes before four generic lines."""

    rows: tuple[ProblemSpaces, ...]


def read_problem_table(record: Record) -> ProblemTable:
    def entry(row: Any) -> ProblemSpaces:
        text = f"{row['extra_spaces']} extra spaces of {row['riders']} {row['piece']}"
        return read_problem_spaces(row, Views({"text": text.encode()}))

    return ProblemTable(record.views[0], tuple(map(entry, record.fields["problem_table"])))


@dataclass(frozen=True, repr=False)
class TypesTable(Answer):
    """`table[riders, lines]` is the entry for lines in general position."""

    generic: dict[tuple[int, int], Types] = field(hash=False)
    queen: dict[int, int] = field(hash=False)
    """The queen's types, by the number of riders."""

    __iter__ = None

    def __getitem__(self, riders_and_lines: tuple[int, int]) -> Types:
        return self.generic[riders_and_lines]


def read_table(record: Record) -> TypesTable:
    rows = record.fields["table"]

    def entry(row: Any) -> Types:
        doubt = "" if row["proved"] else ", by random slopes"
        return read_types(row, Views({"text": f"{row['types']} types{doubt}".encode()}))

    generic = {(row["riders"], row["lines"]): entry(row) for row in rows}
    queen = {row["riders"]: integer(row["queen"]) for row in rows if "queen" in row}
    return TypesTable(record.views[0], generic, queen)


@dataclass(frozen=True, repr=False)
class Angles(Answer):
    """Sets of lines, by their number of types."""

    generic: int
    """The number in general position."""
    counts: dict[int, tuple[str, ...]] = field(hash=False)
    """For each number, one rider of each class that has it."""


def read_angles(record: Record) -> Angles:
    counts = {integer(same["types"]): tuple(same["classes"]) for same in record.fields["counts"]}
    return Angles(record.views[0], integer(record.fields["generic"]), counts)


@dataclass(frozen=True, repr=False)
class Configuration(Drawn):
    """Riders at positions in the plane. What was not asked for is None."""

    piece: str
    """The rider. A generic one is given with the slopes that were chosen for it."""
    positions: tuple[tuple[int, int], ...]
    recording: tuple[int, ...]
    canonical: tuple[int, ...] | None = None
    relabellings: dict[tuple[int, ...], tuple[int, ...]] | None = field(default=None, hash=False)
    """The recording for each order of the riders, which count from 1."""
    spaces: tuple[tuple[int, ...], ...] | None = None
    """What each space would add to the recording, for a further rider."""
    problem_spaces: tuple[Configuration, ...] | None = None
    extra_spaces: int | None = None
    """How many of the problem spaces a drawing in general position lacks."""

    def __repr__(self) -> str:
        return f"<Configuration {','.join(map(str, self.recording))}>"


def _without_extras(piece: str, fields: Any, views: Views) -> Configuration:
    positions = tuple(map(tuple, fields["positions"]))
    return Configuration(views, piece, positions, tuple(fields["recording"]))


def read_configuration(record: Record) -> Configuration:
    """A pickled list refers to this function by its module and name."""
    fields, piece = record.fields, record.fields["piece"]
    more: dict[str, Any] = {}
    if "canonical" in fields:
        more["canonical"] = tuple(fields["canonical"])
    if "relabellings" in fields:
        each = fields["relabellings"]
        more["relabellings"] = {tuple(one["order"]): tuple(one["recording"]) for one in each}
    if "extensions" in fields:
        more["spaces"] = tuple(map(tuple, fields["extensions"]))
    if "problem_spaces" in fields:
        each = zip(fields["problem_spaces"], record.views[1:], strict=True)
        more["problem_spaces"] = tuple(_without_extras(piece, *one) for one in each)
    if "extra_spaces" in fields:
        more["extra_spaces"] = integer(fields["extra_spaces"])
    return replace(_without_extras(piece, fields, record.views[0]), **more)


class Configurations(Stream[Configuration]):
    """A lazy iterator with one drawing of each type. A notebook shows the first of them."""
