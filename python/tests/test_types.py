"""Mixed armies, ranges of lines and problem spaces, as Python gives them."""

import pickle

import pytest

import bezzel


def test_a_mixed_army_has_types_and_no_bounds():
    answer = bezzel.types({"rooks": 2, "bishop": 1}, verify=True)
    assert isinstance(answer, bezzel.ArmyTypes)
    assert answer.types == bezzel.formula("nxn", "2 rooks 1 bishop").at_minus_one == 68
    assert answer.regions == sum(map(abs, answer.characteristic)) == 2 * 68
    assert bezzel.types("3 queens") == bezzel.types("queen", 3)


def test_lines_riders_and_kinds_may_vary():
    def numbers(answers):
        return {key: answer.types for key, answer in answers.items()}

    assert numbers(bezzel.types("generic:n", 4, n=[2, 3])) == {2: 24, 3: 151}
    assert numbers(bezzel.types("generic:n", "m", m=[2, 3], n=[3])) == {(2, 3): 3, (3, 3): 17}
    assert numbers(bezzel.types("n rooks 1 bishop", n=range(3))) == {0: 1, 1: 8, 2: 68}


def test_the_problem_spaces_are_summed_over_the_list():
    answer = bezzel.types("semiqueen", 3, problem_spaces=True)
    listed = [*bezzel.types("semiqueen", 3, list=True, problem_spaces=True)]
    numbers = {drawn.recording: len(drawn.problem_spaces) for drawn in listed}
    assert answer.total_problem_spaces == sum(numbers.values())
    assert answer.most_problem_spaces == max(numbers.values()) == numbers[answer.example]
    assert answer.extra_spaces == sum(drawn.extra_spaces for drawn in listed) == 4 * 151 - 34 * 17


def test_a_drawing_has_all_its_spaces_in_its_picture():
    drawn = bezzel.types("semiqueen", realise=[1, 6, 5], spaces=True)
    assert len(drawn.spaces) == 34
    assert "34 spaces" in drawn.svg()


def test_the_tables_have_latex_and_the_answers_survive_a_pickle():
    table = bezzel.types(table=True, riders=3, problem_spaces=True)
    assert [row.lines for row in table.rows] == [3, 4, 4, 5, 6]
    for each in [table, bezzel.types(table=True, riders=3)]:
        assert each.write("latex").startswith(r"\begin{tabular}")
    for answer in [table, table.rows[0], bezzel.types("queen rook")]:
        twin = pickle.loads(pickle.dumps(answer))
        assert (twin, str(twin)) == (answer, str(answer))


def test_a_mixed_army_has_no_recordings():
    with pytest.raises(bezzel.InputError, match="riders of one kind"):
        bezzel.types("2 rooks 1 bishop", spaces=True)
