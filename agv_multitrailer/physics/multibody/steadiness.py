"""Tells when loads and margins still hold: while nothing that they follow from has changed."""

from __future__ import annotations

from ...kernels import kernel
from ...vehicle.model import LEFT, RIGHT, Model
from ...world.world import World
from ..state import PhysicsState

TOLERANCE = 1e-4  # m/s², which moves a load by about 1e-5 of the body's weight


@kernel
def is_steady(model: Model, world: World, state: PhysicsState) -> bool:
    """Since `note_motion`. Tyre and hitch forces follow from what is compared here."""
    train, left, right = state.train, state.drives[LEFT], state.drives[RIGHT]
    pushed = abs(left.force - left.noted_force) + abs(right.force - right.noted_force)
    is_noted = train.has_notes and train.brake == train.noted_brake
    if not is_noted or pushed > TOLERANCE * state.bodies[1].mass:
        return False
    worst, floor = 0.0, world.floor
    slope = abs(floor.gravity_x) + abs(floor.gravity_y)
    for index in range(len(model.bodies)):
        body, memory = state.bodies[index], state.steady[index]
        turning = abs(body.yaw_acceleration - memory.noted_turn)
        turning += abs(body.mid_rate * body.mid_rate - memory.noted_whirl)
        change = abs(body.acceleration_x - memory.noted_x) + abs(
            body.acceleration_y - memory.noted_y
        )
        change += turning * (1.0 + model.bodies[index].hitch)
        change += slope * abs(body.yaw - memory.noted_yaw)
        bend = abs(body.turn_sin - memory.noted_sin) + abs(body.turn_cos - memory.noted_cos)
        worst = max(worst, change + bend * memory.noted_pull)
    return worst < TOLERANCE


@kernel
def note_motion(model: Model, world: World, state: PhysicsState) -> None:
    """Call when loads have just been found."""
    train = state.train
    train.has_notes = model.constants.may_keep_loads and world.floor.is_uniform
    train.noted_brake = train.brake
    for side in (LEFT, RIGHT):
        state.drives[side].noted_force = state.drives[side].force
    for index in range(len(model.bodies)):
        body, memory = state.bodies[index], state.steady[index]
        memory.noted_x, memory.noted_y = body.acceleration_x, body.acceleration_y
        memory.noted_turn, memory.noted_whirl = body.yaw_acceleration, body.mid_rate * body.mid_rate
        memory.noted_yaw, memory.noted_cos, memory.noted_sin = (
            body.yaw,
            body.turn_cos,
            body.turn_sin,
        )
        mass = state.bodies[index + 1].mass if model.bodies[index].is_part_of_next else body.mass
        memory.noted_pull = 1.0 + (abs(body.joint_force_x) + abs(body.joint_force_y)) / mass
