"""Runs programs, and measures them."""

import json
import os
import shlex
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

from build import BENCH, build_c
from model import Bezzel, Peer, Program

# A program is repeated until it reaches either limit.
REPEAT_SECONDS = 3
MOST_RUNS = 101
# Bezzel's exit status when a budget is spent.
SPENT = 3


class RunError(Exception):
    """A program gave no usable answer."""


class SpentError(RunError):
    """Bezzel ran out of time or memory."""


@dataclass(frozen=True)
class Measurement:
    answer: object
    cpu: float
    wall: float
    peak_bytes: int

    @property
    def megabytes(self) -> float:
        return self.peak_bytes / 1e6


class Meter:
    """Measures each program once, however many rows ask for it."""

    def __init__(self, bezzel: Path, scratch: Path) -> None:
        self._bezzel = bezzel
        self._scratch = scratch
        self._launcher = build_c(BENCH / "launch.c", scratch)
        self._known: dict[Program, Measurement] = {}

    def measure(self, program: Program) -> Measurement:
        if program not in self._known:
            try:
                self._known[program] = _repeat(self._runner(program))
            except (RunError, ValueError, LookupError) as error:
                cause = error if isinstance(error, RunError) else f"unreadable output: {error!r}"
                raise RunError(f"{program.name}: {cause}") from error
        return self._known[program]

    def attempt(self, words: str, seconds: float) -> Measurement | None:
        """One run of Bezzel on one thread, if it ends in time. Any example is left out."""
        command = [str(self._bezzel), *shlex.split(words), "--json", "--threads", "1"]
        try:
            output, cost = self._launch([*command, "--timeout", f"{seconds:.3f}"], {})
        except SpentError:
            return None
        fields = json.loads(output or "{}")
        return replace(cost, answer=[fields.get(key) for key in ("count", "terms", "optimum")])

    def best_found(self, words: str, seconds: float) -> object:
        """The best value that the search for an optimum has on one thread, proved or not."""
        command = [str(self._bezzel), *shlex.split(words), "--json", "--threads", "1"]
        output, _ = self._launch([*command, "--timeout", f"{seconds:g}"], {}, may_be_spent=True)
        return json.loads(output)["optimum"]

    def printed(self, program: str, words: list[str]) -> Measurement:
        """One run of `bezzel`, or of a C++ program of this folder. Its answer is its output."""
        binary = self._bezzel if program == "bezzel" else self._scratch / program
        if program != "bezzel" and not binary.exists():
            build_c(BENCH / f"{program}.cpp", self._scratch)
        output, cost = self._launch([str(binary), *words], {})
        return replace(cost, answer=output)

    def _runner(self, program: Program) -> Callable[[], Measurement]:
        if isinstance(program, Bezzel):
            return lambda: self._run_bezzel(program)
        if program.file.endswith(".py"):
            return lambda: self._run_python(program)
        binary = build_c(BENCH / "peers" / program.file, self._scratch)
        return lambda: self._run_c(binary, program)

    def _run_bezzel(self, program: Bezzel) -> Measurement:
        command = [str(self._bezzel), *shlex.split(program.words), "--json"]
        if program.threads:
            command += ["--threads", str(program.threads)]
        output, cost = self._launch(command, {"BEZZEL_SIMD": program.simd} if program.simd else {})
        return replace(cost, answer=program.answer(json.loads(output)))

    def _run_python(self, peer: Peer) -> Measurement:
        command = [sys.executable, "-m", f"peers.{Path(peer.file).stem}", *shlex.split(peer.words)]
        output, cost = self._launch(command, {"OMP_NUM_THREADS": "1"})
        # The report is the last line: a library may print before it.
        reply = json.loads(output.splitlines()[-1])
        return Measurement(reply["answer"], reply["cpu"], reply["wall"], cost.peak_bytes)

    def _run_c(self, binary: Path, peer: Peer) -> Measurement:
        output, cost = self._launch([str(binary), *shlex.split(peer.words)], {})
        return replace(cost, answer=json.loads(output or "null"))

    def _launch(
        self, command: list[str], variables: dict[str, str], may_be_spent: bool = False
    ) -> tuple[str, Measurement]:
        """The standard output of a command, and what its whole process cost."""
        report = self._scratch / f"report-{threading.get_ident()}"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("BEZZEL_")}
        done = subprocess.run(
            [self._launcher, report, *command],
            cwd=BENCH,
            env=inherited | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode and not (may_be_spent and done.returncode == SPENT):
            kind = SpentError if done.returncode == SPENT else RunError
            raise kind(f"exit status {done.returncode}\n{done.stderr}".rstrip())
        cpu, wall, peak = report.read_text().split()
        return done.stdout, Measurement(None, float(cpu), float(wall), int(peak))


def _repeat(run: Callable[[], Measurement]) -> Measurement:
    """The median times and the highest peak of repeated runs."""
    deadline = time.monotonic() + REPEAT_SECONDS
    runs = [run()]
    while len(runs) < MOST_RUNS and time.monotonic() < deadline:
        runs.append(run())
    if any(each.answer != runs[0].answer for each in runs):
        raise RunError("the answer changes from run to run")
    return Measurement(
        runs[0].answer,
        median(each.cpu for each in runs),
        median(each.wall for each in runs),
        max(each.peak_bytes for each in runs),
    )
