import dataclasses
import os
import random
import sys
from datetime import timedelta

import chess
import numpy
import pandas
import pytest
import sympy
from sage.all__sagemath_modules import ZZ, matrix

import bezzel
from bezzel._views import Views

CELLS = [[1, 1, 0], [1, 0, 1]]


@pytest.mark.parametrize(
    "board",
    [
        ["..#", ".#."],
        ["..#\n", ".#.\n"],
        ("110", "101"),
        [list("..#"), list(".#.")],
        "..#\n.#.\n",
        CELLS,
        numpy.array(CELLS),
        numpy.array(CELLS, dtype=bool),
        numpy.array(CELLS, dtype=float),
        list(numpy.array(CELLS)),
        numpy.array(CELLS, dtype=str),
        pandas.DataFrame(CELLS, columns=[*"rbq"]),
        [" ..# ", " .#. "],
        sympy.Matrix(CELLS),
        matrix(ZZ, CELLS),
    ],
)
def test_a_board_has_many_spellings(board):
    assert bezzel.show(board, "rooks").svg() == bezzel.show("..#/.#.", "rooks").svg()


def test_a_data_frame_keeps_its_names():
    frame = pandas.DataFrame([[0, 1], [1, 0]], index=["Lee, Ann", "Bob"], columns=["cook", "sing"])
    (placement,) = bezzel.list(frame, "2 rooks")
    assert placement.names == (("Bob", "cook"), ("Lee, Ann", "sing"))


def test_a_board_may_be_a_file_or_a_shape(tmp_path):
    file = tmp_path / "8x8"
    file.write_text("..#\r\n.#.\r\n")
    assert bezzel.poly(file, "rooks") == bezzel.poly(CELLS, "rooks")
    assert bezzel.count((2, 3), "rooks") == bezzel.count("2x3", "rooks")
    assert bezzel.count([[1]], "rooks") == 2


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_the_name_of_a_file_need_not_be_unicode(tmp_path):
    file = tmp_path / os.fsdecode(b"board\xff")
    file.write_text("..\n..\n")
    assert bezzel.count(file, "rooks") == 7


@pytest.mark.parametrize(
    ("army", "text"),
    [
        ({"rooks": 2, "bishops": None}, "2 rooks bishops"),
        ({"rook": range(1, 3), "leaper:1,3": numpy.int8(1)}, "1..2 rooks 1 leaper:1,3"),
        ({"R": ZZ(2), "B": 1}, "2R 1B"),
        ({"white king": "2-1", "black king": 1}, "1 white king 1 black king"),
        (["2 rooks", "bishops"], "2 rooks bishops"),
    ],
)
def test_an_army_has_many_spellings(army, text):
    assert bezzel.poly("4x4", army) == bezzel.poly("4x4", text)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"given": {"a1": "rook", "b2": "R"}}, {"given": "Ra1,Rb2"}),
        ({"given": ["Ra1", "Rb2"]}, {"given": "Ra1,Rb2"}),
        ({"given": [("rook", "a1"), ("rook", "b2")]}, {"given": "Ra1,Rb2"}),
        ({"variables": ZZ["x"].gen()}, {"variables": "x"}),
        ({"rule": ["peace", "cover"]}, {"rule": "peace,cover"}),
        ({"close": ["row = col", "row = 1"]}, {"close": "row = col or row = 1"}),
        ({"rule": "cover", "targets": {"a1", "b2"}}, {"rule": "cover", "targets": "a1,b2"}),
        ({"regions": [[7, 7, 10], [7, 0, 10], [0, 0, 10]]}, {"regions": "AAB/ACB/CCB"}),
        (
            {"regions": [["A", "", None], [numpy.nan, 2, 2], ["x y"] * 3]},
            {"regions": "A../.BB/CCC"},
        ),
        ({"regions": ["AAB", "ACB", "CCB"]}, {"regions": "AAB/ACB/CCB"}),
        ({"distinct": numpy.True_, "timeout": timedelta(hours=1)}, {"distinct": True}),
        ({"distinct": False, "threads": None, "memory": 1e9}, {}),
    ],
)
def test_a_flag_takes_pythons_values(options, words):
    assert bezzel.poly("3x3", "rooks", **options) == bezzel.poly("3x3", "rooks", **words)


@pytest.mark.parametrize(
    ("board", "army", "options", "message"),
    [
        ("8x8", "8 quens", {}, "`quens` is not a known piece; did you mean `queen`"),
        (8, "queens", {}, "a board must be"),
        ("8", "queens", {}, "8x8"),
        ("-", "queens", {}, "command line"),
        ("--help", "queens", {}, "neither a board nor a file|not a"),
        ([], "queens", {}, "a board must be"),
        ([1, 0, 1], "queens", {}, "a board must be"),
        ({"..", ".#"}, "queens", {}, "a board must be"),
        ([{0: 1, 1: 1}], "queens", {}, "a board must be"),
        (["xx ", " xx"], "rooks", {}, "spaces"),
        (["  ..", " .. ", ".."], "rooks", {}, "spaces"),
        ([[1, pandas.NA]], "queens", {}, "row 1, column 2"),
        ("8x8", "queens", {"given": chess.Board()}, "as the board"),
        ("8x8", "queens", {"given": chess.Board().piece_map()}, "names its squares"),
        ("nxn", "queens", {"n": range(10**20)}, "64 bits"),
        ("nxn", "queens", {"n": 10**5000}, "64 bits"),
        ((8, 10**5000), "queens", {}, "64 bits"),
        ([[1, 2]], "queens", {}, "row 1, column 2"),
        ([[1, float("nan")]], "queens", {}, "row 1, column 2"),
        (numpy.ones((2, 2, 2)), "queens", {}, "row 1, column 1"),
        ([[1, 1], [1]], "queens", {}, "row"),
        ([[1, 1], []], "queens", {}, "row 2"),
        (["../..", ".."], "queens", {}, "row 1"),
        ("8x8\0", "queens", {}, "."),
        ("8x8\ud800", "queens", {}, "not text"),
        ("8x8", 8, {}, "an army must be"),
        ("8x8", {}, {}, "."),
        ("8x8", {"queens": 2.5}, {}, "whole number"),
        ("8x8", {"queens": True}, {}, "whole number"),
        ("8x8", {"rooks": None, "queens": -1}, {}, "."),
        ("8x8", {"queens": range(0, 8, 2)}, {}, "rises by 1"),
        ("nxn", "queens", {}, "n"),
        ("nxn", "queens", {"n": [1.5]}, "whole number"),
        ("8x8", "queens", {"distnct": True}, "distinct"),
        ("8x8", "queens", {"group": "rotations"}, "without `distinct=True`"),
        ("8x8", "queens", {"targets": "a1"}, "no rule here covers"),
        ("8x8", "queens", {"help": True}, "not a keyword"),
        ("8x8", "queens", {"threads": 0}, "from 1"),
        ("8x8", "queens", {"progress": 3}, "progress"),
    ],
)
def test_bad_input_is_a_value_error(board, army, options, message):
    with pytest.raises(ValueError, match=message) as caught:
        bezzel.count(board, army, **options)
    assert isinstance(caught.value, bezzel.InputError)


def test_a_flag_that_takes_a_value_is_not_dropped():
    for options in [{"limit": False}, {"limit": True}, {"given": False}]:
        with pytest.raises(bezzel.InputError):
            bezzel.list("4x4", "rooks", **options)


def test_a_legend_names_the_digits_of_a_matrix():
    for legend in [{0: "open", 1: "closed"}, {False: "open", True: "closed"}, "1=closed, 0=open"]:
        assert bezzel.poly(CELLS, "rooks", legend=legend) == bezzel.poly("##./#.#", "rooks")
    assert bezzel.count([[1, 0, "o"]], "rooks", legend={"o": "open"}) == 3


def test_values_of_n_with_gaps_are_one_question(tmp_path):
    shares, file = [], tmp_path / "run"
    counts = bezzel.count("nxn", "n queens", n=[8, 4, 6], checkpoint=file, progress=shares.append)
    assert [*counts.items()] == [(8, 92), (4, 2), (6, 4)]
    assert shares == sorted(shares) and shares[0] < 1 == shares[-1]
    assert [each.n for each in bezzel.list("nxn", "n queens", n=numpy.array([1, 4]))] == [1, 4, 4]
    assert bezzel.count("nxn", "n queens", n=numpy.array(4)) == 2
    assert {q: each.types for q, each in bezzel.types("queen", [2, 4]).items()} == {2: 4, 4: 574}
    with pytest.raises(bezzel.InputError, match="a number or a range"):
        bezzel.types("queen", riders="1..4")


def test_a_limit_has_its_own_error():
    with pytest.raises(bezzel.LimitError):
        bezzel.count("100000x100000", "queens")


def test_a_doubt_is_a_warning_at_the_callers_line():
    with pytest.warns(bezzel.BezzelWarning, match="as a title") as caught:
        bezzel.count("Exercise 4\n..#\n#..", "rooks")
    assert caught[0].filename == __file__


def test_a_permutation_gives_the_column_of_each_row_from_the_top():
    derangements = [*bezzel.list("3x3", "3 rooks", close="row = col")]
    assert sorted(each.write("permutation") for each in derangements) == ["2 3 1", "3 1 2"]
    assert sorted(each.write("ranks") for each in derangements) == ["1 3 2", "2 1 3"]


def test_a_pickle_of_release_0_1_gives_both_orders():
    [placement] = bezzel.list("3x4", "2 rooks", given="Ra2,Rd3")
    forms = {"permutation": b"2 0 0 3", "chart": placement.write("chart").encode()}
    stored = dataclasses.replace(placement, _views=Views(forms))
    for each in (placement, stored):
        assert (each.write("permutation"), each.write("ranks")) == ("4 1 0", "2 0 0 3")


def test_rook_polynomials_agree_with_sagemath():
    dice = random.Random(1)
    for _ in range(100):
        rows, columns, density = dice.randint(1, 8), dice.randint(1, 8), dice.random()
        board = matrix(ZZ, [[dice.random() < density for _ in range(columns)] for _ in range(rows)])
        assert bezzel.poly(board, "rooks").to_sage() == ZZ["r"](board.rook_vector())


def test_attacks_agree_with_python_chess():
    dice = random.Random(2)
    for _ in range(100):
        board = chess.Board(None)
        for square in dice.sample(chess.SQUARES, dice.randint(1, 16)):
            board.set_piece_at(square, chess.Piece.from_symbol(dice.choice("KQRBNPkqrbnp")))
        attacks = {
            (chess.square_name(source), chess.square_name(target))
            for source in board.piece_map()
            for target in board.attacks(source)
            if board.piece_at(target)
        }
        verdict = bezzel.check(board, rule="peace,colour-peace")
        assert (set(verdict.attacks), bool(verdict)) == (attacks, not attacks)


def test_python_chess_reads_a_placement():
    for placement in bezzel.list("8x8", "8 queens", limit=5):
        board = chess.BaseBoard(placement.fen())
        assert {chess.square_name(square) for square in board.piece_map()} == {*placement.squares}
        assert bezzel.check(board)
