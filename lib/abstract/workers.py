"""Share work between forked processes, and hand the results back in order."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MOST = 4
_CHUNKS = 32  # for each process: few enough to cost nothing, and enough to end together
_work: Callable[[Any], Any]  # in a worker; it is inherited, since a closure cannot be pickled


def available() -> int:
    if not hasattr(os, "fork"):
        return 1
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, _MOST)


def mapped(work: Callable[[T], R], items: Sequence[T], count: int) -> Iterator[R]:
    """`map(work, items)`. What the workers fail to deliver is done here, so that a failure is raised here too."""
    done = 0
    if count > 1:
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        pool = None
        try:
            pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _begin, (work,))
            for result in pool.map(_do, items, chunksize=1 + len(items) // (count * _CHUNKS)):
                yield result
                done += 1
        except Exception:  # a worker died or raised, or the system allows no more processes
            pass
        finally:
            if pool:
                pool.shutdown(cancel_futures=True)
    yield from map(work, items[done:])


def _begin(work: Callable[[Any], Any]) -> None:
    import signal
    import threading

    global _work
    _work = work
    gc.freeze()  # or each collection walks, and so copies, all that was inherited
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports it, once
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    """A pool's workers outlive a killed parent, and would keep the locks that they inherited."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _do(item: Any) -> Any:
    return _work(item)
