"""The constant tables of a train.

Bodies form a chain, each turning about a joint at its front. Positions here are in the body's
joint frame: on the floor under that joint, x forward, y left.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

DRIVEN, FIXED, CASTER = range(3)
LEFT_DRIVE_WHEEL, RIGHT_DRIVE_WHEEL = 0, 1


class Body:
    length: float  # joint back to the unit's frame
    hitch: float  # joint back to the next body's joint
    joint_height: float
    joint_damping: float
    joint_stop: float  # a hard limit on the joint's angle; inf for none
    jackknife_angle: float
    rests_on_joint: bool  # the body ahead carries part of its weight
    leans_on_next: bool  # it has one axle, so the next body holds it level in pitch
    first_wheel: int
    end_wheel: int
    first_part: int
    end_part: int
    first_edge: int
    end_edge: int
    safest_x: float  # the point of the support polygon farthest from its edges, on y = 0
    safest_distance: float


class Wheel:
    """Wheels come in pairs, left then right, and each pair is an axle."""

    body: int
    kind: int
    x: float
    y: float
    max_force: float
    brake_force: float
    # With all wheels down: load = share * weight + share_x * moment_x + share_y * moment_y.
    share: float
    share_x: float
    share_y: float


class Edge:
    """A side of a support polygon; a point lies offset - normal · point inside it."""

    normal_x: float
    normal_y: float
    offset: float


class Constants:
    gravity_x: float  # along the floor
    gravity_y: float
    gravity_z: float  # into the floor
    longitudinal_slip: float
    lateral_slip: float
    grid_x: float
    grid_y: float
    grid_spacing: float
    grid_columns: int


class Wave:
    """A term of a random friction field."""

    amplitude: float
    rate_x: float  # rad/m
    rate_y: float
    phase: float


class GridPoint:
    factor: float


class Model(NamedTuple):
    bodies: Sequence[Body]
    wheels: Sequence[Wheel]
    edges: Sequence[Edge]
    waves: Sequence[Wave]
    grid: Sequence[GridPoint]
    constants: Sequence[Constants]  # one row
