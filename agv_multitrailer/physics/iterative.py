"""The paper's Algorithm 1, a function for each stage and in its order. See docs/paper.md.

The paper takes one unit through all stages and then the next. Here each stage takes all units,
because a unit's loads need those of the trailers behind it.
"""

from __future__ import annotations

import math

from ..kernels import clamp, feature, kernel
from ..vehicle.model import Model
from ..world.world import World
from .alarms import set_alarms
from .drivetrain.drive import power_drives, share_drive, turn_wheels
from .motion import place_body, unit_motion
from .multibody.tyre import axle_drag
from .scratch import Scratch
from .state import PhysicsState
from .statics import adopt_loads, share_loads


@feature
def advance_iterative(
    model: Model, world: World, state: PhysicsState, scratch: Scratch, dt: float
) -> None:
    """One step of the paper's Algorithm 1: forces, loads, slips, motion, and then the limits."""
    _, _, speed, _ = unit_motion(model, state, 0)
    mass = total_mass(state)
    power_drives(model, state, dt)
    share_drive(model, state)
    acceleration = traction(model, state, mass, speed, dt)
    steering_rate = steering(model, state, speed + dt * acceleration, dt)
    centrifugal_forces(model, state, scratch)
    lateral_forces(model, state, scratch, acceleration)
    vertical_forces(model, world, state, scratch, acceleration)
    lateral_slips(model, state, scratch)
    move(model, state, scratch, speed, acceleration, steering_rate, dt)
    turn_wheels(model, state, dt)
    check_limits(model, world, state)


@kernel
def total_mass(state: PhysicsState) -> float:
    """m_T = Σ m, over all units with their packages."""
    mass = 0.0
    for index in range(len(state.bodies)):
        mass += state.bodies[index].mass
    return mass


@kernel
def _wheel_force(model: Model, state: PhysicsState, index: int) -> tuple[float, float]:
    """A wheel's lengthwise force within its grip: the middle, and the dry friction either way.

    Coulomb friction: the force lies between F - drag and F + drag, each held within ± μ F_z.
    """
    wheel = state.wheels[index]
    wheel.drag = axle_drag(
        model, wheel, state.train.brake * model.wheels[index].brake_force, abs(wheel.velocity_x)
    )
    grip = wheel.friction * wheel.load
    least = clamp(wheel.drive_force - wheel.drag, -grip, grip)
    most = clamp(wheel.drive_force + wheel.drag, -grip, grip)
    return 0.5 * (least + most), 0.5 * (most - least)


@kernel
def traction(model: Model, state: PhysicsState, mass: float, speed: float, dt: float) -> float:
    """F_T = F_TR + F_TL, and the acceleration F_T / m_T, less the wheels' dry friction."""
    force = friction = 0.0
    for index in range(len(model.wheels)):
        pull, drag = _wheel_force(model, state, index)
        force += pull
        friction += drag
    to_stop = force + mass * speed / dt
    resisting = clamp(to_stop / friction, -1.0, 1.0) if friction > 0.0 else 0.0
    for index in range(len(model.wheels)):
        wheel = state.wheels[index]
        pull, drag = _wheel_force(model, state, index)
        wheel.force_x = pull - resisting * drag
        wheel.usage = 1.0 if abs(wheel.force_x) > 0.999999 * wheel.friction * wheel.load else 0.0
    return -speed / dt if abs(to_stop) < friction else (force - resisting * friction) / mass


@kernel
def steering(model: Model, state: PhysicsState, speed: float, dt: float) -> float:
    """M_0 = (F_TR - F_TL) B_UT / 2, and from M_0 / I_0 the drive unit's next yaw rate."""
    drive_unit, damping = state.bodies[0], model.bodies[1].joint_damping
    moment = friction = 0.0
    for index in range(model.bodies[0].end_wheel):
        y = model.wheels[index].y
        if abs(speed) > abs(drive_unit.yaw_rate * y):
            moment -= y * state.wheels[index].force_x
        else:  # on the spot, the wheels' friction resists the turn and not the travel
            pull, drag = _wheel_force(model, state, index)
            moment -= y * pull
            friction += abs(y) * drag
    moment += drive_unit.inertia * drive_unit.yaw_rate / dt + damping * state.bodies[1].yaw_rate
    return (moment - clamp(moment, -friction, friction)) / (drive_unit.inertia / dt + damping)


@kernel
def centrifugal_forces(model: Model, state: PhysicsState, scratch: Scratch) -> None:
    """F_C = m V² / R (equation 5), with V / R as the yaw rate so that a straight needs no care."""
    for index in range(len(model.bodies)):
        _, _, speed, _ = unit_motion(model, state, index)
        turn_rate = state.bodies[max(index, 1)].yaw_rate  # the drive unit circles with the tractor
        scratch.bodies[index].centrifugal_force = state.bodies[index].mass * speed * turn_rate


@kernel
def lateral_forces(
    model: Model, state: PhysicsState, scratch: Scratch, acceleration: float
) -> None:
    """F_yF and F_yR (equations 9, 15, 32 to 35): F_C and the slanting pull, by the lever rule."""
    pull = side_behind = 0.0
    for index in range(len(model.bodies) - 1, -1, -1):
        fixed, body, work = model.bodies[index], state.bodies[index], scratch.bodies[index]
        pull += body.mass * acceleration
        for number in range(fixed.first_wheel, fixed.end_wheel):
            pull -= state.wheels[number].force_x
        work.axle_force = work.centrifugal_force + side_behind
        if index > 0:
            moment = side_behind * fixed.hitch - work.centrifugal_force * body.cm_x
            front = work.axle_force - moment / fixed.length
            work.axle_force -= front
            body.joint_force_x, body.joint_force_y = pull, front
            angle = state.bodies[index - 1].yaw - body.yaw
            side_behind = front * math.cos(angle) - pull * math.sin(angle)


@kernel
def vertical_forces(
    model: Model, world: World, state: PhysicsState, scratch: Scratch, acceleration: float
) -> None:
    """F_z: the static moments (equations 19 to 27) plus those of motion (28 to 31)."""
    pitch_behind = 0.0
    for index in range(len(model.bodies) - 1, -1, -1):
        body, work = state.bodies[index], scratch.bodies[index]
        pitch = body.joint_force_x * model.bodies[index].joint_height
        work.weight = weight = body.mass * world.floor.gravity_z
        work.moment_x = weight * body.cm_x - body.mass * acceleration * body.cm_z
        work.moment_x += pitch - pitch_behind
        # The paper's drive wheels share their load equally.
        work.moment_y = weight * body.cm_y - work.centrifugal_force * body.cm_z if index else 0.0
        pitch_behind = pitch
    share_loads(model, state, scratch)
    adopt_loads(state, scratch)


@kernel
def _axle_friction(model: Model, state: PhysicsState, index: int) -> float:
    """A unit's last two wheels are those that take side force."""
    end = model.bodies[index].end_wheel
    return 0.5 * (state.wheels[end - 2].lateral_friction + state.wheels[end - 1].lateral_friction)


@kernel
def lateral_slips(model: Model, state: PhysicsState, scratch: Scratch) -> None:
    """s_y = k2 F_y / F_z (equation 37), saturated. It is the tangent of the drift angle (39)."""
    for index in range(len(model.bodies)):
        work, end = scratch.bodies[index], model.bodies[index].end_wheel
        left, right = state.wheels[end - 2], state.wheels[end - 1]
        friction = _axle_friction(model, state, index)
        demand = clamp(work.axle_force / max(left.load + right.load, 1e-9), -friction, friction)
        left.force_y, right.force_y = demand * left.load, demand * right.load
        work.slip = model.constants.lateral_slip * demand


@kernel
def move(
    model: Model,
    state: PhysicsState,
    scratch: Scratch,
    speed: float,
    acceleration: float,
    steering_rate: float,
    dt: float,
) -> None:
    """Integrate, with each axle moving at its drift angle and each eye held on its pin."""
    drive_unit, tractor = state.bodies[0], state.bodies[1]
    turn = 0.5 * dt * (drive_unit.yaw_rate + steering_rate)
    run, slip = dt * (speed + 0.5 * dt * acceleration), scratch.bodies[0].slip
    cos, sin = math.cos(drive_unit.yaw + 0.5 * turn), math.sin(drive_unit.yaw + 0.5 * turn)
    drive_unit.x += run * cos + abs(run) * slip * sin
    drive_unit.y += run * sin - abs(run) * slip * cos
    for index in range(1, len(model.bodies)):
        state.bodies[index].yaw += dt * state.bodies[index].yaw_rate
    stop, free_yaw = model.bodies[1].joint_stop, drive_unit.yaw + turn
    drive_unit.yaw = clamp(free_yaw, tractor.yaw - stop, tractor.yaw + stop)

    for index in range(len(model.bodies)):
        body, old_rate = state.bodies[index], state.bodies[index].yaw_rate
        old_x, old_y = body.velocity_x, body.velocity_y
        place_body(model, state, index)
        cos, sin, slip = body.cos_yaw, body.sin_yaw, scratch.bodies[index].slip
        if index == 0:
            forward = speed + dt * acceleration if acceleration != -speed / dt else 0.0
            leftward = -abs(forward) * slip
            body.velocity_x = cos * forward - sin * leftward
            body.velocity_y = sin * forward + cos * leftward
            body.yaw_rate = steering_rate if body.yaw == free_yaw else tractor.yaw_rate
        else:  # R = L / tan(angle) (equation 6), corrected by the slip
            forward = cos * body.velocity_x + sin * body.velocity_y
            leftward = cos * body.velocity_y - sin * body.velocity_x
            body.yaw_rate = (leftward + abs(forward) * slip) / model.bodies[index].length
        change_x, change_y = body.velocity_x - old_x, body.velocity_y - old_y
        body.acceleration_x = (cos * change_x + sin * change_y) / dt
        body.acceleration_y = (cos * change_y - sin * change_x) / dt
        body.yaw_acceleration = (body.yaw_rate - old_rate) / dt
        body.mid_rate = body.yaw_rate
        for number in range(model.bodies[index].first_wheel, model.bodies[index].end_wheel):
            fixed, wheel = model.wheels[number], state.wheels[number]
            wheel.velocity_x = forward - body.yaw_rate * fixed.y
            wheel.velocity_y = leftward + body.yaw_rate * fixed.x


@feature
def check_limits(model: Model, world: World, state: PhysicsState) -> None:
    """Each unit as a point mass: V² / R against μ g (equation 42) and against g b2 / h (47)."""
    gravity = world.floor.gravity_z
    for index in range(1, len(model.bodies)):
        body = state.bodies[index]
        _, _, speed, _ = unit_motion(model, state, index)
        leftward = speed * body.yaw_rate
        grip = max(_axle_friction(model, state, index) * gravity, 1e-9)
        half_track = model.wheels[model.bodies[index].end_wheel - 2].y
        to_outer_wheel = half_track + (body.cm_y if leftward > 0.0 else -body.cm_y)
        body.skid_margin = max(0.0, 1.0 - abs(leftward) / grip)
        body.capsize_margin = max(0.0, 1.0 - abs(leftward) * body.cm_z / (gravity * to_outer_wheel))
        set_alarms(model, state, index, body.skid_margin == 0.0)
    # The paper checks the AGV as a whole, so the drive unit has the tractor's margins but no alarm.
    state.bodies[0].capsize_margin = 1.0
    set_alarms(model, state, 0, False)
    state.bodies[0].skid_margin = state.bodies[1].skid_margin
    state.bodies[0].capsize_margin = state.bodies[1].capsize_margin
