"""The usual step, in which every wheel rolls on and grips. It is several times quicker.

The tyre law is then linear, so one sweep solves it. Whether that was so is checked afterwards;
if not, `contact` solves the step in full.
"""

from __future__ import annotations

import math

from ...kernels import entry_point, kernel
from ...vehicle.model import CASTER, Model
from ...world.world import World
from ..scratch import Scratch
from ..state import PhysicsState
from .chain import gather, set_inertia, solve_chain
from .joint import flushed, joints_agree, linearise_joints, move_bodies
from .steadiness import is_steady
from .tyre import LEAST_GRIP, RIGID_SLIP, axle_drag, compliance_of

SLOWEST = 0.01  # m/s
KEPT_SPEED = 0.95  # of each wheel's, through the step
SAME_SPEED = 1e-5
LIGHT_DRAG = 0.1  # of its load; up to it, a caster's drag can point as it did a step ago
MOST_USAGE = 0.9  # of its grip in the last step, for this to be tried
LOAD_TOLERANCE = 0.02  # of a wheel's load; short of the grip's limit, it only sets slip and drag


@entry_point
def solve_rolling(
    model: Model, world: World, state: PhysicsState, scratch: Scratch, dt: float
) -> bool:
    """Set accelerations and wheel forces. False if a wheel slows sharply, or a joint is hit."""
    train = state.train
    may_reuse = train.is_unchanged and train.has_notes and train.brake == train.noted_brake
    linearise_joints(model, state, scratch)
    for index in range(len(model.bodies) - 1, -1, -1):
        body, work, memory = state.bodies[index], scratch.bodies[index], state.steady[index]
        keeps_speed = abs(work.coast_x - memory.summed_speed) < SAME_SPEED * abs(work.coast_x)
        work.is_reused = may_reuse and keeps_speed and index > 1  # a trailer, cruising
        if not (work.is_reused or _sum_wheels(model, state, scratch, index, dt)):
            return False
        yy, yw, ww = memory.sum_yy, memory.sum_yw, memory.sum_ww
        push_y = memory.sum_y - yy * work.coast_y - yw * body.yaw_rate
        push_w = memory.sum_w - yw * work.coast_y - ww * body.yaw_rate
        set_inertia(
            body, work, (0.0, 0.0, dt * yy, 0.0, dt * yw, dt * ww), (memory.sum_x, push_y, push_w)
        )
        gather(model, state, scratch, index, dt)
    solve_chain(model, state, scratch, dt)
    rolls_on = joints_agree(model, state, scratch, dt)
    move_bodies(model, state, scratch, 1.0)
    train.is_unchanged = is_steady(model, world, state)
    for index in range(len(model.bodies)):
        if not (train.is_unchanged and scratch.bodies[index].is_reused):
            rolls_on &= _move_wheels(model, state, scratch, index, dt)
    return rolls_on


@kernel
def _sum_wheels(model: Model, state: PhysicsState, scratch: Scratch, index: int, dt: float) -> bool:
    """A body's wheel forces that do not depend on its motion, and their sideways damping."""
    fixed, work, brake = model.bodies[index], scratch.bodies[index], state.train.brake
    memory = state.steady[index]
    yy = yw = ww = push_x = push_y = push_w = 0.0
    for number in range(fixed.first_wheel, fixed.end_wheel):
        place, wheel = model.wheels[number], state.wheels[number]
        x, load, velocity_x = place.x, wheel.load, wheel.velocity_x
        speed = abs(velocity_x)
        drag = axle_drag(wheel, brake * place.brake_force, speed)
        if place.kind == CASTER:
            if speed < SLOWEST or drag > min(LIGHT_DRAG, wheel.friction) * load:
                return False
            per_speed = -drag / math.sqrt(speed * speed + wheel.velocity_y * wheel.velocity_y)
            force_x, force_y = per_speed * velocity_x, per_speed * wheel.velocity_y
            wheel.force_y, push_y, push_w = force_y, push_y + force_y, push_w + x * force_y
        else:
            if speed < SLOWEST or wheel.usage > MOST_USAGE:
                return False
            grip_x = max(wheel.friction, LEAST_GRIP)
            grip_y = max(wheel.lateral_friction, LEAST_GRIP)
            compliance = compliance_of(
                grip_x, grip_y, max(wheel.lateral_slip, RIGID_SLIP), speed, dt
            )
            force_x = wheel.drive_force - math.copysign(drag, velocity_x)
            wheel.side_damping = slope = load * grip_y * grip_y / compliance
            yy, yw, ww = yy + slope, yw + x * slope, ww + x * x * slope
        wheel.force_x, wheel.drag = force_x, drag
        push_x, push_w = push_x + force_x, push_w - place.y * force_x
    memory.sum_yy, memory.sum_yw, memory.sum_ww = yy, yw, ww
    memory.sum_x, memory.sum_y, memory.sum_w, memory.summed_speed = (
        push_x,
        push_y,
        push_w,
        work.coast_x,
    )
    return True


@kernel
def _move_wheels(
    model: Model, state: PhysicsState, scratch: Scratch, index: int, dt: float
) -> bool:
    """Give a body's wheels their new velocities and side forces. True if all keep their speed."""
    fixed, work, rolls_on = model.bodies[index], scratch.bodies[index], True
    rate = state.bodies[index].yaw_rate + dt * work.trial_w
    forward, leftward = work.coast_x + dt * work.trial_x, work.coast_y + dt * work.trial_y
    for number in range(fixed.first_wheel, fixed.end_wheel):
        place, wheel = model.wheels[number], state.wheels[number]
        old, x, y = wheel.velocity_x, forward - rate * place.y, flushed(leftward + rate * place.x)
        rolls_on &= x * old > KEPT_SPEED * old * old
        wheel.velocity_x, wheel.velocity_y = x, y
        if place.kind != CASTER:
            wheel.force_y = -wheel.side_damping * y
    return rolls_on


@kernel
def still_grips(model: Model, state: PhysicsState, scratch: Scratch) -> tuple[bool, bool]:
    """Whether every wheel grips at its new load, and whether those loads are near the old ones."""
    grips = is_near = True
    for number in range(len(model.wheels)):
        wheel, load = state.wheels[number], scratch.wheels[number].new_load
        is_near &= abs(load - wheel.load) <= LOAD_TOLERANCE * load
        if model.wheels[number].kind != CASTER:
            x, y = wheel.force_x * wheel.lateral_friction, wheel.force_y * wheel.friction
            used, grip = math.sqrt(x * x + y * y), wheel.friction * wheel.lateral_friction * load
            grips &= used < grip
            wheel.usage = used / grip if used < grip else 1.0
    return grips, is_near
