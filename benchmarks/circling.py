"""The task that both engines get: the default train on rigid tyres, circling slowly."""

from __future__ import annotations

import math
from typing import NamedTuple

SPEED, ACCURACY = 0.5, 0.01  # m/s, m
RADII = {0: 3.0, 3: 3.0, 9: 5.0, 30: 15.0, 100: 50.0}  # m, by the number of trailers


class Timing(NamedTuple):
    rate: float  # simulated seconds per second
    error: float  # m: the worst axle's radius against the closed form

    def __str__(self) -> str:
        return f"{self.rate:.0f} ({1000 * self.error:.1f} mm)"


def axle_radii(pivot: float, trailers: int) -> list[float]:
    """Of the tractor and each trailer: R² grows by hitch_offset² and shrinks by length²."""
    return [math.sqrt(pivot**2 - 1.0 + n * (0.3**2 - 1.2**2)) for n in range(trailers + 1)]


def settling_time(trailers: int) -> float:
    """Long enough to pass its own length."""
    return 20.0 + 1.5 * trailers / SPEED
