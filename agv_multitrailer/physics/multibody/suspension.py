"""Each wheel's spring and damper: it pushes with max(0, k s + c ṡ), where s is how far it sinks.

`press` is that force before the max. So a wheel lifts and lands within the implicit step.
"""

from __future__ import annotations

from ...kernels import entry_point, feature, kernel
from ...vehicle.model import Model
from ..lean import predict_lean
from ..scratch import Scratch, WheelScratch
from ..state import PhysicsState, WheelState
from .inertia import add_upright
from .quadratic import LEAN_X, LEAN_Y, ONE, YAW, X, Y, Z, add_square
from .spring import implicitness, spring_law

HOLD = 1e6  # m²: the inertia per mass that keeps a body that has gone over from turning further
UPRIGHT, NUDGE = 1e-9, 1e-4  # rad
TOLERANCE = 1e-9  # of the body's weight


@entry_point
def prepare_wheel_springs(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """Fix each wheel's press for this step: coasting press + gain * the change in ṡ."""
    ahead = lift = 0.0
    per_dt = 1.0 / dt
    for index in range(len(model.bodies) - 1, -1, -1):
        fixed, body, work = model.bodies[index], state.bodies[index], scratch.bodies[index]
        _nudge_if_too_soft(model, state, index)
        if not fixed.is_part_of_next:
            ahead = implicitness(fixed.heave_stiffness, fixed.heave_damping, 1.0 / body.mass, dt)
            lift = _mean_lift(model, state, index)
        body.lift, body.lift_rate = lift, (lift - body.lift) * per_dt
        predict_lean(body, work, dt)
        work.lean_hold = HOLD * body.mass if body.is_over else 0.0
        work.hold_x = work.lean_hold * work.coast_lean_x * per_dt
        work.hold_y = work.lean_hold * work.coast_lean_y * per_dt
        work.settling_torque = 0.0
        for number in range(fixed.first_wheel, fixed.end_wheel):
            _prepare_spring(model, state, scratch, number, ahead, dt)


@kernel
def _nudge_if_too_soft(model: Model, state: PhysicsState, index: int) -> None:
    """Exact symmetry must not hold a body upright whose springs cannot: Σ k r² ≤ Σ weight * h."""
    fixed, body = model.bodies[index], state.bodies[index]
    toppling = body.mass * model.constants.gravity_z * body.cm_z
    if fixed.rests_on_joint:
        toppling -= body.joint_load * fixed.joint_height
    if index + 1 < len(model.bodies) and model.bodies[index + 1].rests_on_joint:
        toppling += state.bodies[index + 1].joint_load * model.bodies[index + 1].joint_height
    if 0.0 < fixed.roll_stiffness <= toppling and abs(body.lean_y) < UPRIGHT:
        body.lean_y = NUDGE
    if 0.0 < fixed.pitch_stiffness <= toppling and abs(body.lean_x) < UPRIGHT:
        body.lean_x = NUDGE


@kernel
def rise_of(model: Model, state: PhysicsState, number: int) -> float:
    """Of a wheel over the floor, against its place at rest: z - u · p - the floor's height."""
    wheel, body = state.wheels[number], state.bodies[model.wheels[number].body]
    return body.z - body.lean_x * wheel.x - body.lean_y * wheel.y - wheel.foot_height


@kernel
def _mean_lift(model: Model, state: PhysicsState, index: int) -> float:
    """Mean of max(rise, 0) over its supports: what tilting adds to the level forces' lever."""
    fixed, total = model.bodies[index], 0.0
    for number in range(fixed.first_support, fixed.end_wheel):
        total += max(rise_of(model, state, number), 0.0)
    return total / (fixed.end_wheel - fixed.first_support)


@kernel
def _prepare_spring(
    model: Model, state: PhysicsState, scratch: Scratch, number: int, ahead: float, dt: float
) -> None:
    """ṡ = the floor's gradient · v - ż + u̇ · p. The damper acts only once the wheel has landed."""
    fixed, wheel, work = model.wheels[number], state.wheels[number], scratch.wheels[number]
    body, coasting = state.bodies[fixed.body], scratch.bodies[fixed.body]
    sink = fixed.rest_sink - rise_of(model, state, number)
    known = -body.z_rate
    if model.constants.has_terrain:
        known += wheel.gradient_x * wheel.velocity_x + wheel.gradient_y * wheel.velocity_y
        known += body.yaw_rate * (body.swing_x * fixed.x + body.swing_y * fixed.y)
    if model.bodies[fixed.body].is_part_of_next:  # a front axle swivels under a leaning body
        swivel = state.bodies[fixed.body + 1].yaw_rate - body.yaw_rate
        known += wheel.y * (body.lean_x + body.rise_x) * swivel
    x, y = wheel.x + wheel.hub_lever, wheel.y
    work.sink_rate = rate = known + x * body.lean_rate_x + y * body.lean_rate_y
    base, work.gain = spring_law(fixed.spring, fixed.damper, sink, rate, ahead, dt)
    work.coast_sink_rate = known + x * coasting.coast_lean_x + y * coasting.coast_lean_y
    work.coast_press = base + work.gain * work.coast_sink_rate
    if sink < 0.0:
        work.coast_press += fixed.damper * sink / dt


@kernel
def add_wheel_springs(
    model: Model, state: PhysicsState, scratch: Scratch, index: int, dt: float
) -> None:
    """E += ½ press² / (gain dt), for each wheel that is taken to be down."""
    fixed, body = model.bodies[index], state.bodies[index]
    if model.constants.has_terrain:
        add_springs_on_terrain(model, state, scratch, index, dt)
        return
    shift_x, shift_y = fixed.joint_height * body.tilt_x, fixed.joint_height * body.tilt_y
    total = sum_x = sum_y = xx = xy = yy = up = up_x = up_y = 0.0
    for number in range(fixed.first_wheel, fixed.end_wheel):
        wheel, work = state.wheels[number], scratch.wheels[number]
        if wheel.press > 0.0:
            x, y, weight, push = (
                wheel.x - shift_x,
                wheel.y - shift_y,
                dt * work.gain,
                work.coast_press,
            )
            total, sum_x, sum_y = total + weight, sum_x + weight * x, sum_y + weight * y
            xx, xy, yy = xx + weight * x * x, xy + weight * x * y, yy + weight * y * y
            up, up_x, up_y = up + push, up_x + push * x, up_y + push * y
    add_upright(scratch.form, (total, sum_x, sum_y, xx, xy, yy), (up, up_x, up_y))


@feature
def add_springs_on_terrain(
    model: Model, state: PhysicsState, scratch: Scratch, index: int, dt: float
) -> None:
    """The same where ṡ follows the floor's gradient too, which then pushes by -press * gradient."""
    fixed, body, row = model.bodies[index], state.bodies[index], scratch.motion
    height = fixed.joint_height
    for number in range(fixed.first_wheel, fixed.end_wheel):
        wheel, work = state.wheels[number], scratch.wheels[number]
        if wheel.press > 0.0:
            row[ONE] = work.coast_press / (work.gain * dt)
            row[X], row[Y], row[Z] = wheel.gradient_x, wheel.gradient_y, -1.0
            row[LEAN_X] = wheel.x + wheel.hub_lever - height * (body.tilt_x + wheel.gradient_x)
            row[LEAN_Y] = wheel.y - height * (body.tilt_y + wheel.gradient_y)
            row[YAW] = _climb_per_turn(model, state, number)
            add_square(scratch.form, row, dt * work.gain)


@kernel
def _climb_per_turn(model: Model, state: PhysicsState, number: int) -> float:
    """What yaw adds to a wheel's sink: p x its gradient against its body's plane."""
    place, wheel = model.wheels[number], state.wheels[number]
    body = state.bodies[place.body]
    return (wheel.gradient_y + body.swing_x) * place.x - (wheel.gradient_x - body.swing_y) * place.y


@entry_point
def springs_agree(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> bool:
    """Set each `trial_press`, and say whether the wheels taken to be down are those that are."""
    agree = True
    for index in range(len(model.bodies)):
        fixed, trial = model.bodies[index], scratch.bodies[index]
        rounding = TOLERANCE * state.bodies[index].mass * model.constants.gravity_z
        for number in range(fixed.first_wheel, fixed.end_wheel):
            wheel, work = state.wheels[number], scratch.wheels[number]
            sinking = (
                wheel.x + wheel.hub_lever
            ) * trial.trial_lean_x + wheel.y * trial.trial_lean_y
            if model.constants.has_terrain:
                sinking += wheel.gradient_x * trial.trial_x + wheel.gradient_y * trial.trial_y
                sinking += _climb_per_turn(model, state, number) * trial.trial_w
            change = dt * (sinking - trial.trial_z)
            work.trial_press = press = work.coast_press + work.gain * change
            work.mean_sink_rate = 0.5 * (work.sink_rate + work.coast_sink_rate + change)
            agree &= press > -rounding if wheel.press > 0.0 else press < rounding
    return agree


@kernel
def spring_gradient(wheel: WheelState, work: WheelScratch, fraction: float) -> float:
    """Its part of `contact.line_gradient`: (true force - linearised force) Δṡ."""
    way = work.trial_press - wheel.press
    linear = work.trial_press if wheel.press > 0.0 else 0.0
    return (max(wheel.press + fraction * way, 0.0) - linear) * way / work.gain
