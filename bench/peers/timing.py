"""How a Python peer reports to the harness."""

import json
import time
from collections.abc import Callable


def report(solve: Callable[[], object]) -> None:
    """Print the answer of `solve` and its time, which leaves out start-up, imports and set-up."""
    cpu, wall = time.process_time(), time.perf_counter()
    answer = solve()
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    print(json.dumps({"answer": answer, "cpu": cpu, "wall": wall}))
