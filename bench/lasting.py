"""What a checkpoint costs, and how even shards are."""

import os
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

from measure import Measurement, Meter, RunError

SHARDS = 64
PATIENCE = 600.0
KEPT = ["count 19x19 19 queens", "poly 11x11 rooks bishops", "count 18x18 knights"]
SHARED = [
    "count 19x19 19 queens",
    "count 10x10 10 nightriders",
    "count 12x12 8 queens --rule cover",
    "types queen --riders 8",
    "count torus:10x10 knights --engine sweep",
]


def together(meter: Meter, command: str, ways: list[str]) -> list[Measurement]:
    """Runs that take turns on one core, so that a machine's changing speed is the same for all."""

    def run(flags: str) -> Measurement:
        if hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "checkpoint")
            done = meter.attempt(f"{command} {flags.format(file=file)}", PATIENCE)
        if done is None:
            raise RunError(f"`{command}` does not finish")
        return done

    with ThreadPoolExecutor(len(ways)) as pool:
        return [*pool.map(run, ways)]


def survey(meter: Meter, words: list[str], say: Callable[[str], None]) -> None:
    def wanted(commands: list[str]) -> list[str]:
        return [each for each in commands if not words or any(word in each for word in words)]

    say("| Work | Plain, CPU s | With a checkpoint |\n|---|--:|--:|")
    for command in wanted(KEPT):
        plain, kept = together(meter, command, ["", "--checkpoint '{file}'"])
        say(f"| `{command}` | {plain.cpu:.1f} | {kept.cpu / plain.cpu - 1:+.1%} |")
    say("\n| Work | Plain, CPU s | MB | Mean shard, CPU s | MB | Slowest over mean |")
    say("|---|--:|--:|--:|--:|--:|")
    ways = [f"--shard {index + 1}/{SHARDS} --checkpoint '{{file}}'" for index in range(SHARDS)]
    for command in wanted(SHARED):
        [whole], shards = together(meter, command, [""]), together(meter, command, ways)
        times, most = [shard.cpu for shard in shards], max(shard.megabytes for shard in shards)
        say(
            f"| `{command}` | {whole.cpu:.1f} | {whole.megabytes:.0f} | {mean(times):.2f} "
            f"| {most:.0f} | {max(times) / mean(times):.2f} |"
        )
