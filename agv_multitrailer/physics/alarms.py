"""Skid margins, and the conditions that raise events."""

from __future__ import annotations

import math

from ..kernels import LANES, entry_point, feature, kernel
from ..kernels.lanes import (
    any_lane,
    blocks,
    groups,
    lanes,
    lanes_ahead,
    members,
    pairs_of_groups,
    rarely,
    stepping,
    where,
)
from ..vehicle.model import CASTER, Model, Wheel
from .events import BATTERY_EMPTY, CAPSIZE, JACKKNIFE, LOAD_SHIFT, SKID, WHEEL_LIFT
from .multibody.tyre import in_wheel_axes, traction
from .payload import sheds_load
from .state import BodyState, PhysicsState, WheelState

SLIDING_SPEED = 0.005  # m/s beyond what the slip law allows
SHAKEN_SLIDE, SLIDE_MEMORY = 0.01, 1.0  # m and s
SATURATED = 1e-9


@kernel
def update_alarms(model: Model, state: PhysicsState, dt: float) -> None:
    """Set each body's alarms, and its skid margin: 1 - Σ usage N / Σ N on its worst axle."""
    constants = model.constants
    is_calm = state.train.shaken_for == 0.0 and constants.leans
    is_calm &= not (constants.has_tracks or constants.has_loose_parts)
    for number in stepping(constants.first_driven, constants.end_driven, 1):
        is_calm &= state.wheels[number].spin_alarm == 0
    for block in blocks(model.bodies):
        body = lanes(state.bodies, block)
        body.skid_margin, is_light = _judge_axles(model, state, block)
        if is_calm and not rarely(_may_have_alarms(model, state, block) | is_light):
            body.alarms, body.slid = 0, 0.0
        else:
            for index in members(model.bodies, block):
                raise_alarms(model, state, index, dt)
    for index in range(len(model.bodies) if constants.has_split_bodies else 0):
        if model.bodies[index].is_part_of_next:
            _merge(state.bodies[index], state.bodies[index + 1], index > 0)
    state.train.shaken_for = max(0.0, state.train.shaken_for - dt)
    if state.train.charge <= 0.0:
        state.bodies[0].alarms |= BATTERY_EMPTY


@kernel
def _judge_axles(model: Model, state: PhysicsState, block: int) -> tuple[float, bool]:
    """The skid margin, and whether a wheel has no load."""
    margin, is_light = 1.0, False
    for group in pairs_of_groups(model.wheels, block):
        left, right = lanes(state.wheels, group), lanes(state.wheels, group + LANES)
        place = lanes(model.wheels, group)
        margin = min(margin, max(_spare_grip(place, left, right), 0.0))
        is_light |= place.exists & (min(left.load, right.load) <= 0.0)
    return margin, is_light


@kernel
def _spare_grip(place: Wheel, left: WheelState, right: WheelState) -> float:
    """Of an axle; 1 for casters, and in the air."""
    load = left.load + right.load
    holds = (place.kind != CASTER) & (load > 0.0)
    if not any_lane(holds):
        return 1.0
    used = left.usage * left.load + right.usage * right.load
    return where(holds, 1.0 - used / load, 1.0)


@kernel
def _may_have_alarms(model: Model, state: PhysicsState, block: int) -> bool:
    """Whether the terrain, a margin or a joint gives `raise_alarms` anything to do."""
    fixed, body = lanes(model.bodies, block), lanes(state.bodies, block)
    may = abs(lanes_ahead(state.bodies, block).yaw - body.yaw) > fixed.jackknife_angle
    may |= body.skid_margin < SATURATED
    alarms = body.rollover_alarms
    if model.constants.has_terrain:
        for group in groups(model.wheels, block):
            alarms |= lanes(state.wheels, group).alarms
    return fixed.exists & (may | (alarms != 0))


@entry_point
def raise_alarms(model: Model, state: PhysicsState, index: int, dt: float) -> None:
    """Of one body. It skids if an axle with no grip to spare slides."""
    fixed, sliding = model.bodies[index], 0.0
    for number in range(fixed.first_wheel, fixed.end_wheel, 2):
        left, right = state.wheels[number], state.wheels[number + 1]
        if _spare_grip(model.wheels[number], left, right) < SATURATED:
            sliding = max(sliding, _sliding_speed(model, state, number))
    if index == 0 and model.constants.has_tracks:
        sliding = check_track_skid(model, state)
    set_alarms(model, state, index, _is_skid(state, index, sliding, dt))


@kernel
def _is_skid(state: PhysicsState, index: int, sliding: float, dt: float) -> bool:
    """A bump makes wheels slip for an instant: after one, only a slide of 1 cm is a skid."""
    body = state.bodies[index]
    body.slid = (
        (body.slid + sliding * dt) / (1.0 + dt / SLIDE_MEMORY)
        if state.train.shaken_for > 0.0
        else 0.0
    )
    return sliding > SLIDING_SPEED and (state.train.shaken_for == 0.0 or body.slid > SHAKEN_SLIDE)


@kernel
def _merge(part: BodyState, body: BodyState, is_drawbar: bool) -> None:
    """Two bodies on the same wheels share their margin. A drawbar has no alarms of its own."""
    part.skid_margin = body.skid_margin = min(part.skid_margin, body.skid_margin)
    if is_drawbar:
        body.alarms, part.alarms = body.alarms | part.alarms, 0
    part.alarms &= ~CAPSIZE


@feature
def check_track_skid(model: Model, state: PhysicsState) -> float:
    """Tracks scrub in every turn, so the margin is 1 - |Σ F| / Σ μ N.

    Gives the speed at which they slide from end to end.
    """
    along = across = grip_x = grip_y = 0.0
    end, is_skidding = model.bodies[0].end_wheel, True
    for number in range(end):
        wheel = state.wheels[number]
        x, y = traction(wheel)
        along, across = along + x, across + y
        grip_x = grip_x + wheel.friction * wheel.load
        grip_y = grip_y + wheel.lateral_friction * wheel.load
        is_skidding &= (
            wheel.usage > 1.0 - SATURATED and wheel.velocity_y * state.wheels[0].velocity_y > 0.0
        )
    sliding = min(_sliding_speed(model, state, 0), _sliding_speed(model, state, end - 2))
    is_skidding &= sliding > SLIDING_SPEED
    used = math.hypot(along / max(grip_x, 1e-9), across / max(grip_y, 1e-9))
    state.bodies[0].skid_margin = 0.0 if is_skidding else max(0.0, 1.0 - used)
    return sliding if is_skidding else 0.0


@kernel
def _sliding_speed(model: Model, state: PhysicsState, number: int) -> float:
    """|v_y| - (k2 μ + half the play) |v_x|, on the axle whose left wheel this is."""
    left, right = state.wheels[number], state.wheels[number + 1]
    along, across = in_wheel_axes(state.wheels[number], left.velocity_x, left.velocity_y)
    other, _ = in_wheel_axes(state.wheels[number + 1], right.velocity_x, right.velocity_y)
    rolling = 0.5 * (abs(along) + abs(other))
    elastic = (
        left.lateral_slip * left.lateral_friction + 0.5 * model.wheels[number].steering_play
    ) * rolling
    return abs(across) - elastic


@kernel
def set_alarms(model: Model, state: PhysicsState, index: int, is_skidding: bool) -> None:
    """A bit for each event whose condition holds for this body. It uses up the terrain's."""
    fixed, body = model.bodies[index], state.bodies[index]
    alarms = SKID if is_skidding else 0
    if model.constants.leans:
        alarms |= body.rollover_alarms
    elif body.capsize_margin <= 0.0:
        alarms |= CAPSIZE
    if index > 0 and abs(state.bodies[index - 1].yaw - body.yaw) > fixed.jackknife_angle:
        alarms |= JACKKNIFE
    if model.constants.has_loose_parts and sheds_load(model, state, index):
        alarms |= LOAD_SHIFT
    for number in range(fixed.first_wheel, fixed.end_wheel):
        wheel = state.wheels[number]
        alarms |= wheel.alarms | wheel.spin_alarm | (WHEEL_LIFT if wheel.load <= 0.0 else 0)
        wheel.alarms = 0
    body.alarms = alarms
