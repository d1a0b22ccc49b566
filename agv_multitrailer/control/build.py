"""Builds the controller's tables from a scenario."""

from __future__ import annotations

import math

from ..kernels import numbers, row
from ..scenario import train
from ..scenario.defaults.controller import (
    least_reach,
    steered_body,
    steering_bandwidths,
    steering_share,
)
from ..scenario.schema.root import Scenario
from ..scenario.schema.schedule import Table
from ..scenario.timing import added_lag
from ..scenario.tour import reversing
from ..scenario.tour.makeup import whole_fleet
from ..scenario.turning import chain_links
from ..world.signals import build_signals
from .fuzzy import build_rule_base
from .reverse_build import reverse_tables
from .tables import (
    CONTROLLER_TYPES,
    ControllerState,
    ControllerTables,
    Gains,
    Memory,
    PidState,
    Settings,
    VelocitySettings,
)


def build_controller(scenario: Scenario) -> ControllerTables:
    given, half_mass = scenario.controller, train.total_mass(scenario) / 2
    drive = scenario.tractor.drive_unit
    settings = {
        **vars(given),
        "type": CONTROLLER_TYPES.index(given.type),
        "has_fuzzy_steering": given.steering == "fuzzy",
        "wheel_radius": drive.wheel_radius,
        "guide_offset": scenario.sensors.guide_offset,
        "half_mass": half_mass,
        "rolling_force": train.rolling_force(scenario) / 2,
        "tyre_lag": scenario.tyre.lateral_slip / train.GRAVITY,
        "least_reach": least_reach(scenario, given.preview_time),
        "brake_force": drive.brake_force + train.trailer_brake_force(scenario) / 2,
        **dict(zip(("free_speed", "motor_droop"), train.motor_line(scenario), strict=True)),
        "steering_share": steering_share(scenario),
        "steered_wheelbase": scenario.tractor.wheelbase if scenario.tractor.servo else 0.0,
        "max_reverse_force": min(given.max_reverse_force, drive.max_force),
        "max_force": min(given.max_force, drive.max_force),
    }
    # No brake is none, and no steering keeps the last angle.
    rows = [(*p, *(0.0, math.nan)[len(p) - 3 :]) for p in given.points or [(0.0, 0.0, 0.0)]]
    columns = [Table(points=tuple((p[0], p[index]) for p in rows)) for index in (1, 2, 3, 4)]
    return ControllerTables(
        settings=row(Settings, settings),
        speed_gains=row(Gains, vars(given.speed_pid)),
        guide_gains=row(Gains, vars(given.guide_pid)),
        velocity=_velocity_settings(scenario),
        speed_rules=build_rule_base(given.fuzzy),
        steering_rules=build_rule_base(given.fuzzy_steering),
        reverse=reverse_tables(scenario),
        open_loop=build_signals(
            zip(("left", "right", "brake", "steering"), columns, strict=True), scenario
        ),
    )


def _velocity_settings(scenario: Scenario) -> VelocitySettings:
    drive = scenario.tractor.drive_unit
    # This loop is on board, so `command_delay` holds up its targets and not its forces.
    period = scenario.step + added_lag(scenario.sensors.encoders, scenario.step)
    settings = {
        "lead": train.swivel_lead(scenario),
        "track": drive.track,
        "sharpest": min(reversing.SHARPEST_STEERING, 0.95 * drive.max_steering_angle),
        "drives_rear": scenario.tractor.drive == "rear",
        **dict(zip(("inertia", "damping"), steered_body(scenario), strict=True)),
        **dict(zip(("rate_gain", "angle_gain"), steering_bandwidths(period), strict=True)),
    }
    return row(VelocitySettings, settings)


def build_controller_state(scenario: Scenario) -> ControllerState:
    """Starting with the force that holds the train keeps it from rolling back on a slope."""
    departures = numbers(2 * (len(chain_links(whole_fleet(scenario))) + 2))
    holding = train.climbing_force(scenario, scenario.start.yaw) / 2
    return ControllerState(
        row(Memory), row(PidState, {"integral": holding}), row(PidState), departures
    )
