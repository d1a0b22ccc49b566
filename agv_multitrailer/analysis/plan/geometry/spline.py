"""A line as a uniform cubic B-spline. Equal turns at its points give straights and arcs."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ....simulation.rows import Array
from ...envelope import Places

SAMPLES = 4  # between two points
SAME_PASS = 3.0  # m
_SHARES = np.arange(SAMPLES)[:, None] / SAMPLES
_BASIS = _SHARES ** np.arange(4) @ [[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]] / 6


@dataclass(frozen=True, eq=False)
class Spline:
    """An open one begins and ends on its first and last point, and is straight there."""

    points: Places
    is_closed: bool

    @cached_property
    def samples(self) -> Places:
        """Sample SAMPLES i is abreast of point i. A closed line's last is its first."""
        if self.is_closed:
            return sampled(np.pad(self.points, (1, 2), mode="wrap"))[SAMPLES:-SAMPLES]
        return sampled(self.points)

    @cached_property
    def stations(self) -> Array:
        return stations_of(self.samples)

    @cached_property
    def normals(self) -> Places:
        padded = self.padded()
        return 1j * unit(padded[2:] - padded[:-2])

    @property
    def curvatures(self) -> Array:
        return curvatures(self.padded())

    def nearest(self, place: complex, station: float) -> int:
        """The sample nearest to a place, on the pass that is near this station."""
        beyond = (abs(self.stations - station) - SAME_PASS).clip(0)
        return int((abs(self.samples - place) + beyond).argmin())

    def padded(self) -> Places:
        return np.pad(self.points, 1, mode="wrap") if self.is_closed else extended(self.points)


def through(line: Places, spacing: float, is_closed: bool) -> Spline:
    """Close to a dense line. A closed one has its first point again at its end."""
    stations = stations_of(line)
    count = max(math.ceil(stations[-1] / spacing), 4)
    on_line = np.interp(np.linspace(0, stations[-1], count + 1), stations, line)
    plain = Spline(on_line[:-1] if is_closed else on_line, is_closed)
    return Spline(plain.points - np.diff(plain.padded(), 2) / 6, is_closed)


def sampled(points: Places) -> Places:
    """Of open splines, along the last axis."""
    windows = np.lib.stride_tricks.sliding_window_view(extended(points), 4, axis=-1)
    between = (windows @ _BASIS.T).reshape(*points.shape[:-1], -1)
    return np.concatenate([between, points[..., -1:]], axis=-1)


def extended(points: Places) -> Places:
    before, after = (
        2 * points[..., :1] - points[..., 1:2],
        2 * points[..., -1:] - points[..., -2:-1],
    )
    return np.concatenate([before, points, after], axis=-1)


def curvatures(points: Places) -> Array:
    """At all but the first and the last, along the last axis."""
    legs = np.diff(points, axis=-1)
    return 2 * np.angle(legs[..., 1:] / legs[..., :-1]) / (abs(legs[..., 1:]) + abs(legs[..., :-1]))


def stations_of(line: Places) -> Array:
    return np.cumsum(abs(np.diff(line, prepend=line[0])))


def unit(vectors: Places) -> Places:
    return vectors / (abs(vectors) + 1e-15)
