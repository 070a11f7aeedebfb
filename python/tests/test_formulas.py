"""Recurrences, growth, periods and bands."""

import math
import pickle
from decimal import Decimal
from fractions import Fraction

import pytest
import sympy

import bezzel


def test_a_recurrence_gives_the_counts_and_labels_later_values():
    found = bezzel.formula("nxn", "n rooks", close="row = col")
    assert found.polynomial_recurrence == ((1,), (1, -1), (1, -1))
    for twin in [found, pickle.loads(pickle.dumps(found))]:
        assert twin[0:7] == [1, 0, 1, 2, 9, 44, 265]
        with pytest.raises(bezzel.InputError, match="extrapolate"):
            twin(100)
        far = twin(100, extrapolate=True)
        assert isinstance(far, bezzel.Conjectured)
        assert far == sympy.subfactorial(100)
    equation = bezzel.formula("nxn", "n rooks").to_sympy()
    assert equation.lhs.replace(sympy.Function("a"), sympy.factorial).subs("n", 7) == 0


def test_growth_is_exact_or_rounded():
    assert bezzel.formula("2xn", "kings").growth == bezzel.Growth(2, 0, Fraction(4, 3))
    assert bezzel.formula("1xn", "kings").growth.rate == round((1 + Decimal(5).sqrt()) / 2, 11)
    assert bezzel.formula("nxn", "2 kings").growth is None


def test_residues_and_coefficients_give_the_counts():
    queens = bezzel.formula("nxn", "4 queens", residues=True, coefficients=True)
    for n in range(20):
        assert sum(c * n**power for power, c in enumerate(queens.residues[n % 6])) == queens(n)
        assert sum(c(n) * n**power for power, c in enumerate(queens.coefficients)) == queens(n)
    for found in queens.denominators:
        places = (place for _, *both in found.pieces for place in both)
        assert math.lcm(*(place.denominator for place in places)) == found.factor
    assert len(bezzel.min("3xn", "kings", formula=True, residues=True).residues) == 3


def test_a_band_has_its_rook_polynomials_and_a_fit_stops_where_it_was_checked():
    band = {"close": "(col - row) mod n <= 1", "invert": True}
    menage = bezzel.formula("nxn", "rooks", poly=True, **band)
    assert (menage.status, menage[4]) == ("proved", [1, 8, 20, 16, 2])
    fit = bezzel.formula("nxn", "kings", poly=True, **band)
    assert fit[9] == bezzel.poly("nxn", "kings", n=9, **band).coefficients
    with pytest.raises(bezzel.InputError, match="conjecture"):
        fit[fit.checked.stop]
