"""From the commands to the driven wheels' forces, and back from those wheels to the encoders."""

from __future__ import annotations

import math

from ...kernels import LANES, clamp, kernel
from ...kernels.lanes import any_lane, groups, lanes, rarely, stepping, where
from ...vehicle.model import LEFT, RIGHT, Model
from ..events import WHEEL_SPIN
from ..ground.soil import soil_slip
from ..multibody.tyre import LEAST_GRIP, in_wheel_axes, traction, unused_force
from ..state import PhysicsState
from .motor import run_motor
from .rating import derate, heat_drive

SPIN_SPEED = 2.0  # m/s of overspeed when all of max_force goes unused
SPIN_LAG = 0.1  # s
TRACTOR_BODIES = 2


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
    constants, left, right = model.constants, state.drives[LEFT], state.drives[RIGHT]
    left_load = right_load = 0.0
    for number in range(
        constants.first_driven, constants.end_driven if constants.has_tracks else 0, 2
    ):
        left_load += state.wheels[number].load
        right_load += state.wheels[number + 1].load
    for block in stepping(0, TRACTOR_BODIES, LANES):
        for group in groups(model.wheels, block):
            place, wheel = lanes(model.wheels, group), lanes(state.wheels, group)
            share, is_driven, is_left = place.drive_share, place.drive_share > 0.0, place.y > 0.0
            if not any_lane(is_driven):
                continue
            if constants.has_tracks:
                load = where(is_left, left_load, right_load)
                share = where(is_driven & (load > 0.0), wheel.load / max(load, 1e-300), share)
            force = share * where(is_left, left.force, right.force) * wheel.path_ratio
            wheel.drive_force = where(is_driven, force, 0.0)
            if constants.motor_gain > 0.0:
                wheel.is_special |= is_driven
                wheel.motor_damping = share * where(is_left, left.damping, right.damping)


@kernel
def turn_wheels(model: Model, state: PhysicsState, dt: float) -> None:
    """Update how the driven wheels turn, once the floor's forces are known.

    Linear longitudinal slip: ω r = v + s |v| + overspeed, with s = k1 F_x / F_z plus Janosi's slip
    in soil. The overspeed follows the force that the floor cannot take. A locked wheel has ω = 0.
    """
    constants, follow = model.constants, dt / (dt + SPIN_LAG)
    for number in stepping(constants.first_driven, constants.end_driven, 1):
        wheel = state.wheels[number]
        along, _ = in_wheel_axes(wheel, wheel.velocity_x, wheel.velocity_y)
        wheel.drive_force -= wheel.motor_damping * (along - wheel.motor_speed)
        along, unused = along * wheel.path_ratio, unused_force(wheel)
        is_locked = unused < 0.0 and wheel.usage >= 1.0
        if constants.has_tracks and state.train.brake == 0.0:  # it merely scrubs round
            is_locked = False
        wheel.spin_alarm = WHEEL_SPIN if unused > 0.0 or is_locked else 0
        spin = 0.0
        if rarely(unused > 0.0):
            most = constants.max_force * model.wheels[number].drive_share
            spin = math.copysign(SPIN_SPEED * unused / most, wheel.drive_force)
        wheel.overspeed += (spin - wheel.overspeed) * follow
        pull = traction(wheel)[0] / max(wheel.load, LEAST_GRIP)
        slip = constants.longitudinal_slip * pull
        if rarely(wheel.shear_modulus > 0.0):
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
        for number in stepping(constants.first_driven + side, constants.end_driven, 2):
            wheel = state.wheels[number]
            share = model.wheels[number].drive_share
            wheel.motor_speed, _ = in_wheel_axes(wheel, wheel.velocity_x, wheel.velocity_y)
            rate = rate + share * wheel.rate
            speed = speed + share * wheel.motor_speed * wheel.path_ratio
            slip, radius = slip + share * wheel.slip_speed, radius + share * wheel.radius
        drive.angle += 0.5 * dt * (drive.rate + rate)
        drive.rate, drive.speed, drive.radius = rate, speed, radius
        if constants.motor_gain > 0.0:
            # More slip means less force, and so less slip: follow no faster than that loop allows.
            follow = dt / (dt + SPIN_LAG)
            feedback = drive.damping * (SPIN_SPEED + 10.0 * abs(slip)) / constants.max_force
            drive.slip_speed += (slip - drive.slip_speed) * follow / (1.0 + follow * feedback)
