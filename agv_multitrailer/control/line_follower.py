"""The shipped controllers: the paper's Algorithm 2, its fuzzy variants, and open-loop forces."""

from __future__ import annotations

import math

from ..kernels import clamp, entry_point, feature, kernel
from ..kernels.trigonometry import sine
from ..sensors.reading import ReadingRow
from ..world.signals import value_at
from .command import CommandRow
from .fuzzy import fuzzy_output
from .stanley import forward_terms, reversing_terms
from .tables import (
    FORCES,
    FUZZY,
    ControllerState,
    ControllerTables,
    Gains,
    Memory,
    PidState,
    Settings,
)

EASING_TIME = 0.5  # s; the ramp eases into a new speed rather than meeting it at full force
PARKING_SPEED = 0.02  # m/s
VOLTAGE_SHARE = 0.98
STEERING_MEMORY = 0.1  # s
TYRE_LAGS = 2.5  # of preview; with much less, a fast train weaves
REVERSING_SPEED = 0.1  # m/s, by which the sensor counts as wholly mirrored


@entry_point
def control(
    controller: ControllerTables,
    state: ControllerState,
    reading: ReadingRow,
    command: CommandRow,
    dt: float,
) -> None:
    """Set the command, for a reading taken `dt` > 0 after the last.

    The wheels' forces are F ∓ ΔF, with F from the speed loop and ΔF from the guidance loop.
    """
    settings, memory = controller.settings, state.memory
    if settings.type == FORCES:
        table, time = controller.open_loop, reading.time
        command.left, command.right = value_at(table, 0, time), value_at(table, 1, time)
        command.brake, command.steering = value_at(table, 2, time), value_at(table, 3, time)
        return
    reference, difference, memory.is_reversing = reading.speed_reference, 0.0, False
    is_lost = math.isnan(reading.guide_error)
    _take_over(settings, memory, reading, 0.0 if is_lost else reference)
    if is_lost:
        state.guide_loop.was_active, reference = False, 0.0
    elif memory.time_parked == 0.0 and settings.steered_wheelbase > 0.0:
        memory.steering = steer_wheels(controller, state, reading, dt)
    elif memory.time_parked == 0.0:
        difference = _steer(controller, state, reading, dt)
    command.left, command.right, command.brake = hold_speed(
        controller, state, reading, reference, difference, dt
    )
    command.steering = memory.steering


@kernel
def _take_over(settings: Settings, memory: Memory, reading: ReadingRow, reference: float) -> None:
    """Bumpless transfer: the speed ramp begins at the measured speed, r (ω_left + ω_right) / 2."""
    if not memory.has_started:
        memory.has_started = True
        memory.reference = reference
        memory.steering = reading.steering_angle
        memory.ramp = (
            0.5 * settings.wheel_radius * (reading.left_wheel_rate + reading.right_wheel_rate)
        )


@kernel
def hold_speed(
    controller: ControllerTables,
    state: ControllerState,
    reading: ReadingRow,
    reference: float,
    difference: float,
    dt: float,
) -> tuple[float, float, float]:
    """The command that holds a speed, around the force difference that steering asks for.

    Feedforward and feedback: F = m a / 2 + rolling force + feedback(ramp - v), for each wheel.
    Without `feed_forward`, only the last term is left.
    """
    settings, memory = controller.settings, state.memory
    speed = 0.5 * settings.wheel_radius * (reading.left_wheel_rate + reading.right_wheel_rate)
    _take_over(settings, memory, reading, reference)
    acceleration = _ramp_acceleration(settings, memory, reference, dt)
    speed_loop, guide_loop = state.speed_loop, state.guide_loop
    error = memory.ramp - speed

    if reference == 0.0 and max(abs(memory.ramp), abs(speed_loop.filtered)) < PARKING_SPEED:
        memory.ramp, speed_loop.filtered, guide_loop.was_active = 0.0, 0.0, False
        return _park(settings, memory, speed_loop.integral, dt)
    memory.time_parked = 0.0

    # Steering comes first, and speed gets what it leaves on average: noise must not stall a train.
    memory.mean_difference += (difference - memory.mean_difference) * (dt / (dt + STEERING_MEMORY))
    least, most = -settings.max_reverse_force, settings.max_force
    low, high = _room_for_speed(settings, reading, abs(memory.mean_difference))
    heading = memory.ramp if memory.ramp != 0.0 else acceleration
    rolling = math.copysign(settings.rolling_force, heading) if heading != 0.0 else 0.0
    expected = settings.half_mass * acceleration + rolling if settings.feed_forward else 0.0
    wanted = expected + _speed_feedback(
        controller, state, error, low - expected, high - expected, dt
    )
    force = clamp(wanted, low, high)
    if (wanted - force) * acceleration <= 0.0:  # the ramp waits for a train that cannot keep up
        memory.ramp += acceleration * dt
    return clamp(force - difference, least, most), clamp(force + difference, least, most), 0.0


@kernel
def _room_for_speed(
    settings: Settings, reading: ReadingRow, steering: float
) -> tuple[float, float]:
    """The least and most force for the speed loop, after steering has taken its share.

    It also stays under the motors' speed-torque line, F = droop (free speed - v): with both at
    their voltage limit, nothing would steer.
    """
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
    """Brake gently until the train must have stopped: a jolt can tip or skid it even at a crawl.

    brake = m a_max / (2 brake_force), at most 1; after that time it is 1.
    """
    memory.time_parked += dt
    if memory.time_parked > 0.2 + 3.0 * PARKING_SPEED / settings.max_deceleration:
        return 0.0, 0.0, 1.0
    gentle = settings.half_mass * settings.max_deceleration / max(settings.brake_force, 1e-9)
    return holding, holding, min(gentle, 1.0)


@kernel
def _ramp_acceleration(settings: Settings, memory: Memory, reference: float, dt: float) -> float:
    """Rate limiter: a = d(reference)/dt + (reference - ramp) / EASING_TIME, within the limits.

    It follows a gentle reference exactly, and a jump within force and grip.
    """
    slope = (reference - memory.reference) * (1.0 / dt)
    wanted = slope + (memory.reference - memory.ramp) / max(EASING_TIME, dt)
    memory.reference = reference
    limit = settings.max_deceleration if wanted * memory.ramp < 0.0 else settings.max_acceleration
    return clamp(wanted, -limit, limit)


@kernel
def _filtered_rate(gains: Gains, loop: PidState, error: float, dt: float) -> float:
    """First-order low-pass filter by backward Euler. It gives dy/dt = (error - y) / (T + dt)."""
    if not loop.was_active:
        loop.was_active, loop.filtered = True, error
    rate = (error - loop.filtered) * (1.0 / (gains.filter + dt))
    loop.filtered += rate * dt
    return rate


@kernel
def _integrate(loop: PidState, change: float, low: float, high: float) -> None:
    """Anti-windup: the integral grows only until it fills the room that the other terms leave."""
    loop.integral = clamp(loop.integral + change, min(loop.integral, low), max(loop.integral, high))


@kernel
def steering_limit(settings: Settings) -> float:
    """The largest ΔF: the steering's share of the lesser force limit."""
    return settings.steering_share * min(settings.max_force, settings.max_reverse_force)


@kernel
def _steer(
    controller: ControllerTables, state: ControllerState, reading: ReadingRow, dt: float
) -> float:
    """PID guidance with look-ahead: ΔF = kp p + ki ∫ e (d / D) dt + kd dp/dt.

    e is the cross-track error at the sensor, d ahead of the pivot. p = (e + (D - d) sin ψ) d / D
    is the error at the look-ahead distance D, scaled back; ψ is the line's heading.
    Fuzzy steering (fuzzy PD+I) has fuzzy_output(p, dp/dt) in place of the first and last terms.
    """
    settings, loop, speed = controller.settings, state.guide_loop, state.memory.ramp
    gains = controller.guide_gains
    # The loop is stable only with the sensor far enough ahead in the direction of travel. The
    # line's heading tells what a sensor would see there: mirrored in reverse, farther at speed.
    offset, mirrored = settings.guide_offset, clamp(-speed / REVERSING_SPEED, 0.0, 1.0)
    preview = max(settings.preview_time, TYRE_LAGS * settings.tyre_lag * abs(speed))
    timed_reach = max(offset, abs(speed) * preview)
    reach = max(timed_reach, settings.least_reach)
    slant = sine(reading.guide_heading) if mirrored > 0.0 or reach > offset else 0.0
    error = (reading.guide_error - 2.0 * mirrored * offset * slant) * (1.0 - 2.0 * mirrored)
    previewed = (error + (reach - offset) * slant) * (offset / reach)

    limit = steering_limit(settings)
    rate = _filtered_rate(gains, loop, previewed, dt)
    if settings.has_fuzzy_steering:
        force = fuzzy_output(controller.steering_rules, previewed, rate)
    else:
        force = gains.kp * previewed + gains.kd * rate
    change = error * (gains.ki * (offset / reach) * dt)
    if reach > timed_reach:  # errors now close by the metre, so the integral must slow down too
        change *= abs(speed) * preview / reach
    _integrate(loop, change, -limit - force, limit - force)
    return clamp(force + loop.integral, -limit, limit)


@feature
def steer_wheels(
    controller: ControllerTables, state: ControllerState, reading: ReadingRow, dt: float
) -> float:
    """A steered tractor's angle δ: the Stanley law with an integral, or the reversing law.

    It asks for δ + kd dδ/dt, a lead that cancels a servo whose lag is kd. Each law adds a term
    for the line's offset to one for its heading; fuzzy steering has fuzzy_output of the two.
    """
    settings, loop, speed = controller.settings, state.guide_loop, state.memory.ramp
    gains, offset, wheelbase = (
        controller.guide_gains,
        settings.guide_offset,
        settings.steered_wheelbase,
    )
    if speed < 0.0:
        closing, aligning = reversing_terms(reading, offset, wheelbase)
    else:  # the integral takes up the tyres' slip
        change = gains.ki * reading.guide_error * speed / (gains.kp * offset + speed + 1e-9) * dt
        _integrate(loop, change, -0.2, 0.2)
        closing, aligning = forward_terms(reading, offset, wheelbase, gains.kp, speed)
    base = 0.0 if speed < 0.0 else reading.steering_angle
    if settings.has_fuzzy_steering:
        angle = base + fuzzy_output(controller.steering_rules, closing, aligning)
    else:
        angle = base + aligning + closing
    angle = math.atan(angle) if speed < 0.0 else angle + loop.integral
    rate = _filtered_rate(gains, loop, angle, dt)
    return loop.filtered + gains.kd * rate


@kernel
def _speed_feedback(
    controller: ControllerTables,
    state: ControllerState,
    error: float,
    low: float,
    high: float,
    dt: float,
) -> float:
    """PID on the filtered speed error: F = kp e + ki ∫ e dt + kd de/dt.

    Or incremental (PI-type) fuzzy control: dF/dt = fuzzy_output(e, de/dt).
    """
    settings, gains, loop = controller.settings, controller.speed_gains, state.speed_loop
    rate = _filtered_rate(gains, loop, error, dt)
    if settings.type == FUZZY:
        # The rules give a rate of force: mapped straight to force, they would leave a steady error.
        _integrate(loop, fuzzy_output(controller.speed_rules, loop.filtered, rate) * dt, low, high)
        return loop.integral
    force = gains.kp * loop.filtered + gains.kd * rate
    _integrate(loop, gains.ki * loop.filtered * dt, low - force, high - force)
    return force + loop.integral
