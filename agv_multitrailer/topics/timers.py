"""Rates of topics, by whichever clock the caller reads."""

from __future__ import annotations

UNITS_AT_FULL_RATE = 12


class Every:
    def __init__(self, period: float) -> None:
        self._period, self.due = period, 0.0

    def is_due(self, now: float, at_once: bool = False) -> bool:
        if now < self.due - 1e-9 and not at_once:
            return False
        self.due = now + self._period
        return True


def display_timer(period: float, units: int) -> Every:
    """Longer trains get longer periods, so that drawing never starves physics."""
    return Every(period * max(1.0, units / UNITS_AT_FULL_RATE))
