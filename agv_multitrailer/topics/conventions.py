"""Time stamps, rotations and names that all topics share."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np
from transforms3d.euler import euler2quat

from ..control.command import Command
from ..scenario.schema.vehicle import Triple
from ..simulation.rows import Array
from .bus import Bus, Message

SECOND = 1_000_000_000  # ns
START = SECOND  # the stamp of t = 0, since to ROS a stamp of zero means "no time yet"
WHEELS = ("left_wheel", "right_wheel")
LEAST_VARIANCE = 1e-9


def stamp_at(bus: Bus, time: float, start: int = START) -> Message:
    seconds, rest = divmod(start + round(time * SECOND), SECOND)
    return bus.msg.Time(sec=seconds, nanosec=rest)


def nanoseconds(stamp: Message) -> int:
    return stamp.sec * SECOND + stamp.nanosec


def set_rotation(target: Message, yaw: float, roll: float = 0.0, pitch: float = 0.0) -> None:
    target.w, target.x, target.y, target.z = euler2quat(roll, pitch, yaw).tolist()


def transform(bus: Bus, parent: str, child: str, at: Triple = (0.0, 0.0, 0.0)) -> Message:
    stamped = bus.msg.TransformStamped(child_frame_id=child)
    stamped.header.frame_id, stamped.header.stamp = parent, stamp_at(bus, 0.0)
    set_vector(stamped.transform.translation, at)
    return stamped


def set_vector(target: Message, values: Iterable[float]) -> None:
    target.x, target.y, target.z = map(float, values)


def covariance(*variances: float) -> Array:
    """A diagonal one, row by row. To ROS, zeros mean "unknown", so an exact value gets a little."""
    return np.diag(np.maximum(variances, LEAST_VARIANCE)).ravel()


def yaw_of(rotation: Message) -> float:
    """Written out, as it runs at every step and transforms3d goes by way of a matrix."""
    w, x, y, z = rotation.w, rotation.x, rotation.y, rotation.z
    return math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)


def fill_answer(message: Message, command: Command, steers: bool) -> None:
    """Put a command into a `wheel_forces` message."""
    steers = steers and command.steering is not None
    message.name = [*WHEELS, "brake", *["steering"] * steers]
    message.effort = np.array([command.left, command.right, command.brake, *[0.0] * steers])
    if steers:
        message.position = np.array([0.0, 0.0, 0.0, command.steering])
