"""A conjectured recurrence with polynomial coefficients."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from ._errors import InputError
from ._numbers import integers
from ._run import Record
from ._terms import Terms


def _value(polynomial: tuple[int, ...], n: Any) -> Any:
    return sum(entry * n**power for power, entry in enumerate(polynomial))


@dataclass(frozen=True, repr=False)
class Recurrence(Terms):
    """A recurrence c₀(n)·a(n) + c₁(n)·a(n-1) + … = 0, where no constant one fits the count.

    It is a conjecture. As for a fitted `Formula`, `f(n)`, `f[n]` and `f[1:9]` give values only
    where it was `checked`, unless it is told to `extrapolate`.
    """

    status: Literal["fitted"]
    confirmed: int
    """How many terms it predicted."""
    polynomial_recurrence: tuple[tuple[int, ...], ...]
    """The polynomials c₀, c₁ and so on, each with its lowest power first."""
    recurrence_from: int
    """The n from which it gives each term from the earlier ones."""
    initial_terms: tuple[int, ...]
    """The counts before that n, from the first that was checked."""
    checked: range
    """The n at which it agrees with a count."""
    extrapolate: bool
    """Whether it gives later values too, each as a `Conjectured`."""

    def _term(self, n: int) -> int:
        terms = [0] * self.checked.start + list(self.initial_terms)
        if n < len(terms):
            return terms[n]
        leading, *others = self.polynomial_recurrence
        for place in range(self.recurrence_from, n + 1):
            terms = terms[-len(others) :]
            total = -sum(_value(own, place) * terms[-1 - back] for back, own in enumerate(others))
            divisor = _value(leading, place)
            if divisor == 0 or total % divisor or total // divisor < 0:
                raise InputError(f"the recurrence gives no count at n = {place}, so it is wrong")
            terms.append(total // divisor)
        return terms[-1]

    def to_sympy(self) -> Any:
        """The recurrence as an equation of SymPy's, in `Function("a")` and `Symbol("n")`."""
        import sympy

        a, n = sympy.Function("a"), sympy.Symbol("n")
        terms = (
            _value(own, n) * a(n - back) for back, own in enumerate(self.polynomial_recurrence)
        )
        return sympy.Eq(sympy.Add(*terms), 0)

    def _sympy_(self) -> Any:
        return self.to_sympy()


def read_recurrence(record: Record, extrapolate: bool) -> Recurrence:
    fields = record.fields
    return Recurrence(
        record.views[0],
        fields["status"],
        fields["confirmed"],
        tuple(map(integers, fields["polynomial_recurrence"])),
        fields["recurrence_from"],
        integers(fields["initial_terms"]),
        range(fields["checked"]["from"], fields["checked"]["to"] + 1),
        extrapolate,
    )
