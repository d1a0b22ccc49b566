"""How near a leaning body is to going over."""

from __future__ import annotations

from ...kernels import entry_point, kernel
from ...kernels.lanes import (
    blocks,
    groups,
    lanes,
    lanes_ahead,
    members,
    negated,
    rarely,
    where,
)
from ...vehicle.model import Model
from ..events import CAPSIZE, SIDE_LIFT
from ..lean import uprightness
from ..motion import floor_gravity
from ..scratch import Scratch
from ..state import PhysicsState
from ..supports import distance_inside, swivel_supports
from .suspension import rise_of

ON_EDGE = 1e-9  # margin
SIDE_TILT, END_TILT = 0.00873, 0.0349  # rad: half a degree, and two; less is a mere hop
LYING = 0.6  # cosine of the tilt at which any body counts as over


@kernel
def update_rollover(model: Model, state: PhysicsState, scratch: Scratch) -> None:
    """The margin is the depth of Σ N p / Σ N in the support polygon, over the greatest depth."""
    split = len(model.bodies) if model.constants.has_split_bodies else 0
    for index in range(split):
        if model.bodies[index].supports_swivel:
            swivel_supports(model, state, index)
    for block in blocks(model.bodies):
        _sum_own_wheels(model, state, scratch, block)
        fixed, body = lanes(model.bodies, block), lanes(state.bodies, block)
        margin, is_whole = _margin(model, state, scratch, block), negated(fixed.is_part_of_next)
        is_lying = body.lean_x * body.lean_x + body.lean_y * body.lean_y > 1.0 - LYING**2
        has_none = (margin < ON_EDGE) | is_lying
        body.capsize_margin, body.rollover_alarms = where(has_none, 0.0, margin), 0
        if rarely(has_none & is_whole & fixed.exists):
            for index in members(model.bodies, block):
                is_part = model.bodies[index].is_part_of_next
                if state.bodies[index].capsize_margin == 0.0 and not is_part:
                    watch_tilt(model, state, index)
    for index in range(split):
        if model.bodies[index].is_part_of_next:
            state.bodies[index].capsize_margin = state.bodies[index + 1].capsize_margin


@kernel
def _sum_own_wheels(model: Model, state: PhysicsState, scratch: Scratch, block: int) -> None:
    """Σ N and Σ N p."""
    total = moment_x = moment_y = 0.0
    for group in groups(state.wheels, block):
        place, wheel = lanes(model.wheels, group), lanes(state.wheels, group)
        x, y, press = place.x, place.y, max(wheel.press, 0.0)
        if model.constants.has_split_bodies:
            x, y = wheel.support_x, wheel.support_y
        total, moment_x, moment_y = total + press, moment_x + press * x, moment_y + press * y
    work = lanes(scratch.bodies, block)
    work.weight, work.moment_x, work.moment_y = total, moment_x, moment_y


@kernel
def _margin(model: Model, state: PhysicsState, scratch: Scratch, block: int) -> float:
    """With the joint that it rests on, and the front axle that it stands on."""
    fixed, body = lanes(model.bodies, block), lanes(state.bodies, block)
    own = lanes(scratch.bodies, block)
    total = own.weight + where(fixed.rests_on_joint, body.joint_load, 0.0)
    moment_x, moment_y = own.moment_x, own.moment_y
    if model.constants.has_split_bodies:
        ahead = lanes_ahead(scratch.bodies, block)
        total += where(fixed.stands_on_ahead, ahead.weight, 0.0)
        moment_x += where(fixed.stands_on_ahead, ahead.moment_x, 0.0)
        moment_y += where(fixed.stands_on_ahead, ahead.moment_y, 0.0)
    stands = (total > ON_EDGE * body.mass) & negated(body.is_over | fixed.is_part_of_next)
    depth = deepest = fixed.safest_distance * total  # times Σ N, as are those below
    for group in groups(state.edges, block):
        edge = lanes(state.edges, group)
        inside = edge.offset * total - edge.normal_x * moment_x - edge.normal_y * moment_y
        depth = where(edge.exists, min(depth, inside), depth)
    return where(stands, depth / where(stands, deepest, 1.0), 0.0)


@entry_point
def watch_tilt(model: Model, state: PhysicsState, index: int) -> None:
    """For a body with no margin: whether a side is in the air, and whether it has gone over."""
    fixed, body = model.bodies[index], state.bodies[index]
    left = right = 1e9  # the least gap under each side
    highest = track = 0.0
    for number in range(fixed.first_support, fixed.end_wheel, 2):
        gap_left = _gap_under(model, state, number)
        gap_right = _gap_under(model, state, number + 1)
        left, right = min(left, gap_left), min(right, gap_right)
        highest, track = max(highest, gap_left, gap_right), max(track, 2.0 * model.wheels[number].y)
    is_lifted = max(left, right) > SIDE_TILT * track or highest > END_TILT * track
    body.is_over |= uprightness(body.lean_x, body.lean_y) < LYING
    body.is_over |= is_lifted and _is_past_return(model, state, index)
    body.rollover_alarms = CAPSIZE if body.is_over else SIDE_LIFT if is_lifted else 0


@kernel
def _gap_under(model: Model, state: PhysicsState, number: int) -> float:
    place = model.wheels[number]
    return rise_of(model, state.bodies[place.body], place, state.wheels[number]) - place.rest_sink


@kernel
def _is_past_return(model: Model, state: PhysicsState, index: int) -> bool:
    """Whether the plumb line from its mass, at c + h (tan u + g / g_z), is outside its wheels."""
    body, height = state.bodies[index], state.bodies[index].cm_z
    if model.bodies[index].leans_on_next:  # a drive unit carries the tractor's nose
        height = max(height, model.bodies[index + 1].joint_height)
    gravity_x, gravity_y = floor_gravity(model, body.cos_yaw, body.sin_yaw)
    lever = (height + body.lift) / model.constants.gravity_z
    x = body.cm_x + height * body.tilt_x + lever * gravity_x
    y = body.cm_y + height * body.tilt_y + lever * gravity_y
    return distance_inside(model, state, index, x, y) < 0.0
