"""The shards of a question, as tasks of a Dask client."""

from __future__ import annotations

import hashlib
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from . import _run, _words
from ._errors import InputError


def _run_shard(words: list[str], operands: list[str], shard: str, file: str | None) -> bytes:
    """On a worker. The checkpoint travels back whole, so no file system need be shared."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(file or Path(scratch, "shard"))
        path.parent.mkdir(parents=True, exist_ok=True)
        flags = [f"--shard={shard}", f"--checkpoint={path}"]
        for _ in _run.lines_of([*words, *flags, "--", *operands], {"checkpoint": path}):
            pass
        return path.read_bytes()


@contextmanager
def merging(command: str, operands: list[str], options: Mapping[str, Any]) -> Iterator[list[str]]:
    """Runs the shards, and gives the words that merge them."""
    own = dict(options)
    client, shards, folder = (own.pop(name, None) for name in ("dask", "shards", "checkpoint"))
    if not hasattr(client, "submit"):
        raise InputError(f"`shards` needs `dask`, a client of dask.distributed, not {client!r}")
    shards = _words.whole(sum(client.nthreads().values()) if shards is None else shards, "`shards`")
    if not 1 <= shards <= 10_000:
        raise InputError(f"there must be from 1 to 10000 shards, not {shards}")
    output = own.pop("output", None)
    # A task of Dask's has one thread.
    own["threads"] = own.get("threads") or 1
    words = [command, "--json", *_words.flags(command, own)]
    # Each range of n is a question of its own.
    name = hashlib.sha256(repr(own.get("n")).encode()).hexdigest()[:8]
    kept = None if folder is None else Path(os.fsdecode(folder)).absolute()
    futures = []
    try:
        for number in range(1, shards + 1):
            file = kept and str(kept / f"shard-{name}-{number}.checkpoint")
            shard = f"{number}/{shards}"
            futures.append(client.submit(_run_shard, words, operands, shard, file, pure=False))
        with tempfile.TemporaryDirectory() as scratch:
            files = [Path(scratch, f"shard-{number}") for number in range(1, shards + 1)]
            for path, future in zip(files, futures, strict=True):
                path.write_bytes(future.result())
            yield ["merge", *_words.flags("merge", {"output": output}), "--", *map(str, files)]
    finally:
        for future in futures:
            future.cancel()
