"""What a controller sees, with and without ROS."""

from __future__ import annotations

from dataclasses import dataclass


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


class ReadingRow:
    """The part of a `Reading` that kernels exchange."""

    time: float
    guide_error: float
    guide_heading: float
    speed_reference: float
    left_wheel_rate: float
    right_wheel_rate: float
    steering_angle: float
