"""Tells when loads and margins still hold: while nothing that they follow from has changed."""

from __future__ import annotations

from ...kernels import kernel
from ...vehicle.model import LEFT, RIGHT, Model
from ..state import State

TOLERANCE = 1e-4  # m/s², which moves a load by about 1e-5 of the body's weight


@kernel
def is_steady(model: Model, state: State) -> bool:
    """Since `note_motion`. Tyre and hitch forces follow from what is compared here."""
    train, left, right = state.train[0], state.drives[LEFT], state.drives[RIGHT]
    pushed = abs(left.force - left.noted_force) + abs(right.force - right.noted_force)
    is_noted = train.has_notes and train.brake == train.noted_brake
    if not is_noted or pushed > TOLERANCE * state.bodies[1].mass:
        return False
    worst, floor = 0.0, model.constants[0]
    slope = abs(floor.gravity_x) + abs(floor.gravity_y)
    for index in range(len(model.bodies)):
        body, work = state.bodies[index], state.body_work[index]
        turning = abs(body.yaw_acceleration - work.noted_turn)
        turning += abs(work.mid_rate * work.mid_rate - work.noted_whirl)
        change = abs(body.acceleration_x - work.noted_x) + abs(body.acceleration_y - work.noted_y)
        change += turning * (1.0 + model.bodies[index].hitch)
        change += slope * abs(body.yaw - work.noted_yaw)
        bend = abs(work.turn_sin - work.noted_sin) + abs(work.turn_cos - work.noted_cos)
        worst = max(worst, change + bend * work.noted_pull)
    return worst < TOLERANCE


@kernel
def note_motion(model: Model, state: State) -> None:
    """Call when loads have just been found."""
    train = state.train[0]
    train.has_notes, train.noted_brake = model.constants[0].may_keep_loads, train.brake
    for side in (LEFT, RIGHT):
        state.drives[side].noted_force = state.drives[side].force
    for index in range(len(model.bodies)):
        body, work = state.bodies[index], state.body_work[index]
        work.noted_x, work.noted_y = body.acceleration_x, body.acceleration_y
        work.noted_turn, work.noted_whirl = body.yaw_acceleration, work.mid_rate * work.mid_rate
        work.noted_yaw, work.noted_cos, work.noted_sin = body.yaw, work.turn_cos, work.turn_sin
        mass = state.bodies[index + 1].mass if model.bodies[index].is_part_of_next else body.mass
        work.noted_pull = 1.0 + (abs(body.joint_force_x) + abs(body.joint_force_y)) / mass
