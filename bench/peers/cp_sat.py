"""CP-SAT finds the fewest pieces of one kind that occupy or attack every square.

One variable a square, one clause a square. Blocking does not matter: a piece that blocks another
of its kind attacks what lies behind it.

Arguments: SIDE KIND
"""

import sys
from itertools import product

from ortools.sat.python import cp_model

from peers.conflicts import ATTACKS
from peers.timing import report


def main(side: str, kind: str) -> None:
    model = cp_model.CpModel()
    stands = {square: model.new_bool_var("") for square in product(range(int(side)), repeat=2)}
    for x, y in stands:
        model.add_bool_or(
            piece
            for (file, rank), piece in stands.items()
            if (file, rank) == (x, y) or ATTACKS[kind](abs(file - x), abs(rank - y))
        )
    model.minimize(sum(stands.values()))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 2

    def solve() -> int:
        if solver.solve(model) != cp_model.OPTIMAL:
            sys.exit("CP-SAT proves no optimum")
        return round(float(solver.objective_value))

    report(solve)


if __name__ == "__main__":
    main(*sys.argv[1:])
