"""The trace's columns: their names, and the kernel that fills them in the same order."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from ..kernels import entry_point, kernel
from ..physics.motion import unit_attitude, unit_motion
from ..physics.multibody.tyre import in_wheel_axes, traction
from ..sensors.odometer import reckoned_tractor
from ..vehicle.links import Link
from ..vehicle.model import CASTER, DRIVEN, LEFT, RIGHT
from .plant import Plant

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


def column_names(links: list[Link], full: bool, heights: bool, power: bool) -> list[str]:
    names = ["t", "force_left", "force_right", "guide_error"]
    for link in links:
        names += [f"{link.name}.{column}" for column in UNIT_COLUMNS]
        names += [f"{link.unit}.load_{wheel}" for wheel, _, _ in link.wheels()]
    if heights:
        names += [f"{link.name}.{column}" for link in links for column in ("z", "roll", "pitch")]
    if power:
        names += [
            f"motor.{c}_{side}"
            for side in ("left", "right")
            for c in ("force", "current", "voltage")
        ]
        names += [f"battery.{column}" for column in ("charge", "current", "voltage")]
    if not full:
        return names
    names += [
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
def record(plant: Plant) -> None:
    """Add the present instant to the buffer of rows."""
    run, model, state, rows = plant.run[0], plant.model, plant.state, plant.rows
    row = run.rows_used
    run.rows_used += 1
    rows[row, 0] = plant.reading[0].time
    rows[row, 1] = state.drives[LEFT].command
    rows[row, 2] = state.drives[RIGHT].command
    rows[row, 3] = run.guide_error
    cell = 4
    for index in range(len(model.bodies)):
        body = state.bodies[index]
        x, y, speed, _ = unit_motion(model, state, index)
        for value in (x, y, body.yaw, speed, body.skid_margin, body.capsize_margin):
            rows[row, cell] = value
            cell += 1
        for number in range(model.bodies[index].first_wheel, model.bodies[index].end_wheel):
            rows[row, cell] = state.wheels[number].load
            cell += 1
    for index in range(len(model.bodies) if run.records_heights else 0):
        for value in unit_attitude(model, state, index):
            rows[row, cell] = value
            cell += 1
    if run.records_power:
        left, right, train = state.drives[LEFT], state.drives[RIGHT], state.train[0]
        for value in (
            left.force,
            left.current,
            left.voltage,
            right.force,
            right.current,
            right.voltage,
            train.charge,
            train.current,
            train.voltage,
        ):
            rows[row, cell] = value
            cell += 1
    if run.records_all:
        _record_the_rest(plant, row, cell)


@kernel
def _record_the_rest(plant: Plant, row: int, cell: int) -> None:
    model, state, rows = plant.model, plant.state, plant.rows
    difference = state.drives[RIGHT].command - state.drives[LEFT].command
    rows[row, cell] = state.train[0].brake
    rows[row, cell + 1] = plant.reading[0].speed_reference
    rows[row, cell + 2] = difference * model.wheels[model.constants[0].first_driven].y
    x, y, yaw, _, _ = reckoned_tractor(plant.odometer[0])
    rows[row, cell + 3], rows[row, cell + 4], rows[row, cell + 5] = x, y, yaw
    cell += 6
    for index in range(len(model.bodies)):
        body = state.bodies[index]
        _, _, speed, leftward = unit_motion(model, state, index)
        radius = STRAIGHT
        if abs(speed) < STRAIGHT * abs(body.yaw_rate):
            radius = speed / body.yaw_rate
        force = body.mass * speed * body.yaw_rate
        drift = math.atan2(-leftward, max(abs(speed), CRAWL))
        for value in (body.yaw_rate, leftward, radius, force, drift, body.mass):
            rows[row, cell] = value
            cell += 1
        if index > 0:
            angle = state.bodies[index - 1].yaw - body.yaw
            for value in (angle, body.joint_force_x, body.joint_force_y, body.stretch):
                rows[row, cell] = value
                cell += 1
        for number in range(model.bodies[index].first_wheel, model.bodies[index].end_wheel):
            wheel, work = state.wheels[number], state.wheel_work[number]
            along, across = in_wheel_axes(work, wheel.velocity_x, wheel.velocity_y)
            force_x, force_y = traction(work, wheel)
            rolling = max(abs(along), CRAWL)
            slip_x = slip_y = 0.0
            if model.wheels[number].kind != CASTER:
                slip_y = -across / rolling
            if model.wheels[number].kind == DRIVEN:
                slip_x = (wheel.rate * wheel.radius - along) / rolling
            elif wheel.load > 0.0:
                slip_x = model.constants[0].longitudinal_slip * force_x / wheel.load
            for value in (
                force_x,
                force_y,
                slip_x,
                slip_y,
                wheel.friction,
                wheel.lateral_friction,
                wheel.worn,
            ):
                rows[row, cell] = value
                cell += 1


@entry_point
def locate_units(plant: Plant, rows: NDArray[np.float64]) -> None:
    """Fill a row for each unit with the fields of `engine.Unit`."""
    for index in range(len(plant.model.bodies)):
        body = plant.state.bodies[index]
        x, y, speed, leftward = unit_motion(plant.model, plant.state, index)
        z, roll, pitch = unit_attitude(plant.model, plant.state, index)
        for cell, value in enumerate(
            (x, y, body.yaw, speed, leftward, body.yaw_rate, z, roll, pitch)
        ):
            rows[index, cell] = value
