"""The guide line at evenly spaced stations, and speed limits along it."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..scenario.schema.root import Scenario, wanted_speed
from ..scenario.schema.schedule import largest_size
from ..scenario.turning import train_length
from ..sensors.guide import STOPPING_SHARE, GuideState, build_guide_sensor
from ..world.guide_line import GuideLine, build_guide_line

Array = NDArray[np.float64]

SPACING = 0.1  # m
MAX_SAMPLES = 500_000
NO_LIMIT = 1e3  # m/s
EARLY = 0.3  # m before a limit, by which the train has slowed to it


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

    @property
    def spacing(self) -> float:
        return float(self.stations[1] - self.stations[0])

    def index_of(self, stations: Array) -> NDArray[np.intp]:
        """Of the nearest sample."""
        index, last = np.rint((stations - self.stations[0]) / self.spacing), len(self.stations) - 1
        return (index % last if self.is_closed else index.clip(0, last)).astype(np.intp)

    def least_around(self, values: Array, behind: float, ahead: float) -> Array:
        """At each station, the least value between so many metres behind and ahead."""
        before, after = (
            math.ceil(span / self.spacing) for span in (behind, ahead)[:: self.direction]
        )
        padded = self._padded(values, before, after)
        return sliding_window_view(padded, before + after + 1).min(axis=1)

    def within_reach(self, speeds: Array, acceleration: float, deceleration: float) -> Array:
        """The fastest speeds below these that change no quicker than a train can."""
        rising, falling = (acceleration, deceleration)[:: self.direction]
        extra = len(speeds) if self.is_closed else 0
        squared = self._padded(speeds, extra, extra) ** 2
        run = 2 * self.spacing * np.arange(len(squared))
        squared = np.minimum.accumulate(squared - rising * run) + rising * run
        squared = np.minimum.accumulate((squared + falling * run)[::-1])[::-1] - falling * run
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
    limits, direction = limits.clip(max=NO_LIMIT), int(guide.direction)
    return SampledLine(stations, x, y, yaw + curvature * along, limits, line.is_closed, direction)


def sampled_line_of(scenario: Scenario) -> SampledLine:
    line = build_guide_line(scenario)
    return sample_line(scenario, line, build_guide_sensor(scenario, line)[1])


def posted_limits(scenario: Scenario, samples: SampledLine) -> Array:
    """The route's own speed limits, each kept until the last trailer has left it."""
    return samples.least_around(samples.speed_limits, train_length(scenario), EARLY)


def drivable(scenario: Scenario, samples: SampledLine, speeds: Array) -> Array:
    controller = scenario.controller
    return samples.within_reach(
        speeds, controller.max_acceleration, STOPPING_SHARE * controller.max_deceleration
    )
