"""The steering law of a car-like tractor: the line's heading, plus a turn toward the line."""

from __future__ import annotations

import math

from ..kernels import clamp, kernel
from ..sensors.reading import ReadingRow

REVERSING_GAIN = 1.0  # per wheelbase driven


@kernel
def seen_from_axle(reading: ReadingRow, offset: float, wheelbase: float) -> tuple[float, float]:
    """The line's offset and heading at the front axle, less what a steady curve adds.

    ψ = guide_heading - d sin(δ) / L and e = guide_error - d sin(ψ), for a sensor d ahead.
    """
    heading = reading.guide_heading - offset * math.sin(reading.steering_angle) / wheelbase
    return reading.guide_error - offset * math.sin(heading), heading


@kernel
def forward_terms(
    reading: ReadingRow, offset: float, wheelbase: float, gain: float, speed: float
) -> tuple[float, float]:
    """Of the Stanley law, δ - δ_now = atan(k e / (k d + |v|)) + ψ, with ψ from the wheels' heading.

    An offset closes at k = `gain` per second, so the angle that it asks for falls with speed.
    """
    error, heading = seen_from_axle(reading, offset, wheelbase)
    return math.atan2(gain * error, gain * offset + abs(speed)), heading


@kernel
def reversing_terms(reading: ReadingRow, offset: float, wheelbase: float) -> tuple[float, float]:
    """Of rear-axle feedback, because that axle leads: tan δ = k² e / L - 2 k ψ, critically damped.

    e and ψ are the line's offset and heading at the rear axle, and k is REVERSING_GAIN.
    """
    slant = reading.guide_heading + reading.steering_angle
    error = (
        reading.guide_error - offset * math.sin(reading.guide_heading) - wheelbase * math.sin(slant)
    )
    return REVERSING_GAIN**2 * error / wheelbase, -2.0 * REVERSING_GAIN * clamp(slant, -1.0, 1.0)
