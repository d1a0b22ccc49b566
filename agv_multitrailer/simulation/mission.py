"""Where a run goes and how fast: its line, the sensor set on it, and the speeds along it."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..analysis.safety.safe_speed import Drive, safe_speeds
from ..control.sampled_line import Array, SampledLine, drivable, posted_limits, sample_line
from ..control.signals import Signals, build_signals
from ..scenario.schema.root import Scenario, wanted_speed
from ..scenario.schema.schedule import Safe, Table
from ..sensors.guide import GuideSensor, build_guide_sensor
from ..world.guide_line import GuideLine, build_guide_line


class Journey(NamedTuple):
    line: GuideLine
    sensor: GuideSensor
    speed: Signals
    speeds: Array | None  # the limit at each station of the sampled line


def plan_journey(scenario: Scenario, drive: Drive, speeds: Array | None = None) -> Journey:
    line, sensor = _set_on_line(scenario)
    schedules = [("speed", wanted_speed(scenario))]
    is_safe = isinstance(scenario.speed, Safe)
    is_posted = any(p.speed_limit < math.inf for p in line.pieces)
    if speeds is not None or is_safe or is_posted:
        samples = sample_line(scenario, line, sensor.bar[0])
        if speeds is None and is_safe:
            speeds = safe_speeds(scenario, samples, drive)
        elif speeds is None:
            speeds = drivable(scenario, samples, posted_limits(scenario, samples))
        points = tuple(zip(samples.stations.tolist(), speeds.tolist(), strict=True))
        schedules.append(("limit", Table(points=points)))
    return Journey(line, sensor, build_signals(schedules, scenario), speeds)


def sampled_line_of(scenario: Scenario) -> SampledLine:
    line, sensor = _set_on_line(scenario)
    return sample_line(scenario, line, sensor.bar[0])


def _set_on_line(scenario: Scenario) -> tuple[GuideLine, GuideSensor]:
    line = build_guide_line(scenario)
    return line, build_guide_sensor(scenario, line)
