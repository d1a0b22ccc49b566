"""Follows a speed and a yaw rate: steering angle outside, wheel speeds inside."""

from __future__ import annotations

import math

from ..kernels import clamp
from ..scenario.defaults.controller import steered_body, steering_bandwidths
from ..scenario.schema.root import Scenario
from ..scenario.train import swivel_lead
from ..sensors.reading import Command, ReadingRow
from .build import build_controller
from .line_follower import hold_speed, steering_limit

STANDING = 1e-3  # m/s; below it a yaw rate says nothing of the steering angle
SHARPEST_STEERING = 1.2  # rad; beyond it the pivot would have to race
STEERING_RATE = 1.5  # rad/s at most


class TwistFollower:
    """Shares the line follower's speed loop, and so its ramps, limits and parking."""

    def __init__(self, scenario: Scenario) -> None:
        self._drive, self._dt = scenario.tractor.drive_unit, scenario.step
        self._lead, (self._inertia, self._damping) = swivel_lead(scenario), steered_body(scenario)
        self._controller = build_controller(scenario)
        self._sharpest = min(SHARPEST_STEERING, 0.95 * self._drive.max_steering_angle)
        self._rate_gain, self._angle_gain = steering_bandwidths(self._dt)
        self._wanted_angle: float | None = None
        self._integral, self._has_servo = 0.0, scenario.tractor.servo is not None
        self._drives_rear = scenario.tractor.drive == "rear"

    def command(
        self, reading: ReadingRow, speed: float, yaw_rate: float, rolls_free: bool
    ) -> Command:
        """`speed` and `yaw_rate` are the tractor's."""
        memory, turns_on_the_spot = self._controller.memory[0], self._lead == 0 and yaw_rate != 0
        steering = float(reading.steering_angle)
        if abs(speed) >= STANDING:
            self._wanted_angle = clamp(
                math.atan(yaw_rate * self._lead / speed), -self._sharpest, self._sharpest
            )
        elif self._wanted_angle is None:  # at zero speed the steering stays as it was
            self._wanted_angle = steering
        angle = self._wanted_angle if self._has_servo else None
        if self._has_servo or (memory.time_parked > 0 and not rolls_free and not turns_on_the_spot):
            difference = 0.0
        elif self._lead == 0:
            difference = self._turn(reading, yaw_rate)
        else:
            difference = self._steer(reading, steering, self._wanted_angle)
        if rolls_free:
            memory.has_started = False  # so that it later takes over at the speed it finds
            return Command(-difference, difference, 0.0, angle)
        if abs(speed) >= STANDING:
            pivot_speed = speed / (
                1.0 if self._drives_rear else math.cos(min(abs(steering), self._sharpest))
            )
        else:  # a speed of exactly zero would park it
            pivot_speed = 1e-12 if turns_on_the_spot else 0.0
        return Command(
            *hold_speed(self._controller, reading, pivot_speed, difference, self._dt), angle
        )

    def _turn(self, reading: ReadingRow, yaw_rate: float) -> float:
        """For drive wheels that are fixed to the tractor."""
        lag = yaw_rate - self._motion(reading)[1]
        return self._difference(lag, self._angle_gain * lag, 0.0)

    def _steer(self, reading: ReadingRow, steering: float, wanted: float) -> float:
        rate = clamp(self._angle_gain * (wanted - steering), -STEERING_RATE, STEERING_RATE)
        pivot_speed, pivot_rate = self._motion(reading)
        lag = pivot_speed * math.sin(steering) / self._lead + rate - pivot_rate
        # It integrates only near the target, so that it cannot wind up.
        return self._difference(
            lag, rate if abs(rate) < STEERING_RATE else 0.0, self._damping * rate
        )

    def _motion(self, reading: ReadingRow) -> tuple[float, float]:
        """The drive unit's speed and yaw rate, by its encoders."""
        left = reading.left_wheel_rate
        right = reading.right_wheel_rate
        radius = self._drive.wheel_radius
        return radius * (left + right) / 2, radius * (right - left) / self._drive.track

    def _difference(self, lag: float, integrand: float, torque: float) -> float:
        """Half the force difference, for a yaw rate that lags by this much."""
        limit, track = steering_limit(self._controller.settings[0]), self._drive.track
        gain = self._inertia * self._rate_gain / track
        self._integral = clamp(self._integral + gain * integrand * self._dt, -limit, limit)
        return clamp(gain * lag + torque / track + self._integral, -limit, limit)
