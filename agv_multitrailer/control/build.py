"""Builds the controller's tables from a scenario."""

from __future__ import annotations

import math

from ..kernels import assign, column, table
from ..scenario import train
from ..scenario.schema.root import Scenario
from ..scenario.schema.schedule import Table
from .fuzzy import build_rule_base
from .line_follower import CONTROLLER_TYPES, Controller, Loop, Memory, Settings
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
        "tyre_lag": scenario.tyre.lateral_slip / train.GRAVITY,
        "brake_force": drive.brake_force + train.trailer_brake_force(scenario) / 2,
        **dict(zip(("free_speed", "motor_droop"), train.motor_line(scenario), strict=True)),
        "steering_share": 0.95 if scenario.tractor.type == "tracked" else 0.6,
        "steered_wheelbase": scenario.tractor.wheelbase if scenario.tractor.servo else 0.0,
        "max_reverse_force": min(given.max_reverse_force, drive.max_force),
        "max_force": min(given.max_force, drive.max_force),
    }
    # Starting with the force that holds the train keeps it from rolling back on a slope.
    speed_loop = {
        **vars(given.speed_pid),
        "integral": train.climbing_force(scenario, scenario.start.yaw) / 2,
    }
    # No brake is none, and no steering keeps the last angle.
    rows = [(*row, *(0.0, math.nan)[len(row) - 3 :]) for row in given.points or [(0.0, 0.0, 0.0)]]
    columns = [Table(points=tuple((row[0], row[index]) for row in rows)) for index in (1, 2, 3, 4)]
    return Controller(
        table(Settings, [settings]),
        table(Memory),
        table(Loop, [speed_loop, vars(given.guide_pid)]),
        build_rule_base(given.fuzzy),
        build_signals(zip(("left", "right", "brake", "steering"), columns, strict=True), scenario),
    )


def retuned(controller: Controller, scenario: Scenario) -> Controller:
    """One with the scenario's settings that carries on where `controller` is."""
    new = build_controller(scenario)._replace(memory=controller.memory)
    for name in ("integral", "filtered", "was_active"):
        assign(new.loops, name, column(controller.loops, name))
    return new
