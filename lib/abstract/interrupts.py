"""Ctrl-C, a closed terminal or a polite kill, in a job that writes."""

from __future__ import annotations

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from typing import Any

_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextlib.contextmanager
def held() -> Iterator[None]:
    """Raises KeyboardInterrupt at the end if one came. Child processes, such as git's hooks, still stop at once."""
    came: list[int] = []
    try:
        with _handled_by(lambda number, _: came.append(number)):
            yield
    finally:
        if came:
            raise KeyboardInterrupt


@contextlib.contextmanager
def as_ctrl_c() -> Iterator[None]:
    """So that a job which is killed for taking too long still tidies up, and says what it wrote."""
    with _handled_by(signal.default_int_handler):
        yield


@contextlib.contextmanager
def _handled_by(handler: Callable[[int, Any], object]) -> Iterator[None]:
    in_main = threading.current_thread() is threading.main_thread()  # no other thread gets signals
    heeded = [each for each in _SIGNALS if in_main and signal.getsignal(each) != signal.SIG_IGN]
    earlier = {each: signal.signal(each, handler) for each in heeded}
    try:
        yield
    finally:
        for each, former in earlier.items():
            signal.signal(each, former)
