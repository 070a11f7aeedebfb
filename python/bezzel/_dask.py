"""The shards of a question, as tasks of a Dask client."""

from __future__ import annotations

import os
import tempfile
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from . import _native, _numbers, _run, _words
from ._errors import BezzelError, InputError
from ._progress import Meter

# How often a running shard asks whether it is still wanted.
ASKING_SECONDS = 0.5


def _run_shard(
    words: list[str], operands: list[str], shard: str, file: str | None, stop: Any
) -> bytes:
    """On a worker. The checkpoint travels back whole, so no file system need be shared."""
    asked = time.monotonic()

    def watch(_share: float) -> None:
        nonlocal asked
        if time.monotonic() > asked + ASKING_SECONDS:
            asked = time.monotonic()
            if stop.is_set():
                raise BezzelError("the question was given up")

    with tempfile.TemporaryDirectory() as scratch:
        path = Path(file or Path(scratch, "shard"))
        path.parent.mkdir(parents=True, exist_ok=True)
        flags = [f"--shard={shard}", f"--checkpoint={path}"]
        for _ in _run.lines_of(
            [*words, *flags, "--", *operands], {"checkpoint": path, "progress": watch}
        ):
            pass
        return path.read_bytes()


@contextmanager
def merging(command: str, operands: list[str], options: Mapping[str, Any]) -> Iterator[list[str]]:
    """Runs the shards, and gives the words that merge them."""
    own = dict(options)
    client, shards, folder = (own.pop(name, None) for name in ("dask", "shards", "checkpoint"))
    if not hasattr(client, "submit"):
        raise InputError(f"`shards` needs `dask`, a client of dask.distributed, not {client!r}")
    if "shard" not in dict(_native.flags(command)):
        raise InputError(f"`{command}` does not split into shards; leave out `dask`")
    from distributed import Event, TimeoutError, wait

    shards = _numbers.whole(
        sum(client.nthreads().values()) if shards is None else shards, "`shards`"
    )
    if not 1 <= shards <= 10_000:
        raise InputError(f"there must be from 1 to 10000 shards, not {shards}")
    output = own.pop("output", None)
    # A task of Dask's has one thread.
    own["threads"] = own.get("threads") or 1
    words = [command, "--json", *_words.flags(command, own)]
    kept = None if folder is None else Path(os.fsdecode(folder)).absolute()
    # Dask cancels only the tasks that have not begun.
    futures, stop = [], Event(f"bezzel-{uuid.uuid4()}", client)
    try:
        for number in range(1, shards + 1):
            file = kept and str(kept / f"shard-{number}.checkpoint")
            shard = f"{number}/{shards}"
            futures.append(
                client.submit(_run_shard, words, operands, shard, file, stop, pure=False)
            )
        with closing(Meter(options.get("progress"))) as meter:
            for done, future in enumerate(futures):
                while not future.done():
                    meter.tell(max(done, sum(each.done() for each in futures)) / shards)
                    with suppress(TimeoutError):
                        wait(future, timeout=_run.TICK_MILLISECONDS / 1000)
                future.result()
            meter.tell(1.0)
        with tempfile.TemporaryDirectory() as scratch:
            files = [Path(scratch, f"shard-{number}") for number in range(1, shards + 1)]
            for path, future in zip(files, futures, strict=True):
                path.write_bytes(future.result())
            yield ["merge", *_words.flags("merge", {"output": output}), "--", *map(str, files)]
    finally:
        if not all(future.done() for future in futures):
            stop.set()
        for future in futures:
            future.cancel()
