"""Put off Ctrl-C until a step that must not stop halfway is over."""

from __future__ import annotations

import contextlib
import signal
import threading
from collections.abc import Iterator

_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextlib.contextmanager
def held() -> Iterator[None]:
    """Raises KeyboardInterrupt at the end if one came. Child processes, such as git's hooks, still stop at once."""
    came: list[int] = []
    in_main = threading.current_thread() is threading.main_thread()  # no other thread gets signals
    heeded = [each for each in _SIGNALS if in_main and signal.getsignal(each) != signal.SIG_IGN]
    earlier = {each: signal.signal(each, lambda number, _: came.append(number)) for each in heeded}
    try:
        yield
    finally:
        for each, handler in earlier.items():
            signal.signal(each, handler)
        if came:
            raise KeyboardInterrupt
