"""Shows how far a run has got, once it has lasted long enough for that to matter."""

from __future__ import annotations

import sys
import time

from ..report.text import progress_line

QUIET_START = 1.0  # s


class Progress:
    def __init__(self, duration: float) -> None:
        self._duration, self._on_terminal = duration, sys.stderr.isatty()
        self._first: tuple[float, float] | None = None  # real and simulated time
        self._due, self._is_showing = 0.0, False

    def __call__(self, simulated: float) -> None:
        now = time.monotonic()
        if self._first is None:  # timed from here, which leaves compiling out of the estimate
            self._first, self._due = (now, simulated), now + QUIET_START
        if now < self._due:
            return
        left = (self._duration - simulated) * (now - self._first[0]) / (simulated - self._first[1])
        line = f"{progress_line(simulated, self._duration)}, about {max(left, 0):.0f} s left"
        if self._on_terminal:
            print(f"\r{line}\033[K", end="", file=sys.stderr, flush=True)
        else:
            print(line, file=sys.stderr)
        self._due, self._is_showing = now + (0.2 if self._on_terminal else 10), self._on_terminal

    def clear(self) -> None:
        if self._is_showing:
            print("\r\033[K", end="", file=sys.stderr, flush=True)
