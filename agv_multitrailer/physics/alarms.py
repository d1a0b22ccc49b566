"""Skid margins, and the conditions that raise events."""

from __future__ import annotations

import math

from ..kernels import kernel
from .events import BATTERY_EMPTY, CAPSIZE, JACKKNIFE, LOAD_SHIFT, SKID, WHEEL_LIFT, WHEEL_SPIN
from .model import CASTER, Model
from .payload import sheds_load
from .state import State
from .tyre import in_wheel_axes, traction

SLIDING_SPEED = 0.005  # m/s beyond what the slip law allows
SATURATED = 1e-9


@kernel
def assess(model: Model, state: State) -> None:
    """Set each body's `skid_margin` and `alarms`."""
    for index in range(len(model.bodies)):
        fixed, body = model.bodies[index], state.bodies[index]
        body.skid_margin, is_skidding = 1.0, False
        for number in range(fixed.first_wheel, fixed.end_wheel, 2):
            left, right = state.wheels[number], state.wheels[number + 1]
            load = left.load + right.load
            if model.wheels[number].kind == CASTER or load <= 0.0:
                continue
            margin = max(0.0, 1.0 - (left.usage * left.load + right.usage * right.load) / load)
            body.skid_margin = min(body.skid_margin, margin)
            if margin < SATURATED:
                is_skidding |= _slides_sideways(state, number)
        if index == 0 and model.constants[0].has_tracks:
            body.skid_margin, is_skidding = _assess_tracks(model, state)
        set_alarms(model, state, index, is_skidding)
        if (
            index > 1 and model.bodies[index - 1].is_part_of_next
        ):  # a drawbar has no troubles of its own
            drawbar = state.bodies[index - 1]
            body.skid_margin = drawbar.skid_margin = min(body.skid_margin, drawbar.skid_margin)
            body.alarms, drawbar.alarms = body.alarms | drawbar.alarms, 0
    drive_unit, tractor = state.bodies[0], state.bodies[1]
    if model.bodies[0].is_part_of_next:  # the two stand on the same wheels
        drive_unit.skid_margin = tractor.skid_margin = min(
            drive_unit.skid_margin, tractor.skid_margin
        )
        drive_unit.alarms &= ~CAPSIZE
    if state.train[0].charge <= 0.0:
        drive_unit.alarms |= BATTERY_EMPTY


@kernel
def _assess_tracks(model: Model, state: State) -> tuple[float, bool]:
    """Tracks scrub in every turn: only their net force counts, and a slide from end to end."""
    along = across = grip_x = grip_y = 0.0
    end, is_skidding = model.bodies[0].end_wheel, True
    for number in range(end):
        wheel = state.wheels[number]
        x, y = traction(state.wheel_work[number], wheel)
        along, across = along + x, across + y
        grip_x, grip_y = (
            grip_x + wheel.friction * wheel.load,
            grip_y + wheel.lateral_friction * wheel.load,
        )
        is_skidding &= (
            wheel.usage > 1.0 - SATURATED and wheel.velocity_y * state.wheels[0].velocity_y > 0.0
        )
    is_skidding &= _slides_sideways(state, 0) and _slides_sideways(state, end - 2)
    used = math.hypot(along / max(grip_x, 1e-9), across / max(grip_y, 1e-9))
    return 0.0 if is_skidding else max(0.0, 1.0 - used), is_skidding


@kernel
def _slides_sideways(state: State, number: int) -> bool:
    """Of the axle whose left wheel this is."""
    left, right = state.wheels[number], state.wheels[number + 1]
    along, across = in_wheel_axes(state.wheel_work[number], left.velocity_x, left.velocity_y)
    other, _ = in_wheel_axes(state.wheel_work[number + 1], right.velocity_x, right.velocity_y)
    rolling = 0.5 * (abs(along) + abs(other))
    elastic = left.lateral_slip * left.lateral_friction * rolling
    return abs(across) > elastic + SLIDING_SPEED


@kernel
def set_alarms(model: Model, state: State, index: int, is_skidding: bool) -> None:
    fixed, body = model.bodies[index], state.bodies[index]
    alarms = SKID if is_skidding else 0
    if body.capsize_margin <= 0.0:
        alarms |= CAPSIZE
    if index > 0 and abs(state.bodies[index - 1].yaw - body.yaw) > fixed.jackknife_angle:
        alarms |= JACKKNIFE
    if sheds_load(model, state, index):
        alarms |= LOAD_SHIFT
    for number in range(fixed.first_wheel, fixed.end_wheel):
        alarms |= state.wheels[number].alarms
        if state.wheels[number].load <= 0.0:
            alarms |= WHEEL_LIFT
        if state.wheels[number].is_spinning:
            alarms |= WHEEL_SPIN
    body.alarms = alarms
