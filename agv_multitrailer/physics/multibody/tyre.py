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
    where,
)
from ...vehicle.model import CASTER, Model
from ..scratch import Scratch, WheelScratch
from ..state import PhysicsState, WheelState
from .quadratic import turned_matrix

RIGID_SLIP = 1e-6  # stands in for a slip coefficient of 0
CASTER_SLIP = 0.3  # only rounds off a caster's stop
SWIVEL_SLIP = 0.02  # rad; a caster with trail meets all its friction beyond this angle
SECOND_ORDER = 1.5  # the weight of the newest force in BDF2
LEAST_GRIP = 1e-9
CREEP = 1e-7  # m/s²; times the step, the speed at which a standing wheel feels a force of its load


@kernel
def axle_drag(wheel: WheelState, brake_force: float, speed: float) -> float:
    """All that resists a wheel's rolling, at the floor: f N + brake + (dry + viscous v / r) / r."""
    drag = wheel.rolling_resistance * wheel.load + brake_force
    is_stiff = (wheel.dry_friction > 0.0) | (wheel.viscous_friction > 0.0)
    if any_lane(is_stiff):
        torque = wheel.dry_friction + wheel.viscous_friction * speed / wheel.radius
        drag += where(is_stiff, torque / wheel.radius, 0.0)
    return drag


@kernel
def prepare_tyres(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """Fix each wheel's law for this step, at its present load and rolling speed."""
    brake = state.train.brake
    for index in range(len(model.wheels)):
        fixed, wheel, work = model.wheels[index], state.wheels[index], scratch.wheels[index]
        body = state.bodies[fixed.body]
        forward = body.cos_yaw * body.velocity_x + body.sin_yaw * body.velocity_y
        speed = forward - body.yaw_rate * fixed.y
        if wheel.is_special:
            load = max(wheel.load, 1.0) if wheel.is_at_wall else wheel.load
            wheel.least_climb, wheel.most_climb = load * wheel.fall_ahead, load * wheel.fall_behind
            wheel.climb_y = wheel.load * wheel.fall_across
        if fixed.steer_arm != 0.0:
            steer_wheel(model, state, index, dt)
        across = 0.0
        if wheel.is_special:
            leftward = body.cos_yaw * body.velocity_y - body.sin_yaw * body.velocity_x
            speed, across = in_wheel_axes(wheel, speed, leftward + body.yaw_rate * fixed.x)
        speed = abs(speed)
        wheel.drag = axle_drag(wheel, brake * fixed.brake_force, speed)
        if fixed.kind == CASTER:
            drag = wheel.drag / max(wheel.load, LEAST_GRIP)
            grip_x = grip_y = max(min(drag, wheel.friction), LEAST_GRIP)
            slip = CASTER_SLIP
            work.least_pull, work.most_pull = -1.0, 1.0
        else:
            grip_x = max(wheel.friction, LEAST_GRIP)
            grip_y = max(wheel.lateral_friction, LEAST_GRIP)
            slip = RIGID_SLIP if state.train.is_settling else max(wheel.lateral_slip, RIGID_SLIP)
            grip = grip_x * max(wheel.load, LEAST_GRIP)
            work.least_pull = clamp((wheel.drive_force - wheel.drag) / grip, -1.0, 1.0)
            work.most_pull = clamp((wheel.drive_force + wheel.drag) / grip, -1.0, 1.0)
        work.grip_x, work.grip_y = grip_x, grip_y
        work.compliance, lead = slip_law(wheel, grip_x, grip_y, slip, speed, dt)
        work.side_offset = lead / (grip_y * grip_y)
        work.free_slip = 0.0 if state.train.is_settling else 0.5 * fixed.steering_play * speed
        work.is_swivelling = fixed.trail > 0.0
        if work.is_swivelling:
            spare = math.sqrt(max(wheel.friction * wheel.friction - grip_x * grip_x, 0.0))
            work.grip_y = min(fixed.swivel_drag, spare)
            work.compliance = SWIVEL_SLIP * (speed + abs(across)) + CREEP * dt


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
def note_side_forces(model: Model, state: PhysicsState) -> None:
    """Keep F_y / N of each wheel that grips, for `slip_law` in the next step."""
    for block in blocks(model.bodies):
        for group in groups(model.wheels, block):
            place, wheel = lanes(model.wheels, group), lanes(state.wheels, group)
            rolls = place.exists & (place.kind != CASTER)
            if any_lane(rolls):
                wheel.has_grip = grips = rolls & (wheel.usage < 1.0) & (wheel.load > 0.0)
                ratio = traction(wheel)[1] / where(grips, wheel.load, 1.0)
                wheel.side_ratio = where(grips, ratio, 0.0)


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
    along, across = velocity_x, velocity_y
    if wheel.is_special:
        along, across = in_wheel_axes(wheel, velocity_x, velocity_y)
    beyond = across - clamp(across, -work.free_slip, work.free_slip) if wheel.is_special else across
    x, y, usage, xx, xy, yy = _force_in_wheel_axes(
        work, wheel.load, along, beyond - work.side_offset
    )
    if wheel.is_special:
        if work.is_swivelling:
            x, xx = _dry_friction(work.grip_x * wheel.load, along, work.compliance)
            y, yy = _dry_friction(work.grip_y * wheel.load, across, work.compliance)
            xy = 0.0
        elif abs(across) < work.free_slip:
            xy = yy = 0.0
        cos, sin = wheel.steer_cos, wheel.steer_sin
        x -= wheel.motor_damping * (along - wheel.motor_speed)
        xx, xy, yy = turned_matrix(xx + wheel.motor_damping, xy, yy, cos, sin)
        climb, slope = climbing_force(wheel, velocity_x)
        x, y, xx = cos * x - sin * y + climb, sin * x + cos * y + wheel.climb_y, xx + slope
    return x, y, usage, xx, xy, yy


@kernel
def _dry_friction(most: float, velocity: float, width: float) -> tuple[float, float]:
    """Coulomb's -most sign(v), made linear within ±width; and minus its derivative."""
    if abs(velocity) < width:
        return -most * velocity / width, most / width
    return -math.copysign(most, velocity), 0.0


@kernel
def climbing_force(wheel: WheelState, velocity_x: float) -> tuple[float, float]:
    """The forward push of a wall or of an edge's foot, which holds as dry friction does.

    It takes no grip. Also gives minus its derivative.
    """
    least, most = wheel.least_climb, wheel.most_climb
    wanted = _within(0.0, least, most) - wheel.climb_stiffness * velocity_x
    is_held = (least < wanted) & (wanted < most)
    return _within(wanted, least, most), where(is_held, wheel.climb_stiffness, 0.0)


@kernel
def _within(value: float, low: float, high: float) -> float:
    """`clamp`, also for lanes."""
    return where(value < low, low, min(value, high))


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
    x, y = clamp(wanted_x, work.least_pull, work.most_pull), wanted_y
    xx = xy = yy = 0.0
    usage = math.sqrt(x * x + y * y)
    if usage < 1.0:  # gripping
        xx = stiffness if work.least_pull < wanted_x < work.most_pull else 0.0
        yy = stiffness
    else:
        usage = 1.0
        size = max(math.sqrt(wanted_x * wanted_x + wanted_y * wanted_y), 1.0)
        x, y = wanted_x / size, wanted_y / size
        if work.least_pull <= x <= work.most_pull:  # locked and sliding
            stiffness /= size
            xx, xy, yy = y * y * stiffness, -x * y * stiffness, x * x * stiffness
        else:  # turning, with only the rest of the ellipse left for side force
            x = clamp(x, work.least_pull, work.most_pull)
            y = math.copysign(math.sqrt(1.0 - x * x), wanted_y)
    limit_x, limit_y = load * grip_x, load * grip_y
    xx, xy, yy = xx * limit_x * grip_x, xy * limit_x * grip_y, yy * limit_y * grip_y
    return limit_x * x, limit_y * y, usage, xx, xy, yy


@kernel
def unused_force(wheel: WheelState) -> float:
    """Above 0 the wheel spins, at 0 it rolls, and below 0 its drag holds it still."""
    unused = abs(wheel.drive_force - traction(wheel)[0]) - wheel.drag
    return unused if abs(unused) > 1e-9 * (wheel.load + abs(wheel.drive_force)) else 0.0
