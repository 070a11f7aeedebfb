"""Exact answers about chess pieces on boards, with one function for each command.

>>> import bezzel
>>> bezzel.count("8x8", "8 queens", distinct=True)
12

Each option of the command line is a keyword, with `_` for `-`: `opposite_bishops=True`.
"""

from ._by_square import SquareCounts
from ._check import Verdict, check
from ._compose import Puzzle, compose
from ._count import Symmetry, count, symmetry
from ._errors import (
    BezzelError,
    BezzelWarning,
    BudgetError,
    InputError,
    LimitError,
    VerificationError,
)
from ._estimate import Estimate, NextTerm, estimate
from ._explain import Explanation, explain
from ._export import export, graph
from ._formula import Denominator, Formula, Growth, PeriodicCoefficient, StripFormula, formula
from ._list import Placement, Placements
from ._list import list as list
from ._native import VERSION
from ._optimum import Optimum, coverage
from ._optimum import max as max
from ._optimum import min as min
from ._poly import Polynomial, poly
from ._recurrence import Recurrence
from ._riders import (
    Angles,
    ArmyTypes,
    Configuration,
    Configurations,
    ProblemSpaces,
    ProblemTable,
    Types,
    TypesTable,
)
from ._rooks import RookTheory, rooks
from ._show import Board, Piece, pieces, show
from ._terms import Conjectured
from ._types import types

__version__: str = VERSION

# Without list, max and min, so that `from bezzel import *` hides no built-in.
__all__ = [
    "Angles",
    "ArmyTypes",
    "BezzelError",
    "BezzelWarning",
    "Board",
    "BudgetError",
    "Configuration",
    "Configurations",
    "Conjectured",
    "Denominator",
    "Estimate",
    "Explanation",
    "Formula",
    "Growth",
    "InputError",
    "LimitError",
    "NextTerm",
    "Optimum",
    "PeriodicCoefficient",
    "Piece",
    "Placement",
    "Placements",
    "Polynomial",
    "ProblemSpaces",
    "ProblemTable",
    "Puzzle",
    "Recurrence",
    "RookTheory",
    "SquareCounts",
    "StripFormula",
    "Symmetry",
    "Types",
    "TypesTable",
    "Verdict",
    "VerificationError",
    "check",
    "compose",
    "count",
    "coverage",
    "estimate",
    "explain",
    "export",
    "formula",
    "graph",
    "pieces",
    "poly",
    "rooks",
    "show",
    "symmetry",
    "types",
]

# Pickles and tracebacks then name the package, and not its private modules.
for _name in [*__all__, "list", "max", "min"]:
    globals()[_name].__module__ = __name__
