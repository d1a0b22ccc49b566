"""The force of the floor on one wheel.

A wheel has no mass, so its axle fixes the lengthwise force to the drive force, give or take dry
friction (rolling resistance and brake). The floor bounds the force by the friction ellipse. Inside
both bounds, force opposes velocity by the paper's slip law.
"""

from __future__ import annotations

import math

from ...kernels import clamp, feature, kernel
from ...vehicle.model import CASTER, Model
from ..scratch import Scratch, WheelScratch
from ..state import PhysicsState, WheelState
from .chain import turned_matrix

RIGID_SLIP = 1e-6  # stands in for a slip coefficient of 0
CASTER_SLIP = 0.3  # only rounds off a caster's stop
LEAST_GRIP = 1e-9
CREEP = 1e-7  # m/s²; times the step, the speed at which a standing wheel feels a force of its load


@kernel
def axle_drag(wheel: WheelState, brake_force: float, speed: float) -> float:
    """All that resists a wheel's rolling, as a force at the floor."""
    drag = wheel.rolling_resistance * wheel.load + brake_force
    if wheel.dry_friction > 0.0 or wheel.viscous_friction > 0.0:
        drag += (wheel.dry_friction + wheel.viscous_friction * speed / wheel.radius) / wheel.radius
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
            leftward = body.cos_yaw * body.velocity_y - body.sin_yaw * body.velocity_x
            speed, _ = in_wheel_axes(wheel, speed, leftward + body.yaw_rate * fixed.x)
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
            slip = max(wheel.lateral_slip, RIGID_SLIP)
            grip = grip_x * max(wheel.load, LEAST_GRIP)
            work.least_pull = clamp((wheel.drive_force - wheel.drag) / grip, -1.0, 1.0)
            work.most_pull = clamp((wheel.drive_force + wheel.drag) / grip, -1.0, 1.0)
        work.grip_x, work.grip_y = grip_x, grip_y
        work.compliance = compliance_of(grip_x, grip_y, slip, speed, dt)


@kernel
def compliance_of(grip_x: float, grip_y: float, slip: float, speed: float, dt: float) -> float:
    # The cap makes sure that a rolling wheel always feels all of its drag.
    softness, widest = min(grip_y * grip_y * slip, 0.9 * grip_x), max(grip_x, grip_y)
    return softness * speed + CREEP * dt * widest * widest


@feature
def steer_wheel(model: Model, state: PhysicsState, index: int, dt: float) -> None:
    """Point a wheel as an ideal linkage would at the end of the step."""
    fixed, wheel = model.wheels[index], state.wheels[index]
    joint = state.bodies[fixed.body]
    turn = 0.5 * dt * (state.bodies[fixed.body - 1].mid_rate - joint.mid_rate)
    cos, sin = joint.turn_cos + turn * joint.turn_sin, turn * joint.turn_cos - joint.turn_sin
    x, y = model.bodies[fixed.body].steer_base * cos - fixed.y * sin, fixed.steer_arm * sin
    size = math.sqrt(x * x + y * y)
    wheel.steer_cos, wheel.steer_sin = x / size, y / size


@kernel
def in_wheel_axes(wheel: WheelState, x: float, y: float) -> tuple[float, float]:
    return wheel.steer_cos * x + wheel.steer_sin * y, wheel.steer_cos * y - wheel.steer_sin * x


@kernel
def tyre_force(
    wheel: WheelState, work: WheelScratch, velocity_x: float, velocity_y: float
) -> tuple[float, float, float, float, float, float]:
    """Force x and y, friction usage, and minus the force's derivatives xx, xy and yy."""
    along, across = velocity_x, velocity_y
    if wheel.is_special:
        along, across = in_wheel_axes(wheel, velocity_x, velocity_y)
    x, y, usage, xx, xy, yy = _force_in_wheel_axes(work, wheel.load, along, across)
    if wheel.is_special:
        cos, sin = wheel.steer_cos, wheel.steer_sin
        x -= wheel.motor_damping * (along - wheel.motor_speed)
        xx, xy, yy = turned_matrix(xx + wheel.motor_damping, xy, yy, cos, sin)
        climb, slope = climbing_force(wheel, velocity_x)
        x, y, xx = cos * x - sin * y + climb, sin * x + cos * y + wheel.climb_y, xx + slope
    return x, y, usage, xx, xy, yy


@kernel
def climbing_force(wheel: WheelState, velocity_x: float) -> tuple[float, float]:
    """The relief's forward push, which takes no friction, and minus its derivative."""
    wanted = clamp(0.0, wheel.least_climb, wheel.most_climb) - wheel.climb_stiffness * velocity_x
    is_held = wheel.least_climb < wanted < wheel.most_climb
    return clamp(
        wanted, wheel.least_climb, wheel.most_climb
    ), wheel.climb_stiffness if is_held else 0.0


@kernel
def traction(wheel: WheelState) -> tuple[float, float]:
    """The part of the floor's force that friction gives, along and across the wheel."""
    if not wheel.is_special:
        return wheel.force_x, wheel.force_y
    climb, _ = climbing_force(wheel, wheel.velocity_x)
    return in_wheel_axes(wheel, wheel.force_x - climb, wheel.force_y - wheel.climb_y)


@kernel
def _force_in_wheel_axes(
    work: WheelScratch, load: float, velocity_x: float, velocity_y: float
) -> tuple[float, float, float, float, float, float]:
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
