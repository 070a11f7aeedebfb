"""Rook theory, counts by square and composed puzzles."""

import itertools
import pickle

import pytest

import bezzel


def test_hit_numbers_count_permutations_by_their_rooks_on_the_board():
    matrix = [[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 1, 1], [1, 0, 0, 1]]
    hits = [
        sum(row[column] for row, column in zip(matrix, columns, strict=True))
        for columns in itertools.permutations(range(4))
    ]
    theory = bezzel.rooks(matrix)
    assert theory.hit_numbers == tuple(map(hits.count, range(5)))
    assert (theory.side, theory.increasing_board, theory.equivalent_boards) == (4, None, 0)
    assert theory.q_rook_numbers is None
    with pytest.raises(bezzel.InputError, match=r"Ferrers boards.*`q=True`"):
        bezzel.rooks(matrix, q=True)


def test_the_q_analogues_give_the_plain_numbers_at_1():
    theories = bezzel.rooks("staircase:n", n=range(2, 5), q=True)
    for theory in theories.values():
        assert tuple(map(sum, theory.q_rook_numbers)) == theory.rook_numbers
        assert tuple(map(sum, theory.q_hit_numbers)) == theory.hit_numbers
    assert (theories[4].factorial_polynomial, theories[4].factors) == ("(x + 1)^4", (((1, 1), 4),))


def test_counts_by_square_agree_with_the_list():
    counts = bezzel.count("6x6", "6 queens", by_square=True)
    used = [square for each in bezzel.list("6x6", "6 queens") for square in each.squares]
    rows = tuple(tuple(used.count(file + rank) for file in "abcdef") for rank in "654321")
    assert (counts.count, counts.by_square, counts.forced) == (4, rows, ())
    assert len(counts.impossible) == 12
    assert pickle.loads(pickle.dumps(counts)).svg() == counts.svg()
    with pytest.raises(bezzel.InputError, match="`distinct=True`"):
        bezzel.count("6x6", "6 queens", by_square=True, distinct=True)


def test_a_puzzle_has_one_solution_and_keeps_what_was_given():
    puzzle = bezzel.compose("9x9", "9 queens", given="Qa1", seed=3)
    assert {*puzzle.given.squares} == {"a1", *puzzle.added.squares}
    assert len(puzzle.added.pieces) == puzzle.clues
    (solution,) = bezzel.list("9x9", "9 queens", given=puzzle.given.write("squares"))
    assert solution.pieces == puzzle.solution.pieces
    assert pickle.loads(pickle.dumps(puzzle)) == puzzle
    with pytest.raises(bezzel.InputError, match="no solution"):
        bezzel.compose("3x3", "3 queens")
