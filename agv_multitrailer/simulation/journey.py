"""Where a run goes and how fast: its line, the sensor set on it, and the speeds along it."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..guidance.course import Array, Course, build_course, drivable, posted_limits
from ..guidance.guide_sensor import GuideSensor, build_guide_sensor
from ..guidance.paths import GuideLine, build_guide_line
from ..guidance.signals import Signals, build_signals
from ..scenario.keys import Scenario, wanted_speed
from ..scenario.schedule_keys import Safe, Table
from .safe_speed import Drive, safe_speeds


class Journey(NamedTuple):
    line: GuideLine
    sensor: GuideSensor
    speed: Signals
    speeds: Array | None  # the limit at each station of its course


def plan_journey(scenario: Scenario, drive: Drive, speeds: Array | None = None) -> Journey:
    line, sensor = _set_on_line(scenario)
    schedules = [("speed", wanted_speed(scenario))]
    is_safe = isinstance(scenario.speed, Safe)
    is_posted = any(p.speed_limit < math.inf for p in line.pieces)
    if speeds is not None or is_safe or is_posted:
        course = build_course(scenario, line, sensor.bar[0])
        if speeds is None and is_safe:
            speeds = safe_speeds(scenario, course, drive)
        elif speeds is None:
            speeds = drivable(scenario, course, posted_limits(scenario, course))
        points = tuple(zip(course.stations.tolist(), speeds.tolist(), strict=True))
        schedules.append(("limit", Table(points=points)))
    return Journey(line, sensor, build_signals(schedules, scenario), speeds)


def course_of(scenario: Scenario) -> Course:
    line, sensor = _set_on_line(scenario)
    return build_course(scenario, line, sensor.bar[0])


def _set_on_line(scenario: Scenario) -> tuple[GuideLine, GuideSensor]:
    line = build_guide_line(scenario)
    return line, build_guide_sensor(scenario, line)
