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
NUDGE = 1e-4  # rad
TOLERANCE = 1e-9  # of the body's weight


@entry_point
def prepare_wheel_springs(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """Fix each wheel's press for this step: coasting press + gain * the change in ṡ."""
    ahead = lift = 0.0
    for index in range(len(model.bodies) - 1, -1, -1):
        fixed, body, work = model.bodies[index], state.bodies[index], scratch.bodies[index]
        weight = body.mass * model.constants.gravity_z
        if body.lean_y == 0.0 and 0.0 < fixed.roll_stiffness <= weight * body.cm_z:
            body.lean_y = NUDGE  # too soft to stand: exact symmetry must not hold it upright
        if not fixed.is_part_of_next:
            ahead = implicitness(fixed.heave_stiffness, fixed.heave_damping, 1.0 / body.mass, dt)
            lift = _mean_lift(model, state, index)
        body.lift, body.lift_rate = lift, (lift - body.lift) / dt
        predict_lean(body, work, dt)
        work.lean_hold = HOLD * body.mass if body.is_over else 0.0
        work.hold_x = work.lean_hold * work.coast_lean_x / dt
        work.hold_y = work.lean_hold * work.coast_lean_y / dt
        for number in range(fixed.first_wheel, fixed.end_wheel):
            _prepare_spring(model, state, scratch, number, ahead, dt)


@kernel
def rise_of(model: Model, state: PhysicsState, number: int) -> float:
    """Of a wheel over the floor, against its place at rest: z - u · p - the floor's height."""
    wheel, body = state.wheels[number], state.bodies[model.wheels[number].body]
    return body.z - body.lean_x * wheel.x - body.lean_y * wheel.y - wheel.height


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
    known = wheel.gradient_x * wheel.velocity_x + wheel.gradient_y * wheel.velocity_y - body.z_rate
    if model.bodies[fixed.body].is_part_of_next:  # a front axle swivels under a leaning body
        known += wheel.y * body.lean_x * (state.bodies[fixed.body + 1].yaw_rate - body.yaw_rate)
    x, y = wheel.x + wheel.hub_lever, wheel.y
    work.sink_rate = rate = known + x * body.lean_rate_x + y * body.lean_rate_y
    base, work.gain = spring_law(fixed.spring, fixed.damper, sink, rate, ahead, dt)
    work.coast_sink_rate = known + x * coasting.coast_lean_x + y * coasting.coast_lean_y
    work.coast_press = base + work.gain * work.coast_sink_rate + fixed.damper * min(sink, 0.0) / dt
    work.start_x, work.start_y = wheel.velocity_x, wheel.velocity_y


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
    coasting, height = scratch.bodies[index], fixed.joint_height
    for number in range(fixed.first_wheel, fixed.end_wheel):
        place, wheel, work = model.wheels[number], state.wheels[number], scratch.wheels[number]
        if wheel.press > 0.0:
            x, y = (
                coasting.coast_x - body.yaw_rate * place.y,
                coasting.coast_y + body.yaw_rate * place.x,
            )
            row[ONE] = (work.coast_press / work.gain + _climb_rate(wheel, work, x, y)) / dt
            row[X], row[Y], row[Z] = wheel.gradient_x, wheel.gradient_y, -1.0
            row[LEAN_X] = wheel.x + wheel.hub_lever - height * (body.tilt_x + wheel.gradient_x)
            row[LEAN_Y] = wheel.y - height * (body.tilt_y + wheel.gradient_y)
            row[YAW] = wheel.gradient_y * place.x - wheel.gradient_x * place.y
            add_square(scratch.form, row, dt * work.gain)


@kernel
def _climb_rate(wheel: WheelState, work: WheelScratch, x: float, y: float) -> float:
    """What the velocity (x, y) adds to ṡ, against that at the start of the step: gradient · Δv."""
    return wheel.gradient_x * (x - work.start_x) + wheel.gradient_y * (y - work.start_y)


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
            change = dt * (sinking - trial.trial_z)
            if model.constants.has_terrain:
                change += _climb_rate(wheel, work, work.trial_x, work.trial_y)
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
