"""The joints' laws in a sweep of the chain: the steering joint's torque, and elastic hitches."""

from __future__ import annotations

from ...kernels import clamp, feature, kernel
from ...kernels.lanes import blocks, lanes
from ...vehicle.model import Model
from ..motion import flushed
from ..scratch import BodyScratch, Scratch
from ..state import PhysicsState
from .hitch import hitch_pull, prepare_hitches

STOP_HARDNESS = 1e8  # the stop's damping, in inertias per step
TOLERANCE = 1e-6


@kernel
def prepare_joints(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """The steering joint has viscous damping, and a stop that takes a blow without bouncing."""
    ahead = state.bodies[0]
    body = state.bodies[1]
    work = scratch.bodies[1]
    servo = model.constants
    stop, rate, per_dt = model.bodies[1].joint_stop, body.yaw_rate - ahead.yaw_rate, 1.0 / dt
    # The rates at the end of this step from which the next can still stop in time.
    angle = body.yaw - ahead.yaw + 0.5 * dt * rate
    work.least_joint_rate = min(0.0, (-stop - angle) * per_dt)
    work.most_joint_rate = max(0.0, (stop - angle) * per_dt)
    work.stop_stiffness = STOP_HARDNESS * ahead.inertia * per_dt
    # Damping acts on the step's mean rate, or on a later one where that would overshoot.
    damping = model.bodies[1].joint_damping
    on_old_rate = 0.5 * min(damping, min(ahead.inertia, body.inertia) * per_dt)
    work.damping, work.known_torque = damping - on_old_rate, -on_old_rate * rate
    gap = state.train.steering - (ahead.yaw - body.yaw)
    if servo.servo_max_rate > 0.0 and abs(gap) > 1e-7:  # the joint's damping resists the servo
        most = servo.servo_max_rate
        work.known_torque -= damping * clamp(gap / (servo.servo_lag + 2.0 * dt), -most, most)
    if servo.has_elastic_hitches:
        prepare_hitches(model, state, scratch, dt)


@kernel
def steering_torque(work: BodyScratch, rate: float) -> tuple[float, float]:
    """τ = known - b rate, with a penalty beyond the stop; and minus its derivative by the rate."""
    torque = work.known_torque - work.damping * rate
    if work.least_joint_rate <= rate <= work.most_joint_rate:
        return torque, work.damping
    limit = work.most_joint_rate if rate > 0.0 else work.least_joint_rate
    return torque - work.stop_stiffness * (rate - limit), work.damping + work.stop_stiffness


@kernel
def linearise_joints(model: Model, state: PhysicsState, scratch: Scratch) -> None:
    """About their present rates: the force if nothing accelerated, and its slope."""
    joint, rate = scratch.bodies[1], state.bodies[1].joint_rate
    torque, joint.torque_slope = steering_torque(joint, rate)
    coasting_rate = state.bodies[1].yaw_rate - state.bodies[0].yaw_rate
    joint.torque = torque - joint.torque_slope * (coasting_rate - rate)
    for index in range(2, len(model.bodies) if model.constants.has_elastic_hitches else 0):
        body, hitch = state.bodies[index], scratch.bodies[index]
        pull, hitch.pull_slope = hitch_pull(hitch, body.slide_rate)
        hitch.pull = pull + hitch.pull_slope * (body.stretch_rate - body.slide_rate)


@kernel
def joints_agree(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> bool:
    """Whether their linearised forces at the trial accelerations are the true ones."""
    joint = scratch.bodies[1]
    change = dt * (joint.trial_w - scratch.bodies[0].trial_w)
    joint.trial_joint_rate = flushed(state.bodies[1].yaw_rate - state.bodies[0].yaw_rate + change)
    joint.linear_torque = joint.torque - joint.torque_slope * change
    torque, _ = steering_torque(joint, joint.trial_joint_rate)
    agree = (
        abs(torque - joint.linear_torque) <= TOLERANCE * abs(torque) + 1e-14 * joint.stop_stiffness
    )
    return (
        hitches_agree(state, scratch, dt) and agree
        if model.constants.has_elastic_hitches
        else agree
    )


@feature
def hitches_agree(state: PhysicsState, scratch: Scratch, dt: float) -> bool:
    """`joints_agree`, for the elastic hitches."""
    agree = True
    for index in range(2, len(state.bodies)):
        body, hitch = state.bodies[index], scratch.bodies[index]
        hitch.trial_slide_rate = flushed(body.stretch_rate + dt * hitch.trial_slide)
        hitch.linear_pull = hitch.pull + hitch.pull_slope * dt * hitch.trial_slide
        pull, _ = hitch_pull(hitch, hitch.trial_slide_rate)
        rounding = 1e-6 + 1e-14 * (abs(hitch.pull_base) + hitch.pull_gain)
        agree &= abs(pull - hitch.linear_pull) <= TOLERANCE * abs(pull) + rounding
    return agree


@kernel
def joints_gradient(model: Model, state: PhysicsState, scratch: Scratch, fraction: float) -> float:
    """Their part of `contact.line_gradient`."""
    joint = scratch.bodies[1]
    way = joint.trial_joint_rate - state.bodies[1].joint_rate
    gradient = (
        joint.linear_torque - steering_torque(joint, state.bodies[1].joint_rate + fraction * way)[0]
    ) * way
    for index in range(2, len(model.bodies) if model.constants.has_elastic_hitches else 0):
        body, hitch = state.bodies[index], scratch.bodies[index]
        way = hitch.trial_slide_rate - body.slide_rate
        gradient += (
            hitch_pull(hitch, body.slide_rate + fraction * way)[0] - hitch.linear_pull
        ) * way
    return gradient


@kernel
def move_bodies(model: Model, state: PhysicsState, scratch: Scratch, fraction: float) -> None:
    """Take accelerations and joint rates this part of the way to the trial solution."""
    tractor = state.bodies[1]
    tractor.joint_rate = _between(tractor.joint_rate, scratch.bodies[1].trial_joint_rate, fraction)
    for block in blocks(state.bodies):
        body, work = lanes(state.bodies, block), lanes(scratch.bodies, block)
        body.acceleration_x = _between(body.acceleration_x, work.trial_x, fraction)
        body.acceleration_y = _between(body.acceleration_y, work.trial_y, fraction)
        body.yaw_acceleration = _between(body.yaw_acceleration, work.trial_w, fraction)
        body.z_acceleration = _between(body.z_acceleration, work.trial_z, fraction)
        body.lean_acceleration_x = _between(body.lean_acceleration_x, work.trial_lean_x, fraction)
        body.lean_acceleration_y = _between(body.lean_acceleration_y, work.trial_lean_y, fraction)
        if model.constants.has_elastic_hitches:  # a rigid one's trial values stay 0
            body.stretch_acceleration = _between(
                body.stretch_acceleration, work.trial_slide, fraction
            )
            body.slide_rate = _between(body.slide_rate, work.trial_slide_rate, fraction)


@kernel
def _between(old: float, new: float, fraction: float) -> float:
    """Linear interpolation, exact at its end."""
    return new if fraction == 1.0 else (1.0 - fraction) * old + fraction * new
