"""Dead reckoning from the drive wheels' encoders. It drifts with slip, wear and noise."""

from __future__ import annotations

import math

from ..kernels import kernel, row
from ..scenario.schema.root import Scenario
from ..scenario.train import pivot_lead, swivel_lead
from ..scenario.turning import start_yaws
from .reading import ReadingRow

Covariance = tuple[float, float, float, float, float, float]  # xx, xy, xt, yy, yt, tt

WHEEL_SLIP, TRACK_SLIP = 0.005, 0.1  # m per √m


class Odometer:
    """What the AGV believes of itself."""

    wheel_radius: float
    track: float
    lead: float  # from its frame to the pivot
    swivels: bool
    has_servo: bool
    rear_share: float  # of the encoders, for a car-like tractor
    speed_noise: float
    slip: float  # m per √m that a wheel rolls


class OdometerState:
    """The drive unit, as the encoders estimate it."""

    x: float
    y: float
    yaw: float
    speed: float
    yaw_rate: float
    steering: float
    xx: float  # the covariance of x, y and yaw (t)
    xy: float
    xt: float
    yy: float
    yt: float
    tt: float


def build_odometer(scenario: Scenario) -> tuple[Odometer, OdometerState]:
    tractor, (drive_yaw, tractor_yaw, *_) = scenario.tractor, start_yaws(scenario)
    known = {
        "lead": pivot_lead(scenario),
        "swivels": swivel_lead(scenario) > 0,
        "has_servo": tractor.servo is not None,
        "rear_share": {"rear": 1.0, "all": 0.5}.get(tractor.drive, 0.0),
        "speed_noise": scenario.sensors.speed_noise,
        "slip": TRACK_SLIP if tractor.type == "tracked" else WHEEL_SLIP,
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
    cos, sin = math.cos(pose.yaw + 0.5 * turn), math.sin(pose.yaw + 0.5 * turn)
    pose.x += run * cos
    pose.y += run * sin
    rolled = 0.5 * dt * odometer.wheel_radius * (abs(left) + abs(right))
    _grow_covariance(odometer, pose, run, rolled, cos, sin, dt)
    pose.yaw += turn
    pose.speed, pose.yaw_rate, pose.steering = speed, yaw_rate, steering


@kernel
def _grow_covariance(
    odometer: Odometer,
    pose: OdometerState,
    run: float,
    rolled: float,
    cos: float,
    sin: float,
    dt: float,
) -> None:
    """The prediction of an extended Kalman filter: P = F P Fᵀ + Q.

    Each wheel's way has the variance (speed_noise dt)² + slip² rolled; the slip also acts sideways.
    """
    pose.xx, pose.xy, pose.xt, pose.yy, pose.yt, pose.tt = _moved(pose, run * cos, run * sin)
    noise, slip = (odometer.speed_noise * dt) ** 2, odometer.slip**2 * rolled
    along, across = 0.5 * (noise + slip), 0.5 * slip
    pose.xx += along * cos * cos + across * sin * sin
    pose.xy += (along - across) * cos * sin
    pose.yy += along * sin * sin + across * cos * cos
    pose.tt += turn_variance(odometer, pose.steering, noise, slip)


@kernel
def turn_variance(odometer: Odometer, steering: float, noise: float, slip: float) -> float:
    """Of the turn, from those of each wheel's way; or of the yaw rate, from their speed's."""
    if odometer.has_servo:
        return (
            0.5 * noise * (math.sin(steering) / odometer.lead) ** 2 + 2.0 * slip / odometer.track**2
        )
    return 2.0 * (noise + slip) / odometer.track**2


@kernel
def _moved(pose: OdometerState, east: float, north: float) -> Covariance:
    """F P Fᵀ for a point this far away, which an error of yaw swings by (-north, east)."""
    xt, yt = pose.xt - north * pose.tt, pose.yt + east * pose.tt
    xx, yy = pose.xx - north * (pose.xt + xt), pose.yy + east * (pose.yt + yt)
    return xx, pose.xy + east * pose.xt - north * yt, xt, yy, yt, pose.tt


@kernel
def tractor_covariance(odometer: Odometer, pose: OdometerState) -> Covariance:
    """Of the pose that `tractor_odometry` gives."""
    yaw = pose.yaw - pose.steering
    return _moved(pose, -odometer.lead * math.cos(yaw), -odometer.lead * math.sin(yaw))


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
