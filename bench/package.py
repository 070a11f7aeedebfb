"""A thousand small boards through the Python package, beside a loop over the Rust library."""

import importlib
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial

from boards import half_open
from build import BENCH

BOARDS = 1000
REPEATS = 5
WORK = [(6, "rooks"), (8, "rooks"), (8, "queens"), (8, "kings knights")]


def quickest(count: Callable[[], list[int]]) -> tuple[float, list[int]]:
    """The least wall time of a few runs, with the counts."""
    runs = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        counts = count()
        runs.append((time.perf_counter() - start, counts))
    return min(runs)


def by_library(boards: list[str], army: str) -> list[int]:
    command = [str(BENCH.parent / "target/release/examples/boards"), army]
    return [*map(int, subprocess.check_output(command, input="\n".join(boards), text=True).split())]


def by_package(boards: list[str], army: str) -> list[int]:
    bezzel = importlib.import_module("bezzel")
    return [bezzel.count(board, army) for board in boards]


def compare(say: Callable[[str], None]) -> bool:
    """Print the table, and say whether the counts agree."""
    build = partial(subprocess.run, cwd=BENCH.parent, check=True, stdout=sys.stderr)
    build(["cargo", "build", "--release", "--example", "boards", "--target-dir", "target"])
    build([sys.executable, "-m", "pip", "install", "--quiet", "--force-reinstall", "."])
    say("| A thousand half-open boards | Rust, s | Python, s | Ratio |\n|---|--:|--:|--:|")
    agree = True
    for side, army in WORK:
        boards = [half_open(side, seed) for seed in range(BOARDS)]
        rust, expected = quickest(partial(by_library, boards, army))
        python, counts = quickest(partial(by_package, boards, army))
        agree &= counts == expected
        ratio = f"{python / rust:.2f}" if counts == expected else "**differ**"
        say(f"| {side}×{side}, {army} | {rust:.3f} | {python:.3f} | {ratio} |")
    return agree
