"""Share a large library out among processes."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_WORTH_A_PROCESS = 150  # items; fewer are done before another process has started
_MAX_PROCESSES = 4
_BATCH = 16  # items in memory at once; more would gain little
_BATCHES_PER_MESSAGE = 2

_inherited: list[Any] = []  # set in a worker only


def in_batches(function: Callable[[Sequence[T]], list[R]], items: Sequence[T]) -> Iterator[R]:
    """The results in order, of a function that takes a few items at a time. They must be picklable."""
    batches = [items[start : start + _BATCH] for start in range(0, len(items), _BATCH)]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    processes = min(cores, _MAX_PROCESSES, len(items) // _WORTH_A_PROCESS)
    return chain.from_iterable(_ordered_map(function, batches, processes))


def _ordered_map(function: Callable[[T], R], items: Sequence[T], processes: int) -> Iterator[R]:
    if processes < 2 or sys.platform == "win32":  # without fork, a new process would run the script again
        yield from map(function, items)
        return

    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    try:
        context = multiprocessing.get_context("fork")
        pool = ProcessPoolExecutor(processes, context, _prepare_worker, (function, items))
    except (OSError, NotImplementedError):  # a sandbox without semaphores
        yield from map(function, items)
        return
    try:
        yield from pool.map(_work, range(len(items)), chunksize=_BATCHES_PER_MESSAGE)
    finally:
        pool.shutdown(cancel_futures=True)


def _work(index: int) -> Any:
    function, items = _inherited
    return function(items[index])


def _prepare_worker(function: Callable[[T], R], items: Sequence[T]) -> None:
    """Forking hands these over for free, where pickling each path would not."""
    import gc
    import signal

    _inherited[:] = function, items
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports the interrupt
    gc.freeze()  # or each collection walks, and so copies, all that was inherited
