"""The reward: the metres that the train drives well, and a sum at the end of its episode."""

from __future__ import annotations

import math

from ...kernels import kernel
from ...physics.events import GUIDE_LOST
from ...simulation.tables import RunState
from .tables import ARRIVED

GUIDE_SCALE, SPEED_SCALE = 0.02, 0.25  # m and m/s; either error halves the reward at this size
FOR_ARRIVING, FOR_FAILING = 10.0, -1.0


@kernel
def step_reward(state: RunState, dt: float) -> float:
    """min(v, w) dt / ((1 + (e / 0.02)²) (1 + ((v - w) / 0.25)²)), for a wanted speed w.

    A reward for time would pay a train never to arrive. The wrong way costs its whole length, so
    that nothing is gained by rocking to and fro.
    """
    pivot, wanted = state.physics.bodies[0], state.reading.speed_reference
    speed = pivot.cos_yaw * pivot.velocity_x + pivot.sin_yaw * pivot.velocity_y
    speed, wanted = speed * state.guidance.row.direction, abs(wanted)
    if not math.isfinite(speed):
        return 0.0
    if speed < 0.0:
        return speed * dt
    if pivot.alarms & GUIDE_LOST:
        return 0.0
    off_line, off_speed = state.progress.guide_error / GUIDE_SCALE, (speed - wanted) / SPEED_SCALE
    return min(speed, wanted) * dt / ((1.0 + off_line * off_line) * (1.0 + off_speed * off_speed))


@kernel
def final_reward(status: int) -> float:
    return FOR_ARRIVING if status == ARRIVED else FOR_FAILING if status > ARRIVED else 0.0
