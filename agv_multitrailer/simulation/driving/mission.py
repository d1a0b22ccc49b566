"""Where a run goes and how fast: its line, the sensor set on it, and the speeds along it."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

from ...control.sampled_line import Array, sample_line
from ...control.speed_limits import drivable, posted_limits, slows_for_ramps
from ...scenario.guide_line import build_guide_line
from ...scenario.schema.root import Scenario, wanted_speed
from ...scenario.schema.schedule import Safe, Table
from ...sensors.guide import GuideSensor, GuideState, build_guide_sensor
from ...world.signals import Signals, build_signals


class Mission(NamedTuple):
    length: float  # of the line; inf if it is endless
    sensor: GuideSensor
    speed: Signals  # over time, and perhaps a limit over the line's stations
    speed_limits: Array | None  # at each station of the sampled line


def plan_mission(
    scenario: Scenario, speed_limits: Array | None, leg: int = 0
) -> tuple[Mission, GuideState]:
    """`speed_limits` take the place of the route's own. A safe speed must come this way."""
    assert speed_limits is not None or not isinstance(scenario.speed, Safe)
    line = build_guide_line(scenario)
    own = replace(line, pieces=line.legs[leg].pieces) if line.legs else line
    sensor, guide = build_guide_sensor(scenario, own)
    schedules = [("speed", wanted_speed(scenario))]
    is_posted = bool(line.legs) or any(piece.speed_limit < math.inf for piece in line.pieces)
    if speed_limits is not None or is_posted or slows_for_ramps(scenario):
        samples = sample_line(scenario, line, guide)
        if speed_limits is None:
            speed_limits = drivable(scenario, samples, posted_limits(scenario, samples))
        elif scenario.stops:  # with another load it may have to begin slowing sooner
            speed_limits = drivable(scenario, samples, speed_limits)
        points = tuple(zip(samples.stations.tolist(), speed_limits.tolist(), strict=True))
        schedules.append(("limit", Table(points=points)))
    return Mission(line.length, sensor, build_signals(schedules, scenario), speed_limits), guide
