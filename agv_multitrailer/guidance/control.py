"""The shipped controllers: the paper's Algorithm 2, its fuzzy variant, and open-loop forces."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..kernels import clamp, kernel
from .exchange import ReadingRow
from .fuzzy import RuleBase, infer
from .signals import Signals, value_at

CONTROLLER_TYPES = ("pid", "fuzzy", "forces")
PID, FUZZY, FORCES = range(len(CONTROLLER_TYPES))

EASING_TIME = 0.5  # s; the ramp eases into a new speed rather than meeting it at full force
PARKING_SPEED = 0.02  # m/s
REVERSING_SPEED = 0.1  # m/s, by which the sensor counts as wholly mirrored


class Settings:
    type: int
    wheel_radius: float
    guide_offset: float
    half_mass: float  # all forces here are per wheel
    rolling_force: float
    max_force: float
    parking_brake: float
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


class Controller(NamedTuple):
    settings: Sequence[Settings]  # one row
    memory: Sequence[Memory]  # one row
    loops: Sequence[Loop]  # speed, guidance
    rule_base: RuleBase
    open_loop: Signals  # left, right, brake


@kernel
def control(controller: Controller, reading: ReadingRow, dt: float) -> tuple[float, float, float]:
    """Left force, right force and brake, for a reading taken `dt` > 0 after the last."""
    settings, memory = controller.settings[0], controller.memory[0]
    if settings.type == FORCES:
        signals, time = controller.open_loop, reading.time
        return value_at(signals, 0, time), value_at(signals, 1, time), value_at(signals, 2, time)

    speed = 0.5 * settings.wheel_radius * (reading.left_wheel_rate + reading.right_wheel_rate)
    is_lost = math.isnan(reading.guide_error)
    reference = 0.0 if is_lost else reading.speed_reference
    if not memory.has_started:  # take over a moving train without a jolt
        memory.has_started, memory.ramp, memory.reference = True, speed, reference
    acceleration = _ramp_acceleration(settings, memory, reference, dt)
    speed_loop, guide_loop = controller.loops[0], controller.loops[1]
    error = memory.ramp - speed

    if reference == 0.0 and max(abs(memory.ramp), abs(speed_loop.filtered)) < PARKING_SPEED:
        memory.ramp, speed_loop.filtered, guide_loop.was_active = 0.0, 0.0, False
        return 0.0, 0.0, settings.parking_brake

    # Steering comes first, and speed gets the force that is left.
    difference = 0.0
    if is_lost:
        guide_loop.was_active = False
    else:
        # In reverse, steer by where a sensor behind the pivot would see the line.
        mirrored = clamp(-memory.ramp / REVERSING_SPEED, 0.0, 1.0)
        lead = 2.0 * mirrored * settings.guide_offset * math.sin(reading.guide_heading)
        offset = (reading.guide_error - lead) * (1.0 - 2.0 * mirrored)
        difference = _steer(guide_loop, offset, settings.max_force, dt)
    limit = settings.max_force - abs(difference)
    heading = memory.ramp if memory.ramp != 0.0 else acceleration
    expected = settings.half_mass * acceleration
    expected += math.copysign(settings.rolling_force, heading) if heading != 0.0 else 0.0
    wanted = expected + _speed_feedback(controller, error, expected, limit, dt)
    force = clamp(wanted, -limit, limit)
    if (wanted - force) * acceleration <= 0.0:  # the ramp waits for a train that cannot keep up
        memory.ramp += acceleration * dt
    return force - difference, force + difference, 0.0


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
def _integrate(loop: Loop, change: float, others: float, limit: float) -> None:
    """Anti-windup: the integral grows only until it and the other terms reach the limit."""
    low, high = min(loop.integral, -limit - others), max(loop.integral, limit - others)
    loop.integral = clamp(loop.integral + change, low, high)


@kernel
def _steer(loop: Loop, error: float, limit: float, dt: float) -> float:
    force = loop.kp * error + loop.kd * _filtered_rate(loop, error, dt)
    _integrate(loop, loop.ki * error * dt, force, limit)
    return clamp(force + loop.integral, -limit, limit)


@kernel
def _speed_feedback(
    controller: Controller, error: float, expected: float, limit: float, dt: float
) -> float:
    settings, loop = controller.settings[0], controller.loops[0]
    rate = _filtered_rate(loop, error, dt)
    if settings.type == FUZZY:
        # The rules give a rate of force: mapped straight to force, they would leave a steady error.
        scaled_error, scaled_rate = loop.filtered / settings.error_scale, rate / settings.rate_scale
        output = infer(controller.rule_base, scaled_error, scaled_rate)
        _integrate(loop, settings.output_scale * output * dt, expected, limit)
        return loop.integral
    force = loop.kp * loop.filtered + loop.kd * rate
    _integrate(loop, loop.ki * loop.filtered * dt, expected + force, limit)
    return force + loop.integral
