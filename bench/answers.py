"""Readers that turn Bezzel's JSON into the form in which a peer answers."""

from typing import Any


def count(reply: Any) -> int:
    return int(reply["count"])


def optimum(reply: Any) -> int:
    return int(reply["optimum"])


def types(reply: Any) -> int:
    return int(reply["types"])


def total(reply: Any) -> int:
    """The sum of a polynomial's coefficients."""
    return sum(int(term["coefficient"]) for term in reply["terms"])


def coefficients(reply: Any) -> list[int]:
    """The coefficients of a polynomial in one variable, lowest power first."""
    by_power = {term["powers"][0]: int(term["coefficient"]) for term in reply["terms"]}
    return [by_power.get(power, 0) for power in range(max(by_power) + 1)]


def recurrence(reply: Any) -> list[str]:
    """The factors of a formula's recurrence, if it is proved."""
    return list(reply["recurrence"]) if reply["status"] == "proved" else []
