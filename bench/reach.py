"""For each family, the largest n that a minute on one thread and 4 GB give."""

from collections.abc import Callable
from dataclasses import dataclass

from boards import half_open
from measure import Measurement, Meter

SECONDS = 60.0
MEMORY = "4G"


@dataclass(frozen=True)
class Family:
    """A command in which `{n}` is a number. A polynomial cost is followed by doubling n.

    Past `last`, the board has more cells than Bezzel takes.
    """

    words: str
    first: int
    doubles: bool = False
    last: int | None = None
    label: str | None = None

    @property
    def name(self) -> str:
        return self.label or f"`{self.words.format(n='n')}`"

    def at(self, n: int) -> str:
        board = half_open(n, seed=1) if "{board}" in self.words else ""
        return f"{self.words.format(n=n, board=board)} --memory {MEMORY}"


FAMILIES = [
    Family("count {n}x{n} {n} queens", 16),
    Family("count {n}x{n} {n} amazons", 17),
    Family("count {n}x{n} {n} rook+line:1,1", 14),
    Family("count {n}x{n} queens", 11),
    Family("count {n}x{n} wazirs", 34),
    Family("count {n}x{n} kings", 38),
    Family("poly {n}x{n} kings", 27),
    Family("count {n}x{n} knights", 19),
    Family("count 2nx2n n^2 kings --n {n}", 20, label="`count 2nx2n n^2 kings`"),
    Family("count {n}x{n} nightriders", 7),
    Family("count torus:{n}x{n} kings", 23),
    Family("count hexagon:{n} kings", 14),
    Family("count {n}x{n} bishops", 128, doubles=True, last=1024),
    Family("poly rows:{board} rooks", 24, label="`poly` of rooks on a random half-open n×n"),
    Family("poly {n}x{n} rooks bishops", 8),
    Family("poly {n}x{n} kings knights", 8),
    Family("count {n}x{n} kings --rule cover", 22),
    Family("count {n}x{n} queens --rule cover", 6),
    Family("types queen --riders {n}", 5),
    Family("formula nxn {n} queens", 4),
]


def grow(family: Family, meter: Meter) -> list[tuple[int, Measurement]]:
    """The sizes that finish. One that the trend puts far past the limit is not tried."""
    done: list[tuple[int, Measurement]] = []
    n = family.first
    while run := meter.attempt(family.at(n), SECONDS):
        done.append((n, run))
        if n == family.last or (len(done) > 1 and run.cpu**2 / done[-2][1].cpu > 2 * SECONDS):
            break
        n = 2 * n if family.doubles else n + 1
    return done


def survey(meter: Meter, words: list[str], say: Callable[[str], None]) -> None:
    say("| Family | n | Time | Memory | Time grows | Memory grows |\n|---|--:|--:|--:|--:|--:|")
    for family in FAMILIES:
        if words and not any(word in family.name for word in words):
            continue
        done = grow(family, meter)[-3:]
        if len(done) < 2:
            say(f"| {family.name} | too few sizes finish | | | | |")
            continue
        (_, early), (n, last) = done[0], done[-1]
        time, memory = (
            f"{ratio ** (1 / (len(done) - 1)):.1f}×{' a doubling' if family.doubles else ''}"
            for ratio in (last.cpu / early.cpu, last.peak_bytes / early.peak_bytes)
        )
        cost = f"{last.cpu:.1f} s | {last.megabytes:.0f} MB"
        say(f"| {family.name} | {n} | {cost} | {time} | {memory} |")
