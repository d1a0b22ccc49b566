"""The observation: its names and limits, and the kernel that fills it in the same order."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ...kernels import clamp, kernel, table
from ...sensors.guide import pose_at
from ...vehicle.links import Link
from .tables import Batch, Joint, Train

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


def build_joints(links: list[Link]) -> Sequence[Joint]:
    """Each body behind the tractor hangs on a hitch, or on its own drawbar."""
    places, hitch = [], len(LIMITS) - 2
    for ahead in links[1:-1]:
        hitch += 0 if ahead.is_drawbar else 2
        places.append({"place": hitch + ahead.is_drawbar})
    return table(Joint, places)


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
    for number in range(len(train.joints)):
        angle = bodies[number + 1].yaw - bodies[number + 2].yaw
        if train.task.first_encoder >= 0:
            angle = state.samples.held[train.task.first_encoder + 6 + 2 * number]
        batch.observations[first + train.joints[number].place] = _within(angle, ANGLE)


@kernel
def _within(value: float, limit: float) -> float:
    return 0.0 if math.isnan(value) else clamp(value, -limit, limit)
