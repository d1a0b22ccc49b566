"""How near the train is to obstacles and to itself, seen from above.

Nothing is measured again until some point of the train has moved far enough to close a gap.
"""

from __future__ import annotations

import math

from ..kernels import clamp, entry_point, feature, kernel
from ..kernels.lanes import (
    blocks,
    lanes,
    lanes_ahead,
    largest_lane,
    plus_lanes,
    where,
)
from ..vehicle.model import BodyShape, Model
from ..world.obstacles import distance_to_obstacles, separation
from ..world.world import Parked, World
from .events import COLLISION
from .motion import plumb_lean
from .scratch import Scratch
from .state import PhysicsState, ShapeState

SHORTEST_WAIT, LONGEST_WAIT = 0.001, 0.05  # m of movement between measurements of a clearance


@kernel
def check_collisions(
    model: Model, world: World, state: PhysicsState, scratch: Scratch, dt: float
) -> None:
    """Conservative advancement: keep the clearances up to date, and raise `collision`."""
    near, speeds, closing = state.proximity, 0.0, 0.0
    for block in blocks(state.bodies):
        body, exists = lanes(state.bodies, block), lanes(model.bodies, block).exists
        speed = (
            abs(body.velocity_x) + abs(body.velocity_y) + abs(body.yaw_rate) * model.constants.reach
        )
        leaning = (abs(body.lean_rate_x) + abs(body.lean_rate_y)) * model.constants.height
        bending = abs(body.yaw_rate - lanes_ahead(state.bodies, block).yaw_rate)
        own = bending * model.constants.span + abs(body.stretch_rate) + leaning
        closing = plus_lanes(closing, where(exists, own, 0.0))
        speeds = max(speeds, where(exists, speed + leaning, 0.0))
    fastest = largest_lane(speeds)
    near.moved += dt * fastest
    # Only the joints bring units together, and none has a longer lever than the train.
    near.closed += dt * min(2.0 * fastest, closing)
    if near.moved >= near.obstacles_due or near.closed >= near.units_due:
        measure_gaps(model, world, state, scratch)
    if near.is_touching:
        for index in range(len(state.shapes)):
            shape = state.shapes[index]
            if shape.touches_unit or shape.clearance <= 0.0:
                state.bodies[model.shapes[index].owner].alarms |= COLLISION


@entry_point
def measure_gaps(model: Model, world: World, state: PhysicsState, scratch: Scratch) -> None:
    """Each shape's box holds it from its foot to its top, which lean moves by height * u."""
    near = state.proximity
    for index in range(len(model.shapes)):
        shape, box = model.shapes[index], scratch.boxes[index]
        body = state.bodies[shape.body]
        box.cos_yaw, box.sin_yaw = body.cos_yaw, body.sin_yaw
        middle, (lean_x, lean_y) = 0.5 * shape.height, plumb_lean(model, body)
        box.half_length = shape.half_length + middle * abs(lean_x)
        box.half_width = shape.half_width + middle * abs(lean_y)
        x, y = shape.x + middle * lean_x, shape.y + middle * lean_y
        box.x = body.x + body.cos_yaw * x - body.sin_yaw * y
        box.y = body.y + body.sin_yaw * x + body.cos_yaw * y
    if near.closed >= near.units_due:
        near.units_due = near.closed + max(_gap_between_units(model, state, scratch), SHORTEST_WAIT)
    if near.moved >= near.obstacles_due:
        measure_clearances(world, state, scratch)
    near.is_touching = False
    for index in range(len(state.shapes)):
        near.is_touching |= state.shapes[index].touches_unit or state.shapes[index].clearance <= 0.0


@feature
def measure_clearances(world: World, state: PhysicsState, scratch: Scratch) -> None:
    """The distance of each box that has moved far enough from the nearest obstacle."""
    near = state.proximity
    near.obstacles_due = math.inf
    for index in range(len(state.shapes)):
        shape = state.shapes[index]
        moved = near.moved - shape.measured_at
        if moved >= 0.99 * _wait(shape, near.exact_within):
            at_most = shape.clearance + moved + 1e-3
            shape.clearance = distance_to_obstacles(world.obstacles, scratch.boxes[index], at_most)
            shape.least_clearance = min(shape.least_clearance, shape.clearance)
            shape.measured_at = near.moved
        near.obstacles_due = min(
            near.obstacles_due, shape.measured_at + _wait(shape, near.exact_within)
        )


@feature
def check_parked(
    model: Model,
    world: World,
    parked: Parked,
    state: PhysicsState,
    scratch: Scratch,
    is_excused: bool,
) -> None:
    """Parked trailers are obstacles. Around a coupling `is_excused`, and only a touch counts."""
    near = state.proximity
    if near.moved >= near.parked_due:
        measure_gaps(model, world, state, scratch)
        least = math.inf
        for index in range(len(state.shapes)):
            shape = state.shapes[index]
            gap = distance_to_obstacles(parked.boxes, scratch.boxes[index], math.inf)
            least = min(least, gap)
            shape.parked_gap = math.inf if is_excused and gap > 0.0 else gap
            shape.least_clearance = min(shape.least_clearance, shape.parked_gap)
        near.parked_due = near.moved + max(0.1 * least, SHORTEST_WAIT)
    for index in range(len(state.shapes)):
        if state.shapes[index].parked_gap <= 0.0:
            state.bodies[model.shapes[index].owner].alarms |= COLLISION


@kernel
def _wait(shape: ShapeState, exact_within: float) -> float:
    """How far a shape may move before it is measured again: a tenth of its clearance."""
    if shape.clearance <= 0.0:
        return LONGEST_WAIT
    wait = clamp(0.1 * shape.clearance, SHORTEST_WAIT, LONGEST_WAIT)
    return max(wait, shape.clearance - exact_within) if shape.clearance < math.inf else wait


@kernel
def _gap_between_units(model: Model, state: PhysicsState, scratch: Scratch) -> float:
    """A lower bound of the least gap between two units, by separating axes."""
    least, reach = math.inf, model.constants.reach
    extent = 4.0 * reach + 2.0 * model.constants.height
    for index in range(len(model.shapes)):
        shape, box = model.shapes[index], scratch.boxes[index]
        state.shapes[index].touches_unit = False
        number = index - 1 if shape.unit >= 0 else -1
        while number >= 0:
            other, other_box = model.shapes[number], scratch.boxes[number]
            apart = max(abs(box.x - other_box.x), abs(box.y - other_box.y)) - extent
            spare = apart - max(least, 0.0)
            if spare <= 0.0 and _may_collide(shape, other):
                gap = separation(box, other_box)
                least = min(least, gap)
                # A unit that falls onto the next has capsized, and that is the event to name.
                rolls = (
                    state.bodies[shape.body].rollover_alarms
                    | state.bodies[other.body].rollover_alarms
                )
                if gap <= 0.0 and rolls == 0:
                    state.shapes[index].touches_unit = state.shapes[number].touches_unit = True
            # Joints are at most `reach` apart, so the next few cannot be near either.
            number -= 1 + int(max(spare, 0.0) / reach)
    return least


@kernel
def _may_collide(shape: BodyShape, other: BodyShape) -> bool:
    """Shapes that overlap when the train is straight are meant to."""
    if other.unit < 0 or other.unit == shape.unit:
        return False
    along = abs(shape.straight_x - other.straight_x) - shape.half_length - other.half_length
    return along > 1e-9 or abs(shape.y - other.y) > shape.half_width + other.half_width
