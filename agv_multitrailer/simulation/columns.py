"""The trace's columns: their names, and the kernel that fills them in the same order."""

from __future__ import annotations

import math

from ..kernels import entry_point, feature
from ..physics.motion import unit_attitude, unit_motion
from ..physics.multibody.tyre import in_wheel_axes, traction
from ..sensors.odometer import tractor_odometry
from ..vehicle.links import Link
from ..vehicle.model import CASTER, DRIVEN, LEFT, RIGHT
from .rows import RowBuffer, append
from .tables import RunSettings, RunState, Setup

STRAIGHT = 1e6  # m; the turn radius given for a unit that is not turning
CRAWL = 1e-3  # m/s; slips and drift are taken over at least this speed
UNIT_COLUMNS = ("x", "y", "yaw", "speed", "skid_margin", "capsize_margin")
FULL_COLUMNS = (
    "yaw_rate",
    "lateral_speed",
    "turn_radius",
    "centrifugal_force",
    "drift_angle",
    "mass",
)
JOINT_COLUMNS = ("angle", "force_x", "force_y", "stretch")
WHEEL_COLUMNS = (
    "longitudinal_force",
    "lateral_force",
    "longitudinal_slip",
    "lateral_slip",
    "friction",
    "lateral_friction",
    "wear",
)


def column_names(links: list[Link], settings: RunSettings) -> list[str]:
    names = ["t", "force_left", "force_right", "guide_error"]
    for link in links:
        names += [f"{link.name}.{column}" for column in UNIT_COLUMNS]
        names += [f"{link.unit}.load_{wheel}" for wheel, _, _ in link.wheels()]
    attitudes = [f"{link.name}.{column}" for link in links for column in ("z", "roll", "pitch")]
    if settings.records_heights:
        names += attitudes
    if settings.records_power:
        names += [
            f"motor.{c}_{side}"
            for side in ("left", "right")
            for c in ("force", "current", "voltage")
        ]
        names += [f"battery.{column}" for column in ("charge", "current", "voltage")]
    if settings.records_all:
        names += _detail_names(links)
    return names + attitudes if settings.records_lean else names


def _detail_names(links: list[Link]) -> list[str]:
    names = [
        "brake",
        "speed_reference",
        "steering_torque",
        "encoder_x",
        "encoder_y",
        "encoder_yaw",
    ]
    for link in links:
        names += [f"{link.name}.{column}" for column in FULL_COLUMNS]
        names += [f"{link.joint_name}.{column}" for column in JOINT_COLUMNS if link.joint_name]
        for wheel, _, _ in link.wheels():
            names += [f"{link.unit}.{column}_{wheel}" for column in WHEEL_COLUMNS]
    return names


@entry_point
def record(setup: Setup, state: RunState, trace: RowBuffer) -> None:
    """Add the present instant to the trace."""
    model, physics, settings = setup.model, state.physics, setup.settings
    left, right, train = physics.drives[LEFT], physics.drives[RIGHT], physics.train
    append(trace, (state.reading.time, left.command, right.command, state.progress.guide_error))
    for index in range(len(model.bodies)):
        body = physics.bodies[index]
        x, y, speed, _ = unit_motion(model, physics, index)
        append(trace, (x, y, body.yaw, speed, body.skid_margin, body.capsize_margin))
        for number in range(model.bodies[index].first_wheel, model.bodies[index].end_wheel, 2):
            append(trace, (physics.wheels[number].load, physics.wheels[number + 1].load))
    if settings.records_heights:
        record_attitudes(setup, state, trace)
    if settings.records_power:
        append(trace, (left.force, left.current, left.voltage))
        append(trace, (right.force, right.current, right.voltage))
        append(trace, (train.charge, train.current, train.voltage))
    if settings.records_all:
        record_details(setup, state, trace)
    if settings.records_lean:
        record_attitudes(setup, state, trace)


@entry_point
def record_attitudes(setup: Setup, state: RunState, trace: RowBuffer) -> None:
    """Each unit's z, roll and pitch."""
    for index in range(len(setup.model.bodies)):
        append(trace, unit_attitude(setup.model, setup.world, state.physics, index))


@feature
def record_details(setup: Setup, state: RunState, trace: RowBuffer) -> None:
    """The further columns of `record: full`."""
    model, physics = setup.model, state.physics
    difference = physics.drives[RIGHT].command - physics.drives[LEFT].command
    torque = difference * model.wheels[model.constants.first_driven].y
    x, y, yaw, _, _ = tractor_odometry(setup.odometer, state.odometer)
    append(trace, (physics.train.brake, state.reading.speed_reference, torque, x, y, yaw))
    for index in range(len(model.bodies)):
        body = physics.bodies[index]
        _, _, speed, leftward = unit_motion(model, physics, index)
        radius = speed / body.yaw_rate if abs(speed) < STRAIGHT * abs(body.yaw_rate) else STRAIGHT
        force = body.mass * speed * body.yaw_rate
        drift = math.atan2(-leftward, max(abs(speed), CRAWL))
        append(trace, (body.yaw_rate, leftward, radius, force, drift, body.mass))
        if index > 0:
            angle = physics.bodies[index - 1].yaw - body.yaw
            append(trace, (angle, body.joint_force_x, body.joint_force_y, body.stretch))
        for number in range(model.bodies[index].first_wheel, model.bodies[index].end_wheel):
            wheel, kind = physics.wheels[number], model.wheels[number].kind
            along, across = in_wheel_axes(wheel, wheel.velocity_x, wheel.velocity_y)
            force_x, force_y = traction(wheel)
            rolling = max(abs(along), CRAWL)
            slip_x, slip_y = 0.0, 0.0 if kind == CASTER else -across / rolling
            if kind == DRIVEN:
                slip_x = (wheel.rate * wheel.radius - along) / rolling
            elif wheel.load > 0.0:
                slip_x = model.constants.longitudinal_slip * force_x / wheel.load
            append(trace, (force_x, force_y, slip_x, slip_y))
            append(trace, (wheel.friction, wheel.lateral_friction, wheel.worn))
