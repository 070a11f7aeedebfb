"""Looks for cliffs: neighbours of the problems of cliffs.txt that take far longer than they do."""

import re
import shlex
from collections.abc import Callable

from build import BENCH
from measure import Meter, RunError

# A neighbour that takes this many times as long is a cliff.
CLIFF = 100
# Below so many seconds, starting the process hides the work.
INSTANT = 0.02
PATIENCE = 20.0
CHANGES = ["A closed cell", "A given piece", "An oblong", "Distinct", "One more kind"]


def problems() -> list[str]:
    lines = (BENCH / "cliffs.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def neighbours(problem: str) -> list[str | None]:
    """The problem after each of the CHANGES, where that change makes sense."""
    question, dashes, rest = problem.partition(" --")
    command, board, *army = question.split()
    options = dashes + rest
    name = next(word for word in army if re.match("[a-z]{4}", word) and word != "white")
    piece = re.sub("s$", "", name)
    # The cell in the second row and the third column.
    square = f"c{int(re.findall('[0-9]+', board)[0]) - 1}"
    given = shlex.quote(f"white {piece}:{square}" if "white" in army else f"{piece}:{square}")
    wider = re.sub(r"\d+$", lambda side: str(int(side[0]) + 1), board)
    other = "1 knight" if piece == "king" else "1 king"
    is_fixed = "--fixed" in options
    closed = "row = 2 and col = 3"
    if "--close" in options:
        with_closed = question + options.replace("--close '", f"--close '{closed} or ")
    else:
        with_closed = f"{problem} --close '{closed}'"
    return [
        None if is_fixed else with_closed,
        f"{problem} --given {given}",
        None if is_fixed else " ".join([command, wider, *army]) + options,
        f"{problem} --distinct" if command in ("count", "poly") else None,
        None if "colour-peace" in options else f"{question} {other}{options}",
    ]


def survey(meter: Meter, words: list[str], say: Callable[[str], None]) -> None:
    """Print a line for each problem, with how many times as long each neighbour takes."""
    say(f"| Problem | Time | {' | '.join(CHANGES)} |\n|---|--:|{'--:|' * len(CHANGES)}")
    tried = cliffs = 0
    for problem in problems():
        if words and not any(word in problem for word in words):
            continue
        base = meter.attempt(problem, PATIENCE)
        if base is None:
            say(f"| `{problem}` | out of time |")
            continue
        seconds, cells = max(base.cpu, INSTANT), []
        for neighbour in neighbours(problem):
            if neighbour is None:
                cells.append("")
                continue
            limit = min(PATIENCE, CLIFF * seconds)
            try:
                taken = meter.attempt(neighbour, limit)
                cell = f"{taken.cpu / seconds:.1f}" if taken else f"**over {limit / seconds:.0f}**"
            except RunError:
                cell = "**refused**"
            tried, cliffs = tried + 1, cliffs + cell.startswith("**")
            cells.append(cell)
        say(f"| `{problem}` | {base.cpu:.2f} s | {' | '.join(cells)} |")
    say(f"\n{cliffs} of {tried} neighbours are out of time or refused.")
