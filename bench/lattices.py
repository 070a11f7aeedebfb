"""Times counts on lattices in units of the textbook search, on one thread and on two."""

from collections.abc import Callable
from dataclasses import dataclass

from measure import Meter
from model import Bezzel
from optima import UNIT

# Each count is checked by its remainder modulo this.
MODULUS = 10**12


@dataclass(frozen=True)
class Count:
    """A count with its last digits, and the targets in U."""

    words: str
    last_digits: int
    targets: tuple[float, ...] = ()


# The digits are those of the sweep engine. For the torus they are from a product of transfer
# matrices by a program that shares nothing with Bezzel.
COUNTS = [
    Count("count 30x30 wazirs", 509312491705, (0.8, 0.35)),
    Count("count 30x30 wazirs --memory 30M", 509312491705, (2.5, 1.2)),
    Count("count 32x32 kings", 509610047339, (1.2, 0.5)),
    Count("count 18x18 knights", 960734938023, (1.5, 0.7)),
    Count("count 20x20 kings --rule cover", 676572153793, (2, 1)),
    Count("count torus:20x20 kings", 802615700853, (4, 1)),
    Count("count 32x32 256 kings", 263399480311, (2, 0.5)),
    Count("count 30x30 wazirs --close t20", 806830646385),
    Count("count 32x32 kings --distinct", 807544005465),
]


def survey(meter: Meter, words: list[str], say: Callable[[str], None]) -> bool:
    """Print the table, for the rows that hold any of the words. Say whether every count agrees."""
    unit, agrees = meter.measure(UNIT).cpu, True
    say(f"1 U is {unit:.2f} s.\n")
    say("| Work | CPU s | MB | U | Targets, U | Two threads |\n|---|--:|--:|--:|---|--:|")
    for count in COUNTS:
        if words and not any(word in count.words for word in words):
            continue
        one, two = (meter.measure(Bezzel(count.words, threads=threads)) for threads in (1, 2))
        digits = {run.answer % MODULUS for run in (one, two) if isinstance(run.answer, int)}
        is_right = digits == {count.last_digits}
        agrees &= is_right
        goals = (f"{u:g}, {'met' if one.cpu <= u * unit else 'not met'}" for u in count.targets)
        cost = f"{one.cpu:.2f} | {one.megabytes:.0f} | {one.cpu / unit:.2f}"
        name = f"`{count.words}`{'' if is_right else ', **wrong**'}"
        say(f"| {name} | {cost} | {'; '.join(goals)} | {one.wall / two.wall:.1f}× |")
    return agrees
