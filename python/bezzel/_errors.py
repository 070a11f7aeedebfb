"""The exceptions and the warning. The native module makes them from the library's errors."""

from typing import Any


class BezzelError(Exception):
    """Any failure of Bezzel's. Its message is the `cause`, followed by the `mend`."""

    cause: str
    """What is wrong."""
    mend: str | None
    """What to do about it."""
    field: str | None
    """The argument at fault, such as `"army"` or `"per_region"`."""
    excerpt: str | None
    """The line of that argument in which the fault lies."""
    span: tuple[int, int] | None
    """Where the fault begins and ends in the `excerpt`, in characters, as for a slice."""
    line: int | None
    """Which line or row of the argument the `excerpt` is, from 1."""

    def __init__(
        self,
        cause: str = "",
        *,
        mend: str | None = None,
        field: str | None = None,
        excerpt: str | None = None,
        span: tuple[int, int] | None = None,
        line: int | None = None,
    ) -> None:
        # A pickle calls this with the whole message, and then restores the attributes.
        super().__init__(cause if mend is None else f"{cause}; {mend}")
        self.cause, self.mend, self.field = cause, mend, field
        self.excerpt, self.span, self.line = excerpt, span, line


class InputError(BezzelError, ValueError):
    """The input is wrong or ambiguous."""


class LimitError(InputError):
    """The problem is past a stated limit."""


class BudgetError(BezzelError):
    """The `timeout` or the `memory` is spent, or no formula fits the terms that they gave."""

    partial: Any = None
    """What is known: the best `Optimum` so far, or a dict with the sizes that are done."""


class VerificationError(BezzelError):
    """Under `verify`, two methods gave different answers; or a term differs from `against`."""


class BezzelWarning(UserWarning):
    """Something was not done as the caller may think."""
