"""The usual step, in which every wheel rolls on and grips. It is several times quicker.

The tyre law is then linear, so one sweep solves it. Whether that was so is checked afterwards;
if not, `contact` solves the step in full.
"""

from __future__ import annotations

import math

from ...kernels import kernel
from ...kernels.lanes import (
    any_lane,
    blocks,
    groups,
    lanes,
    negated,
    rarely,
    where,
)
from ...vehicle.model import CASTER, Model, Wheel
from ..motion import flushed
from ..scratch import Scratch
from ..state import PhysicsState, WheelState
from .chain import solve_chain
from .inertia import set_tyres
from .joint import joints_agree, linearise_joints, move_bodies
from .seated import seated_press
from .suspension import stays, trial_press
from .tyre import LEAST_GRIP, RIGID_SLIP, axle_drag, slip_law

SLOWEST = 0.01  # m/s
KEPT_SPEED = 0.95  # of each wheel's, through the step
LIGHT_DRAG = 0.1  # of its load; up to it, a caster's drag can point as it did a step ago
MOST_USAGE = 0.9  # of its grip in the last step, for this to be tried
SOLVED, LOADS_MOVED, FAILS = range(3)
LOAD_TOLERANCE = 0.02  # of a wheel's load; short of the grip's limit, it only sets slip and drag


@kernel
def solve_rolling(
    model: Model, state: PhysicsState, scratch: Scratch, dt: float, is_seated: bool
) -> int:
    """One Newton step. It FAILS if a wheel slows sharply, slides or lifts, or a joint is hit."""
    linearise_joints(model, state, scratch)
    for block in blocks(model.bodies):
        if not _sum_wheels(model, state, scratch, block, dt):
            return FAILS
    solve_chain(model, state, scratch, dt, is_seated)
    result = SOLVED if joints_agree(model, state, scratch, dt) else FAILS
    move_bodies(model, state, scratch, 1.0)
    for block in blocks(model.bodies):
        result = max(result, _move_wheels(model, state, scratch, block, dt, is_seated))
    return result


@kernel
def _rolls(place: Wheel) -> bool:
    """Whether it keeps its direction."""
    return place.exists & (place.kind != CASTER)


@kernel
def _sum_wheels(model: Model, state: PhysicsState, scratch: Scratch, block: int, dt: float) -> bool:
    """Sum F_x = drive - drag and F_y = push - N v_y / (k2 |v_x|) over a body's wheels."""
    work, brake = lanes(scratch.bodies, block), state.train.brake
    yy = yw = ww = push_x = push_y = push_w = 0.0
    for group in groups(model.wheels, block):
        place, wheel = lanes(model.wheels, group), lanes(state.wheels, group)
        x, load, velocity_x = place.x, wheel.load, wheel.velocity_x
        speed, swivels, rolls = abs(velocity_x), place.kind == CASTER, _rolls(place)
        drag = axle_drag(model, wheel, brake * place.brake_force, speed)
        is_heavy = swivels & (drag > min(wheel.friction, LIGHT_DRAG) * load)
        is_near_limit = rolls & (wheel.usage > MOST_USAGE)
        if rarely(place.exists & (speed < SLOWEST) | is_heavy | is_near_limit):
            return False
        force_x = force_y = 0.0
        if any_lane(swivels):
            per_speed = -drag / math.sqrt(speed * speed + wheel.velocity_y * wheel.velocity_y)
            force_x = where(swivels, per_speed * velocity_x, 0.0)
            wheel.force_y = force_y = where(swivels, per_speed * wheel.velocity_y, 0.0)
        if any_lane(rolls):
            tyre, slip = lanes(scratch.wheels, group), max(wheel.lateral_slip, RIGID_SLIP)
            grip_x = max(wheel.friction, LEAST_GRIP)
            grip_y = max(wheel.lateral_friction, LEAST_GRIP)
            compliance, lead = slip_law(wheel, grip_x, grip_y, slip, speed, dt)
            firmness = where(rolls, load / compliance, 0.0)
            tyre.side_damping = slope = firmness * (grip_y * grip_y)
            tyre.side_push = push = firmness * lead
            yy, yw, ww = yy + slope, yw + x * slope, ww + x * x * slope
            force_x = where(rolls, wheel.drive_force - math.copysign(drag, velocity_x), force_x)
            force_y += push
        wheel.force_x, wheel.drag = force_x, drag
        push_x, push_y = push_x + force_x, push_y + force_y
        push_w += x * force_y - place.y * force_x
    rate = lanes(state.bodies, block).yaw_rate
    push_y, push_w = push_y - yy * work.coast_y - yw * rate, push_w - yw * work.coast_y - ww * rate
    set_tyres(work, (0.0, 0.0, dt * yy, 0.0, dt * yw, dt * ww), (push_x, push_y, push_w))
    return True


@kernel
def _move_wheels(
    model: Model, state: PhysicsState, scratch: Scratch, block: int, dt: float, is_seated: bool
) -> int:
    """Give the wheels their new velocities, loads and side forces, and say how that went."""
    body, work = lanes(state.bodies, block), lanes(scratch.bodies, block)
    rate, fails, is_far = flushed(body.yaw_rate + dt * work.trial_w), False, False
    forward, leftward = work.coast_x + dt * work.trial_x, flushed(work.coast_y + dt * work.trial_y)
    for group in groups(model.wheels, block):
        place, wheel = lanes(model.wheels, group), lanes(state.wheels, group)
        tyre, rolls = lanes(scratch.wheels, group), _rolls(place)
        old, x, y = wheel.velocity_x, forward - rate * place.y, leftward + rate * place.x
        if is_seated:
            press = seated_press(work, place, dt)
            holds = press > 0.0
        else:
            press = trial_press(model, body, work, place, wheel, tyre, dt)
            holds = stays(model, body, wheel, press)
        rolls_on = (x * old > KEPT_SPEED * old * old) & holds
        tyre.new_load = load = max(press, 0.0)
        wheel.velocity_x, wheel.velocity_y, wheel.press = x, y, press
        if any_lane(rolls):
            wheel.force_y = where(rolls, tyre.side_push - tyre.side_damping * y, wheel.force_y)
            wheel.usage = usage = where(rolls, _usage(wheel, load), wheel.usage)
            fails |= rolls & (usage == 1.0)
        fails |= place.exists & negated(rolls_on)
        is_far |= abs(load - wheel.load) > LOAD_TOLERANCE * load
    is_far &= lanes(model.bodies, block).exists
    return FAILS if rarely(fails) else LOADS_MOVED if any_lane(is_far) else SOLVED


@kernel
def _usage(wheel: WheelState, load: float) -> float:
    """Of the friction ellipse at this load; 1 at most."""
    x, y = wheel.force_x * wheel.lateral_friction, wheel.force_y * wheel.friction
    used, grip = math.sqrt(x * x + y * y), wheel.friction * wheel.lateral_friction * load
    return where(used < grip, used / max(grip, 1e-300), 1.0)
