"""From the commands to the driven wheels' forces, and back from those wheels to the encoders."""

from __future__ import annotations

import math

from ...kernels import clamp, kernel
from ...vehicle.model import LEFT, RIGHT, Model
from ..events import WHEEL_SPIN
from ..ground.soil import soil_slip
from ..multibody.tyre import LEAST_GRIP, in_wheel_axes, traction, unused_force
from ..state import PhysicsState
from .motor import run_motor
from .rating import derate, heat_drive

SPIN_SPEED = 2.0  # m/s of overspeed when all of max_force goes unused
SPIN_LAG = 0.1  # s


@kernel
def set_inputs(
    model: Model, state: PhysicsState, left: float, right: float, brake: float, steering: float
) -> None:
    """Forces in N, a brake from 0 to 1, and an angle (NaN keeps the last), each clamped."""
    most, stop = model.constants.max_force, model.bodies[1].joint_stop
    state.drives[LEFT].command = clamp(left, -most, most)
    state.drives[RIGHT].command = clamp(right, -most, most)
    state.train.brake = clamp(brake, 0.0, 1.0)
    if not math.isnan(steering):
        state.train.steering = clamp(steering, -stop, stop)


@kernel
def power_drives(model: Model, state: PhysicsState, dt: float) -> None:
    """Each side's force: the command, as far as the rating, its motor and the battery allow."""
    is_rated = model.constants.rated_force > 0.0
    for side in (LEFT, RIGHT):
        drive = state.drives[side]
        drive.force, drive.damping = drive.command, 0.0
    if is_rated:
        derate(model, state, dt)
    for side in (LEFT, RIGHT):
        drive = state.drives[side]
        if state.train.charge <= 0.0:
            drive.force = drive.current = drive.voltage = 0.0
        elif model.constants.motor_gain > 0.0:
            run_motor(model.constants, state.train, drive, dt)
    if is_rated:
        heat_drive(model, state, dt)


@kernel
def share_drive(model: Model, state: PhysicsState) -> None:
    """Share each side's force among its driven wheels. On a track it is by load: F N_i / Σ N."""
    constants = model.constants
    for side in (LEFT, RIGHT):
        drive, load = state.drives[side], 0.0
        for number in range(constants.first_driven + side, constants.end_driven, 2):
            load += state.wheels[number].load
        for number in range(constants.first_driven + side, constants.end_driven, 2):
            wheel = state.wheels[number]
            share = model.wheels[number].drive_share
            if constants.has_tracks and load > 0.0:
                share = wheel.load / load
            wheel.drive_force = share * drive.force * wheel.path_ratio
            if constants.motor_gain > 0.0:
                wheel.is_special, wheel.motor_damping = True, share * drive.damping


@kernel
def turn_wheels(model: Model, state: PhysicsState, dt: float) -> None:
    """Update how the driven wheels turn, once the floor's forces are known.

    Linear longitudinal slip: ω r = v + s |v| + overspeed, with s = k1 F_x / F_z plus Janosi's slip
    in soil. The overspeed follows the force that the floor cannot take. A locked wheel has ω = 0.
    """
    constants = model.constants
    for number in range(constants.first_driven, constants.end_driven):
        wheel = state.wheels[number]
        along, _ = in_wheel_axes(wheel, wheel.velocity_x, wheel.velocity_y)
        wheel.drive_force -= wheel.motor_damping * (along - wheel.motor_speed)
        along, unused = along * wheel.path_ratio, unused_force(wheel)
        is_locked = unused < 0.0 and wheel.usage >= 1.0
        if constants.has_tracks and state.train.brake == 0.0:  # it merely scrubs round
            is_locked = False
        wheel.spin_alarm = WHEEL_SPIN if unused > 0.0 or is_locked else 0
        spin = (
            SPIN_SPEED * max(unused, 0.0) / (constants.max_force * model.wheels[number].drive_share)
        )
        spin = math.copysign(spin, wheel.drive_force)
        wheel.overspeed += (spin - wheel.overspeed) * dt / (dt + SPIN_LAG)
        pull = traction(wheel)[0] / max(wheel.load, LEAST_GRIP)
        slip = constants.longitudinal_slip * pull
        if wheel.shear_modulus > 0.0:
            thrust = pull + math.copysign(wheel.sinkage_grip, wheel.drive_force)
            share = thrust / max(wheel.friction + wheel.sinkage_grip, LEAST_GRIP)
            slip += soil_slip(share, wheel.shear_modulus / model.wheels[number].patch_length)
        wheel.slip_speed = -along if unused < 0.0 else slip * abs(along) + spin
        wheel.rate = (
            0.0 if unused < 0.0 else (along + slip * abs(along) + wheel.overspeed) / wheel.radius
        )
    read_encoders(model, state, dt)


@kernel
def read_encoders(model: Model, state: PhysicsState, dt: float) -> None:
    """Each side's rate is the mean of its driven wheels', and its angle the trapezoidal sum."""
    constants = model.constants
    for side in (LEFT, RIGHT):
        drive = state.drives[side]
        rate = speed = slip = radius = 0.0
        for number in range(constants.first_driven + side, constants.end_driven, 2):
            wheel = state.wheels[number]
            share = model.wheels[number].drive_share
            wheel.motor_speed, _ = in_wheel_axes(wheel, wheel.velocity_x, wheel.velocity_y)
            rate = rate + share * wheel.rate
            speed = speed + share * wheel.motor_speed * wheel.path_ratio
            slip, radius = slip + share * wheel.slip_speed, radius + share * wheel.radius
        drive.angle += 0.5 * dt * (drive.rate + rate)
        drive.rate, drive.speed, drive.radius = rate, speed, radius
        # More slip means less force, and so less slip: follow it no faster than that loop allows.
        follow = dt / (dt + SPIN_LAG)
        feedback = drive.damping * (SPIN_SPEED + 10.0 * abs(slip)) / constants.max_force
        drive.slip_speed += (slip - drive.slip_speed) * follow / (1.0 + follow * feedback)
