"""What a row of the benchmark is made of."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import answers


@dataclass(frozen=True)
class Bezzel:
    """A Bezzel command. `answer` reads its JSON; `threads=None` leaves the number to Bezzel."""

    words: str
    answer: Callable[[Any], object] = answers.count
    threads: int | None = 1
    simd: str | None = None
    label: str | None = None

    @property
    def name(self) -> str:
        parts = [self.label or f"`{self.words}`"]
        if self.threads != 1:
            parts.append(f"{self.threads or 'default'} threads")
        if self.simd:
            parts.append(f"`BEZZEL_SIMD={self.simd}`")
        return ", ".join(parts)


@dataclass(frozen=True)
class Peer:
    """A Python or C program in peers/, with its arguments."""

    name: str
    file: str
    words: str = ""


Program = Bezzel | Peer


@dataclass(frozen=True)
class Row:
    """Bezzel's work beside a peer's. A target is the least ratio of the peer's time to Bezzel's."""

    work: Bezzel
    peer: Program | None = None
    first: float | None = None
    later: float | None = None
    _: KW_ONLY
    most_megabytes: int | None = None
    clock: Literal["cpu", "wall"] = "cpu"
    same_question: bool = True  # If not, the peer is a yardstick and its answer is ignored.
    cpu_flag: str | None = None  # A processor without it skips the row.
    slow: bool = False  # Only with --full.

    @property
    def name(self) -> str:
        return f"{self.work.name} beside {self.peer.name}" if self.peer else self.work.name
