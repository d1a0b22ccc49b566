"""Lets work reach a safe point before Ctrl-C or SIGTERM ends it."""

from __future__ import annotations

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

PATIENCE = 2.0  # s; a shell and its job often pass on the same Ctrl-C


@contextmanager
def deferred_interrupts() -> Iterator[Callable[[], bool]]:
    """Yield a function that says whether a signal came. One more, later, interrupts at once."""
    arrivals: list[float] = []

    def note(_number: int, _frame: object) -> None:
        arrivals.append(time.monotonic())
        if arrivals[-1] - arrivals[0] > PATIENCE:
            raise KeyboardInterrupt

    # Leave alone the handlers of a program that has set its own.
    untouched = (signal.SIG_DFL, signal.SIG_IGN, signal.default_int_handler)
    on_main_thread = threading.current_thread() is threading.main_thread()
    previous = {
        number: signal.signal(number, note)
        for number in (signal.SIGINT, signal.SIGTERM)
        if on_main_thread and signal.getsignal(number) in untouched
    }
    try:
        yield lambda: bool(arrivals)
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
