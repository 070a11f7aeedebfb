"""Holds the planner's pick against each engine, forced, on the problems of planner.txt."""

from collections.abc import Callable

from build import BENCH
from measure import Meter, RunError

ENGINES = ["sweep", "ranked", "frontier", "lines", "rows", "search", "bound"]
PATIENCE = 20.0
# Below so many seconds, starting the process hides the choice.
INSTANT = 0.02


def problems() -> list[str]:
    lines = (BENCH / "planner.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def audit(meter: Meter, words: list[str], say: Callable[[str], None]) -> bool:
    """Print a line for each problem, and say whether the engines agree."""
    say("| Problem | Planned | Quickest engine, if quicker | Ratio |\n|---|--:|---|--:|")
    agree, ratios = True, []
    for problem in problems():
        if words and not any(word in problem for word in words):
            continue
        planned = meter.attempt(problem, PATIENCE)
        seconds = best = planned.cpu if planned else PATIENCE
        winner = ""
        for engine in ENGINES if best > INSTANT else []:
            try:
                forced = meter.attempt(f"{problem} --engine {engine}", min(best, PATIENCE / 4))
            except RunError:
                continue  # The engine declines.
            if forced and planned and forced.answer != planned.answer:
                say(f"| `{problem}` | | **{engine} differs** | |")
                agree = False
            if forced and forced.cpu < best:
                best, winner = forced.cpu, engine
        ratios.append(max(1.0, seconds / max(best, INSTANT)))
        taken = f"{seconds:.2f} s" if planned else "out of time"
        say(f"| `{problem}` | {taken} | {winner} | {ratios[-1]:.1f} |")
    say(f"\n{sum(ratio <= 2 for ratio in ratios)} of {len(ratios)} are within twice the best.")
    return agree
