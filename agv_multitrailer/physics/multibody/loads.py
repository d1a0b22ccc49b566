"""Normal loads: each body's balance in heave, roll and pitch under the forces of this step."""

from __future__ import annotations

from ...kernels import entry_point, kernel
from ...vehicle.model import CASTER, Model
from ...world.world import World
from ..motion import felt_gravity
from ..scratch import Scratch
from ..state import PhysicsState
from .supports import INSIDE, stand_on_supports
from .tyre import climbing_force

LOAD_TOLERANCE = 1e-5  # of a body's weight
FRICTION_TOLERANCE = 1e-6


@entry_point
def find_loads(model: Model, world: World, state: PhysicsState, scratch: Scratch) -> None:
    """Set joint forces, capsize margins and each wheel's `new_load`."""
    for index in range(len(model.bodies) - 1, -1, -1):
        _tipping_moments(model, world, state, scratch, index)
    share_loads(model, state, scratch)


@kernel
def find_standing_loads(model: Model, world: World, state: PhysicsState, scratch: Scratch) -> None:
    """Before any step has found the tyres' forces: each body's wheels hold it on a side slope."""
    for index in range(len(model.bodies) - 1, -1, -1):
        _tipping_moments(model, world, state, scratch, index)
        _hold_sideways(model, state, index)
        _tipping_moments(model, world, state, scratch, index)
    share_loads(model, state, scratch)


@kernel
def _hold_sideways(model: Model, state: PhysicsState, index: int) -> None:
    """Equal side forces that keep it from turning about its joint. The first takes the rest."""
    fixed, body = model.bodies[index], state.bodies[index]
    felt_x, felt_y = felt_gravity(state, index, body.cm_x, body.cm_y)
    held = count = arms = 0.0
    for number in range(fixed.first_wheel, fixed.end_wheel):
        if model.wheels[number].kind != CASTER:
            held, count = held + state.wheels[number].force_y, count + 1.0
            arms += model.wheels[number].x
    lacking = body.joint_force_y + held
    towed = lacking + body.mass * felt_y
    moment = body.mass * (felt_y * body.cm_x - felt_x * body.cm_y) + fixed.hitch * towed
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
        weight = body.mass * body.gravity_z
        moment_x, moment_y = work.moment_x, work.moment_y
        if index > 0:
            ahead, ahead_work = model.bodies[index - 1], scratch.bodies[index - 1]
            if ahead.leans_on_next or ahead.is_part_of_next:
                ahead_weight = state.bodies[index - 1].mass * state.bodies[index - 1].gravity_z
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
def _tipping_moments(
    model: Model, world: World, state: PhysicsState, scratch: Scratch, index: int
) -> None:
    """Moments of the body's own weight and of every level force above the floor."""
    fixed, body, work = model.bodies[index], state.bodies[index], scratch.bodies[index]
    turn, whirl = body.yaw_acceleration, body.mid_rate * body.mid_rate
    felt_x, felt_y = felt_gravity(state, index, body.cm_x, body.cm_y)
    felt_x, felt_y = body.mass * felt_x, body.mass * felt_y
    weight = body.mass * body.gravity_z
    moment_x = weight * body.cm_x + felt_x * body.cm_z
    moment_y = weight * body.cm_y + felt_y * body.cm_z
    moment_x += turn * body.product_yz + whirl * body.product_xz
    moment_y += whirl * body.product_yz - turn * body.product_xz

    force_x, force_y = -felt_x, -felt_y
    for number in range(fixed.first_wheel, fixed.end_wheel):
        force_x -= state.wheels[number].force_x
        force_y -= state.wheels[number].force_y
    for number in range(fixed.first_wheel, fixed.end_wheel if len(world.strips) else 0):
        wheel = state.wheels[number]  # the relief pushes at the hub
        moment_x += climbing_force(wheel, wheel.velocity_x)[0] * wheel.radius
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
def loads_have_settled(model: Model, world: World, state: PhysicsState, scratch: Scratch) -> bool:
    """Whether the forces found at the old loads are also right for the new ones."""
    for index in range(len(model.bodies)):
        fixed, weight = model.bodies[index], state.bodies[index].mass * world.floor.gravity_z
        for number in range(fixed.first_support, fixed.end_wheel):
            wheel, new_load = state.wheels[number], scratch.wheels[number].new_load
            if abs(new_load - wheel.load) > LOAD_TOLERANCE * weight:
                return False
            overdrawn = wheel.usage * wheel.load - new_load
            if model.wheels[number].kind != CASTER and overdrawn > FRICTION_TOLERANCE * weight:
                return False
    return True


@kernel
def relax_loads(state: PhysicsState, scratch: Scratch, fraction: float, is_first: bool) -> float:
    """Go part of the way to the new loads, and return the part.

    A wheel about to spin gains side force steeply with load and loses load to that force, so full
    steps can swing for ever. Aitken's method sizes each step from the last two.
    """
    agreement = swing = 0.0
    for index in range(len(state.wheels)):
        work = scratch.wheels[index]
        gap = work.new_load - state.wheels[index].load
        agreement += work.load_gap * (work.load_gap - gap)
        swing += (work.load_gap - gap) * (work.load_gap - gap)
        work.load_gap = gap
    if not is_first and swing > 0.0:
        fraction = min(1.0, fraction * (agreement / swing if agreement > 0.0 else 2.0))
    for index in range(len(state.wheels)):
        state.wheels[index].load += fraction * scratch.wheels[index].load_gap
    return fraction


@kernel
def adopt_loads(state: PhysicsState, scratch: Scratch) -> None:
    for index in range(len(state.wheels)):
        state.wheels[index].load = scratch.wheels[index].new_load
