"""Makes the b-files of docs/results again, and confirms their new terms by a second method."""

import json
import shlex
import sys
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product

from build import BENCH
from measure import Measurement, Meter, RunError

B_FILES = BENCH.parent / "docs" / "results"
CHECKPOINTS = BENCH / ".checkpoints"
LIMITS = ["--threads", "1", "--memory", "8G"]
# The C++ programs count modulo this.
PRIME = 2**61 - 1


@dataclass(frozen=True)
class Entry:
    """A table of results.toml, which explains the fields."""

    name: str
    command: str
    published: int
    copy: str
    confirm: str
    sizes: list[int] = field(default_factory=list)
    conventions: list[str] = field(default_factory=list)


def select(words: list[str]) -> list[Entry]:
    tables = tomllib.loads((BENCH / "results.toml").read_text(encoding="utf-8"))
    return [
        Entry(name, **table)
        for name, table in tables.items()
        if not words or any(word.upper() in name for word in words)
    ]


def terms(b_file: str) -> dict[int, int]:
    """The terms by their indices. A comment stands for a missing term, and is an error."""
    return {int(index): int(term) for index, term in map(str.split, b_file.splitlines())}


def make(entry: Entry, meter: Meter) -> tuple[str, Measurement]:
    """The b-file. An interrupted run leaves its checkpoint, and the next one resumes it."""
    CHECKPOINTS.mkdir(exist_ok=True)
    (CHECKPOINTS / ".gitignore").write_text("*\n")
    checkpoint = CHECKPOINTS / entry.name
    words = [*shlex.split(entry.command), *LIMITS, "--checkpoint", str(checkpoint)]
    run = meter.printed("bezzel", words)
    checkpoint.unlink()
    return "".join(f"{line}\n" for line in entry.conventions) + str(run.answer), run


def fewest_connected_queens(side: int, answer: str) -> int:
    """The number of queens in Bezzel's example, if that is a connected cover and meets the bound.

    The bound is Venkatesan and Venkatesan's, in arXiv:1608.02531. A line is a row, a column or a
    diagonal. Queens that cover the board and leave two rows and two columns empty, as n - 2 or
    fewer do, occupy at least 2n - 2 lines. But k connected queens occupy at most 3k + 1, so
    k >= 2n/3 - 1.
    """

    def lines(file: int, rank: int) -> set[tuple[int, int]]:
        return set(enumerate([file, rank, file + rank, file - rank]))

    board = set(product(range(side), repeat=2))
    squares = [piece["square"] for piece in json.loads(answer)["example"]["pieces"]]
    queens = {(ord(square[0]) - ord("a"), int(square[1:]) - 1) for square in squares}
    joined = lines(*min(queens))
    for _, queen in product(queens, repeat=2):
        if lines(*queen) & joined:
            joined |= lines(*queen)
    is_connected = all(lines(*queen) <= joined for queen in queens)
    if not (queens <= board and is_connected and all(lines(*cell) & joined for cell in board)):
        raise RunError(f"the example for n = {side} is not a connected cover")
    if 3 * (len(queens) - 1) + 1 >= 2 * side - 2:
        raise RunError(f"the bound allows fewer than {len(queens)} queens for n = {side}")
    return len(queens)


def second_terms(entry: Entry, meter: Meter) -> tuple[dict[int, int], list[Measurement]]:
    """The second method's terms by their indices, and its runs."""
    program, *words = shlex.split(entry.confirm)
    if program == "bezzel":
        run = meter.printed(program, [*words, *LIMITS])
        return terms(str(run.answer)), [run]
    runs: list[Measurement] = []
    found: list[int] = []
    for n in range(entry.sizes[0], entry.sizes[1] + 1):
        if program == "bound":
            question = [*words, "--n", str(n), "--no-count", "--json", *LIMITS]
            runs.append(meter.printed("bezzel", question))
            found.append(fewest_connected_queens(n, str(runs[-1].answer)))
        else:
            arguments = [word.format(n=n, twice=2 * n, square=n * n) for word in words]
            runs.append(meter.printed(program, arguments))
            found += map(int, str(runs[-1].answer).split())
    return dict(enumerate(found, entry.sizes[0])), runs


def confirm(entry: Entry, b_file: str, meter: Meter) -> tuple[bool, list[Measurement]]:
    """Whether the second method reaches every new term and differs in none, and its runs."""
    if entry.confirm == f"bezzel {entry.command}":
        raise RunError("the second method is the first")
    expected = terms(b_file)
    if not entry.confirm.startswith("bezzel"):
        expected = {index: term % PRIME for index, term in expected.items()}
    found, runs = second_terms(entry, meter)
    new = {index for index in expected if index > entry.published}
    return bool(new) and new <= found.keys() and found.items() <= expected.items(), runs


def cost(runs: list[Measurement]) -> str:
    return f"{sum(run.cpu for run in runs):.1f} s, {max(run.megabytes for run in runs):.0f} MB"


def check(entry: Entry, meter: Meter, twice: bool, write: bool) -> tuple[str, bool]:
    """The entry's columns of the table, and whether all agrees."""
    b_file, run = make(entry, meter)
    columns = f"{entry.published} | {max(terms(b_file))} | {cost([run])}"
    confirmed, second = True, "not run"
    if twice:
        confirmed, runs = confirm(entry, b_file, meter)
        second = f"{'agrees' if confirmed else '**differs**'}: {cost(runs)}"
    path = B_FILES / f"b{entry.name[1:]}.txt"
    if write and confirmed:
        path.write_text(b_file, encoding="ascii", newline="\n")
    is_same = path.exists() and path.read_text(encoding="ascii") == b_file
    return f"{columns} | {'agrees' if is_same else '**differs**'} | {second}", is_same and confirmed


def survey(
    meter: Meter, words: list[str], twice: bool, write: bool, say: Callable[[str], None]
) -> bool:
    """Print the table, for the entries whose names hold any of the words. Say whether all agree."""
    say("| Sequence | Published to | New to | Cost | Stored b-file | Second method |")
    say("|---|--:|--:|--:|---|---|")
    agrees = True
    for entry in select(words):
        try:
            columns, holds = check(entry, meter, twice, write)
        except (RunError, ValueError) as error:
            print(f"error: {entry.name}: {error}", file=sys.stderr, flush=True)
            columns, holds = f"{entry.published} | | | **failed** |", False
        say(f"| {entry.name} | {columns} |")
        agrees &= holds
    return agrees
