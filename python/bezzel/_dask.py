"""The shards of a question, as tasks of a Dask client."""

from __future__ import annotations

import json
import math
import os
import tempfile
import time
import uuid
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from . import _native, _numbers, _shard, _values
from ._errors import BudgetError, InputError
from ._progress import Meter
from ._run import TICK_SECONDS, Record, follow

MOST_SHARDS = 10_000
# An adaptive cluster starts workers only when it has tasks, so it may have none to count yet.
SHARDS_WITHOUT_WORKERS = 64


def records(
    command: str, operands: list[str], options: Mapping[str, Any]
) -> Generator[Record, None, None]:
    """Runs the shards on the cluster, and merges their checkpoints here."""
    keywords = _values.keywords(
        command, {name: options.get(name) for name in ("output", "against", "verbose")}
    )
    checkpoints = _run_shards(command, operands, options)
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, f"shard-{number}") for number in range(1, len(checkpoints) + 1)]
        for path, checkpoint in zip(files, checkpoints, strict=True):
            path.write_bytes(checkpoint)
        request = _native.Request(command, [], keywords, False)
        yield from follow(request, lambda: request.merge([*files]))


def _question(command: str, operands: list[str], options: Mapping[str, Any]) -> str:
    """The request of a shard as JSON, with its files read. Bad input is refused with no worker."""
    # A task of Dask's has one thread. Each worker puts in its own shard and checkpoint.
    own = {**options, "threads": options.get("threads") or 1, "checkpoint": "-"}
    own.update(output=None, against=None)
    keywords = [*_values.keywords(command, own), ("shard", "1/1")]
    try:
        return _native.Request(command, operands, keywords, False).checked_json()
    except InputError as error:
        if "`checkpoint=`" not in error.cause or options.get("checkpoint") is not None:
            raise
        # The caller gave no checkpoint, so the keyword to leave out is `dask`.
        cause = error.cause.replace("`checkpoint=`", "`dask=`")
        field = "dask" if error.field == "checkpoint" else error.field
        raise InputError(cause, mend=error.mend, field=field) from None


def _run_shards(command: str, operands: list[str], options: Mapping[str, Any]) -> list[bytes]:
    """The checkpoint of each shard."""
    client: Any = options.get("dask")
    shards, folder = options.get("shards"), options.get("checkpoint")
    if not hasattr(client, "submit"):
        cause = f"`shards` needs `dask`, a client of dask.distributed, not {client!r}"
        raise InputError(cause, field="dask")
    if command not in _native.LONG_COMMANDS:
        cause = f"`{command}` does not split into shards"
        raise InputError(cause, mend="leave out `dask`", field="dask")
    if shards is not None:
        shards = _numbers.whole(shards, "`shards`", "shards")
        if not 1 <= shards <= MOST_SHARDS:
            cause = f"there must be from 1 to {MOST_SHARDS} shards, not {shards}"
            raise InputError(cause, field="shards")
    from distributed import Event

    question = _question(command, operands, options)
    kept = None if folder is None else Path(os.fsdecode(folder)).absolute()
    deadline = time.monotonic() + json.loads(question).get("timeout", math.inf)
    # Dask cancels only the tasks that have not begun, so running shards watch this event.
    futures, stop = [], Event(f"bezzel-{uuid.uuid4()}", client)
    try:
        with closing(Meter(options.get("progress"))) as meter:
            shards = shards or _default_shards(client, kept, meter, deadline)
            for number in range(1, shards + 1):
                futures.append(
                    client.submit(
                        _shard.run, question, number, shards, kept and str(kept), stop, pure=False
                    )
                )
            checkpoints = _gather(futures, meter.tell, client, deadline)
            meter.tell(1.0)
            return checkpoints
    finally:
        if not all(future.done() for future in futures):
            stop.set()
        for future in futures:
            future.cancel()


def _default_shards(client: Any, kept: Path | None, meter: Meter, deadline: float) -> int:
    """As many shards as the saved work has, whatever the cluster; otherwise one for each thread."""
    threads: int = sum(client.nthreads().values())
    if kept:
        asked = client.submit(_shard.number_saved, str(kept), pure=False)
        (saved,) = _gather([asked], lambda _: meter.tell(0.0), client, deadline)
        if saved:
            return int(saved)
    return min(threads, MOST_SHARDS) or SHARDS_WITHOUT_WORKERS


def _gather(
    futures: Sequence[Any], tell: Callable[[float], None], client: Any, deadline: float
) -> list[Any]:
    """The results of the futures.

    Shards keep to the timeout themselves, so the deadline bounds only the wait for workers.
    """
    from distributed import TimeoutError

    results = []
    for future in futures:
        while not future.done():
            tell(sum(each.done() for each in futures) / len(futures))
            if time.monotonic() > deadline and not client.nthreads():
                raise BudgetError("the cluster has no workers, and the `timeout` has passed")
            # Unlike `distributed.wait`, this asks the future's own client.
            with suppress(TimeoutError):
                future.exception(timeout=TICK_SECONDS)
        results.append(future.result())
    return results
