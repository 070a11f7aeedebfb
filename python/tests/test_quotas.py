"""Ranges, quotas, weights and symmetric placements, from Python's own values."""

from fractions import Fraction

import pytest

import bezzel


def test_a_range_is_a_number_a_range_or_a_text():
    # OEIS A000755.
    assert {bezzel.count("4x4", "8 points", per_line=most) for most in [range(3), "..2"]} == {11}
    assert bezzel.count("3x3", "points", per_row=1, per_column=1) == 6


def test_quotas_and_clues_are_texts_or_a_dict():
    # OEIS A007016.
    diagonals = {"row = col": 1, "row + col = 6": range(1, 2)}
    assert bezzel.count("5x5", "5 rooks", quota=diagonals) == 20
    assert bezzel.count("5x5", "5 rooks", quota=["row = col: 1", "row + col = 6: 1"]) == 20
    assert bezzel.count("3x3", "1 knight", clue={"a1": 1}, only=["b3", "b2"]) == 1


def test_weights_are_rows_of_whole_numbers():
    assert bezzel.count("2x2", "2 rooks", weights=[[1, 2], [3.0, 10**18]]) == 10**18 + 6
    assert bezzel.max("2x2", "rooks", weights=[[1, 2], [3, 9]]).optimum == 10
    for weight in [0.5, -1, None, float("nan")]:
        with pytest.raises(bezzel.InputError) as refusal:
            bezzel.count("1x2", "rooks", weights=[[1, weight]])
        assert refusal.value.field == "weights"


def test_a_probability_is_a_fraction():
    assert bezzel.count("nxn", "n rooks", n=[2, 3], probability=True) == {
        2: Fraction(1, 3),
        3: Fraction(1, 14),
    }
    assert bezzel.count("1x1", "2 rooks", probability=True) is None


def test_safe_squares():
    assert bezzel.coverage("5x5", "5 queens", safe=True).optimum == 3
    verdict = bezzel.check("3x3", given="Ka1", rule=["peace", "cover"])
    assert (verdict.safe, verdict.rules) == (5, {"peace": True, "cover": False})


def test_symmetric_placements():
    assert bezzel.count("5x5", "5 rooks", fixed="rotate-180") == 8
    assert bezzel.count("8x8", "8 queens", distinct=True, symmetry="half turn") == 1


def test_pairs_and_permutations():
    with pytest.warns(bezzel.BezzelWarning, match="2×2 board"):
        assert bezzel.count({(0, 0), (0, 1), (1, 1)}, "2 rooks", cells="row,col", from_=0) == 1
    assert bezzel.check("4x4", "4 queens", permutation=[2, 4, 1, 3])
