"""SageMath gives the coefficients of a rook polynomial, lowest power first.

Argument: rows joined by `/`, with `.` for an open cell.
"""

import sys

import sage.all__sagemath_modules  # noqa: F401  (sets the library up)
from sage.matrix.constructor import matrix

from peers.timing import report


def coefficients(board: list[list[int]]) -> list[int]:
    # Only the highest powers can be zero.
    return [int(c) for c in matrix(board).rook_vector(algorithm="ButeraPernici") if c]


def main(rows: str) -> None:
    board = [[int(cell == ".") for cell in row] for row in rows.split("/")]
    coefficients([[1, 0], [0, 1]])  # The first call imports more modules.
    report(lambda: coefficients(board))


if __name__ == "__main__":
    main(*sys.argv[1:])
