"""Skid margins, and the conditions that raise events."""

from __future__ import annotations

from ..kernels import kernel
from .model import CASTER, Model
from .state import State

# Gravest first: of several in one step, the first names the outcome.
EVENT_KINDS = ("capsize", "jackknife", "skid", "guide_lost", "wheel_lift", "wheel_spin")
CAPSIZE, JACKKNIFE, SKID, GUIDE_LOST, WHEEL_LIFT, WHEEL_SPIN = (
    1 << bit for bit in range(len(EVENT_KINDS))
)

SLIDING_SPEED = 0.005  # m/s beyond what the slip law allows
SATURATED = 1e-9


@kernel
def assess(model: Model, state: State) -> None:
    """Set each body's `skid_margin` and `alarms`."""
    for index in range(len(model.bodies)):
        fixed, body = model.bodies[index], state.bodies[index]
        alarms = CAPSIZE if body.capsize_margin <= 0.0 else 0
        if index > 0 and abs(state.bodies[index - 1].yaw - body.yaw) > fixed.jackknife_angle:
            alarms |= JACKKNIFE
        for number in range(fixed.first_wheel, fixed.end_wheel):
            wheel = state.wheels[number]
            if wheel.load <= 0.0:
                alarms |= WHEEL_LIFT
            if wheel.is_spinning:
                alarms |= WHEEL_SPIN

        body.skid_margin = 1.0
        for number in range(fixed.first_wheel, fixed.end_wheel, 2):
            left, right = state.wheels[number], state.wheels[number + 1]
            load = left.load + right.load
            if model.wheels[number].kind == CASTER or load <= 0.0:
                continue
            margin = max(0.0, 1.0 - (left.usage * left.load + right.usage * right.load) / load)
            body.skid_margin = min(body.skid_margin, margin)
            rolling = 0.5 * (abs(left.velocity_x) + abs(right.velocity_x))
            elastic = model.constants[0].lateral_slip * left.lateral_friction * rolling
            if margin < SATURATED and abs(left.velocity_y) > elastic + SLIDING_SPEED:
                alarms |= SKID
        body.alarms = alarms
