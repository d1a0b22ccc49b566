"""Dead reckoning from the drive wheels' encoders. It drifts with slip, wear and noise."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..kernels import kernel, table
from ..scenario.keys import Scenario
from ..scenario.turning import pivot_lead
from .exchange import ReadingRow


class Odometer:
    # What the AGV believes of itself.
    wheel_radius: float
    track: float
    wheelbase: float  # 0 where the drive wheels are fixed to the tractor
    # The drive unit, as reckoned.
    x: float
    y: float
    yaw: float
    speed: float
    yaw_rate: float


def build_odometer(scenario: Scenario) -> Sequence[Odometer]:
    tractor = scenario.tractor
    known = {**vars(tractor.drive_unit), "wheelbase": pivot_lead(scenario), **vars(scenario.start)}
    return table(Odometer, [known])


@kernel
def reckon(odometer: Odometer, reading: ReadingRow, dt: float) -> None:
    left, right = reading.left_wheel_rate, reading.right_wheel_rate
    speed = 0.5 * odometer.wheel_radius * (left + right)
    yaw_rate = odometer.wheel_radius * (right - left) / odometer.track
    run, turn = 0.5 * dt * (odometer.speed + speed), 0.5 * dt * (odometer.yaw_rate + yaw_rate)
    odometer.x += run * math.cos(odometer.yaw + 0.5 * turn)
    odometer.y += run * math.sin(odometer.yaw + 0.5 * turn)
    odometer.yaw += turn
    odometer.speed, odometer.yaw_rate = speed, yaw_rate


@kernel
def reckoned_tractor(
    odometer: Odometer, steering: float
) -> tuple[float, float, float, float, float]:
    """x, y, yaw, speed and yaw rate of the tractor, given the measured steering angle."""
    yaw = odometer.yaw - steering
    x = odometer.x - odometer.wheelbase * math.cos(yaw)
    y = odometer.y - odometer.wheelbase * math.sin(yaw)
    yaw_rate = odometer.yaw_rate
    if odometer.wheelbase > 0.0:
        yaw_rate = odometer.speed * math.sin(steering) / odometer.wheelbase
    return x, y, yaw, odometer.speed * math.cos(steering), yaw_rate
