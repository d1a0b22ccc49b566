"""Backs a train along its plan, by state feedback around the planned steering."""

from __future__ import annotations

import math

from ..kernels import Numbers, clamp, feature, kernel
from ..sensors.reading import ReadingRow
from ..sensors.tail import Guidance
from .command import CommandRow
from .line_follower import hold_speed, steering_limit
from .tables import ControllerState, ControllerTables, Memory, ReverseTables
from .velocity import turn_toward

LARGEST_YAW_ERROR = 0.2  # rad


@feature
def back_up(
    controller: ControllerTables,
    state: ControllerState,
    reading: ReadingRow,
    guidance: Guidance,
    command: CommandRow,
    dt: float,
) -> None:
    """q = q_planned + lag q'_planned - K (z - z_planned), with K from the Riccati equation.

    A tractor with fixed wheels turns as if it steered by q, and holds the yaw that this gives.
    """
    tables, memory, row = controller.reverse, state.memory, guidance.row
    settings, last = tables.settings, len(tables.gains) - 1
    swivels, has_servo = controller.velocity.lead > 0.0, controller.settings.steered_wheelbase > 0.0
    if row.must_stop:
        memory.has_started, memory.is_reversing = False, False
        command.left, command.right, command.brake, command.steering = 0.0, 0.0, 1.0, math.nan
        return
    if not memory.is_reversing:
        memory.turn, memory.wanted_yaw, memory.turning_integral = 0.0, row.yaw, 0.0
    run = max(-memory.ramp, 0.0) * dt
    steering = guidance.measured[last] if swivels else memory.turn
    _observe(
        tables, guidance, state.departures, steering, run, not memory.is_reversing or run == 0.0
    )
    memory.is_reversing = True
    asked = guidance.wanted[last] + settings.lag * row.steering_slope
    for index in range(last + 1):
        asked -= tables.gains[index] * state.departures[index]
    asked, difference = clamp(asked, -settings.sharpest, settings.sharpest), 0.0
    if memory.time_parked == 0.0 and has_servo:
        memory.steering = asked
    elif memory.time_parked == 0.0 and not swivels:
        memory.turn += (asked - memory.turn) * min(run / settings.lag, 1.0)
        difference = _hold_yaw(controller, memory, reading, row.yaw, dt)
    elif memory.time_parked == 0.0:
        memory.wanted_angle = asked
        difference = turn_toward(
            controller, memory, reading, 0.0, settings.rate_gain, settings.angle_gain, dt
        )
    command.left, command.right, command.brake = hold_speed(
        controller, state, reading, reading.speed_reference, difference, dt
    )
    command.steering = memory.steering


@kernel
def _hold_yaw(
    controller: ControllerTables, memory: Memory, reading: ReadingRow, yaw: float, dt: float
) -> float:
    """PID on the yaw that the wanted curvature κ gives, and feedforward of the tracks' scrub.

    Scrub rises with κ until the tracks slide: ΔF = F tanh(S κ / F).
    """
    settings, gains = controller.reverse.settings, controller.reverse.yaw_gains
    curvature = math.tan(memory.turn) / settings.wheelbase
    wanted_rate, limit = memory.ramp * curvature, steering_limit(controller.settings)
    error = clamp(memory.wanted_yaw + wanted_rate * dt - yaw, -LARGEST_YAW_ERROR, LARGEST_YAW_ERROR)
    memory.wanted_yaw = yaw + error
    rates = reading.right_wheel_rate - reading.left_wheel_rate
    rate = controller.settings.wheel_radius * rates / controller.velocity.track
    memory.turning_integral = clamp(memory.turning_integral + gains.ki * error * dt, -limit, limit)
    force = gains.kp * error + gains.kd * (wanted_rate - rate) + memory.turning_integral
    if settings.scrub_force > 0.0 and memory.ramp < 0.0:
        force -= settings.scrub_force * math.tanh(
            settings.scrub_slope * curvature / settings.scrub_force
        )
    return clamp(force, -limit, limit)


@kernel
def _observe(
    tables: ReverseTables,
    guidance: Guidance,
    departures: Numbers,
    steering: float,
    run: float,
    is_new: bool,
) -> None:
    """A Luenberger observer of d = z - z_planned: d' = A d + (d_measured - d) / smoothing."""
    size = len(tables.gains)
    departures[size - 1] = steering - guidance.wanted[size - 1]
    for index in range(size - 1):
        departures[size + index] = 0.0
        for other in range(size):
            departures[size + index] += tables.model[index * size + other] * departures[other]
    share = 1.0 if is_new else min(run / tables.settings.smoothing, 1.0)
    for index in range(size - 1):
        predicted = departures[index] + run * departures[size + index]
        measured = guidance.measured[index] - guidance.wanted[index]
        departures[index] = predicted + share * (measured - predicted)
