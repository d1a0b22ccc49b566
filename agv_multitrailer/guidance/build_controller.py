"""Builds the controller's tables from a scenario."""

from __future__ import annotations

import math

from ..kernels import table
from ..scenario import train
from ..scenario.keys import Scenario
from ..scenario.schedule_keys import Table
from .control import CONTROLLER_TYPES, Controller, Loop, Memory, Settings
from .fuzzy import build_rule_base
from .signals import build_signals


def build_controller(scenario: Scenario) -> Controller:
    given, half_mass = scenario.controller, train.total_mass(scenario) / 2
    drive = scenario.tractor.drive_unit
    settings = {
        **vars(given),
        **vars(given.fuzzy),
        "type": CONTROLLER_TYPES.index(given.type),
        "wheel_radius": drive.wheel_radius,
        "guide_offset": scenario.sensors.guide_offset,
        "half_mass": half_mass,
        "rolling_force": train.rolling_force(scenario) / 2,
        # Any harder would lock the wheels, and hold no better.
        "parking_brake": min(1.0, given.max_force / max(drive.brake_force, 1e-9)),
        "max_force": min(given.max_force, drive.max_force),
    }
    # Starting with the force that holds the train keeps it from rolling back on a slope.
    gravity_x, gravity_y, _ = train.gravity_on_floor(scenario)
    downhill = gravity_x * math.cos(scenario.start.yaw) + gravity_y * math.sin(scenario.start.yaw)
    speed_loop = {**vars(given.speed_pid), "integral": -half_mass * downhill}
    rows = [(*row, 0.0) for row in given.points or [(0.0, 0.0, 0.0)]]
    columns = [Table(points=tuple((row[0], row[index]) for row in rows)) for index in (1, 2, 3)]
    return Controller(
        table(Settings, [settings]),
        table(Memory),
        table(Loop, [speed_loop, vars(given.guide_pid)]),
        build_rule_base(given.fuzzy),
        build_signals(columns),
    )
