"""How long a check takes where the kernels run as plain Python."""

from __future__ import annotations

import time
from dataclasses import replace

from ...scenario import train
from ...scenario.schema.root import Scenario, wanted_speed
from ...scenario.schema.schedule import largest_size
from ...simulation.engine import Engine
from ..safety.course import course_of
from ..safety.load_cases import declared_loads, other_loads

TIMED_STEPS, BRAKING_COST = 20, 8  # a step with locked wheels costs as much as so many others
SAFE_DRIVES, SAFE_STOPS, PLANNED_DRIVES = 6, 3, 6  # passes along the route, for each load
SNAKING_TRIALS = 60.0  # s driven, for each load


def plain_python_seconds(scenario: Scenario) -> float:
    course, top = course_of(scenario), scenario.safety.top_speed
    speed = max(largest_size(wanted_speed(scenario)), 0.1)
    way = course.goal if course.length < float("inf") else speed * scenario.duration
    braking = 2 * scenario.tractor.drive_unit.brake_force + train.trailer_brake_force(scenario)
    deceleration = min(max(braking / train.total_mass(scenario), 0.2), 3.0)
    per_metre = SAFE_DRIVES / top + PLANNED_DRIVES / speed
    per_metre += BRAKING_COST * ((SAFE_STOPS * top + speed) / deceleration + 1)  # a stop a metre
    loads = len(declared_loads(scenario)) + len(other_loads(scenario)) / 3
    steps = loads * (way * per_metre + SNAKING_TRIALS) / scenario.step
    return steps * _seconds_a_step(scenario)


def _seconds_a_step(scenario: Scenario) -> float:
    """On this machine, once the train rolls."""
    engine = Engine(replace(scenario, model="multibody", speed=0.5, stop_on=()), keep_trace=False)
    engine.drive_until(TIMED_STEPS * scenario.step)
    began = time.process_time()
    engine.drive_until(2 * TIMED_STEPS * scenario.step)
    return (time.process_time() - began) / TIMED_STEPS
