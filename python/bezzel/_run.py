"""Runs a request of the library's, and passes on its answers, remarks and warnings."""

from __future__ import annotations

import json
import logging
import sys
import time
import warnings
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any

from ._errors import BezzelError, BezzelWarning
from ._progress import Meter
from ._views import Views

if TYPE_CHECKING:
    from . import _native

# Python handles signals, and shows progress, between waits of this length.
TICK_SECONDS = 0.1
# How long work that is out of time has to end by itself, with its best answer so far.
GRACE_SECONDS = 0.7

log = logging.getLogger("bezzel")
_decode = json.JSONDecoder().raw_decode


class Record:
    """One answer of the library's: the fields of its JSON, and the views of each thing in it."""

    __slots__ = ("fields", "views")

    def __init__(self, text: str, views: list[_native.Views]) -> None:
        self.fields: Any = _decode(text)[0] if text else None
        self.views = [*map(Views, views)]


def follow(
    request: _native.Request,
    start: Callable[[], _native.Task],
    progress: Any = None,
    expected: int = 1,
) -> Generator[Record, None, None]:
    """Starts the request's task, and yields its answers as they come. Closing this stops the work.

    The share that `progress` hears is of all the `expected` problems.
    """
    with closing(Meter(progress)) as meter:
        task, done, deadline, last = start(), 0, None, None
        try:
            while True:
                message = task.wait(TICK_SECONDS)
                if message is None:
                    meter.tell((min(done, expected - 1) + task.progress()) / expected)
                    if not request.has_checkpoint and (error := task.overdue()):
                        deadline = deadline or time.monotonic() + GRACE_SECONDS
                        if time.monotonic() > deadline:
                            raise error
                elif message[0] == "done":
                    meter.tell(1.0)
                    return
                elif record := receive(request, message):
                    # The coefficients of one polynomial may come as answers of their own.
                    sizes = record.fields and (record.fields.get("m"), record.fields.get("n"))
                    done, last = done + (sizes != last), sizes
                    if done < expected:
                        meter.tell(done / expected)
                    yield record
        finally:
            try:
                if request.has_checkpoint:
                    _wait_for_save(task)
            finally:
                task.cancel()


def receive(request: _native.Request, message: _native.Message) -> Record | None:
    """Reads an answer, or passes on a remark or a warning."""
    sort, text, views = message
    if sort == "answer":
        return Record(text, views)
    if sort == "warning":
        _warn(text)
    elif request.is_verbose:
        print(text, file=sys.stderr)
    else:
        log.info("%s", text)
    return None


def _warn(text: str) -> None:
    """Points the warning at the first caller outside the package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(text, BezzelWarning, stacklevel=level)


def _wait_for_save(task: _native.Task) -> None:
    """Stops the work, and waits for its end, by which time its checkpoint has been written."""
    task.stop()
    with suppress(BezzelError):
        while (message := task.wait(TICK_SECONDS)) is None or message[0] != "done":
            if message and message[0] == "warning":
                _warn(message[1])
