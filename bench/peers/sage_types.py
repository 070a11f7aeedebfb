"""SageMath counts the types of queens as the regions of their arrangement, over q!.

Argument: the number of queens.
"""

import sys
from itertools import combinations
from math import factorial

import sage.all__sagemath_polyhedra  # noqa: F401  (sets the library up)
from sage.geometry.hyperplane_arrangement.arrangement import HyperplaneArrangements
from sage.rings.rational_field import QQ

from peers.timing import report

NORMALS = [(1, 0), (0, 1), (1, 1), (1, -1)]


def types(riders: int) -> int:
    space = HyperplaneArrangements(QQ, tuple(f"{axis}{i}" for i in range(riders) for axis in "xy"))
    x, y = space.gens()[::2], space.gens()[1::2]
    planes = [
        a * (x[i] - x[j]) + b * (y[i] - y[j])
        for i, j in combinations(range(riders), 2)
        for a, b in NORMALS
    ]
    return int(space(planes).n_regions()) // factorial(riders)


def main(riders: str) -> None:
    types(2)  # The first call imports more modules.
    report(lambda: types(int(riders)))


if __name__ == "__main__":
    main(*sys.argv[1:])
