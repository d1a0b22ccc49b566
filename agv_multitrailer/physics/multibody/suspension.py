"""Each wheel's spring and damper: it pushes with max(0, k s + c ṡ), where s is how far it sinks.

`press` is that force before the max. So a wheel lifts and lands within the implicit step.
"""

from __future__ import annotations

from ...kernels import Numbers, entry_point, kernel
from ...kernels.lanes import (
    any_lane,
    blocks,
    groups,
    lanes,
    lanes_ahead,
    lanes_behind,
    negated,
    rarely,
    where,
    zeros_in_lanes,
)
from ...vehicle.model import Body, Model, Wheel
from ..lean import predict_lean
from ..scratch import BodyScratch, Scratch, WheelScratch
from ..state import BodyState, PhysicsState, WheelState
from .inertia import add_upright
from .quadratic import LEAN_X, LEAN_Y, ONE, SIZE, YAW, X, Y, Z, add_square
from .spring import implicitness, spring_law

HOLD = 1e6  # m²: the inertia per mass that keeps a body that has gone over from turning further
UPRIGHT, NUDGE = 1e-9, 1e-4  # rad
TOLERANCE = 1e-9  # of the body's weight


@kernel
def prepare_leaning(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> bool:
    """Predict each body's lean and lift for this step, and say whether all wheels are down."""
    per_dt, is_up = 1.0 / dt, False
    for block in blocks(model.bodies):
        body, work = lanes(state.bodies, block), lanes(scratch.bodies, block)
        _nudge_if_too_soft(model, state, block)
        predict_lean(body, work, dt)
        work.lean_hold = where(body.is_over, HOLD * body.mass, 0.0)
        work.hold_x = work.lean_hold * work.coast_lean_x * per_dt
        work.hold_y = work.lean_hold * work.coast_lean_y * per_dt
        work.settling_torque = total = 0.0
        for group in groups(model.wheels, block):
            fixed, wheel = lanes(model.wheels, group), lanes(state.wheels, group)
            rise = rise_of(model, body, fixed, wheel)
            total += where(fixed.exists, max(rise, 0.0), 0.0)
            is_up |= fixed.exists & ((rise > fixed.rest_sink) | (wheel.press <= 0.0))
        work.rise = total
    for block in blocks(model.bodies):
        body, lift = lanes(state.bodies, block), _mean_lift(model, scratch, block)
        body.lift, body.lift_rate = lift, (lift - body.lift) * per_dt
    return not any_lane(is_up)


@entry_point
def prepare_wheel_springs(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """Fix each wheel's press for this step: coasting press + gain * the change in ṡ."""
    for block in blocks(model.bodies):
        _prepare_springs(model, state, scratch, block, dt)


@kernel
def _nudge_if_too_soft(model: Model, state: PhysicsState, block: int) -> None:
    """Exact symmetry must not hold a body upright whose springs cannot: Σ k r² ≤ Σ weight * h."""
    fixed, body = lanes(model.bodies, block), lanes(state.bodies, block)
    toppling = body.mass * model.constants.gravity_z * body.cm_z
    if block < model.constants.end_following:
        toppling -= where(fixed.rests_on_joint, body.joint_load * fixed.joint_height, 0.0)
        load, height = lanes_behind(state.bodies, block), lanes_behind(model.bodies, block)
        toppling += where(fixed.carries_next, load.joint_load * height.joint_height, 0.0)
    rolls = (fixed.roll_stiffness > 0.0) & (fixed.roll_stiffness <= toppling)
    pitches = (fixed.pitch_stiffness > 0.0) & (fixed.pitch_stiffness <= toppling)
    if rarely(rolls | pitches):
        body.lean_y = where(rolls & (abs(body.lean_y) < UPRIGHT), NUDGE, body.lean_y)
        body.lean_x = where(pitches & (abs(body.lean_x) < UPRIGHT), NUDGE, body.lean_x)


@kernel
def rise_of(model: Model, body: BodyState, place: Wheel, wheel: WheelState) -> float:
    """Of a wheel over the floor, against its place at rest: z - u · p - the floor's height."""
    x, y = (wheel.x, wheel.y) if model.constants.has_caster_trail else (place.x, place.y)
    rise = body.z - body.lean_x * x - body.lean_y * y
    return rise - wheel.foot_height if model.constants.has_terrain else rise


@kernel
def _mean_lift(model: Model, scratch: Scratch, block: int) -> float:
    """Mean of max(rise, 0) over its supports: what tilting adds to the level forces' lever."""
    fixed, own = lanes(model.bodies, block), lanes(scratch.bodies, block).rise
    if not model.constants.has_split_bodies:
        return own * fixed.per_support
    total = own + where(fixed.stands_on_ahead, lanes_ahead(scratch.bodies, block).rise, 0.0)
    of_next = own + lanes_behind(scratch.bodies, block).rise
    of_next *= lanes_behind(model.bodies, block).per_support
    return where(fixed.is_part_of_next, of_next, total * fixed.per_support)


@kernel
def implicitness_and_swivel(
    model: Model, state: PhysicsState, block: int, dt: float
) -> tuple[float, float]:
    """Of its springs; and what a front axle adds to u̇_y as it swivels under a leaning body."""
    fixed, body = lanes(model.bodies, block), lanes(state.bodies, block)
    own, swivel = _implicitness(fixed, body, dt), 0.0
    if model.constants.has_split_bodies:
        is_part, next_ = fixed.is_part_of_next, lanes_behind(state.bodies, block)
        own = where(is_part, _implicitness(lanes_behind(model.bodies, block), next_, dt), own)
        swivel = where(is_part, (body.lean_x + body.rise_x) * (next_.yaw_rate - body.yaw_rate), 0.0)
    return own, swivel


@kernel
def _implicitness(fixed: Body, body: BodyState, dt: float) -> float:
    return implicitness(fixed.heave_stiffness, fixed.heave_damping, max(body.mass, 1e-9), dt)


@kernel
def _prepare_springs(
    model: Model, state: PhysicsState, scratch: Scratch, block: int, dt: float
) -> None:
    """ṡ = the floor's gradient · v - ż + u̇ · p. The damper acts only once the wheel has landed."""
    body, coasting = lanes(state.bodies, block), lanes(scratch.bodies, block)
    ahead, swivel = implicitness_and_swivel(model, state, block, dt)
    rate_y, coast_y = body.lean_rate_y + swivel, coasting.coast_lean_y + swivel
    for group in groups(model.wheels, block):
        fixed, wheel = lanes(model.wheels, group), lanes(state.wheels, group)
        work, sink = (
            lanes(scratch.wheels, group),
            fixed.rest_sink - rise_of(model, body, fixed, wheel),
        )
        x, y, known = wheel.x, wheel.y, -body.z_rate
        if model.constants.has_terrain:
            x += wheel.hub_lever
            known += wheel.gradient_x * wheel.velocity_x + wheel.gradient_y * wheel.velocity_y
            known += body.yaw_rate * (body.swing_x * fixed.x + body.swing_y * fixed.y)
        rate = known + x * body.lean_rate_x + y * rate_y
        coast_rate = known + x * coasting.coast_lean_x + y * coast_y
        work.coast_press, work.gain = spring_law(
            fixed.spring, fixed.damper, sink, rate, coast_rate, ahead, dt
        )
        if rarely(fixed.exists & (sink < 0.0)):
            work.coast_press += fixed.damper * min(sink, 0.0) / dt
        if model.constants.tracks_energy:
            work.sink_rate, work.coast_sink_rate = rate, coast_rate


@kernel
def add_wheel_springs(
    model: Model, state: PhysicsState, scratch: Scratch, block: int, dt: float, form: Numbers
) -> None:
    """E += ½ press² / (gain dt), for each wheel that is taken to be down."""
    if model.constants.has_terrain:
        _add_springs_on_terrain(model, state, scratch, block, dt, form)
        return
    height, body = lanes(model.bodies, block).joint_height, lanes(state.bodies, block)
    shift_x, shift_y = height * body.tilt_x, height * body.tilt_y
    total = sum_x = sum_y = xx = xy = yy = up = up_x = up_y = 0.0
    for group in groups(model.wheels, block):
        wheel, work = lanes(state.wheels, group), lanes(scratch.wheels, group)
        x, y, is_down = wheel.x - shift_x, wheel.y - shift_y, wheel.press > 0.0
        weight, push = where(is_down, dt * work.gain, 0.0), where(is_down, work.coast_press, 0.0)
        total, sum_x, sum_y = total + weight, sum_x + weight * x, sum_y + weight * y
        xx, xy, yy = xx + weight * x * x, xy + weight * x * y, yy + weight * y * y
        up, up_x, up_y = up + push, up_x + push * x, up_y + push * y
    add_upright(form, (total, sum_x, sum_y, xx, xy, yy), (up, up_x, up_y))


@kernel
def _add_springs_on_terrain(
    model: Model, state: PhysicsState, scratch: Scratch, block: int, dt: float, form: Numbers
) -> None:
    """The same where ṡ follows the floor's gradient too, which then pushes by -press * gradient."""
    height, body = lanes(model.bodies, block).joint_height, lanes(state.bodies, block)
    row = zeros_in_lanes(SIZE)
    for group in groups(model.wheels, block):
        wheel, work = lanes(state.wheels, group), lanes(scratch.wheels, group)
        is_down = wheel.press > 0.0
        row[ONE] = where(is_down, work.coast_press / (work.gain * dt), 0.0)
        row[X], row[Y], row[Z] = wheel.gradient_x, wheel.gradient_y, -1.0
        row[LEAN_X] = wheel.x + wheel.hub_lever - height * (body.tilt_x + wheel.gradient_x)
        row[LEAN_Y] = wheel.y - height * (body.tilt_y + wheel.gradient_y)
        row[YAW] = _climb_per_turn(body, lanes(model.wheels, group), wheel)
        add_square(form, row, where(is_down, dt * work.gain, 0.0))


@kernel
def _climb_per_turn(body: BodyState, place: Wheel, wheel: WheelState) -> float:
    """What yaw adds to a wheel's sink: p x its gradient against its body's plane."""
    return (wheel.gradient_y + body.swing_x) * place.x - (wheel.gradient_x - body.swing_y) * place.y


@entry_point
def springs_agree(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> bool:
    """Set each `trial_press`, and say whether the wheels taken to be down are those that are."""
    differs = False
    for block in blocks(model.bodies):
        body, trial = lanes(state.bodies, block), lanes(scratch.bodies, block)
        for group in groups(model.wheels, block):
            place, wheel = lanes(model.wheels, group), lanes(state.wheels, group)
            work = lanes(scratch.wheels, group)
            work.trial_press = press = trial_press(model, body, trial, place, wheel, work, dt)
            differs |= place.exists & negated(stays(model, body, wheel, press))
    return not any_lane(differs)


@kernel
def trial_press(
    model: Model,
    body: BodyState,
    trial: BodyScratch,
    place: Wheel,
    wheel: WheelState,
    work: WheelScratch,
    dt: float,
) -> float:
    """At its body's trial accelerations."""
    sinking = wheel.x * trial.trial_lean_x + wheel.y * trial.trial_lean_y
    if model.constants.has_terrain:
        sinking += wheel.hub_lever * trial.trial_lean_x
        sinking += wheel.gradient_x * trial.trial_x + wheel.gradient_y * trial.trial_y
        sinking += _climb_per_turn(body, place, wheel) * trial.trial_w
    change = dt * (sinking - trial.trial_z)
    if model.constants.tracks_energy:
        work.mean_sink_rate = 0.5 * (work.sink_rate + work.coast_sink_rate + change)
    return work.coast_press + work.gain * change


@kernel
def stays(model: Model, body: BodyState, wheel: WheelState, press: float) -> bool:
    """Whether with this press a wheel stays down, or stays in the air."""
    rounding = TOLERANCE * body.mass * model.constants.gravity_z
    return where(wheel.press > 0.0, press, -press) > -rounding


@kernel
def spring_gradient(wheel: WheelState, work: WheelScratch, fraction: float) -> float:
    """Its part of `contact.line_gradient`: (true force - linearised force) Δṡ."""
    way = work.trial_press - wheel.press
    linear = where(wheel.press > 0.0, work.trial_press, 0.0)
    return (max(wheel.press + fraction * way, 0.0) - linear) * way / work.gain
