"""What a checkpoint costs, and how even shards are."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from measure import Measurement, Meter, RunError

SHARDS = 64
REPEATS = 3
PATIENCE = 600.0
KEPT = ["count 18x18 18 queens", "poly 10x10 rooks bishops", "count 16x16 knights"]
SHARED = [
    "count 19x19 19 queens",
    "count 10x10 10 nightriders",
    "count 12x12 8 queens --rule cover",
    "types queen --riders 8",
    "count torus:10x10 knights --engine sweep",
]


def survey(meter: Meter, words: list[str], say: Callable[[str], None]) -> None:
    def run(command: str, flags: str = "") -> Measurement:
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "checkpoint")
            done = meter.attempt(f"{command} {flags.format(file=file)}", PATIENCE)
        if done is None:
            raise RunError(f"`{command}` does not finish")
        return done

    def wanted(commands: list[str]) -> list[str]:
        return [each for each in commands if not words or any(word in each for word in words)]

    say("| Work | Plain, CPU s | Saved each 60 s | Saved each second |\n|---|--:|--:|--:|")
    ways = ["", "--checkpoint '{file}'", "--checkpoint '{file}' --checkpoint-every 1"]
    for command in wanted(KEPT):
        rounds = [[run(command, flags).cpu for flags in ways] for _ in range(REPEATS)]
        plain, *kept = map(min, zip(*rounds, strict=True))
        say(f"| `{command}` | {plain:.2f} | {' | '.join(f'{t / plain - 1:+.1%}' for t in kept)} |")
    say("\n| Work | Plain, CPU s | MB | Mean shard, CPU s | MB | Slowest over mean |")
    say("|---|--:|--:|--:|--:|--:|")
    for command in wanted(SHARED):
        whole, numbers = run(command), range(1, SHARDS + 1)
        shards = [run(command, f"--shard {i}/{SHARDS} --checkpoint '{{file}}'") for i in numbers]
        times, most = [shard.cpu for shard in shards], max(shard.megabytes for shard in shards)
        say(
            f"| `{command}` | {whole.cpu:.1f} | {whole.megabytes:.0f} | {mean(times):.2f} "
            f"| {most:.0f} | {max(times) / mean(times):.2f} |"
        )
