"""Finds the accelerations at which every tyre, spring and joint obeys its law.

They minimise a convex function, so Newton's method with a line search finds them. It starts from
the last step's sticking and sliding; while that holds, one sweep of the chain is exact.
"""

from __future__ import annotations

from ...kernels import entry_point, kernel
from ...kernels.lanes import (
    any_lane,
    blocks,
    groups,
    lanes,
    negated,
    plus_lanes,
    where,
)
from ...vehicle.model import Model
from ..motion import flushed
from ..scratch import Scratch, WheelScratch
from ..state import PhysicsState, WheelState
from .chain import solve_chain
from .inertia import set_tyres, twice_kinetic_energy
from .joint import joints_agree, joints_gradient, linearise_joints, move_bodies
from .suspension import spring_gradient, springs_agree
from .tyre import tyre_force

MAX_SWEEPS = 100
MAX_HALVINGS = 60
FORCE_TOLERANCE = 1e-6  # of a wheel's load


@entry_point
def solve_contacts(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> bool:
    """Newton's method at the present loads: set accelerations and forces. False if it failed."""
    for sweep in range(MAX_SWEEPS + 1):
        linearise_joints(model, state, scratch)
        for block in blocks(model.bodies):
            _linearise_wheels(model, state, scratch, block, dt)
        if sweep == MAX_SWEEPS:  # having only brought the forces up to date
            break
        solve_chain(model, state, scratch, dt, False)
        settled = _wheels_agree(model, state, scratch, dt) & joints_agree(model, state, scratch, dt)
        settled &= springs_agree(model, state, scratch, dt)
        _move(
            model,
            state,
            scratch,
            1.0 if settled or sweep == 0 else _best_fraction(model, state, scratch, dt),
        )
        if settled:
            return True
    return False


@kernel
def _linearise_wheels(
    model: Model, state: PhysicsState, scratch: Scratch, block: int, dt: float
) -> None:
    """F ≈ F₀ - K (v - v₀) about each wheel's present velocity, summed for the body."""
    body, work = lanes(state.bodies, block), lanes(scratch.bodies, block)
    xx = xy = yy = xw = yw = ww = push_x = push_y = push_w = 0.0
    for group in groups(model.wheels, block):
        wheel, tyre = lanes(state.wheels, group), lanes(scratch.wheels, group)
        x, y = lanes(model.wheels, group).x, lanes(model.wheels, group).y
        force_x, force_y, wheel.usage, slope_xx, slope_xy, slope_yy = tyre_force(
            wheel, tyre, wheel.velocity_x, wheel.velocity_y
        )
        wheel.force_x, wheel.force_y = force_x, force_y
        tyre.slope_xx, tyre.slope_xy, tyre.slope_yy = slope_xx, slope_xy, slope_yy
        # The force if the body did not accelerate.
        gap_x = work.coast_x - body.yaw_rate * y - wheel.velocity_x
        gap_y = work.coast_y + body.yaw_rate * x - wheel.velocity_y
        force_x -= slope_xx * gap_x + slope_xy * gap_y
        force_y -= slope_xy * gap_x + slope_yy * gap_y
        push_x = push_x + force_x
        push_y = push_y + force_y
        push_w = push_w + x * force_y - y * force_x
        slope_xw, slope_yw = x * slope_xy - y * slope_xx, x * slope_yy - y * slope_xy
        xx, xy, yy = xx + slope_xx, xy + slope_xy, yy + slope_yy
        xw, yw, ww = xw + slope_xw, yw + slope_yw, ww + x * slope_yw - y * slope_xw
    set_tyres(
        work, (dt * xx, dt * xy, dt * yy, dt * xw, dt * yw, dt * ww), (push_x, push_y, push_w)
    )


@kernel
def _wheels_agree(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> bool:
    """Whether their linearised forces at the trial accelerations are the true ones."""
    differs = False
    for block in blocks(model.bodies):
        body = lanes(scratch.bodies, block)
        rate = lanes(state.bodies, block).yaw_rate + dt * body.trial_w
        for group in groups(model.wheels, block):
            fixed, work = lanes(model.wheels, group), lanes(scratch.wheels, group)
            work.trial_x = flushed(body.coast_x + dt * body.trial_x - rate * fixed.y)
            work.trial_y = flushed(body.coast_y + dt * body.trial_y + rate * fixed.x)
            differs |= fixed.exists & negated(_wheel_agrees(lanes(state.wheels, group), work))
    return not any_lane(differs)


@kernel
def _wheel_agrees(wheel: WheelState, work: WheelScratch) -> bool:
    """It also gets the true force at its trial velocity."""
    change_x, change_y = work.trial_x - wheel.velocity_x, work.trial_y - wheel.velocity_y
    work.linear_force_x = wheel.force_x - work.slope_xx * change_x - work.slope_xy * change_y
    work.linear_force_y = wheel.force_y - work.slope_xy * change_x - work.slope_yy * change_y
    wheel.force_x, wheel.force_y, wheel.usage, _, _, _ = tyre_force(
        wheel, work, work.trial_x, work.trial_y
    )
    error = abs(wheel.force_x - work.linear_force_x) + abs(wheel.force_y - work.linear_force_y)
    return error <= FORCE_TOLERANCE * wheel.load + 1e-15 * wheel.climb_stiffness


@kernel
def _move(model: Model, state: PhysicsState, scratch: Scratch, fraction: float) -> None:
    """Go this part of the way to the trial solution."""
    kept = 1.0 - fraction
    for block in blocks(model.bodies):
        for group in groups(model.wheels, block):
            wheel, tyre = lanes(state.wheels, group), lanes(scratch.wheels, group)
            wheel.velocity_x = kept * wheel.velocity_x + fraction * tyre.trial_x
            wheel.velocity_y = kept * wheel.velocity_y + fraction * tyre.trial_y
            wheel.press = kept * wheel.press + fraction * tyre.trial_press
    move_bodies(model, state, scratch, fraction)


@kernel
def _best_fraction(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> float:
    """Exact line search towards the trial. The function's kinks are sharp, so by bisection."""
    curvature = 0.0
    for block in blocks(model.bodies):
        body, work = lanes(state.bodies, block), lanes(scratch.bodies, block)
        x, y = work.trial_x - body.acceleration_x, work.trial_y - body.acceleration_y
        lean_x = work.trial_lean_x - body.lean_acceleration_x
        lean_y = work.trial_lean_y - body.lean_acceleration_y
        shift = x, y, work.trial_z - body.z_acceleration
        turn = lean_x, lean_y, work.trial_w - body.yaw_acceleration
        held = work.lean_hold * (lean_x * lean_x + lean_y * lean_y)
        own = dt * (twice_kinetic_energy(body, shift, turn) + held)
        curvature = plus_lanes(curvature, where(lanes(model.bodies, block).exists, own, 0.0))
    if line_gradient(model, state, scratch, curvature, 1.0) <= 0.0:
        return 1.0
    flat_enough = 1e-4 * abs(line_gradient(model, state, scratch, curvature, 0.0))
    low, high = 0.0, 1.0
    for _ in range(MAX_HALVINGS):
        middle = 0.5 * (low + high)
        gradient = line_gradient(model, state, scratch, curvature, middle)
        if abs(gradient) <= flat_enough:
            return middle
        low, high = (middle, high) if gradient < 0.0 else (low, middle)
    return high


@entry_point
def line_gradient(
    model: Model, state: PhysicsState, scratch: Scratch, curvature: float, fraction: float
) -> float:
    """The function's slope along the way; with the linearised forces it is 0 at the trial."""
    gradient = (fraction - 1.0) * curvature
    for block in blocks(model.bodies):
        own = 0.0
        for group in groups(model.wheels, block):
            part = _gradient_of(lanes(state.wheels, group), lanes(scratch.wheels, group), fraction)
            own += where(lanes(model.wheels, group).exists, part, 0.0)
        gradient = plus_lanes(gradient, own)
    return gradient + joints_gradient(model, state, scratch, fraction)


@kernel
def _gradient_of(wheel: WheelState, work: WheelScratch, fraction: float) -> float:
    kept = 1.0 - fraction
    force_x, force_y, _, _, _, _ = tyre_force(
        wheel,
        work,
        kept * wheel.velocity_x + fraction * work.trial_x,
        kept * wheel.velocity_y + fraction * work.trial_y,
    )
    gradient = (work.linear_force_x - force_x) * (work.trial_x - wheel.velocity_x)
    gradient += (work.linear_force_y - force_y) * (work.trial_y - wheel.velocity_y)
    return gradient + spring_gradient(wheel, work, fraction)
