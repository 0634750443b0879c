"""Share work between forked processes, and hand the results back in order."""

from __future__ import annotations

import contextlib
import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import IO, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MOST = 4
_PIPE_BYTES = 1 << 20  # how far a worker may run ahead of its turn


def available() -> int:
    if not hasattr(os, "fork"):
        return 1
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, _MOST)


def mapped(work: Callable[[T], R], items: Sequence[T], count: int) -> Iterator[R]:
    """`map(work, items)`. What a worker fails to deliver is done here, so that a failure is raised here too."""
    workers: list[tuple[int, IO[bytes]]] = []
    try:
        with contextlib.suppress(OSError):  # no more processes are allowed
            for number in range(count if count > 1 else 0):
                workers.append(_start(work, items[number::count], [pipe for _, pipe in workers]))
        for number, item in enumerate(items):
            try:
                result = pickle.load(workers[number % count][1])
            except (IndexError, EOFError, pickle.UnpicklingError):
                result = work(item)
            yield result
    finally:
        for process, pipe in workers:
            pipe.close()
            with contextlib.suppress(ProcessLookupError, ChildProcessError):
                os.kill(process, signal.SIGKILL)
                os.waitpid(process, 0)


def _start(work: Callable[[T], R], items: Sequence[T], others: list[IO[bytes]]) -> tuple[int, IO[bytes]]:
    reading, writing = os.pipe()
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.fcntl(writing, getattr(fcntl, "F_SETPIPE_SZ", 1031), _PIPE_BYTES)
    if process := os.fork():
        os.close(writing)
        return process, open(reading, "rb")
    try:
        gc.freeze()  # or each collection walks, and so copies, all that was inherited
        for descriptor in (reading, *(pipe.fileno() for pipe in others)):  # so that a killed parent breaks the pipe
            os.close(descriptor)
        with open(writing, "wb") as pipe:
            for item in items:
                pipe.write(pickle.dumps(work(item)))
                pipe.flush()
    finally:
        os._exit(0)
