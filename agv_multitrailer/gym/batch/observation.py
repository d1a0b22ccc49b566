"""The observation: its names and limits, and the kernel that fills it in the same order."""

from __future__ import annotations

import math

from ...kernels import clamp, kernel
from ...sensors.guide import pose_at
from ...sensors.joint_angles import measure_joints
from .tables import Batch, Train

ANGLE = 4.0  # rad
# Each value is clipped to this size, which float32 holds exactly.
LIMITS = {
    "guide_error": 50.0,
    "guide_heading": ANGLE,
    "sees_line": 1.0,
    "speed_reference": 30.0,
    "left_wheel_rate": 1000.0,
    "right_wheel_rate": 1000.0,
    "steering_angle": ANGLE,
    "direction": 1.0,
    "distance_to_stop": 10.0,
    "tail_error": 50.0,
    "tail_heading": ANGLE,
    "tail_curvature": 10.0,
    "skid_margin": 1.0,
    "capsize_margin": 1.0,
}


def observation_limits(trailers: int) -> dict[str, float]:
    angles = [f"{joint}_angle_{n + 1}" for n in range(trailers) for joint in ("hitch", "drawbar")]
    return LIMITS | dict.fromkeys(angles, ANGLE)


@kernel
def write_observation(batch: Batch, train: Train, index: int) -> None:
    """The sensors as in a `Reading`, and the true least margins."""
    state, first = train.state, index * len(batch.limits)
    reading, guidance, bodies = state.reading, state.guidance, state.physics.bodies
    tail_error = tail_heading = curvature = 0.0
    if guidance.row.is_reversing:
        tail_error, tail_heading = -guidance.measured[0], -guidance.measured[1]
        curvature = state.guide.direction * pose_at(train.setup.sensor, guidance.row.station)[4]
    skid_margin = capsize_margin = 1.0
    for number in range(len(bodies)):
        skid_margin = min(skid_margin, bodies[number].skid_margin)
        capsize_margin = min(capsize_margin, bodies[number].capsize_margin)
    values = (
        reading.guide_error,
        reading.guide_heading,
        0.0 if math.isnan(reading.guide_error) else 1.0,
        reading.speed_reference,
        reading.left_wheel_rate,
        reading.right_wheel_rate,
        reading.steering_angle,
        guidance.row.direction,
        guidance.row.distance_to_stop,
        tail_error,
        tail_heading,
        curvature,
        skid_margin,
        capsize_margin,
    )
    for place in range(len(values)):
        batch.observations[first + place] = _within(values[place], batch.limits[place])
    measure_joints(state.physics, state.samples, train.joints)
    angles, trailers = train.joints.angles, len(train.joints.angles) // 2
    for trailer in range(trailers):
        place = first + len(values) + 2 * trailer
        batch.observations[place] = _within(angles[trailer], ANGLE)
        batch.observations[place + 1] = _within(angles[trailers + trailer], ANGLE)


@kernel
def _within(value: float, limit: float) -> float:
    return 0.0 if math.isnan(value) else clamp(value, -limit, limit)
