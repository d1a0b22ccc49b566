"""Shows how far a job has got, once it has lasted long enough for that to matter."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

Result = TypeVar("Result")

QUIET_START = 1.0  # s
BAR_WIDTH = 24


class Progress:
    def __init__(self, total: float, describe: Callable[[float, float], str]) -> None:
        self._total, self._describe, self._on_terminal = total, describe, sys.stderr.isatty()
        self._first: tuple[float, float] | None = None  # time, and the amount done
        self._due, self._is_showing = 0.0, False

    def __call__(self, done: float) -> None:
        now = time.monotonic()
        if self._first is None:  # timed from here, which leaves compiling out of the estimate
            self._first, self._due = (now, done), now + QUIET_START
        if now < self._due or done <= self._first[1]:
            return
        left = (self._total - done) * (now - self._first[0]) / (done - self._first[1])
        line = f"{self._describe(done, self._total)}, about {max(left, 0):.0f} s left"
        if self._on_terminal:
            print(f"\r{line}\033[K", end="", file=sys.stderr, flush=True)
        else:
            print(line, file=sys.stderr)
        self._due, self._is_showing = now + (0.2 if self._on_terminal else 5), self._on_terminal

    def clear(self) -> None:
        if self._is_showing:
            print("\r\033[K", end="", file=sys.stderr, flush=True)


def bar(done: float, total: float, noun: str) -> str:
    filled = "#" * int(BAR_WIDTH * done / total)
    return f"[{filled:-<{BAR_WIDTH}}] {done:.0f} of {total:.0f} {noun}"


def run_jobs(jobs: Sequence[Callable[[], Result]], noun: str) -> list[Result]:
    """Call each in turn, with progress shown."""
    progress = Progress(len(jobs), lambda done, total: f"{done:g} of {total:g} {noun}")
    results = []
    try:
        for job in jobs:
            results.append(job())
            progress(len(results))
    finally:
        progress.clear()
    return results
