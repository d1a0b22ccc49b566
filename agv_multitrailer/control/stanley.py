"""The steering law of a car-like tractor: the line's heading, plus a turn toward the line."""

from __future__ import annotations

import math

from ..kernels import clamp, kernel
from ..sensors.reading import ReadingRow

REVERSING_GAIN = 1.0  # per wheelbase driven


@kernel
def seen_from_axle(reading: ReadingRow, offset: float, wheelbase: float) -> tuple[float, float]:
    """The line's offset and heading at the front axle, less what a steady curve adds."""
    heading = reading.guide_heading - offset * math.sin(reading.steering_angle) / wheelbase
    return reading.guide_error - offset * math.sin(heading), heading


@kernel
def forward_angle(
    reading: ReadingRow, offset: float, wheelbase: float, gain: float, speed: float
) -> float:
    """An offset closes at `gain` per second, so the angle that it asks for falls with speed."""
    error, heading = seen_from_axle(reading, offset, wheelbase)
    return reading.steering_angle + heading + math.atan2(gain * error, gain * offset + abs(speed))


@kernel
def reversing_angle(reading: ReadingRow, offset: float, wheelbase: float) -> float:
    """The rear axle leads, so it is the one that is brought onto the line."""
    slant = reading.guide_heading + reading.steering_angle
    error = (
        reading.guide_error - offset * math.sin(reading.guide_heading) - wheelbase * math.sin(slant)
    )
    return math.atan(
        REVERSING_GAIN * (REVERSING_GAIN * error / wheelbase - 2.0 * clamp(slant, -1.0, 1.0))
    )
