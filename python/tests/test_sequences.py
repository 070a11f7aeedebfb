"""Two sizes, arrays read as one sequence, endless ranges, and comparisons with published terms."""

import itertools

import pytest

import bezzel

# OEIS A000170, from n = 0.
QUEENS = [1, 1, 0, 0, 2, 10, 4, 40, 92]


def test_the_keys_are_the_sizes_that_vary():
    def rooks(**sizes):
        return bezzel.count("mxn", "min(m,n) rooks", **sizes)

    assert rooks(m=2, n=5) == 20
    assert rooks(m=2, n=[5, 3]) == {5: 20, 3: 6}
    assert rooks(m=range(1, 3), n=5) == {1: 5, 2: 20}
    assert [*rooks(m=[2, 1], n=[3, 4]).items()] == [
        ((2, 3), 6),
        ((2, 4), 12),
        ((1, 3), 3),
        ((1, 4), 4),
    ]
    assert rooks(m=[], n=3) == {}


def test_every_function_takes_m():
    assert bezzel.poly("mx2", "rooks", m=2).coefficients == [1, 4, 2]
    assert bezzel.symmetry("mxm", "m queens", m=[5])[5].distinct == 2
    assert bezzel.max("mxn", "kings", m=[3], n=[5])[3, 5].optimum == 6
    assert bezzel.min("mxn", "kings", m=3, formula=True)(7) == 3
    assert bezzel.coverage("mxm", "1 rook", m=4).optimum == 6
    assert bezzel.check("mxm", given="Qa1", m=2)
    assert bezzel.explain("mxm", "rooks", m=2).polynomial[2] == 2
    assert bezzel.formula("mxn", "kings", m=1)[1:5] == [2, 3, 5, 8]
    assert bezzel.show("mx3", m=2).description.startswith("2×3")
    assert len([*bezzel.list("mxm", "m rooks", m=range(1, 4))]) == 1 + 2 + 6
    assert bezzel.export("mxm", "rooks", m=2) == bezzel.export("2x2", "rooks")
    assert bezzel.estimate("mxm", "m queens", m=6).units > 0
    with pytest.raises(bezzel.InputError, match="one number"):
        bezzel.formula("mxn", "kings", m=[1, 2])


def test_an_array_or_a_triangle_is_keyed_by_its_index():
    # OEIS A218663 and A348129.
    kings = bezzel.count(
        "mxn", "kings", rule="cover", m=range(1, 4), n=itertools.count(1), read="antidiagonals"
    )
    assert kings == dict(enumerate([1, 3, 3, 5, 15, 5], 1))
    queens = bezzel.poly("nxn", "queens", n=range(4), read="rows", powers="0..n", offset=0)
    assert queens == dict(enumerate([1, 1, 1, 1, 4, 0, 1, 9, 8, 0]))
    assert bezzel.poly("2x2", "rooks", read="rows", powers=range(1, 4)) == {1: 4, 2: 2, 3: 0}


def test_terms_are_compared_with_a_list_a_dict_or_a_file(tmp_path):
    file = tmp_path / "b000170.txt"
    file.write_text("".join(f"{n} {term}\n" for n, term in enumerate(QUEENS)))
    for against in [QUEENS, dict(enumerate(QUEENS)), file, str(file)]:
        found = bezzel.count("nxn", "n queens", n=itertools.count(), against=against)
        assert found == dict(enumerate(QUEENS))
    assert bezzel.count("1xn", "kings", rule="any", n=15000, against=[2**15000]) == 2**15000
    assert bezzel.max("nxn", "queens", n=[4, 5], print="count", against=[2, 10])[5].optimum == 5
    with pytest.raises(bezzel.VerificationError, match="n = 5: found 10") as difference:
        bezzel.count("nxn", "n queens", n=range(4, 7), against=[2, 11, 4])
    assert (difference.value.field, difference.value.line) == ("against", 2)
    with pytest.raises(bezzel.InputError, match="no terms"):
        bezzel.count("nxn", "n queens", n=range(4, 7), against=[])


def test_an_endless_range_needs_something_to_end_it():
    with pytest.raises(bezzel.InputError, match="never return"):
        bezzel.count("nxn", "n queens", n=itertools.count(1))
    with pytest.raises(bezzel.BudgetError) as spent:
        bezzel.count("nxn", "n queens", n=itertools.count(), timeout=1)
    assert all(term == QUEENS[n] for n, term in spent.value.partial.items() if n < len(QUEENS))
    with bezzel.list("nxn", "n queens", n=itertools.count(2)) as placements:
        assert next(placements).n == 4
