"""A DC motor on each side, and the battery that feeds both. See docs/drive.md."""

from __future__ import annotations

import math

from ...kernels import clamp, feature, kernel
from ...vehicle.model import LEFT, RIGHT, Constants, Model
from ..state import Drive, PhysicsState, Train


@kernel
def open_circuit_voltage(constants: Constants, charge: float) -> float:
    """Linear in the state of charge q: E = E_empty + (E_full - E_empty) q."""
    swing = constants.battery_full_voltage - constants.battery_empty_voltage
    return constants.battery_empty_voltage + swing * charge


@feature
def run_motor(motor: Constants, train: Train, drive: Drive, dt: float) -> None:
    """A DC motor by backward Euler: U = R i + L di/dt + k v and F = k i, with k in N/A.

    Its driver gives the current for the force in `drive`, as far as the voltage allows.
    """
    gain, coil = motor.motor_gain / drive.radius, motor.motor_inductance / dt  # N/A, and ohms
    own = motor.motor_resistance + coil
    carried = coil * drive.current - gain * (drive.speed + drive.slip_speed)
    wanted = clamp(drive.force / gain, -motor.motor_max_current, motor.motor_max_current)
    current = clamp(
        wanted, (carried - motor.motor_max_voltage) / own, (carried + motor.motor_max_voltage) / own
    )
    resistance = own
    if motor.battery_capacity > 0.0:  # it sags as if the other motor took as much
        source = open_circuit_voltage(motor, train.charge)
        sagging = own + 2.0 * motor.battery_resistance
        limited = clamp(current, (carried - source) / sagging, (carried + source) / sagging)
        current, resistance = limited, own if limited == current else sagging
    drive.current, drive.voltage, drive.force = current, own * current - carried, gain * current
    drive.damping = 0.0 if current == wanted else gain * gain / resistance


@kernel
def _winding_loss(model: Model, state: PhysicsState) -> float:
    """Copper loss, Σ i² R in W, with the currents corrected for the step's change of speed."""
    constants, power = model.constants, 0.0
    for side in (LEFT, RIGHT):
        drive, force = state.drives[side], 0.0
        for number in range(constants.first_driven + side, constants.end_driven, 2):
            force += state.wheels[number].drive_force / state.wheels[number].path_ratio
        if constants.motor_gain > 0.0:
            drive.current = force * drive.radius / constants.motor_gain
            power += drive.current * drive.current * constants.motor_resistance
        drive.force = force
    return power


@kernel
def _further_loss(constants: Constants, drive: Drive, power: float) -> float:
    """In W, beyond the windings' loss, of a side that gives its wheels this power P.

    It draws P / η, or η P while it brakes, but never less than P + i² R. Without regenerative
    braking it never draws less than 0.
    """
    efficiency = constants.drive_efficiency
    ideal = power + drive.current * drive.current * constants.motor_resistance
    drawn = max(power / efficiency, power * efficiency, ideal)
    return (drawn if constants.recovers_energy else max(drawn, 0.0)) - ideal


@kernel
def draw_power(model: Model, state: PhysicsState, work: float, left: float, dt: float) -> None:
    """Count, and take from the battery what it costs to give the wheels this much `work`.

    `left` is the left side's part of that work.

    Internal-resistance model: U = E - R i and P = U i, so U = (E + √(E² - 4 R P)) / 2.
    """
    constants, train, loss = model.constants, state.train, _winding_loss(model, state)
    power = work / dt + loss
    train.electrical += loss * dt
    if constants.has_drive_losses:
        loss = _further_loss(constants, state.drives[LEFT], left / dt)
        loss += _further_loss(constants, state.drives[RIGHT], (work - left) / dt)
        train.drive_losses += loss * dt
        power += loss
    if constants.battery_capacity > 0.0:
        source = open_circuit_voltage(constants, train.charge)
        resistance = constants.battery_resistance
        load = power + (constants.battery_idle_power if train.charge > 0.0 else 0.0)
        train.voltage = 0.5 * (
            source + math.sqrt(max(source * source - 4.0 * resistance * load, 0.0))
        )
        train.current = load / train.voltage
        train.electrical += (source * train.current - power) * dt
        power = source * train.current
        train.charge = clamp(train.charge - power * dt / constants.battery_capacity, 0.0, 1.0)
    train.supplied += power * dt
