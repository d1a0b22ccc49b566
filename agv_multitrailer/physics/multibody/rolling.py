"""The usual step, in which every wheel rolls on and grips. It is several times quicker.

The tyre law is then linear, so one sweep solves it. Whether that was so is checked afterwards;
if not, `contact` solves the step in full.
"""

from __future__ import annotations

import math

from ...kernels import entry_point, kernel
from ...vehicle.model import CASTER, Model
from ..motion import flushed
from ..scratch import Scratch
from ..state import PhysicsState
from .chain import solve_chain
from .inertia import set_tyres
from .joint import joints_agree, linearise_joints, move_bodies
from .suspension import springs_agree
from .tyre import LEAST_GRIP, RIGID_SLIP, axle_drag, slip_law

SLOWEST = 0.01  # m/s
KEPT_SPEED = 0.95  # of each wheel's, through the step
LIGHT_DRAG = 0.1  # of its load; up to it, a caster's drag can point as it did a step ago
MOST_USAGE = 0.9  # of its grip in the last step, for this to be tried
LOAD_TOLERANCE = 0.02  # of a wheel's load; short of the grip's limit, it only sets slip and drag


@entry_point
def solve_rolling(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> bool:
    """One Newton step. False if a wheel slows sharply, lifts or lands, or a joint is hit."""
    linearise_joints(model, state, scratch)
    for index in range(len(model.bodies)):
        if not _sum_wheels(model, state, scratch, index, dt):
            return False
    solve_chain(model, state, scratch, dt)
    rolls_on = joints_agree(model, state, scratch, dt) & springs_agree(model, state, scratch, dt)
    move_bodies(model, state, scratch, 1.0)
    for index in range(len(model.bodies)):
        rolls_on &= _move_wheels(model, state, scratch, index, dt)
    return rolls_on


@kernel
def _sum_wheels(model: Model, state: PhysicsState, scratch: Scratch, index: int, dt: float) -> bool:
    """Sum F_x = drive - drag and F_y = -N (v_y - offset) / (k2 |v_x|) over a body's wheels."""
    fixed, work, brake = model.bodies[index], scratch.bodies[index], state.train.brake
    yy = yw = ww = push_x = push_y = push_w = 0.0
    for number in range(fixed.first_wheel, fixed.end_wheel):
        place, wheel, tyre = model.wheels[number], state.wheels[number], scratch.wheels[number]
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
            compliance, tyre.side_offset = slip_law(
                wheel, grip_x, grip_y, max(wheel.lateral_slip, RIGID_SLIP), speed, dt
            )
            force_x = wheel.drive_force - math.copysign(drag, velocity_x)
            tyre.side_damping = slope = load * grip_y * grip_y / compliance
            yy, yw, ww = yy + slope, yw + x * slope, ww + x * x * slope
            force_y = slope * tyre.side_offset
            push_y, push_w = push_y + force_y, push_w + x * force_y
        wheel.force_x, wheel.drag = force_x, drag
        push_x, push_w = push_x + force_x, push_w - place.y * force_x
    rate = state.bodies[index].yaw_rate
    push_y, push_w = push_y - yy * work.coast_y - yw * rate, push_w - yw * work.coast_y - ww * rate
    set_tyres(work, (0.0, 0.0, dt * yy, 0.0, dt * yw, dt * ww), (push_x, push_y, push_w))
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
        place, wheel, tyre = model.wheels[number], state.wheels[number], scratch.wheels[number]
        old, x, y = wheel.velocity_x, forward - rate * place.y, flushed(leftward + rate * place.x)
        rolls_on &= x * old > KEPT_SPEED * old * old
        wheel.velocity_x, wheel.velocity_y, wheel.press = x, y, tyre.trial_press
        if place.kind != CASTER:
            wheel.force_y = tyre.side_damping * (tyre.side_offset - y)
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
