"""How near the train is to obstacles and to itself, seen from above.

Nothing is measured again until some point of the train has moved far enough to close a gap.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..kernels import clamp, kernel, rare_kernel
from .events import COLLISION
from .state import State

SHORTEST_WAIT, LONGEST_WAIT = 0.001, 0.05  # m of movement between measurements of a clearance


class Box:
    """A rectangle on the floor."""

    x: float
    y: float
    cos_yaw: float
    sin_yaw: float
    half_length: float  # below 0 for a node of the tree that holds nothing
    half_width: float


class BodyShape:
    """What ties the box of the same index to a body."""

    body: int
    owner: int  # the body that takes its alarms
    unit: int  # the shapes of a unit cannot collide; -1 for a bar, which joins two
    x: float  # in the body's joint frame
    y: float
    straight_x: float  # from the pivot, with the train straight
    clearance: float  # from obstacles
    least_clearance: float  # since someone last set it back
    measured_at: float  # the sweep's `moved`
    touches_unit: bool


class Sweep:
    reach: float  # the farthest that a shape extends from its joint
    length: float  # more than from any joint to any shape
    moved: float  # at least as far as any point of the train has
    closed: float  # at least as much as any two of its points have neared each other
    obstacles_due: float  # at this `moved`
    units_due: float  # at this `closed`
    is_touching: bool


class Surroundings(NamedTuple):
    sweep: Sequence[Sweep]  # one row
    shapes: Sequence[BodyShape]
    boxes: Sequence[Box]
    # A complete binary tree of bounding boxes: node i holds nodes 2i and 2i + 1, from node 1.
    obstacles: Sequence[Box]


@kernel
def look_around(world: Surroundings, state: State, dt: float) -> None:
    """Keep the clearances up to date, and raise `collision`."""
    sweep, fastest, bending, stretching = world.sweep[0], 0.0, 0.0, 0.0
    rate_ahead = state.bodies[0].yaw_rate
    for index in range(len(state.bodies)):
        body = state.bodies[index]
        speed = abs(body.velocity_x) + abs(body.velocity_y) + abs(body.yaw_rate) * sweep.reach
        fastest, stretching = max(fastest, speed), stretching + abs(body.stretch_rate)
        bending, rate_ahead = bending + abs(body.yaw_rate - rate_ahead), body.yaw_rate
    sweep.moved += dt * fastest
    # Only the joints bring units together, and none has a longer lever than the train.
    sweep.closed += dt * min(2.0 * fastest, bending * sweep.length + stretching)
    if sweep.moved >= sweep.obstacles_due or sweep.closed >= sweep.units_due:
        _measure(world, state)
    if sweep.is_touching:
        for index in range(len(world.shapes)):
            shape = world.shapes[index]
            if shape.touches_unit or shape.clearance <= 0.0:
                state.bodies[shape.owner].alarms |= COLLISION


@rare_kernel
def _measure(world: Surroundings, state: State) -> None:
    sweep = world.sweep[0]
    for index in range(len(world.shapes)):
        shape, box = world.shapes[index], world.boxes[index]
        body = state.bodies[shape.body]
        box.cos_yaw, box.sin_yaw = body.cos_yaw, body.sin_yaw
        box.x = body.x + body.cos_yaw * shape.x - body.sin_yaw * shape.y
        box.y = body.y + body.sin_yaw * shape.x + body.cos_yaw * shape.y
    if sweep.closed >= sweep.units_due:
        sweep.units_due = sweep.closed + max(_gap_between_units(world), SHORTEST_WAIT)
    if sweep.moved >= sweep.obstacles_due:
        sweep.obstacles_due = math.inf
        for index in range(len(world.shapes)):
            shape = world.shapes[index]
            moved = sweep.moved - shape.measured_at
            if moved >= 0.99 * _wait(shape):
                at_most = shape.clearance + moved + 1e-3
                shape.clearance = _clearance(world.obstacles, world.boxes[index], at_most)
                shape.least_clearance = min(shape.least_clearance, shape.clearance)
                shape.measured_at = sweep.moved
            sweep.obstacles_due = min(sweep.obstacles_due, shape.measured_at + _wait(shape))
    sweep.is_touching = False
    for index in range(len(world.shapes)):
        sweep.is_touching |= (
            world.shapes[index].touches_unit or world.shapes[index].clearance <= 0.0
        )


@kernel
def _wait(shape: BodyShape) -> float:
    if shape.clearance <= 0.0:
        return LONGEST_WAIT
    return clamp(0.1 * shape.clearance, SHORTEST_WAIT, LONGEST_WAIT)


@kernel
def _gap_between_units(world: Surroundings) -> float:
    """At most the least one."""
    least, reach = math.inf, world.sweep[0].reach
    for index in range(len(world.shapes)):
        shape, box = world.shapes[index], world.boxes[index]
        shape.touches_unit = False
        number = index - 1 if shape.unit >= 0 else -1
        while number >= 0:
            other, other_box = world.shapes[number], world.boxes[number]
            apart = max(abs(box.x - other_box.x), abs(box.y - other_box.y)) - 4.0 * reach
            spare = apart - max(least, 0.0)
            # Joints are at most `reach` apart, so the next few cannot be near either.
            number -= 1 + int(max(spare, 0.0) / reach)
            if spare <= 0.0 and _may_collide(shape, box, other, other_box):
                gap = _separation(box, other_box)
                least = min(least, gap)
                if gap <= 0.0:
                    shape.touches_unit = other.touches_unit = True
    return least


@kernel
def _may_collide(shape: BodyShape, box: Box, other: BodyShape, other_box: Box) -> bool:
    """Shapes that overlap when the train is straight are meant to."""
    if other.unit < 0 or other.unit == shape.unit:
        return False
    along = abs(shape.straight_x - other.straight_x) - box.half_length - other_box.half_length
    return along > 1e-9 or abs(shape.y - other.y) > box.half_width + other_box.half_width


@kernel
def _clearance(tree: Sequence[Box], box: Box, at_most: float) -> float:
    """The distance to the nearest obstacle; 0 on contact."""
    node, first_leaf = 1, len(tree) // 2
    while True:
        if tree[node].half_length >= 0.0:
            gap = _separation(box, tree[node])
            if gap < at_most and node < first_leaf:
                node *= 2
                continue
            if gap <= 0.0:
                return 0.0
            if gap < at_most:
                at_most = min(at_most, _to_corners(box, tree[node]), _to_corners(tree[node], box))
        while node % 2:
            node //= 2
        if node == 0:
            return at_most
        node += 1


@kernel
def _separation(a: Box, b: Box) -> float:
    """The widest gap square to a side: at most the distance, and 0 or less on overlap."""
    east, north = b.x - a.x, b.y - a.y
    cos = abs(a.cos_yaw * b.cos_yaw + a.sin_yaw * b.sin_yaw)
    sin = abs(a.cos_yaw * b.sin_yaw - a.sin_yaw * b.cos_yaw)
    return max(_gap_beside(a, b, east, north, cos, sin), _gap_beside(b, a, east, north, cos, sin))


@kernel
def _gap_beside(a: Box, b: Box, east: float, north: float, cos: float, sin: float) -> float:
    along = abs(a.cos_yaw * east + a.sin_yaw * north) - cos * b.half_length - sin * b.half_width
    across = abs(a.cos_yaw * north - a.sin_yaw * east) - sin * b.half_length - cos * b.half_width
    return max(along - a.half_length, across - a.half_width)


@kernel
def _to_corners(a: Box, b: Box) -> float:
    """From `a` to the nearest corner of `b`."""
    least = math.inf
    for corner in range(4):
        x = b.half_length if corner < 2 else -b.half_length
        y = b.half_width if corner % 2 else -b.half_width
        east = b.x + b.cos_yaw * x - b.sin_yaw * y - a.x
        north = b.y + b.sin_yaw * x + b.cos_yaw * y - a.y
        along = max(0.0, abs(a.cos_yaw * east + a.sin_yaw * north) - a.half_length)
        across = max(0.0, abs(a.cos_yaw * north - a.sin_yaw * east) - a.half_width)
        least = min(least, along * along + across * across)
    return math.sqrt(least)
