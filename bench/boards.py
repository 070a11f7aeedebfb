"""Boards that come from a seed."""

import random


def half_open(side: int, seed: int) -> str:
    """A square board with half of its cells open, as rows joined by `/`."""
    # Unlike sample() and shuffle(), random() gives the same stream in every Python version.
    draw = random.Random(seed).random
    cells = sorted(range(side * side), key=lambda _: draw())
    opened = set(cells[: len(cells) // 2])
    return "/".join(
        "".join("." if y * side + x in opened else "#" for x in range(side)) for y in range(side)
    )
