import copy
import doctest
import html
import importlib
import math
import pickle
import pkgutil
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import numpy
import pandas
import pytest
import sympy

import bezzel

ROOT = Path(__file__).parents[2]
MODULES = [
    importlib.import_module(f"bezzel.{module.name}")
    for module in pkgutil.iter_modules(bezzel.__path__)
]

DRAWN = {
    "board": lambda: bezzel.show("hexagon:3", "rooks"),
    "placement": lambda: next(bezzel.list("5x5", "5 queens", distinct=True)),
    "verdict": lambda: bezzel.check("4x4", given="Qa1,Qd4"),
    "explanation": lambda: bezzel.explain("2x3", "rooks bishops"),
    "optimum": lambda: bezzel.min("5x5", "queens", show=2),
    "configuration": lambda: bezzel.types("queen", record=[(0, 0), (1, 2)]),
}
ANSWERS = {
    **DRAWN,
    "polynomial": lambda: bezzel.poly("3x3", "kings rooks"),
    "symmetry": lambda: bezzel.symmetry("4x4", "4 rooks"),
    "formula": lambda: bezzel.formula("nxn", "3 bishops"),
    "fit": lambda: bezzel.formula("cylinder:nxn", "2 rooks"),
    "recurrence": lambda: bezzel.formula("nxn", "n rooks"),
    "strip": lambda: bezzel.formula("3xn", "kings", poly=True),
    "types": lambda: bezzel.types("nightrider", 3),
    "table": lambda: bezzel.types(table=True, riders=3),
    "angles": lambda: bezzel.types(angles=3, riders=3),
    "piece": lambda: bezzel.pieces("camel")[0],
    "no optimum": lambda: bezzel.max("2x2", "k rooks 2 queens"),
}


def test_the_docstrings_are_true():
    attempted = 0
    for module in [bezzel, *MODULES]:
        results = doctest.testmod(module, extraglobs=vars(module))
        assert not results.failed
        attempted += results.attempted
    assert attempted > 10


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_docs_are_true(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / page).read_text().replace("\n```", "\n\n```")
    test = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("name", ANSWERS)
def test_an_answer_survives_a_pickle(name):
    answer = ANSWERS[name]()
    for twin in [pickle.loads(pickle.dumps(answer)), copy.deepcopy(answer)]:
        assert (twin, hash(twin), str(twin)) == (answer, hash(answer), str(answer))
        for form in ["_repr_svg_", "_repr_latex_", "_repr_html_"]:
            if hasattr(answer, form):
                assert getattr(twin, form)() == getattr(answer, form)()


@pytest.mark.parametrize("name", DRAWN)
def test_an_answer_draws_itself(name, tmp_path):
    answer = DRAWN[name]()
    assert ElementTree.fromstring(answer.svg()).tag.endswith("svg")
    answer.save(tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(bezzel.InputError, match="must end in"):
        answer.save(tmp_path / "a.jpg")


def test_a_board_too_large_to_draw_falls_back_on_text():
    board = bezzel.show("1000x1000", "kings")
    assert board._repr_svg_() is None
    assert "1000×1000" in repr(board)


def test_a_count_may_pass_pythons_limit_on_digits():
    assert bezzel.count("1x30000", "kings") == sympy.fibonacci(30002)


def test_n_may_be_any_numbers():
    assert bezzel.count("nxn", "n rooks", n=5) == 120
    for values in [range(1, 9, 3), [6, 2, 3], range(0), iter([4])]:
        counts = bezzel.count("nxn", "n rooks", n=copy.copy(values))
        assert counts == {n: math.factorial(n) for n in values}


def test_a_polynomial_is_indexed_and_evaluated():
    p = bezzel.poly("2x3", "rooks bishops")
    assert (p[1, 1], p[0, 2], p[9, 9], p.degree) == (4, 11, 0, 4)
    assert p(1, 1) == p(1, b=1) == sum(p.coefficients) == bezzel.count("2x3", "rooks bishops")
    assert p(b=0, r=Fraction(1, 2)) == Fraction(11, 2)
    assert sympy.sympify(p) == p(*sympy.symbols("r b"))
    assert p.to_sage() == p(*p.to_sage().parent().gens())
    assert list(bezzel.poly("2x2", "rooks")) == [1, 4, 2]
    assert bezzel.poly("2x2", "3 rooks").to_sympy() == 0
    for misuse in [lambda: p[1], lambda: p[-1, 0], lambda: p(1), lambda: p(1, r=1)]:
        with pytest.raises(bezzel.InputError):
            misuse()


@pytest.mark.parametrize(
    ("board", "army"),
    [
        ("nxn", "4 queens"),
        ("nxn", "3 kings"),
        ("1xn", "kings"),
        ("3xn", "kings"),
        ("4x2n", "2n kings"),
        ("5xn", "wazirs"),
        ("1xn", "2 rooks"),
    ],
)
def test_a_formula_agrees_with_the_counts(board, army):
    formula = bezzel.formula(board, army)
    counts = bezzel.count(board, army, n=range(1, 9))
    assert formula[1:9] == list(counts.values())
    closed, (n, x) = formula.to_sympy(), sympy.symbols("n x")
    for place in range(1, 7):
        assert closed.subs(n, place).doit() == counts[place]
    assert formula.generating_function().series(x, 0, 5).coeff(x, 4) == counts[4]
    assert formula.status in formula._repr_latex_()


def test_a_formula_reaches_far():
    n = 10**30
    assert bezzel.formula("nxn", "2 rooks")(n) == (n * (n - 1)) ** 2 // 2
    assert bezzel.formula("nxn", "3 queens").at_minus_one == bezzel.types("queen", 3).types


def test_a_fit_gives_only_the_values_that_were_counted():
    fit = bezzel.formula("2x(n/10)", "kings")
    end = fit.checked.stop
    assert (fit(100), fit[end - 1 : end]) == (1365, [bezzel.count("2x(n/10)", "kings", n=end - 1)])
    for twin in [fit, pickle.loads(pickle.dumps(fit))]:
        for value in [end, slice(1, end + 1), slice(end, 0, -1)]:
            with pytest.raises(bezzel.InputError, match="extrapolate"):
                twin[value]
    assert not sympy.sympify(fit).subs("n", end).is_number
    assert f"a conjecture, checked up to n = {end - 1}" in fit._repr_latex_()


def test_an_extrapolated_value_is_labelled():
    fit, bold = (bezzel.formula("cylinder:nxn", "2 rooks", extrapolate=it) for it in [False, True])
    for value in [fit(100, extrapolate=True), bold(100), bold[100:101][0]]:
        assert (value, str(value), repr(value)) == (49005000, "49005000", "Conjectured(49005000)")
    assert type(bold(8)) is int
    for closed in [fit.to_sympy(extrapolate=True), bold.to_sympy()]:
        assert closed.subs("n", 100) == 49005000


def test_a_closed_form_gives_no_value_before_it_holds():
    kings = bezzel.formula("nxn", "3 kings")
    assert [kings.to_sympy().subs("n", n) for n in range(5)] == [0, 0, 0, 8, 140]
    assert kings.to_sympy(extrapolate=True).is_polynomial()


def test_a_strip_has_its_polynomials():
    strip = bezzel.formula("3xn", "kings", poly=True)
    for n, polynomial in bezzel.poly("3xn", "kings", n=range(1, 8)).items():
        assert strip[n] == polynomial.coefficients
    whole = bezzel.formula("3xn", "kings").generating_function()
    assert sympy.cancel(strip.to_sympy().subs("z", 1) - whole) == 0


def test_the_types_have_every_question():
    queen = bezzel.types("queen", riders=4)
    assert queen.lower <= queen.types == 574 <= queen.upper
    assert isinstance(queen.upper, Fraction)
    assert [entry.types for entry in bezzel.types("rook", range(1, 5)).values()] == [1, 2, 6, 24]
    drawings = list(bezzel.types("queen", 3, list=True))
    assert len(drawings) == bezzel.types(table=True, riders=3).queen[3] == 36
    for drawn in drawings[:5]:
        assert bezzel.types("queen", record=drawn.positions).recording == drawn.recording
        assert bezzel.types("queen", realise=drawn.recording).recording == drawn.recording
    assert bezzel.types("queen", realise=[1, 5, 1]) is None
    two = bezzel.types("queen", record=[(0, 0), (1, 2)], spaces=True)
    assert len(two.spaces) == bezzel.types("queen", 2, spaces=True)
    found = bezzel.types("queen", 3, list=True, problem_spaces=True)
    assert any(space.svg() for drawn in found for space in drawn.problem_spaces)


def test_a_worksheet_keeps_its_answer_out_of_the_text():
    sheet = bezzel.explain("5x5", "5 rooks", close="row = col", worksheet=True)
    assert sheet.polynomial[5] == 44
    assert "44r" not in str(sheet) + sheet.write("latex")
    direct = bezzel.explain("5x5", "5 rooks", close="row = col", direct=True)
    assert (sheet.boards[0]["step"], direct.boards[0]["step"]) == ("forbidden", "split")


def test_a_coverage_leaves_one_square():
    # The reference engine gives these numbers too.
    best = bezzel.coverage("5x5", "1 queen 2 bishops 1 king", opposite_bishops=True)
    assert (best.optimum, best.proved, best.count, best.distinct) == (24, True, 88, 11)
    assert sum(best.on_unguarded_square.values()) == 11
    assert len(bezzel.check("5x5", given=best.example, rule="any").unguarded) == 1


def test_the_conflict_graph_has_the_placements_as_independent_sets():
    import networkx

    conflicts = bezzel.graph("..#/.../...", "rooks leaper:1,2")
    free = networkx.enumerate_all_cliques(networkx.complement(conflicts))
    assert 1 + sum(1 for _ in free) == bezzel.count("..#/.../...", "rooks leaper:1,2")
    assert ("rook", "a1") in conflicts
    assert "p cnf" in bezzel.export("4x4", "4 queens")


def test_a_polynomial_is_exact_at_arrays_and_matrices():
    p = bezzel.poly("8x8", "rooks")
    for points in [numpy.array([1, 100]), pandas.Series([1, 100])]:
        assert [*p(points)] == [p(1), p(100)]
    assert p(sympy.diag(1, 100)) == sympy.diag(p(1), p(100))


def test_the_graph_has_the_given_pieces():
    graph = bezzel.graph("N../...", "knights")
    assert [slot for slot, given in graph.nodes(data="given") if given] == [("knight", "a2")]
    assert (len(graph), len(graph.edges)) == (6, 2)


def test_boards_are_equal_by_their_cells():
    assert len({bezzel.show(rows) for rows in ["..#/...", ".#./...", ["..#", "..."]]}) == 2


def test_a_notebook_shows_the_verdict():
    verdict = bezzel.check("3x3", given="Qa1,Qb2")
    assert verdict._repr_svg_() is None
    assert html.escape(str(verdict)) in verdict._repr_html_() and "<img" in verdict._repr_html_()
