"""Answers that come one at a time."""

from __future__ import annotations

import base64
import copy
import html
import threading
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence, Set, ValuesView
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ._errors import InputError
from ._numbers import is_many
from ._run import Line, lines
from ._views import Drawn

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._options import Path

T = TypeVar("T", bound=Drawn)

# How many a notebook shows.
GALLERY = 24


class Stream(Iterator[T], Generic[T]):
    """A lazy iterator. The order is repeatable, so a pickle holds the question and the place."""

    def __init__(
        self,
        command: str,
        operands: list[str],
        options: Mapping[str, Any],
        read: Callable[[Line], T],
    ) -> None:
        if options.get("output") is not None:
            raise InputError("`output` is not a keyword here; use the answer's `save(path)`")
        self._question = command, operands, {name: _kept(name, options[name]) for name in options}
        self._lock = threading.RLock()
        self._read = read
        self._taken = 0
        self._lines: Generator[Line, None, None] | None = None
        self._ahead: list[Line] = []
        self._is_closed = False

    def _started(self) -> Self:
        """Fetches the first, so that bad input is refused by the call that gave it."""
        self._ahead = [*islice(self._rest(), 1)]
        return self

    def _rest(self) -> Iterator[Line]:
        if self._lines is None:
            self._lines = lines(*self._question)
            for _ in islice(self._lines, self._taken):
                pass
        return self._lines

    def __next__(self) -> T:
        place = None
        try:
            with self._lock:
                item, place = self._fetch(), self._taken
                self._taken += 1
            return item
        except StopIteration:
            raise
        except BaseException:
            # After an interrupt the list must go on from this item, and not seem complete.
            with self._lock:
                self._lines, self._ahead = None, []
                self._taken = self._taken if place is None else place
            raise

    def _fetch(self) -> T:
        if self._is_closed:
            raise StopIteration
        line = self._ahead.pop() if self._ahead else next(self._rest(), None)
        if line is None:
            self.close()
            raise StopIteration
        return self._read(line)

    def close(self) -> None:
        """Stop the work. Dropping the iterator does so too."""
        self._is_closed = True
        if self._lines:
            self._lines.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def save(self, path: Path) -> None:
        """Draw them all on one sheet, in a file whose name ends in .svg, .png or .tex."""
        command, operands, options = self._question
        for _ in lines(command, operands, {**options, "output": path}, as_json=False):
            pass

    def __getstate__(self) -> dict[str, Any]:
        command, operands, options = self._question
        question = command, operands, {**options, "progress": None}
        return {**vars(self), "_question": question, "_lines": None, "_ahead": [], "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock())

    def _repr_html_(self) -> str:
        command, operands, options = self._question
        with closing(lines(command, operands, {**options, "progress": None})) as each:
            first = [self._read(line) for line in islice(each, GALLERY + 1)]
        return gallery(first, 12) if first else "<p>There are none.</p>"


def _kept(name: str, value: Any) -> Any:
    """The question is asked again later, when an iterator is spent and a list may have changed."""
    if name == "progress" or not is_many(value):
        return value
    return [*value] if isinstance(value, Iterator | Set | ValuesView) else copy.deepcopy(value)


def gallery(pictures: Sequence[Drawn], width: int) -> str:
    """The first of them as HTML, each at most so many em wide."""
    note = f"<p>The first {GALLERY}.</p>" if len(pictures) > GALLERY else ""
    return f"<div>{''.join(_figure(drawn, width) for drawn in pictures[:GALLERY])}{note}</div>"


def _figure(drawn: Drawn, width: int) -> str:
    """As an image, so that the ids of one picture cannot meet another's."""
    svg, text = drawn._repr_svg_(), html.escape(repr(drawn))
    if svg is None:
        return f"<pre>{text}</pre>"
    source = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    return f'<img src="{source}" alt="{text}" style="display:inline-block;max-width:{width}em">'
