"""Dead reckoning from the drive wheels' encoders. It drifts with slip, wear and noise."""

from __future__ import annotations

import math

from ..kernels import kernel, row
from ..scenario.schema.root import Scenario
from ..scenario.train import pivot_lead, swivel_lead
from ..scenario.turning import start_yaws
from .reading import ReadingRow


class Odometer:
    """What the AGV believes of itself."""

    wheel_radius: float
    track: float
    lead: float  # from its frame to the pivot
    swivels: bool
    has_servo: bool
    rear_share: float  # of the encoders, for a car-like tractor


class OdometerState:
    """The drive unit, as the encoders estimate it."""

    x: float
    y: float
    yaw: float
    speed: float
    yaw_rate: float
    steering: float


def build_odometer(scenario: Scenario) -> tuple[Odometer, OdometerState]:
    tractor, (drive_yaw, tractor_yaw, *_) = scenario.tractor, start_yaws(scenario)
    known = {
        "lead": pivot_lead(scenario),
        "swivels": swivel_lead(scenario) > 0,
        "has_servo": tractor.servo is not None,
        "rear_share": {"rear": 1.0, "all": 0.5}.get(tractor.drive, 0.0),
        "steering": drive_yaw - tractor_yaw,
    }
    return row(Odometer, vars(tractor.drive_unit) | known), row(
        OdometerState, vars(scenario.start) | known
    )


@kernel
def integrate_odometry(
    odometer: Odometer, pose: OdometerState, reading: ReadingRow, dt: float
) -> None:
    """Wheel odometry (dead reckoning), by the midpoint rule.

    v = r (ω_left + ω_right) / 2. The yaw rate is r (ω_right - ω_left) / track or, for a steered
    tractor, the bicycle model's v sin(δ) / L.
    """
    left = reading.left_wheel_rate
    right = reading.right_wheel_rate
    steering = reading.steering_angle
    speed = 0.5 * odometer.wheel_radius * (left + right)
    yaw_rate = odometer.wheel_radius * (right - left) / odometer.track
    if odometer.has_servo:  # its steering says more than the wheels' difference does
        speed /= 1.0 + odometer.rear_share * (math.cos(steering) - 1.0)
        yaw_rate = speed * math.sin(steering) / odometer.lead
        pose.yaw += steering - pose.steering
    run, turn = 0.5 * dt * (pose.speed + speed), 0.5 * dt * (pose.yaw_rate + yaw_rate)
    pose.x += run * math.cos(pose.yaw + 0.5 * turn)
    pose.y += run * math.sin(pose.yaw + 0.5 * turn)
    pose.yaw += turn
    pose.speed, pose.yaw_rate, pose.steering = speed, yaw_rate, steering


@kernel
def tractor_odometry(
    odometer: Odometer, pose: OdometerState
) -> tuple[float, float, float, float, float]:
    """x, y, yaw, speed and yaw rate of the tractor, whose frame is `lead` behind the pivot."""
    steering, yaw, yaw_rate = pose.steering, pose.yaw - pose.steering, pose.yaw_rate
    x, y = pose.x - odometer.lead * math.cos(yaw), pose.y - odometer.lead * math.sin(yaw)
    if odometer.swivels:
        yaw_rate = pose.speed * math.sin(steering) / odometer.lead
    return x, y, yaw, pose.speed * math.cos(steering), yaw_rate
