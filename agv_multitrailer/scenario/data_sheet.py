"""What a maker's figures mean for the drive unit's keys.

Only the tractor's own keys count, without its packages. So a filled scenario still agrees with
its data sheet on another floor, with other trailers and with other loads.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from ..errors import InputError
from .schema.data_sheet import TEST_ROLLING_RESISTANCE
from .schema.vehicle import MOST_STEERED_ANGLE, SWIVELLING, DriveUnit, Tractor
from .train import GRAVITY, force_for_pull

LEAST_STEERING_ANGLE = 0.01  # rad


class Implied(NamedTuple):
    value: float
    unit: str
    source: str  # the data sheet's key


def implied_keys(tractor: Tractor) -> dict[str, Implied]:
    """By the name of the drive unit's key. The tractor's `body` must be filled in."""
    sheet, implied = tractor.data_sheet, dict[str, Implied]()
    if sheet is None:
        return implied
    if sheet.peak_drawbar_pull is not None:
        force = force_for_pull(tractor, sheet.peak_drawbar_pull) / 2
        implied["max_force"] = Implied(force, "N", "peak_drawbar_pull")
    if sheet.braking_deceleration is not None:
        mass = tractor.mass + tractor.drive_unit.mass + sheet.braking_test_load
        force = mass * (sheet.braking_deceleration - TEST_ROLLING_RESISTANCE * GRAVITY) / 2
        implied["brake_force"] = Implied(min(force, 1e7), "N", "braking_deceleration")
    if sheet.outer_turning_radius is not None and tractor.type in SWIVELLING:
        angle = _steering_angle(tractor, sheet.outer_turning_radius)
        implied["max_steering_angle"] = Implied(angle, "rad", "outer_turning_radius")
    return implied


def stall_force(drive: DriveUnit) -> float:
    """Of one side's motor; inf with none."""
    if (motor := drive.motor) is None:
        return math.inf
    current = min(motor.max_current, motor.max_voltage / motor.resistance)
    return motor.torque_constant * motor.gear * current / drive.wheel_radius


def _steering_angle(tractor: Tractor, outer_radius: float) -> float:
    """It turns about a point in line with its rear axle.

    Wa² = (wheelbase / tan δ + width / 2)² + reach², where the body reaches that far from the axle.
    """
    half_width, reach = tractor.body.width / 2, max(tractor.body.front, tractor.body.rear)
    sharpest = MOST_STEERED_ANGLE if tractor.type == "steered" else math.pi / 2
    least, most = (
        math.hypot(tractor.wheelbase / math.tan(angle) + half_width, reach)
        for angle in (sharpest, LEAST_STEERING_ANGLE)
    )
    if not least < outer_radius < most:
        raise InputError(
            f"tractor.data_sheet.outer_turning_radius is {outer_radius:g} m; with this "
            "tractor.body and tractor.wheelbase it must be between "
            f"{math.ceil(1e3 * least) / 1e3:g} and {math.floor(1e3 * most) / 1e3:g} m"
        )
    return math.atan2(tractor.wheelbase, math.sqrt(outer_radius**2 - reach**2) - half_width)
