"""Lets work reach a safe point before Ctrl-C or SIGTERM ends it."""

from __future__ import annotations

import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import TypeVar

PATIENCE = 2.0  # s; a shell and its job often pass on the same Ctrl-C
WORKER = "interruptible"

Result = TypeVar("Result")
_deferred: dict[int, list[float]] = {}  # when signals came, for each `deferred_interrupts` in force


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
    _deferred[id(arrivals)] = arrivals
    try:
        yield lambda: bool(arrivals)
    finally:
        del _deferred[id(arrivals)]
        for number, handler in previous.items():
            signal.signal(number, handler)


def run_interruptibly(work: Callable[[], Result]) -> Result:
    """For long work that has nothing to save. Ctrl-C raises at once, deferred or not.

    The work gets a thread of its own, because numba delays an exception or swallows it.
    """
    pool = ThreadPoolExecutor(1, WORKER)
    future = pool.submit(work)
    while not wait([future], timeout=0.05).done:
        if any(_deferred.copy().values()):
            raise KeyboardInterrupt
    pool.shutdown()
    return future.result()


@contextmanager
def background_threads(count: int) -> Iterator[ThreadPoolExecutor]:
    """For work that has nothing to save: after Ctrl-C or an error, it is not waited for.

    Compiled kernels release Python's lock, so they use further cores.
    """
    pool = ThreadPoolExecutor(count, WORKER)
    try:
        yield pool
    except BaseException:
        pool.shutdown(wait=False, cancel_futures=True)
        raise
    pool.shutdown()


def has_abandoned_work() -> bool:
    """Whether Python, as it exits, would wait for work that Ctrl-C has left running."""
    return any(thread.name.startswith(WORKER) for thread in threading.enumerate())
