"""What a controller sees, with and without ROS."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields
from typing import Any

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class MeasuredPose:
    """Of the tractor's frame, in the map. Each sample's `time` is when it was taken."""

    time: float
    x: float
    y: float
    yaw: float


@dataclass(frozen=True)
class Odometry:
    """The tractor's motion by its wheels. It begins at the true pose, and drifts."""

    time: float
    x: float
    y: float
    yaw: float
    speed: float
    yaw_rate: float
    covariance: tuple[Triple, Triple, Triple]
    """Of x, y and yaw."""


@dataclass(frozen=True)
class ImuSample:
    """In its unit's axes: forward, left and up."""

    time: float
    linear_acceleration: Triple
    """In m/s². At rest it is 9.81 up."""
    angular_velocity: Triple
    orientation: Triple
    """Roll, pitch and yaw, without error."""


@dataclass(frozen=True)
class Scan:
    """Beam i points at angle_min + i angle_increment, in the lidar's frame."""

    time: float
    angle_min: float
    angle_increment: float
    ranges: tuple[float, ...] = field(repr=False)
    """In m; inf where a beam meets nothing, and -inf where that is too near."""


@dataclass(frozen=True, kw_only=True)
class Reading:
    """The sensors at one instant, noise included."""

    time: float
    """Simulated seconds since the start."""
    guide_error: float
    """Metres from the sensor's middle to the line, positive to the left; NaN when it is lost."""
    guide_heading: float
    """The line's direction in the sensor's frame, in rad; NaN when it is lost."""
    speed_reference: float
    """The speed wanted here and now, in m/s."""
    left_wheel_rate: float
    """In rad/s, as the encoder measures it."""
    right_wheel_rate: float
    steering_angle: float
    """Drive unit's yaw less the tractor's, in rad."""
    hitch_angles: tuple[float, ...]
    """For each trailer, the yaw of the unit ahead less its own or its drawbar's, in rad."""
    drawbar_angles: tuple[float, ...] = ()
    """For each trailer, its drawbar's yaw less its own; 0 where the drawbar is rigid."""
    direction: int = 1
    """Of the leg: -1 while the train is to back."""
    distance_to_stop: float = math.inf
    """Along the line to the next halt of a tour, in m."""
    tail_error: float | None = None
    """In reverse: as `guide_error`, at the frame of the last unit."""
    tail_heading: float | None = None
    pose: MeasuredPose | None = None
    """These four hold the latest sample of each sensor that the scenario has."""
    odom: Odometry | None = None
    imu: ImuSample | None = None
    scans: Mapping[str, Scan] = field(default_factory=dict, hash=False)
    """Under each lidar's topic."""


_DEFAULTS = {one.name: None if one.default is MISSING else one.default for one in fields(Reading)}


def blank_reading() -> tuple[Reading, dict[str, Any]]:
    """A new reading, and its fields to fill in before anyone sees it.

    The `__init__` of a frozen dataclass this large takes as long as a step of the physics.
    """
    reading = object.__new__(Reading)
    values = reading.__dict__
    values.update(_DEFAULTS)
    values["scans"] = {}
    return reading, values


class ReadingRow:
    """The part of a `Reading` that kernels exchange."""

    time: float
    guide_error: float
    guide_heading: float
    speed_reference: float
    left_wheel_rate: float
    right_wheel_rate: float
    steering_angle: float
