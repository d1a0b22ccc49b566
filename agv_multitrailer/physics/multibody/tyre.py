"""The force of the floor on one wheel.

A wheel has no mass, so its axle fixes the lengthwise force to the drive force, give or take dry
friction (rolling resistance and brake). The floor bounds the force by the friction ellipse. Inside
both bounds, force opposes velocity by the paper's slip law.
"""

from __future__ import annotations

import math

from ...kernels import clamp, feature, kernel
from ...kernels.lanes import (
    any_lane,
    blocks,
    groups,
    lanes,
    negated,
    where,
)
from ...vehicle.model import CASTER, Model, Wheel
from ..scratch import Scratch, WheelScratch
from ..state import BodyState, PhysicsState, Train, WheelState
from .quadratic import turned_matrix

RIGID_SLIP = 1e-6  # stands in for a slip coefficient of 0
CASTER_SLIP = 0.3  # only rounds off a caster's stop
SWIVEL_SLIP = 0.02  # rad; a caster with trail meets all its friction beyond this angle
SECOND_ORDER = 1.5  # the weight of the newest force in BDF2
LEAST_GRIP = 1e-9
CREEP = 1e-7  # m/s²; times the step, the speed at which a standing wheel feels a force of its load


@kernel
def axle_drag(model: Model, wheel: WheelState, brake_force: float, speed: float) -> float:
    """All that resists a wheel's rolling, at the floor: f N + brake + (dry + viscous v / r) / r."""
    drag = wheel.rolling_resistance * wheel.load + brake_force
    if model.constants.has_axle_friction:
        torque = wheel.dry_friction + wheel.viscous_friction * speed / wheel.radius
        drag += where(torque > 0.0, torque / wheel.radius, 0.0)
    return drag


@kernel
def prepare_tyres(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """Fix each wheel's law for this step, at its present load and rolling speed."""
    for number in range(0 if model.constants.is_plain else len(model.wheels)):
        wheel = state.wheels[number]
        if wheel.is_special:
            load = max(wheel.load, 1.0) if wheel.is_at_wall else wheel.load
            wheel.least_climb, wheel.most_climb = load * wheel.fall_ahead, load * wheel.fall_behind
            wheel.climb_y = wheel.load * wheel.fall_across
        if model.wheels[number].steer_arm != 0.0:
            steer_wheel(model, state, number, dt)
    for block in blocks(model.bodies):
        body = lanes(state.bodies, block)
        for group in groups(model.wheels, block):
            fixed, wheel = lanes(model.wheels, group), lanes(state.wheels, group)
            _prepare_tyre(model, state.train, body, fixed, wheel, lanes(scratch.wheels, group), dt)


@kernel
def _prepare_tyre(
    model: Model,
    train: Train,
    body: BodyState,
    fixed: Wheel,
    wheel: WheelState,
    work: WheelScratch,
    dt: float,
) -> None:
    """A caster slides every way, against its own drag."""
    forward = body.cos_yaw * body.velocity_x + body.sin_yaw * body.velocity_y
    speed, across = forward - body.yaw_rate * fixed.y, 0.0
    if any_lane(wheel.is_special):
        leftward = body.cos_yaw * body.velocity_y - body.sin_yaw * body.velocity_x
        speed, across = in_wheel_axes(wheel, speed, leftward + body.yaw_rate * fixed.x)
    speed, is_caster, load = abs(speed), fixed.kind == CASTER, max(wheel.load, LEAST_GRIP)
    wheel.drag = drag = axle_drag(model, wheel, train.brake * fixed.brake_force, speed)
    light = min(drag / load, wheel.friction)
    work.grip_x = grip_x = max(where(is_caster, light, wheel.friction), LEAST_GRIP)
    work.grip_y = grip_y = max(where(is_caster, light, wheel.lateral_friction), LEAST_GRIP)
    least, most = (
        (wheel.drive_force - drag) / (grip_x * load),
        (wheel.drive_force + drag) / (grip_x * load),
    )
    work.least_pull = where(is_caster, -1.0, clamp(least, -1.0, 1.0))
    work.most_pull = where(is_caster, 1.0, clamp(most, -1.0, 1.0))
    slip = where(train.is_settling, RIGID_SLIP, max(wheel.lateral_slip, RIGID_SLIP))
    slip = where(is_caster, CASTER_SLIP, slip)
    work.compliance, lead = slip_law(wheel, grip_x, grip_y, slip, speed, dt)
    work.side_offset = lead / (grip_y * grip_y)
    work.free_slip = where(train.is_settling, 0.0, 0.5 * fixed.steering_play * speed)
    work.is_swivelling = swivels = fixed.trail > 0.0
    if any_lane(swivels):
        spare = math.sqrt(max(wheel.friction * wheel.friction - grip_x * grip_x, 0.0))
        work.grip_y = where(swivels, min(fixed.swivel_drag, spare), grip_y)
        compliance = SWIVEL_SLIP * (speed + abs(across)) + CREEP * dt
        work.compliance = where(swivels, compliance, work.compliance)


@kernel
def slip_law(
    wheel: WheelState, grip_x: float, grip_y: float, slip: float, speed: float, dt: float
) -> tuple[float, float]:
    """The compliance and the lead in F_y / N = (lead - grip_y² v_y) / compliance.

    The slip at the end of the step answers to the force then, which the second-order backward
    difference formula (BDF2) takes as 1.5 F - 0.5 F_last. With F alone, sway would be damped away.
    """
    # The cap makes sure that a rolling wheel always feels all of its drag.
    steady, widest = min(grip_y * grip_y * slip, 0.9 * grip_x), max(grip_x, grip_y)
    softness = where(wheel.has_grip, min(SECOND_ORDER * steady, 0.9 * grip_x), steady)
    lead = wheel.side_ratio * (softness - steady) * speed
    return softness * speed + CREEP * dt * widest * widest, lead


@kernel
def keep_for_next_step(model: Model, state: PhysicsState, scratch: Scratch) -> None:
    """F_y / N of each wheel that grips, for `slip_law`; and the new loads, if they have settled."""
    for block in blocks(model.bodies):
        for group in groups(model.wheels, block):
            place, wheel = lanes(model.wheels, group), lanes(state.wheels, group)
            rolls = place.exists & (place.kind != CASTER)
            if any_lane(rolls):
                wheel.has_grip = grips = rolls & (wheel.usage < 1.0) & (wheel.load > 0.0)
                side = wheel.force_y if model.constants.is_plain else traction(wheel)[1]
                wheel.side_ratio = where(grips, side / where(grips, wheel.load, 1.0), 0.0)
            if state.train.has_new_loads:
                wheel.load = lanes(scratch.wheels, group).new_load


@feature
def steer_wheel(model: Model, state: PhysicsState, index: int, dt: float) -> None:
    """Ackermann steering at the end of the step: tan δ = arm sin θ / (base cos θ - y sin θ)."""
    fixed, wheel = model.wheels[index], state.wheels[index]
    joint = state.bodies[fixed.body]
    turn = 0.5 * dt * (state.bodies[fixed.body - 1].mid_rate - joint.mid_rate)
    cos, sin = joint.turn_cos + turn * joint.turn_sin, turn * joint.turn_cos - joint.turn_sin
    x, y = model.bodies[fixed.body].steer_base * cos - fixed.y * sin, fixed.steer_arm * sin
    size = math.sqrt(x * x + y * y)
    wheel.steer_cos, wheel.steer_sin = x / size, y / size


@kernel
def in_wheel_axes(wheel: WheelState, x: float, y: float) -> tuple[float, float]:
    """A vector in the body's axes, turned by minus the wheel's steering angle."""
    return wheel.steer_cos * x + wheel.steer_sin * y, wheel.steer_cos * y - wheel.steer_sin * x


@kernel
def tyre_force(
    wheel: WheelState, work: WheelScratch, velocity_x: float, velocity_y: float
) -> tuple[float, float, float, float, float, float]:
    """Force x and y, friction usage, and minus the force's derivatives xx, xy and yy."""
    along, across, beyond = velocity_x, velocity_y, velocity_y
    is_special = wheel.is_special
    if any_lane(is_special):  # which changes nothing for the plain wheels beside it
        along, across = in_wheel_axes(wheel, velocity_x, velocity_y)
        beyond = across - clamp(across, -work.free_slip, work.free_slip)
    x, y, usage, xx, xy, yy = _force_in_wheel_axes(
        work, wheel.load, along, beyond - work.side_offset
    )
    if any_lane(is_special):
        swivels, is_free = work.is_swivelling, abs(across) < work.free_slip
        xy, yy = where(swivels | is_free, 0.0, xy), where(is_free, 0.0, yy)
        if any_lane(swivels):
            dry_x, dry_xx = _dry_friction(work.grip_x * wheel.load, along, work.compliance)
            dry_y, dry_yy = _dry_friction(work.grip_y * wheel.load, across, work.compliance)
            x, xx = where(swivels, dry_x, x), where(swivels, dry_xx, xx)
            y, yy = where(swivels, dry_y, y), where(swivels, dry_yy, yy)
        cos, sin = wheel.steer_cos, wheel.steer_sin
        x -= wheel.motor_damping * (along - wheel.motor_speed)
        xx, xy, yy = turned_matrix(xx + wheel.motor_damping, xy, yy, cos, sin)
        climb, slope = climbing_force(wheel, velocity_x)
        climb_x, climb_y = where(is_special, climb, 0.0), where(is_special, wheel.climb_y, 0.0)
        x, y = cos * x - sin * y + climb_x, sin * x + cos * y + climb_y
        xx += where(is_special, slope, 0.0)
    return x, y, usage, xx, xy, yy


@kernel
def _dry_friction(most: float, velocity: float, width: float) -> tuple[float, float]:
    """Coulomb's -most sign(v), made linear within ±width; and minus its derivative."""
    is_slow = abs(velocity) < width
    force = where(is_slow, -most * velocity / width, -math.copysign(most, velocity))
    return force, where(is_slow, most / width, 0.0)


@kernel
def climbing_force(wheel: WheelState, velocity_x: float) -> tuple[float, float]:
    """The forward push of a wall or of an edge's foot, which holds as dry friction does.

    It takes no grip. Also gives minus its derivative.
    """
    least, most = wheel.least_climb, wheel.most_climb
    wanted = clamp(0.0, least, most) - wheel.climb_stiffness * velocity_x
    is_held = (least < wanted) & (wanted < most)
    return clamp(wanted, least, most), where(is_held, wheel.climb_stiffness, 0.0)


@kernel
def traction(wheel: WheelState) -> tuple[float, float]:
    """The part of the floor's force that friction gives, along and across the wheel."""
    is_special = wheel.is_special
    if not any_lane(is_special):
        return wheel.force_x, wheel.force_y
    climb, _ = climbing_force(wheel, wheel.velocity_x)
    along, across = in_wheel_axes(wheel, wheel.force_x - climb, wheel.force_y - wheel.climb_y)
    return where(is_special, along, wheel.force_x), where(is_special, across, wheel.force_y)


@kernel
def _force_in_wheel_axes(
    work: WheelScratch, load: float, velocity_x: float, velocity_y: float
) -> tuple[float, float, float, float, float, float]:
    """The slip law's force, projected onto the friction ellipse and the axle's bounds."""
    grip_x, grip_y, stiffness = work.grip_x, work.grip_y, 1.0 / work.compliance
    # In units of the friction ellipse, the force is the allowed point nearest to this one.
    wanted_x, wanted_y = -grip_x * velocity_x * stiffness, -grip_y * velocity_y * stiffness
    least, most = work.least_pull, work.most_pull
    x, y = clamp(wanted_x, least, most), wanted_y
    usage = math.sqrt(x * x + y * y)
    grips = usage < 1.0
    xx = where(grips & (least < wanted_x) & (wanted_x < most), stiffness, 0.0)
    xy, yy = 0.0, where(grips, stiffness, 0.0)
    if any_lane(negated(grips)):
        size = max(math.sqrt(wanted_x * wanted_x + wanted_y * wanted_y), 1.0)
        slide_x, slide_y = wanted_x / size, wanted_y / size
        # It is locked and slides; or it turns, with only the rest of the ellipse for side force.
        is_locked = negated(grips) & (least <= slide_x) & (slide_x <= most)
        x, usage = where(grips, x, clamp(slide_x, least, most)), min(usage, 1.0)
        rest = math.copysign(math.sqrt(max(1.0 - x * x, 0.0)), wanted_y)
        y = where(grips, y, where(is_locked, slide_y, rest))
        softer = where(is_locked, stiffness / size, 0.0)
        xx, xy, yy = xx + y * y * softer, -x * y * softer, yy + x * x * softer
    limit_x, limit_y = load * grip_x, load * grip_y
    xx, xy, yy = xx * limit_x * grip_x, xy * limit_x * grip_y, yy * limit_y * grip_y
    return limit_x * x, limit_y * y, usage, xx, xy, yy


@kernel
def unused_force(wheel: WheelState) -> float:
    """Above 0 the wheel spins, at 0 it rolls, and below 0 its drag holds it still."""
    unused = abs(wheel.drive_force - traction(wheel)[0]) - wheel.drag
    return unused if abs(unused) > 1e-9 * (wheel.load + abs(wheel.drive_force)) else 0.0
