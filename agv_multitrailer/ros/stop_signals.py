"""What Ctrl-C and SIGTERM do to a node: in its loop they wait for the end of the turn."""

from __future__ import annotations

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_arrived: list[int] = []


def on_stop_signal(handler: Any) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handler)


def defer_stop() -> None:
    on_stop_signal(lambda number, _frame: _arrived.append(number))


def is_stop_asked() -> bool:
    return bool(_arrived)


@contextmanager
def stopping_at_once() -> Iterator[None]:
    """For long work within a turn that has nothing to save: a signal raises KeyboardInterrupt."""

    def interrupt(*_: object) -> None:
        defer_stop()  # a shell and launch often pass on the same Ctrl-C
        raise KeyboardInterrupt

    on_stop_signal(interrupt)
    try:
        if is_stop_asked():
            interrupt()
        yield
    finally:
        defer_stop()
