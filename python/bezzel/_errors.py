"""How a question ends without its answer. The messages are the command line's."""

from typing import Any


class BezzelError(Exception):
    """Any failure of Bezzel's."""


class InputError(BezzelError, ValueError):
    """The input is wrong or ambiguous. The message names the cause and the mend."""


class LimitError(InputError):
    """The problem is past a stated limit."""


class BudgetError(BezzelError):
    """The `timeout` or the `memory` is spent, or no formula fits the terms that they gave."""

    partial: Any = None
    """What is known: the best `Optimum` so far, or a dict with the values of n that are done."""


class VerificationError(BezzelError):
    """Under `verify`, two methods gave different answers."""


class BezzelWarning(UserWarning):
    """Something was not done as the caller may think."""
