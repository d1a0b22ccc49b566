"""When the next step is due, by the steady clock."""

from __future__ import annotations

# In seconds of real time.
REPEAT_PERIOD = 0.05  # of a reading that has no answer yet
GRACE = 0.005  # for a controller that has been keeping up, when steps come fast
MAX_BACKLOG = 0.25  # that is made up after a stall


class Pace:
    def __init__(self, now: float) -> None:
        self.period = 0.0
        self.reading_at = self.repeat_due = self._step_due = now

    def step_due(self, expects_answer: bool) -> float:
        return max(self._step_due, self.reading_at + GRACE) if expects_answer else self._step_due

    def stepped(self, now: float) -> None:
        self._step_due = max(self._step_due + self.period, now - MAX_BACKLOG)

    def published(self, now: float) -> None:
        self.reading_at, self.repeat_due = now, now + REPEAT_PERIOD

    def held(self, now: float) -> None:
        """Time spent waiting or paused is not made up."""
        self.repeat_due, self._step_due = now + REPEAT_PERIOD, now
