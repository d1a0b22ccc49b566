"""Follows a speed and a yaw rate: steering angle outside, wheel speeds inside.

It shares the line follower's speed loop, and so its ramps, limits and parking.
"""

from __future__ import annotations

import math

from ..kernels import clamp, feature, kernel
from ..sensors.reading import ReadingRow
from .command import CommandRow
from .line_follower import hold_speed, steering_limit
from .tables import ControllerState, ControllerTables, Memory

STANDING = 1e-3  # m/s; below it a yaw rate says nothing of the steering angle
STEERING_RATE = 1.5  # rad/s at most


@feature
def follow_velocity(
    controller: ControllerTables,
    state: ControllerState,
    reading: ReadingRow,
    command: CommandRow,
    dt: float,
) -> None:
    """Set the command's forces for its speed and yaw rate, which are the tractor's.

    The bicycle model gives the steering angle, δ = atan(ω L / v), and the pivot's speed, v / cos δ.
    """
    speed, yaw_rate, rolls_free = command.speed, command.yaw_rate, command.rolls_free
    fixed, memory, steering = controller.velocity, state.memory, reading.steering_angle
    has_servo, turns_on_the_spot = (
        controller.settings.steered_wheelbase > 0.0,
        fixed.lead == 0.0 and yaw_rate != 0.0,
    )
    if abs(speed) >= STANDING:
        memory.wanted_angle = clamp(
            math.atan(yaw_rate * fixed.lead / speed), -fixed.sharpest, fixed.sharpest
        )
    elif not memory.has_wanted_angle:  # at zero speed the steering stays as it was
        memory.wanted_angle = steering
    memory.has_wanted_angle = True
    command.steering = memory.wanted_angle if has_servo else math.nan
    is_parked = memory.time_parked > 0.0 and not rolls_free and not turns_on_the_spot
    difference = (
        0.0
        if has_servo or is_parked
        else turn_toward(
            controller, memory, reading, yaw_rate, fixed.rate_gain, fixed.angle_gain, dt
        )
    )
    if rolls_free:
        memory.has_started = False  # so that it later takes over at the speed it finds
        command.left, command.right, command.brake = -difference, difference, 0.0
        return
    if abs(speed) < STANDING:  # a speed of exactly zero would park it
        speed = 1e-12 if turns_on_the_spot else 0.0
    elif not fixed.drives_rear:
        speed /= math.cos(min(abs(steering), fixed.sharpest))
    command.left, command.right, command.brake = hold_speed(
        controller, state, reading, speed, difference, dt
    )


@kernel
def turn_toward(
    controller: ControllerTables,
    memory: Memory,
    reading: ReadingRow,
    yaw_rate: float,
    rate_gain: float,
    angle_gain: float,
    dt: float,
) -> float:
    """Cascade control: ΔF = (I k (ω_wanted - ω) + c s) / track + integral, half the difference.

    The outer loop asks for a steering rate s = angle_gain (δ_wanted - δ), so that the drive unit's
    ω_wanted = v sin(δ) / L + s. With no pivot, s = 0 and ω_wanted is `yaw_rate`.
    """
    fixed, radius = controller.velocity, controller.settings.wheel_radius
    left, right, steering = (
        reading.left_wheel_rate,
        reading.right_wheel_rate,
        reading.steering_angle,
    )
    pivot_speed, pivot_rate = radius * (left + right) / 2, radius * (right - left) / fixed.track
    if fixed.lead == 0.0:  # the drive wheels are fixed to the tractor
        lag = yaw_rate - pivot_rate
        integrand, torque = angle_gain * lag, 0.0
    else:
        rate = clamp(angle_gain * (memory.wanted_angle - steering), -STEERING_RATE, STEERING_RATE)
        lag = pivot_speed * math.sin(steering) / fixed.lead + rate - pivot_rate
        # It integrates only near the target, so that it cannot wind up.
        integrand, torque = rate if abs(rate) < STEERING_RATE else 0.0, fixed.damping * rate
    limit, gain = steering_limit(controller.settings), fixed.inertia * rate_gain / fixed.track
    memory.turning_integral = clamp(memory.turning_integral + gain * integrand * dt, -limit, limit)
    return clamp(gain * lag + torque / fixed.track + memory.turning_integral, -limit, limit)
