"""How long a check takes where the kernels run as plain Python."""

from __future__ import annotations

from ...scenario import train
from ...scenario.schema.root import Scenario, wanted_speed
from ...scenario.schema.schedule import largest_size
from ...vehicle.layout import lay_out
from ..safety.course import course_of
from ..safety.load_cases import declared_loads, other_loads

BODY_STEP = 100e-6  # s, on a 3 GHz core
SAFE_DRIVES, SAFE_STOPS, PLANNED_DRIVES = 6, 3, 6  # passes along the route, for each load
SNAKING_TRIALS = 60.0  # s driven, for each load


def plain_python_seconds(scenario: Scenario) -> float:
    course, top = course_of(scenario), scenario.safety.top_speed
    speed = max(largest_size(wanted_speed(scenario)), 0.1)
    way = course.goal if course.length < float("inf") else speed * scenario.duration
    braking = 2 * scenario.tractor.drive_unit.brake_force + train.trailer_brake_force(scenario)
    deceleration = min(max(braking / train.total_mass(scenario), 0.2), 3.0)
    per_metre = SAFE_DRIVES / top + PLANNED_DRIVES / speed
    per_metre += (SAFE_STOPS * top + speed) / deceleration + 1  # one stop a metre
    loads = len(declared_loads(scenario)) + len(other_loads(scenario)) / 3
    steps = loads * (way * per_metre + SNAKING_TRIALS) / scenario.step
    return steps * len(lay_out(scenario)) * BODY_STEP
