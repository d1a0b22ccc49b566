"""Skid margins, and the conditions that raise events."""

from __future__ import annotations

from ..kernels import kernel
from .model import CASTER, Model
from .payload import sheds_load
from .state import State
from .tyre import in_wheel_axes

# Gravest first: of several in one step, the first names the outcome.
EVENT_KINDS = (
    "capsize",
    "jackknife",
    "collision",
    "skid",
    "guide_lost",
    "load_shift",
    "wheel_lift",
    "wheel_spin",
)
CAPSIZE, JACKKNIFE, COLLISION, SKID, GUIDE_LOST, LOAD_SHIFT, WHEEL_LIFT, WHEEL_SPIN = (
    1 << bit for bit in range(len(EVENT_KINDS))
)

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
                is_skidding |= _slides_sideways(model, state, number)
        set_alarms(model, state, index, is_skidding)
        if (
            index > 1 and model.bodies[index - 1].is_part_of_next
        ):  # a drawbar has no troubles of its own
            drawbar = state.bodies[index - 1]
            body.skid_margin = drawbar.skid_margin = min(body.skid_margin, drawbar.skid_margin)
            body.alarms, drawbar.alarms = body.alarms | drawbar.alarms, 0
    if model.bodies[0].is_part_of_next:  # the tractor's only axle is the drive unit's
        state.bodies[1].skid_margin = min(state.bodies[1].skid_margin, state.bodies[0].skid_margin)
        state.bodies[0].alarms &= ~CAPSIZE


@kernel
def _slides_sideways(model: Model, state: State, number: int) -> bool:
    """Of the axle whose left wheel this is."""
    left, right = state.wheels[number], state.wheels[number + 1]
    along, across = in_wheel_axes(state.wheel_work[number], left.velocity_x, left.velocity_y)
    other, _ = in_wheel_axes(state.wheel_work[number + 1], right.velocity_x, right.velocity_y)
    rolling = 0.5 * (abs(along) + abs(other))
    elastic = model.constants[0].lateral_slip * left.lateral_friction * rolling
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
        if state.wheels[number].load <= 0.0:
            alarms |= WHEEL_LIFT
        if state.wheels[number].is_spinning:
            alarms |= WHEEL_SPIN
    body.alarms = alarms
