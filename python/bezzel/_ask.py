"""From the arguments of a call to its answers: the path that all the package's functions share."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping
from typing import Any, TypeVar

from . import _dask, _native, _values
from ._errors import BudgetError
from ._run import Record, follow, receive
from ._sizes import Sizes

T = TypeVar("T")


def records(
    command: str,
    operands: list[str],
    options: Mapping[str, Any],
    *,
    expected: int = 1,
    as_text: bool = False,
    is_lazy: bool = False,
) -> Generator[Record, None, None]:
    """The answers to a question, of which there should be `expected`. Closing this stops the work.

    With `as_text`, the records have views and no fields. With `is_lazy`, the work keeps only just
    ahead of the reader.
    """
    if options.get("dask") is not None or options.get("shards") is not None:
        yield from _dask.records(command, operands, options)
        return
    request = _native.Request(command, operands, _values.keywords(command, options), as_text)
    progress = options.get("progress")
    messages = None if is_lazy or progress is not None else request.attempt()
    if messages is None:
        yield from follow(request, request.start, progress, expected)
    else:
        for message in messages:
            if record := receive(request, message):
                yield record


def ask(
    command: str,
    operands: list[str],
    m_and_n: tuple[Any, Any],
    options: Mapping[str, Any],
    read: Callable[[Record], T],
) -> T | dict[Any, T]:
    """One answer, or for several sizes a dict of answers. `read` makes each from its record."""
    sizes = Sizes(*m_and_n, options)
    if sizes.is_empty:
        return {}
    found: dict[Any, T] = {}
    expected = sizes.problems(command)
    each = records(command, operands, {**options, **sizes.values}, expected=expected)
    try:
        for record in each:
            found[sizes.key(record.fields)] = read(record)
    except BudgetError as error:
        error.partial = found if sizes.is_many else found.get(None)
        raise
    finally:
        each.close()
    return {key: found[key] for key in sizes.order(found)} if sizes.is_many else found[None]
