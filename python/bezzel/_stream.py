"""Answers that come one at a time."""

from __future__ import annotations

import base64
import copy
import html
import threading
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence, Set, ValuesView
from contextlib import closing
from itertools import count, islice
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ._ask import records
from ._errors import InputError
from ._numbers import endless, is_many
from ._run import Record
from ._views import Drawn

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._options import Path

T = TypeVar("T", bound=Drawn)

# A notebook shows at most this many pictures of a list.
MOST_SHOWN = 24
# The attributes that a pickle of a list holds. Their names must stay, for old pickles to open.
PICKLED = ("_question", "_read", "_taken", "_is_closed")


class Stream(Iterator[T], Generic[T]):
    """A lazy iterator. The order is repeatable, so a pickle holds the question and the place."""

    def __init__(
        self,
        command: str,
        operands: list[str],
        options: Mapping[str, Any],
        read: Callable[[Record], T],
    ) -> None:
        if options.get("output") is not None:
            raise InputError(
                "`output` is not a keyword here",
                mend="use the answer's `save(path)`",
                field="output",
            )
        self._question = command, operands, {name: _copied(name, options[name]) for name in options}
        self._lock = threading.RLock()
        self._read = read
        self._taken = 0
        self._records: Generator[Record, None, None] | None = None
        self._ahead: list[Record] = []
        self._is_closed = False

    def _started(self) -> Self:
        """Fetches the first item, so that bad input is refused by the call that gave it."""
        self._ahead = [*islice(self._rest(), 1)]
        return self

    def _rest(self) -> Iterator[Record]:
        if self._records is None:
            self._records = records(*self._question, is_lazy=True)
            for _ in islice(self._records, self._taken):
                pass
        return self._records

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
                self._records, self._ahead = None, []
                self._taken = self._taken if place is None else place
            raise

    def _fetch(self) -> T:
        if self._is_closed:
            raise StopIteration
        record = self._ahead.pop() if self._ahead else next(self._rest(), None)
        if record is None:
            self.close()
            raise StopIteration
        return self._read(record)

    def close(self) -> None:
        """Stop the work. Dropping the iterator does so too."""
        self._is_closed = True
        if self._records:
            self._records.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def save(self, path: Path) -> None:
        """Draw all the items on one sheet, in a file whose name ends in .svg, .png or .tex."""
        command, operands, options = self._question
        for _ in records(command, operands, {**options, "output": path}, as_text=True):
            pass

    def __getstate__(self) -> dict[str, Any]:
        command, operands, options = self._question
        question = command, operands, {**options, "progress": None}
        return {**{name: getattr(self, name) for name in PICKLED}, "_question": question}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({name: state[name] for name in PICKLED})
        self._lock, self._records, self._ahead = threading.RLock(), None, []

    def _repr_html_(self) -> str:
        command, operands, options = self._question
        with closing(
            records(command, operands, {**options, "progress": None}, is_lazy=True)
        ) as each:
            first = [self._read(record) for record in islice(each, MOST_SHOWN + 1)]
        return gallery(first, 12) if first else "<p>There are none.</p>"


def _copied(name: str, value: Any) -> Any:
    """A copy of an argument, since the question may be asked again after the original changes."""
    if name == "progress" or not is_many(value):
        return value
    if isinstance(value, count):
        return endless(value, name)
    return [*value] if isinstance(value, Iterator | Set | ValuesView) else copy.deepcopy(value)


def gallery(pictures: Sequence[Drawn], width: int) -> str:
    """The first pictures as HTML, each at most so many em wide."""
    note = f"<p>The first {MOST_SHOWN}.</p>" if len(pictures) > MOST_SHOWN else ""
    return f"<div>{''.join(_figure(drawn, width) for drawn in pictures[:MOST_SHOWN])}{note}</div>"


def _figure(drawn: Drawn, width: int) -> str:
    """A picture as an `img` element, so that its SVG ids cannot clash with another's."""
    svg, text = drawn._repr_svg_(), html.escape(repr(drawn))
    if svg is None:
        return f"<pre>{text}</pre>"
    source = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
    return f'<img src="{source}" alt="{text}" style="display:inline-block;max-width:{width}em">'
