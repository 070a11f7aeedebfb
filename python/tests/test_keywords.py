"""The typed keywords are the fields of the library's request, and errors are worded in them."""

import inspect
import pickle
import re
import typing

import pytest

import bezzel
from bezzel import _native, _options

COMMANDS = (
    "count poly symmetry list max min coverage check compose rooks explain formula types export "
    "show pieces"
)
FUNCTIONS = {**{name: name for name in COMMANDS.split()}, "estimate": "count", "graph": "export"}
# The fields that a function leaves out, because its answer has a method for the same.
LEFT_OUT = {
    "count": {"format"},
    "estimate": {"format", "by_square"},
    "coverage": {"format"},
    "poly": {"format", "triangle"},
    "list": {"format", "output"},
    "formula": {"format", "n", "against"},
    "explain": {"format"},
    "types": {"format"},
    "graph": {"format"},
    "max": {"format"},
    "min": {"format"},
}


def typed_names(signature):
    for parameter in inspect.signature(signature).parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            options = re.fullmatch(r"Unpack\[(\w+)\]", parameter.annotation)[1]
            yield from getattr(_options, options).__annotations__
        else:
            yield "pieces" if parameter.kind is parameter.VAR_POSITIONAL else parameter.name


@pytest.mark.skipif(not hasattr(typing, "get_overloads"), reason="needs Python 3.11")
@pytest.mark.parametrize(("name", "command"), FUNCTIONS.items())
def test_the_typed_keywords_are_the_fields_of_the_request(name, command):
    function = getattr(bezzel, name)
    # The overloads are filed under the module that defines the function, and not the package.
    defined = type(function)(function.__code__, function.__globals__)
    typed = [{*typed_names(each)} for each in typing.get_overloads(defined) or [function]]
    own = {"progress", "dask", "shards"} if command in _native.LONG_COMMANDS else {"progress"}
    assert set().union(*typed) == {*_native.parameters(command), *own} - LEFT_OUT.get(name, set())
    assert all({"threads", "memory", "timeout", "verbose"} <= names for names in typed)


def test_every_command_has_a_function():
    with pytest.raises(bezzel.InputError) as refusal:
        _native.parameters("")
    assert refusal.value.mend == f"the commands are {', '.join(COMMANDS.split())}"


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_takes_the_keywords_for_running(name):
    operands = {"types": ("queen", 2), "pieces": ("camel",), "formula": ("nxn", "1 rook")}
    operands["rooks"] = ("2x2",)
    question = operands.get(name, ("K../.../...", "kings" if name in ("max", "min") else "1 king"))
    getattr(bezzel, name)(*question, threads=1, memory="100M", timeout=600, verbose=True)


@pytest.mark.parametrize("keyword", ["json", "shard", "estimate", "as_text", "views", "piece"])
def test_the_packages_own_fields_are_no_keywords(keyword):
    with pytest.raises(bezzel.InputError, match="not a keyword") as refusal:
        bezzel.count("3x3", "kings", **{keyword: True})
    assert refusal.value.field == keyword


@pytest.mark.parametrize(
    ("board", "options", "field", "words"),
    [
        ("3x3", {"threads": 0}, "threads", "a value for `threads=`"),
        ("3x3", {"group": "rotations"}, "group", "add `distinct=True`"),
        ("3x3", {"targets": "a1"}, "targets", '`rule="peace,cover"`'),
        ("3x3", {"per_region": 2}, "per_region", "`per_region=` has no effect without `regions=`"),
        ("3x3", {"limit": 2}, "limit", "`limit=` means nothing to `count`"),
        ("nxn", {}, "n", "`n=8` or `n=range(1, 11)`"),
    ],
)
def test_an_error_names_keywords(board, options, field, words):
    with pytest.raises(bezzel.InputError) as refusal:
        bezzel.count(board, "kings", **options)
    assert words in str(refusal.value)
    assert refusal.value.field == field


def test_a_warning_names_keywords():
    with pytest.warns(bezzel.BezzelWarning, match="`verify=True` changes nothing"):
        bezzel.show("3x3", verify=True)


def test_an_error_has_its_place_in_characters_and_keeps_it_in_a_pickle():
    with pytest.raises(bezzel.InputError) as refusal:
        bezzel.count("8x8", "2 ♜ 8 quens")
    for error in [refusal.value, pickle.loads(pickle.dumps(refusal.value))]:
        assert (error.field, error.line, error.excerpt[slice(*error.span)]) == ("army", 1, "quens")
        assert str(error) == f"{error.cause}; {error.mend}"
        assert "`queen`" in error.mend
