"""Finds the accelerations at which every tyre and joint obeys its law at the end of the step.

They minimise a convex function, so Newton's method with a line search finds them. It starts from
the last step's sticking and sliding; while that holds, one sweep of the chain is exact.
"""

from __future__ import annotations

from ..kernels import kernel
from .chain import solve_chain
from .joint import joint_torque
from .model import Model
from .spring import spring_pull
from .state import State
from .tyre import tyre_force

MAX_SWEEPS = 100
MAX_HALVINGS = 60
FORCE_TOLERANCE = 1e-6  # of a wheel's load


@kernel
def solve_contacts(model: Model, state: State, dt: float) -> bool:
    """Set accelerations and wheel forces at the present loads. False if they did not settle."""
    for sweep in range(MAX_SWEEPS):
        _linearise(model, state)
        solve_chain(model, state, dt)
        settled = _check_trial(model, state, dt)
        _move(state, 1.0 if settled or sweep == 0 else _best_fraction(model, state, dt))
        if settled:
            return True
    _linearise(model, state)
    return False


@kernel
def _linearise(model: Model, state: State) -> None:
    for index in range(len(model.wheels)):
        wheel, work = state.wheels[index], state.wheel_work[index]
        wheel.force_x, wheel.force_y, wheel.usage, work.slope_xx, work.slope_xy, work.slope_yy = (
            tyre_force(work, wheel.load, wheel.velocity_x, wheel.velocity_y)
        )
    for index in range(1, len(model.bodies)):
        joint = state.body_work[index]
        torque, slope = joint_torque(joint, joint.joint_rate)
        coasting_rate = state.bodies[index].yaw_rate - state.bodies[index - 1].yaw_rate
        joint.torque = torque - slope * (coasting_rate - joint.joint_rate)
        joint.torque_slope = slope
        if model.bodies[index].hitch_stiffness > 0.0:
            pull, joint.pull_slope = spring_pull(joint, joint.slide_rate)
            joint.pull = pull + joint.pull_slope * (
                state.bodies[index].stretch_rate - joint.slide_rate
            )


@kernel
def _check_trial(model: Model, state: State, dt: float) -> bool:
    """Whether the linearised forces at the trial accelerations are the true ones."""
    settled = True
    for index in range(len(model.wheels)):
        fixed, wheel, work = model.wheels[index], state.wheels[index], state.wheel_work[index]
        body = state.body_work[fixed.body]
        rate = state.bodies[fixed.body].yaw_rate + dt * body.trial_w
        work.trial_x = _flushed(body.coast_x + dt * body.trial_x - rate * fixed.y)
        work.trial_y = _flushed(body.coast_y + dt * body.trial_y + rate * fixed.x)
        change_x, change_y = work.trial_x - wheel.velocity_x, work.trial_y - wheel.velocity_y
        work.linear_force_x = wheel.force_x - work.slope_xx * change_x - work.slope_xy * change_y
        work.linear_force_y = wheel.force_y - work.slope_xy * change_x - work.slope_yy * change_y
        wheel.force_x, wheel.force_y, wheel.usage, _, _, _ = tyre_force(
            work, wheel.load, work.trial_x, work.trial_y
        )
        error = abs(wheel.force_x - work.linear_force_x) + abs(wheel.force_y - work.linear_force_y)
        if error > FORCE_TOLERANCE * wheel.load + 1e-15 * work.climb_stiffness:
            settled = False
    for index in range(1, len(model.bodies)):
        joint = state.body_work[index]
        change = dt * (joint.trial_w - state.body_work[index - 1].trial_w)
        rate = state.bodies[index].yaw_rate - state.bodies[index - 1].yaw_rate + change
        joint.trial_joint_rate = _flushed(rate)
        joint.linear_torque = joint.torque - joint.torque_slope * change
        torque, _ = joint_torque(joint, rate)
        rounding = 1e-14 * joint.stop_stiffness
        if abs(torque - joint.linear_torque) > FORCE_TOLERANCE * abs(torque) + rounding:
            settled = False
        if model.bodies[index].hitch_stiffness > 0.0:
            joint.trial_slide_rate = _flushed(
                state.bodies[index].stretch_rate + dt * joint.trial_slide
            )
            joint.linear_pull = joint.pull + joint.pull_slope * dt * joint.trial_slide
            pull, _ = spring_pull(joint, joint.trial_slide_rate)
            rounding = 1e-6 + 1e-14 * (abs(joint.pull_base) + joint.pull_gain)
            settled &= abs(pull - joint.linear_pull) <= FORCE_TOLERANCE * abs(pull) + rounding
    return settled


@kernel
def _flushed(velocity: float) -> float:
    """At rest, rounding errors shrink step by step into numbers that processors are slow with."""
    return velocity if abs(velocity) > 1e-40 else 0.0


@kernel
def _move(state: State, fraction: float) -> None:
    """Go this part of the way to the trial solution."""
    kept = 1.0 - fraction
    for index in range(len(state.wheels)):
        wheel, tyre = state.wheels[index], state.wheel_work[index]
        wheel.velocity_x = kept * wheel.velocity_x + fraction * tyre.trial_x
        wheel.velocity_y = kept * wheel.velocity_y + fraction * tyre.trial_y
    for index in range(len(state.bodies)):
        body, work = state.bodies[index], state.body_work[index]
        body.acceleration_x = kept * body.acceleration_x + fraction * work.trial_x
        body.acceleration_y = kept * body.acceleration_y + fraction * work.trial_y
        body.yaw_acceleration = kept * body.yaw_acceleration + fraction * work.trial_w
        work.joint_rate = kept * work.joint_rate + fraction * work.trial_joint_rate
        if work.pull_gain > 0.0:
            body.stretch_acceleration = (
                kept * body.stretch_acceleration + fraction * work.trial_slide
            )
            work.slide_rate = kept * work.slide_rate + fraction * work.trial_slide_rate


@kernel
def _best_fraction(model: Model, state: State, dt: float) -> float:
    """Where the function is least on the way to the trial. Its kinks are sharp, so bisect."""
    curvature = 0.0
    for index in range(len(model.bodies)):
        body, work = state.bodies[index], state.body_work[index]
        turn = work.trial_w - body.yaw_acceleration
        x = work.trial_x - body.acceleration_x - turn * body.cm_y
        y = work.trial_y - body.acceleration_y + turn * body.cm_x
        curvature += dt * (body.mass * (x * x + y * y) + body.inertia * turn * turn)
    if _gradient(model, state, curvature, 1.0) <= 0.0:
        return 1.0
    flat_enough = 1e-4 * abs(_gradient(model, state, curvature, 0.0))
    low, high = 0.0, 1.0
    for _ in range(MAX_HALVINGS):
        middle = 0.5 * (low + high)
        gradient = _gradient(model, state, curvature, middle)
        if abs(gradient) <= flat_enough:
            return middle
        low, high = (middle, high) if gradient < 0.0 else (low, middle)
    return high


@kernel
def _gradient(model: Model, state: State, curvature: float, fraction: float) -> float:
    """The function's slope along the way; with the linearised forces it is 0 at the trial."""
    gradient, kept = (fraction - 1.0) * curvature, 1.0 - fraction
    for index in range(len(model.wheels)):
        wheel, work = state.wheels[index], state.wheel_work[index]
        force_x, force_y, _, _, _, _ = tyre_force(
            work,
            wheel.load,
            kept * wheel.velocity_x + fraction * work.trial_x,
            kept * wheel.velocity_y + fraction * work.trial_y,
        )
        gradient += (work.linear_force_x - force_x) * (work.trial_x - wheel.velocity_x)
        gradient += (work.linear_force_y - force_y) * (work.trial_y - wheel.velocity_y)
    for index in range(1, len(model.bodies)):
        joint = state.body_work[index]
        rate = kept * joint.joint_rate + fraction * joint.trial_joint_rate
        torque, _ = joint_torque(joint, rate)
        gradient += (joint.linear_torque - torque) * (joint.trial_joint_rate - joint.joint_rate)
        if model.bodies[index].hitch_stiffness > 0.0:
            pull, _ = spring_pull(
                joint, kept * joint.slide_rate + fraction * joint.trial_slide_rate
            )
            gradient += (pull - joint.linear_pull) * (joint.trial_slide_rate - joint.slide_rate)
    return gradient
