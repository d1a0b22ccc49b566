"""The torque in a joint: viscous damping, and a stop that takes up a blow without bouncing."""

from __future__ import annotations

from ..kernels import clamp, kernel
from .model import Model
from .state import BodyWork, State

STOP_HARDNESS = 1e8  # the stop's damping, in inertias per step


@kernel
def prepare_joints(model: Model, state: State, dt: float) -> None:
    """Find the rates at the end of this step from which the next can still stop in time."""
    for index in range(1, len(model.bodies)):
        ahead, body, work = state.bodies[index - 1], state.bodies[index], state.body_work[index]
        stop, rate = model.bodies[index].joint_stop, body.yaw_rate - ahead.yaw_rate
        angle = body.yaw - ahead.yaw + 0.5 * dt * rate
        work.least_joint_rate = min(0.0, (-stop - angle) / dt)
        work.most_joint_rate = max(0.0, (stop - angle) / dt)
        work.stop_stiffness = STOP_HARDNESS * ahead.inertia / dt
        # Damping acts on the step's mean rate, or on a later one where that would overshoot.
        damping = model.bodies[index].joint_damping
        on_old_rate = min(0.5 * damping, 0.5 * min(ahead.inertia, body.inertia) / dt)
        work.damping, work.known_torque = damping - on_old_rate, -on_old_rate * rate
    servo = model.constants[0]
    if servo.servo_max_rate > 0.0:  # the joint's great damping acts against the servo's rate
        gap = state.train[0].steering - (state.bodies[0].yaw - state.bodies[1].yaw)
        rate = clamp(
            gap / (servo.servo_lag + 2.0 * dt), -servo.servo_max_rate, servo.servo_max_rate
        )
        state.body_work[1].known_torque -= model.bodies[1].joint_damping * (
            rate if abs(gap) > 1e-7 else 0.0
        )


@kernel
def joint_torque(work: BodyWork, rate: float) -> tuple[float, float]:
    """The torque on the rear body, and minus its derivative by the joint's rate."""
    torque = work.known_torque - work.damping * rate
    if work.least_joint_rate <= rate <= work.most_joint_rate:
        return torque, work.damping
    limit = work.most_joint_rate if rate > 0.0 else work.least_joint_rate
    return torque - work.stop_stiffness * (rate - limit), work.damping + work.stop_stiffness
