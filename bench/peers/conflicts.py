"""Non-attacking placements as independent sets of a graph, built without Bezzel."""

from collections.abc import Callable, Sequence
from itertools import combinations, product

# Whether a piece attacks the square that lies this many files and ranks away.
ATTACKS: dict[str, Callable[[int, int], bool]] = {
    "bishops": lambda files, ranks: files == ranks,
    "kings": lambda files, ranks: max(files, ranks) == 1,
    "knights": lambda files, ranks: files * ranks == 2,
    "queens": lambda files, ranks: files == ranks or files * ranks == 0,
    "rooks": lambda files, ranks: files * ranks == 0,
}


def later_neighbours(side: int, kinds: Sequence[str]) -> list[list[int]]:
    """For each slot (a kind on a square, rank by rank), the later slots that it excludes.

    Blocking does not matter: a piece that blocks a rider is itself attacked.
    """
    slots = list(product(range(side), range(side), kinds))
    later: list[list[int]] = [[] for _ in slots]
    for (i, (y1, x1, kind1)), (j, (y2, x2, kind2)) in combinations(enumerate(slots), 2):
        apart = abs(x1 - x2), abs(y1 - y2)
        if apart == (0, 0) or ATTACKS[kind1](*apart) or ATTACKS[kind2](*apart):
            later[i].append(j)
    return later
