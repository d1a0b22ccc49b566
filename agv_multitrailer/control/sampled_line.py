"""The guide line at evenly spaced stations."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..scenario.guide_line import GuideLine, build_guide_line
from ..scenario.schema.root import Scenario, wanted_speed
from ..scenario.schema.schedule import largest_size
from ..scenario.turning import train_length
from ..sensors.guide import GuideState, build_guide_sensor

Array = NDArray[np.float64]

SPACING = 0.1  # m
MAX_SAMPLES = 500_000
NO_LIMIT = 1e3  # m/s


@dataclass(frozen=True, eq=False)
class SampledLine:
    """In the order of the line's stations; `direction` is -1 if the train drives against it."""

    stations: Array
    x: Array
    y: Array
    yaw: Array
    speed_limits: Array
    is_closed: bool  # then the last sample is the first again
    direction: int
    is_reverse: NDArray[np.bool_]  # on a reverse leg, where the train faces against `direction`

    @property
    def spacing(self) -> float:
        return float(self.stations[1] - self.stations[0])

    def index_of(self, stations: Array) -> NDArray[np.intp]:
        """Of the nearest sample."""
        index, last = np.rint((stations - self.stations[0]) / self.spacing), len(self.stations) - 1
        return (index % last if self.is_closed else index.clip(0, last)).astype(np.intp)

    def least_around(self, values: Array, behind: float, ahead: float) -> Array:
        """At each station, the least value between so many metres behind and ahead."""
        least = self._least_between(values, *(behind, ahead)[:: self.direction])
        if not self.is_reverse.any():
            return least
        # There the trailers lead, and "ahead" may also mean the way that the train goes.
        return np.where(
            self.is_reverse, self._least_between(values, *2 * [max(behind, ahead)]), least
        )

    def _least_between(self, values: Array, *spans: float) -> Array:
        before, after = (math.ceil(span / self.spacing) for span in spans)
        padded = self._padded(values, before, after)
        return sliding_window_view(padded, before + after + 1).min(axis=1)

    def mean_behind(self, values: Array, behind: float) -> Array:
        """At each station, the mean value over so many metres behind."""
        count = math.ceil(behind / self.spacing)
        padded = self._padded(values, *(count, 0)[:: self.direction])
        return sliding_window_view(padded, count + 1).mean(axis=1)

    @property
    def curvatures(self) -> Array:
        """Their sizes, from each station to the next."""
        turn = np.diff(self.yaw, append=self.yaw[-1])
        return abs(np.remainder(turn + math.pi, math.tau) - math.pi) / self.spacing

    def within_reach(self, speeds: Array, rises: Array, falls: Array) -> Array:
        """The fastest speeds below these that rise and fall with the station no quicker (m/s²)."""
        extra = len(speeds) if self.is_closed else 0
        squared = self._padded(speeds, extra, extra) ** 2
        gained, lost = (
            2 * self.spacing * np.cumsum(self._padded(rates, extra, extra))
            for rates in (rises, falls)
        )
        squared = np.minimum.accumulate(squared - gained) + gained
        squared = np.minimum.accumulate((squared + lost)[::-1])[::-1] - lost
        return np.sqrt(squared[extra : extra + len(speeds)].clip(0))

    def _padded(self, values: Array, before: int, after: int) -> Array:
        if self.is_closed:
            return np.pad(values[:-1], (before, after + 1), mode="wrap")
        return np.pad(values, (before, after), mode="edge")


def sample_line(scenario: Scenario, line: GuideLine, guide: GuideState) -> SampledLine:
    """An endless line is cut where the train cannot get to."""
    first, last, speed = 0.0, line.length, wanted_speed(scenario)
    if line.length == math.inf:
        reach = 1 + train_length(scenario) + scenario.duration * largest_size(speed)
        first, last = guide.pivot_station - reach, guide.pivot_station + reach
    count = min(MAX_SAMPLES, 2 + math.ceil((last - first) / SPACING))
    stations = np.linspace(first, last, count)
    pieces = np.array([[*vars(piece).values()] for piece in line.pieces])
    beginnings = pieces[:, 6] + pieces[:, 4]
    index = np.searchsorted(beginnings, stations, side="right").clip(1) - 1
    x, y, yaw, curvature, _, _, station, limits = pieces[index].T
    along = stations - station
    chord, heading = along * np.sinc(curvature * along / math.tau), yaw + curvature * along / 2
    x, y = x + chord * np.cos(heading), y + chord * np.sin(heading)
    limits, direction = limits.clip(max=NO_LIMIT), 1 if line.legs else int(guide.direction)
    is_reverse = np.array([leg.is_reverse for leg in line.legs for _ in leg.pieces] or [False])
    facing = direction, is_reverse[index if line.legs else 0 * index]
    return SampledLine(stations, x, y, yaw + curvature * along, limits, line.is_closed, *facing)


def sampled_line_of(scenario: Scenario) -> SampledLine:
    line = build_guide_line(scenario)
    return sample_line(scenario, line, build_guide_sensor(scenario, line)[1])
