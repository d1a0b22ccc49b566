"""Follows a speed and a yaw rate: steering angle outside, wheel speeds inside."""

from __future__ import annotations

import math

from ..kernels import plain_clamp as clamp
from ..scenario.keys import Scenario
from .build_controller import build_controller
from .control import STEERING_SHARE, hold_speed
from .exchange import Command, ReadingRow

STANDING = 1e-3  # m/s; below it a yaw rate says nothing of the steering angle
SHARPEST_STEERING = 1.2  # rad; beyond it the pivot would have to race
STEERING_RATE = 1.5  # rad/s at most


class TwistFollower:
    """Shares the line follower's speed loop, and so its ramps, limits and parking."""

    def __init__(self, scenario: Scenario) -> None:
        self._tractor, self._dt = scenario.tractor, scenario.step
        self._controller = build_controller(scenario)
        self._sharpest = min(
            SHARPEST_STEERING, 0.95 * scenario.tractor.drive_unit.max_steering_angle
        )
        self._angle_gain, self._rate_gain = min(5.0, 0.2 / self._dt), min(20.0, 0.4 / self._dt)
        self._wanted_angle: float | None = None
        self._integral = 0.0

    def command(
        self, reading: ReadingRow, steering: float, speed: float, yaw_rate: float, rolls_free: bool
    ) -> Command:
        """`speed` and `yaw_rate` are the tractor's. At zero speed the steering stays as it was."""
        if abs(speed) >= STANDING:
            angle = math.atan(yaw_rate * self._tractor.wheelbase / speed)
            self._wanted_angle = clamp(angle, -self._sharpest, self._sharpest)
        elif self._wanted_angle is None:
            self._wanted_angle = steering
        memory = self._controller.memory[0]
        is_parked = memory.time_parked > 0 and not rolls_free
        difference = (
            0.0 if is_parked else self._steer(reading, steering, self._wanted_angle - steering)
        )
        if rolls_free:
            memory.has_started = False  # so that it later takes over at the speed it finds
            return Command(-difference, difference)
        pivot_speed = (
            speed / math.cos(min(abs(steering), self._sharpest)) if abs(speed) >= STANDING else 0.0
        )
        return Command(*hold_speed(self._controller, reading, pivot_speed, difference, self._dt))

    def _steer(self, reading: ReadingRow, steering: float, error: float) -> float:
        drive, settings = self._tractor.drive_unit, self._controller.settings[0]
        left, right = (
            drive.wheel_radius * reading.left_wheel_rate,
            drive.wheel_radius * reading.right_wheel_rate,
        )
        steering_rate = clamp(self._angle_gain * error, -STEERING_RATE, STEERING_RATE)
        tractor_rate = (left + right) / 2 * math.sin(steering) / self._tractor.wheelbase
        lag = tractor_rate + steering_rate - (right - left) / drive.track
        stiffness = drive.inertia * self._rate_gain
        limit = STEERING_SHARE * min(settings.max_force, settings.max_reverse_force)
        if abs(steering_rate) < STEERING_RATE:  # only near the target, so that it cannot wind up
            change = stiffness * steering_rate * self._dt / drive.track
            self._integral = clamp(self._integral + change, -limit, limit)
        torque = stiffness * lag + drive.steering_damping * steering_rate
        return clamp(torque / drive.track + self._integral, -limit, limit)
