"""Lets a train at its start sink onto its springs, so that no run begins with a bounce."""

from __future__ import annotations

from ...kernels import feature, kernel
from ...vehicle.model import Model
from ...world.world import World
from ..ground.friction import sample_floor
from ..ground.terrain import sample_terrain
from ..motion import place_bodies
from ..scratch import Scratch
from ..state import PhysicsState
from ..statics import adopt_loads
from .joint import prepare_joints
from .loads import find_joint_forces
from .rollover import update_rollover
from .step import find_forces
from .suspension import prepare_leaning, prepare_wheel_springs, rise_of

SLOW_MOTION = 1e14  # s over which a round moves the springs, so that no inertia or friction counts
RELUCTANCE = 1.0  # m: N·m/rad per N of weight; it bounds a round's turn of a body that is falling
MAX_ROUNDS = 400
SETTLED, LONGEST_MOVE = 1e-11, 0.02  # m and rad
STEP = 0.01  # s; the start does not depend on the run's own


@feature
def settle(model: Model, world: World, state: PhysicsState, scratch: Scratch) -> None:
    """Dynamic relaxation of height and lean, under the level forces of the step's own solver.

    A standing train is held by its brakes, and a rolling one turns as its tyres steer it.
    """
    train, first = state.train, state.bodies[0]
    train.is_settling = True
    train.brake = 1.0 if first.velocity_x == 0.0 and first.velocity_y == 0.0 else 0.0
    for round_ in range(MAX_ROUNDS):
        place_bodies(model, state)
        if model.constants.has_terrain:
            sample_terrain(model, world, state, STEP, True)
        prepare_joints(model, state, scratch, STEP)
        prepare_leaning(model, state, scratch, STEP)
        prepare_wheel_springs(model, state, scratch, STEP)
        _slow_down_springs(model, state, scratch)
        find_forces(model, state, scratch, STEP)
        adopt_loads(state, scratch)
        find_joint_forces(model, state, scratch)
        sample_floor(model, world, state)
        moved = _sink(model, state, scratch)
        update_rollover(model, state, scratch)
        if moved < SETTLED and round_ > 0:  # the first gives the loads on the joints
            break
    train.is_settling, train.brake = False, 0.0
    _follow_floor(model, state)
    place_bodies(model, state)


@kernel
def _slow_down_springs(model: Model, state: PhysicsState, scratch: Scratch) -> None:
    """press = k (s + SLOW_MOTION ṡ), with no damper."""
    for index in range(len(model.bodies)):
        body, work = state.bodies[index], scratch.bodies[index]
        turning = RELUCTANCE * body.mass * model.constants.gravity_z
        work.lean_hold = SLOW_MOTION * STEP * turning * (1e12 if body.is_over else 1.0)
        body.lift_rate, work.settling_torque = 0.0, _torque_of_tilt(model, state, index)
    for number in range(len(model.wheels)):
        fixed, spring = model.wheels[number], scratch.wheels[number]
        rise = rise_of(model, state.bodies[fixed.body], fixed, state.wheels[number])
        spring.coast_press = fixed.spring * (fixed.rest_sink - rise)
        spring.gain = fixed.spring * SLOW_MOTION


@kernel
def _torque_of_tilt(model: Model, state: PhysicsState, index: int) -> float:
    """On a tilted plane, upward forces turn a body by rise x Σ F p."""
    fixed, body = model.bodies[index], state.bodies[index]
    weight = body.mass * model.constants.gravity_z
    x, y = -weight * body.cm_x, -weight * body.cm_y
    if index + 1 < len(model.bodies):
        x += state.bodies[index + 1].joint_load * fixed.hitch
    for number in range(fixed.first_wheel, fixed.end_wheel):
        press = max(state.wheels[number].press, 0.0)
        x, y = x + press * model.wheels[number].x, y + press * model.wheels[number].y
    return body.rise_y * x - body.rise_x * y


@kernel
def _sink(model: Model, state: PhysicsState, scratch: Scratch) -> float:
    """Move height and lean by their rates over SLOW_MOTION, or part of that; gives the largest."""
    largest, way = 0.0, SLOW_MOTION * STEP
    for index in range(len(model.bodies)):
        body = state.bodies[index]
        z, x, y = body.z_acceleration, body.lean_acceleration_x, body.lean_acceleration_y
        largest = max(largest, way * max(abs(z), abs(x), abs(y)))
    way *= LONGEST_MOVE / max(largest, LONGEST_MOVE)
    for index in range(len(model.bodies)):
        body = state.bodies[index]
        body.z += way * body.z_acceleration
        body.lean_x += way * body.lean_acceleration_x
        body.lean_y += way * body.lean_acceleration_y
    return largest


@kernel
def _follow_floor(model: Model, state: PhysicsState) -> None:
    """On a ramp, ż = its gradient · v."""
    for index in range(len(model.bodies)):
        body = state.bodies[index]
        forward = body.cos_yaw * body.velocity_x + body.sin_yaw * body.velocity_y
        leftward = body.cos_yaw * body.velocity_y - body.sin_yaw * body.velocity_x
        body.z_rate = body.rise_x * forward + body.rise_y * leftward
        body.swing_x, body.swing_y = -body.rise_y, body.rise_x
