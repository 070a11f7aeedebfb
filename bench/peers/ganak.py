"""Ganak counts all placements: one variable a slot, one binary clause a conflict.

Arguments: SIDE KIND...
"""

import sys

from pyganak import Counter

from peers.conflicts import later_neighbours
from peers.timing import report


def main(side: str, *kinds: str) -> None:
    later = later_neighbours(int(side), kinds)
    counter = Counter()
    counter.new_vars(len(later))
    counter.add_clauses([[-i - 1, -j - 1] for i, others in enumerate(later) for j in others])
    report(counter.count)


if __name__ == "__main__":
    main(*sys.argv[1:])
