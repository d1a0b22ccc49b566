"""The shipped controllers: the paper's Algorithm 2, its fuzzy variant, and open-loop forces."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..kernels import clamp, entry_point, kernel
from ..sensors.reading import ReadingRow
from .fuzzy import RuleBase, infer
from .signals import Signals, value_at
from .stanley import forward_angle, reversing_angle

CONTROLLER_TYPES = ("pid", "fuzzy", "forces")
PID, FUZZY, FORCES = range(len(CONTROLLER_TYPES))

EASING_TIME = 0.5  # s; the ramp eases into a new speed rather than meeting it at full force
PARKING_SPEED = 0.02  # m/s
VOLTAGE_SHARE = 0.98
STEERING_MEMORY = 0.1  # s
TYRE_LAGS = 2.5  # of preview; with much less, a fast train weaves
REVERSING_SPEED = 0.1  # m/s, by which the sensor counts as wholly mirrored


class Settings:
    type: int
    wheel_radius: float
    guide_offset: float
    half_mass: float  # all forces here are per wheel
    rolling_force: float
    max_force: float
    max_reverse_force: float
    brake_force: float
    free_speed: float  # of the motors, and the force that they have for each m/s less
    motor_droop: float
    steering_share: float  # of the force; against the steering stop, the rest holds the speed
    steered_wheelbase: float  # 0 unless the tractor steers like a car
    preview_time: float
    tyre_lag: float  # s per m/s: how long slipping tyres take to follow their heading
    max_acceleration: float
    max_deceleration: float
    error_scale: float
    rate_scale: float
    output_scale: float


class Loop:
    """One PID's gains and memory."""

    kp: float
    ki: float
    kd: float
    filter: float
    integral: float  # in N
    filtered: float
    was_active: bool


class Memory:
    has_started: bool
    reference: float
    ramp: float
    mean_difference: float
    time_parked: float
    steering: float


class Controller(NamedTuple):
    settings: Sequence[Settings]  # one row
    memory: Sequence[Memory]  # one row
    loops: Sequence[Loop]  # speed, guidance
    rule_base: RuleBase
    open_loop: Signals  # left, right, brake, steering


@entry_point
def control(
    controller: Controller, reading: ReadingRow, dt: float
) -> tuple[float, float, float, float]:
    """Left force, right force, brake and steering, for a reading taken `dt` > 0 after the last."""
    settings, memory = controller.settings[0], controller.memory[0]
    if settings.type == FORCES:
        table, time = controller.open_loop, reading.time
        left, right = value_at(table, 0, time), value_at(table, 1, time)
        return left, right, value_at(table, 2, time), value_at(table, 3, time)
    reference, difference = reading.speed_reference, 0.0
    is_lost = math.isnan(reading.guide_error)
    _take_over(settings, memory, reading, 0.0 if is_lost else reference)
    if is_lost:
        controller.loops[1].was_active, reference = False, 0.0
    elif memory.time_parked == 0.0 and settings.steered_wheelbase > 0.0:
        memory.steering = _steer_wheels(controller, reading, dt)
    elif memory.time_parked == 0.0:
        difference = _steer(controller, reading, dt)
    left, right, brake = hold_speed(controller, reading, reference, difference, dt)
    return left, right, brake, memory.steering


@kernel
def _take_over(settings: Settings, memory: Memory, reading: ReadingRow, reference: float) -> None:
    """Begin with the train as it is moving, without a jolt."""
    if not memory.has_started:
        memory.has_started = True
        memory.reference = reference
        memory.steering = reading.steering_angle
        memory.ramp = (
            0.5 * settings.wheel_radius * (reading.left_wheel_rate + reading.right_wheel_rate)
        )


@kernel
def hold_speed(
    controller: Controller, reading: ReadingRow, reference: float, difference: float, dt: float
) -> tuple[float, float, float]:
    """The command that holds a speed, around the force difference that steering asks for."""
    settings, memory = controller.settings[0], controller.memory[0]
    speed = 0.5 * settings.wheel_radius * (reading.left_wheel_rate + reading.right_wheel_rate)
    _take_over(settings, memory, reading, reference)
    acceleration = _ramp_acceleration(settings, memory, reference, dt)
    speed_loop, guide_loop = controller.loops[0], controller.loops[1]
    error = memory.ramp - speed

    if reference == 0.0 and max(abs(memory.ramp), abs(speed_loop.filtered)) < PARKING_SPEED:
        memory.ramp, speed_loop.filtered, guide_loop.was_active = 0.0, 0.0, False
        return _park(settings, memory, speed_loop.integral, dt)
    memory.time_parked = 0.0

    # Steering comes first, and speed gets what it leaves on average: noise must not stall a train.
    memory.mean_difference += (difference - memory.mean_difference) * dt / (dt + STEERING_MEMORY)
    least, most = -settings.max_reverse_force, settings.max_force
    low, high = _room_for_speed(settings, reading, abs(memory.mean_difference))
    heading = memory.ramp if memory.ramp != 0.0 else acceleration
    expected = settings.half_mass * acceleration
    expected += math.copysign(settings.rolling_force, heading) if heading != 0.0 else 0.0
    wanted = expected + _speed_feedback(controller, error, low - expected, high - expected, dt)
    force = clamp(wanted, low, high)
    if (wanted - force) * acceleration <= 0.0:  # the ramp waits for a train that cannot keep up
        memory.ramp += acceleration * dt
    return clamp(force - difference, least, most), clamp(force + difference, least, most), 0.0


@kernel
def _room_for_speed(
    settings: Settings, reading: ReadingRow, steering: float
) -> tuple[float, float]:
    """Short of the motors' voltage too: with both at their limit, nothing would steer."""
    low, high = steering - settings.max_reverse_force, settings.max_force - steering
    spare, radius = VOLTAGE_SHARE * settings.free_speed, settings.wheel_radius
    fastest = radius * max(reading.left_wheel_rate, reading.right_wheel_rate)
    slowest = radius * min(reading.left_wheel_rate, reading.right_wheel_rate)
    high = clamp(settings.motor_droop * (spare - fastest) - steering, low, high)
    return clamp(steering - settings.motor_droop * (spare + slowest), low, high), high


@kernel
def _park(
    settings: Settings, memory: Memory, holding: float, dt: float
) -> tuple[float, float, float]:
    """Brake gently until the train must have stopped: a jolt can tip or skid it even at a crawl."""
    memory.time_parked += dt
    if memory.time_parked > 0.2 + 3.0 * PARKING_SPEED / settings.max_deceleration:
        return 0.0, 0.0, 1.0
    gentle = settings.half_mass * settings.max_deceleration / max(settings.brake_force, 1e-9)
    return holding, holding, min(gentle, 1.0)


@kernel
def _ramp_acceleration(settings: Settings, memory: Memory, reference: float, dt: float) -> float:
    """Follows a gentle reference exactly, and a jump within force and grip."""
    slope = (reference - memory.reference) / dt
    wanted = slope + (memory.reference - memory.ramp) / max(EASING_TIME, dt)
    memory.reference = reference
    limit = settings.max_deceleration if wanted * memory.ramp < 0.0 else settings.max_acceleration
    return clamp(wanted, -limit, limit)


@kernel
def _filtered_rate(loop: Loop, error: float, dt: float) -> float:
    """Low-pass the error, and give the rate at which the result changes."""
    if not loop.was_active:
        loop.was_active, loop.filtered = True, error
    rate = (error - loop.filtered) / (loop.filter + dt)
    loop.filtered += rate * dt
    return rate


@kernel
def _integrate(loop: Loop, change: float, low: float, high: float) -> None:
    """Anti-windup: the integral grows only until it fills the room that the other terms leave."""
    loop.integral = clamp(loop.integral + change, min(loop.integral, low), max(loop.integral, high))


@kernel
def steering_limit(settings: Settings) -> float:
    return settings.steering_share * min(settings.max_force, settings.max_reverse_force)


@kernel
def _steer(controller: Controller, reading: ReadingRow, dt: float) -> float:
    settings, loop, speed = controller.settings[0], controller.loops[1], controller.memory[0].ramp
    # The loop is stable only with the sensor far enough ahead in the direction of travel. The
    # line's heading tells what a sensor would see there: mirrored in reverse, farther at speed.
    offset, mirrored = settings.guide_offset, clamp(-speed / REVERSING_SPEED, 0.0, 1.0)
    preview = max(settings.preview_time, TYRE_LAGS * settings.tyre_lag * abs(speed))
    reach = max(offset, abs(speed) * preview)
    slant = math.sin(reading.guide_heading) if mirrored > 0.0 or reach > offset else 0.0
    error = (reading.guide_error - 2.0 * mirrored * offset * slant) * (1.0 - 2.0 * mirrored)
    previewed = (error + (reach - offset) * slant) * offset / reach

    limit = steering_limit(settings)
    force = loop.kp * previewed + loop.kd * _filtered_rate(loop, previewed, dt)
    _integrate(loop, loop.ki * error * offset / reach * dt, -limit - force, limit - force)
    return clamp(force + loop.integral, -limit, limit)


@kernel
def _steer_wheels(controller: Controller, reading: ReadingRow, dt: float) -> float:
    settings, loop, speed = controller.settings[0], controller.loops[1], controller.memory[0].ramp
    offset, wheelbase = settings.guide_offset, settings.steered_wheelbase
    if speed < 0.0:
        angle = reversing_angle(reading, offset, wheelbase)
    else:  # the integral takes up the tyres' slip
        change = loop.ki * reading.guide_error * speed / (loop.kp * offset + speed + 1e-9) * dt
        _integrate(loop, change, -0.2, 0.2)
        angle = forward_angle(reading, offset, wheelbase, loop.kp, speed) + loop.integral
    _filtered_rate(loop, angle, dt)
    return loop.filtered


@kernel
def _speed_feedback(
    controller: Controller, error: float, low: float, high: float, dt: float
) -> float:
    settings, loop = controller.settings[0], controller.loops[0]
    rate = _filtered_rate(loop, error, dt)
    if settings.type == FUZZY:
        # The rules give a rate of force: mapped straight to force, they would leave a steady error.
        scaled_error, scaled_rate = loop.filtered / settings.error_scale, rate / settings.rate_scale
        output = infer(controller.rule_base, scaled_error, scaled_rate)
        _integrate(loop, settings.output_scale * output * dt, low, high)
        return loop.integral
    force = loop.kp * loop.filtered + loop.kd * rate
    _integrate(loop, loop.ki * loop.filtered * dt, low - force, high - force)
    return force + loop.integral
