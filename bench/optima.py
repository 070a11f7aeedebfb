"""Times proofs of optima in units of the textbook search, beside published times."""

from collections.abc import Callable
from dataclasses import dataclass

from answers import optimum
from measure import Meter
from model import Bezzel, Peer

UNIT = Peer("textbook search, 16 queens", "textbook.c", "16")
SECONDS_FOR_BEST = 10


@dataclass(frozen=True)
class Proof:
    """An optimum with its known value, the record holder's time, and the targets in U."""

    words: str
    value: int
    published: str = ""
    targets: tuple[float, ...] = ()
    slow: bool = False  # Only with --full.


def armies(n: int) -> str:
    return f"max {n}x{n} k white queens k black queens --rule colour-peace"


# The published times are from the papers of Davies that docs/performance.md names.
PROOFS = [
    Proof("min 16x16 queens", 9, targets=(1, 0.3)),
    Proof("min 20x20 queens", 11, targets=(10, 3)),
    Proof("min 26x26 queens", 14, "413 s, to refute 13", (120, 30)),
    Proof("min 16x16 knights", 40, targets=(3, 1)),
    Proof("min 20x20 knights", 62, targets=(200,), slow=True),
    Proof("min 22x22 wazirs", 111, targets=(20,)),
    Proof(armies(10), 14, "0.2 s", (0.1,)),
    Proof(armies(13), 24, "13 s", (4, 1)),
    Proof(armies(15), 32, "303 s", (20,)),
    Proof(armies(16), 37, "0.4 hours"),
    Proof(armies(17), 42, "1.8 hours", slow=True),
]

# The best known values from n = 10 on, by their entries in the OEIS (CC BY-SA 4.0).
BEST_KNOWN: dict[str, tuple[Callable[[int], str], list[int]]] = {
    "A075458": (
        lambda n: f"min {n}x{n} queens",
        [5, 5, 6, 7, 8, 9, 9, 9, 9, 10, 11, 11, 12, 12, 13, 13],
    ),
    "A075324": (
        lambda n: f"min {n}x{n} queens --rule cover,peace",
        [5, 5, 7, 7, 8, 9, 9, 9, 10, 11, 11, 11, 12, 13, 13, 13],
    ),
    "A250000": (armies, [7 * n * n // 48 for n in range(10, 26)]),
    "A001366": (
        lambda n: f"coverage {n}x{n} {n} queens --safe",
        [22, 30, 36, 47, 56, 72, 82, 97, 111, 132, 145, 170, 186, 216, 240, 260],
    ),
    "A006075": (lambda n: f"min {n}x{n} knights", [16, 21, 24, 28, 32, 36, 40, 46, 52, 57, 62]),
}


def survey(meter: Meter, words: list[str], full: bool, say: Callable[[str], None]) -> bool:
    """Print the tables, for the rows that hold any of the words. Say whether every proof agrees."""

    def is_wanted(name: str) -> bool:
        return not words or any(word in name for word in words)

    unit, agrees = meter.measure(UNIT).cpu, True
    say(f"1 U is {unit:.2f} s.\n")
    say("| Work | Optimum | CPU s | U | Targets, U | Record holder, as published |")
    say("|---|--:|--:|--:|---|---|")
    for proof in PROOFS:
        if is_wanted(proof.words) and (full or not proof.slow):
            run = meter.measure(Bezzel(f"{proof.words} --no-count", optimum))
            agrees &= run.answer == proof.value
            value = run.answer if run.answer == proof.value else f"**{run.answer}, wrong**"
            goals = (f"{u:g}, {'met' if run.cpu <= u * unit else 'not met'}" for u in proof.targets)
            times = f"{run.cpu:.2f} | {run.cpu / unit:.2f}"
            say(f"| `{proof.words}` | {value} | {times} | {'; '.join(goals)} | {proof.published} |")
    if full:
        say(f"\n| Sequence | n | Best known value not found in {SECONDS_FOR_BEST} s |")
        say("|---|---|---|")
        for name, (command, values) in BEST_KNOWN.items():
            if is_wanted(name):
                found = {n: best(meter, command(n)) for n in range(10, 10 + len(values))}
                others = [f"n = {n}: {own}" for n, own in found.items() if own != values[n - 10]]
                say(f"| {name} | 10 to {max(found)} | {', '.join(others) or 'none'} |")
    return agrees


def best(meter: Meter, words: str) -> object:
    return meter.best_found(f"{words} --no-count", SECONDS_FOR_BEST)
