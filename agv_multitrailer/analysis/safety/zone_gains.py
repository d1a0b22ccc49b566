"""Notices the zones in which a lower speed wins no margin back."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from ...simulation.rows import Array

SLOWED, LEAST_GAIN = 0.75, 1.03  # if speed took the margin, the gain would be 1 / SLOWED


class ZoneGains:
    """Towing across a wet patch, say, takes the same grip at any speed."""

    def __init__(self, count: int) -> None:
        self._speeds, self._rooms = np.full(count, math.nan), np.full(count, math.nan)
        self._is_flat = np.zeros(count, bool)

    def forget(self) -> None:
        self._speeds[:], self._is_flat[:] = math.nan, False

    def flat_zones(self, speeds: Array, rooms: Array) -> tuple[NDArray[np.bool_], Array]:
        """After a drive with this room for speed: those zones, and the speeds to go back to."""
        is_compared = (speeds < SLOWED * self._speeds) & (rooms < 1)
        self._is_flat |= is_compared & (rooms < LEAST_GAIN * self._rooms)
        is_noted = ~self._is_flat & (is_compared | np.isnan(self._speeds)) & (rooms < 1)
        self._speeds[is_noted], self._rooms[is_noted] = speeds[is_noted], rooms[is_noted]
        return self._is_flat, self._speeds
