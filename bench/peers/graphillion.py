"""Graphillion counts all placements, growing their family from the last slot back.

This is far faster than its stock `independent_sets`. Arguments: SIDE KIND...
"""

import sys

from graphillion import setset

from peers.conflicts import later_neighbours
from peers.timing import report


def count(later: list[list[int]]) -> int:
    setset.set_universe(list(range(len(later))))
    family = setset([set()])
    for slot in reversed(range(len(later))):
        compatible = family
        for other in later[slot]:
            # The remainder holds the sets without `other`, and is faster than `non_supersets`.
            compatible = compatible % setset([{other}])
        family |= compatible.join(setset([{slot}]))
    return int(family.len())


def main(side: str, *kinds: str) -> None:
    later = later_neighbours(int(side), kinds)
    report(lambda: count(later))


if __name__ == "__main__":
    main(*sys.argv[1:])
