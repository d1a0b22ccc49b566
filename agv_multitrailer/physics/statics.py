"""Wheel loads of rigid bodies in balance: for the models that do not lean."""

from __future__ import annotations

from ..kernels import entry_point, feature, kernel
from ..kernels.lanes import blocks, groups, lanes
from ..vehicle.model import CASTER, Model
from ..world.world import World
from .alarms import update_alarms
from .drivetrain.drive import read_encoders
from .ground.friction import sample_floor
from .ground.terrain import lie_on_terrain
from .motion import felt_gravity, predict_mid_step
from .payload import update_mass_properties
from .scratch import Scratch
from .state import BodyState, PhysicsState
from .supports import INSIDE, stand_on_supports


@entry_point
def stand(model: Model, world: World, state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """Give a train at its start its masses, floor and loads. One that leans must then `settle`."""
    for index in range(len(model.bodies)):
        update_mass_properties(model, state, index)
    predict_mid_step(state, scratch, 0.0)
    if model.constants.has_terrain:
        lie_on_terrain(model, world, state, dt, True)
    if not model.constants.leans:
        find_static_loads(model, state, scratch)
        if model.constants.has_terrain:  # a turntable's plane needs its supports
            lie_on_terrain(model, world, state, dt, True)
            find_static_loads(model, state, scratch)
    sample_floor(model, world, state)
    read_encoders(model, state, 0.0)
    update_alarms(model, state, 0.0)


@feature
def find_static_loads(model: Model, state: PhysicsState, scratch: Scratch) -> None:
    """With no tyre forces known: each body's wheels hold it on a side slope."""
    for index in range(len(model.bodies) - 1, -1, -1):
        for is_held in (False, True):
            if is_held:
                _hold_sideways(model, state, index)
            _tipping_moments(model, state, scratch, index)
    share_loads(model, state, scratch)
    adopt_loads(state, scratch)


@kernel
def _felt_force(model: Model, body: BodyState) -> tuple[float, float, float]:
    """m (g - a) at its centre of mass: forward, leftward and downward."""
    x, y, down = felt_gravity(model, body, body.cm_x, body.cm_y, body.cm_z)
    return body.mass * x, body.mass * y, body.mass * down


@kernel
def _hold_sideways(model: Model, state: PhysicsState, index: int) -> None:
    """Equal side forces that keep it from turning about its joint. The first takes the rest."""
    fixed, body = model.bodies[index], state.bodies[index]
    felt_x, felt_y, _ = _felt_force(model, body)
    held = count = arms = 0.0
    for number in range(fixed.first_wheel, fixed.end_wheel):
        if model.wheels[number].kind != CASTER:
            held, count = held + state.wheels[number].force_y, count + 1.0
            arms += model.wheels[number].x
    lacking = body.joint_force_y + held
    towed = lacking + felt_y
    moment = felt_y * body.cm_x - felt_x * body.cm_y + fixed.hitch * towed
    for number in range(fixed.first_wheel, fixed.end_wheel):
        if model.wheels[number].kind != CASTER:
            force = -moment / arms if index > 0 and arms < 0.0 else lacking / count
            state.wheels[number].force_y = force


@entry_point
def share_loads(model: Model, state: PhysicsState, scratch: Scratch) -> None:
    """From each body's moments to its wheels and the hitch it rests on, working forward."""
    count = len(model.bodies)
    for index in range(count - 1, -1, -1):
        fixed, body, work = model.bodies[index], state.bodies[index], scratch.bodies[index]
        if fixed.is_part_of_next:
            body.capsize_margin = state.bodies[index + 1].capsize_margin
            continue
        weight = work.weight
        moment_x, moment_y = work.moment_x, work.moment_y
        if index > 0:
            ahead, ahead_work = model.bodies[index - 1], scratch.bodies[index - 1]
            if ahead.leans_on_next or ahead.is_part_of_next:
                ahead_weight = ahead_work.weight
                pitch, roll = ahead_work.moment_x + ahead_weight * ahead.length, 0.0
                if ahead.is_part_of_next:
                    weight, roll = weight + ahead_weight, ahead_work.moment_y
                moment_x += pitch * body.turn_cos + roll * body.turn_sin
                moment_y += roll * body.turn_cos - pitch * body.turn_sin
        if index + 1 < count:
            carried = state.bodies[index + 1].joint_load
            weight = max(weight + carried, INSIDE * weight)  # a hitch may lift it right off
            moment_x -= carried * fixed.hitch
        stand_on_supports(
            model, state, scratch, index, weight, moment_x / weight, moment_y / weight
        )


@kernel
def _tipping_moments(model: Model, state: PhysicsState, scratch: Scratch, index: int) -> None:
    """Σ N p = W c + m (g - a) c_z + J h - J' h', with J from the balance of level forces."""
    fixed, body, work = model.bodies[index], state.bodies[index], scratch.bodies[index]
    whirl = body.mid_rate * body.mid_rate
    felt_x, felt_y, work.weight = _felt_force(model, body)
    moment_x = work.weight * body.cm_x + felt_x * body.cm_z + whirl * body.product_xz
    moment_y = work.weight * body.cm_y + felt_y * body.cm_z + whirl * body.product_yz

    force_x, force_y = -felt_x, -felt_y
    for number in range(fixed.first_wheel, fixed.end_wheel):
        force_x -= state.wheels[number].force_x
        force_y -= state.wheels[number].force_y
    if index + 1 < len(model.bodies):
        follower = state.bodies[index + 1]
        pull_x = (
            follower.turn_cos * follower.joint_force_x - follower.turn_sin * follower.joint_force_y
        )
        pull_y = (
            follower.turn_sin * follower.joint_force_x + follower.turn_cos * follower.joint_force_y
        )
        force_x += pull_x
        force_y += pull_y
        moment_x -= pull_x * model.bodies[index + 1].joint_height
        moment_y -= pull_y * model.bodies[index + 1].joint_height
    body.joint_force_x, body.joint_force_y = force_x, force_y
    work.moment_x = moment_x + force_x * fixed.joint_height
    work.moment_y = moment_y + force_y * fixed.joint_height


@kernel
def adopt_loads(state: PhysicsState, scratch: Scratch) -> None:
    """Make each wheel's `new_load` its load."""
    for block in blocks(state.bodies):
        for group in groups(state.wheels, block):
            lanes(state.wheels, group).load = lanes(scratch.wheels, group).new_load
