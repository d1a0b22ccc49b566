"""The constant tables of a train.

Bodies form a chain, each turning about a joint at its front. Positions here are in the body's
joint frame: on the floor under that joint, x forward, y left.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..kernels import Index

DRIVEN, FIXED, CASTER = range(3)
LEFT, RIGHT = 0, 1


class Body:
    length: float  # joint back to the unit's frame
    hitch: float  # joint back to the next body's joint
    joint_height: float
    joint_damping: float  # this and the stop act on the steering joint alone
    joint_stop: float  # a hard limit on the joint's angle; inf for none
    jackknife_angle: float
    # Along its axis, between its joint and the pin of the body ahead; a stiffness of 0 is rigid.
    hitch_stiffness: float
    hitch_damping: float
    hitch_slack: float
    wheel_stiffness: float  # N/m, of a support whose `stiffness` is 1
    trail: float  # joint back to the point that rolling wheels keep from moving sideways
    steer_base: float  # with a linkage from its joint to its wheels: see `Wheel.steer_arm`
    rests_on_joint: bool  # the body ahead carries part of its weight
    leans_on_next: bool  # it has one axle, so the next body holds it level in pitch
    is_part_of_next: bool  # in heave, roll and pitch, so that its wheels carry that body
    supports_swivel: bool  # the body ahead is its front axle
    first_support: Index  # of the wheels that carry it, which end where its own do
    first_wheel: Index
    end_wheel: Index
    first_part: Index
    end_part: Index
    first_edge: Index
    end_edge: Index
    safest_x: float  # the point of the support polygon farthest from its edges, on y = 0
    safest_distance: float


class Wheel:
    """Wheels come in pairs, left then right, and each pair is an axle."""

    body: Index
    kind: int
    x: float
    y: float
    drive_share: float  # of its side's force
    brake_force: float
    patch_length: float  # of the wheel or its track, on soft ground
    patch_area: float
    # A steered wheel is this far ahead of its body's turning centre; `Body.steer_base` ahead of it,
    # a wheel on the middle would point as the body ahead does.
    steer_arm: float
    stiffness: float  # against the other supports of its unit
    # With all wheels down: load = share * weight + share_x * moment_x + share_y * moment_y.
    share: float
    share_x: float
    share_y: float


class Constants:
    gravity_x: float  # along the floor
    gravity_y: float
    gravity_z: float  # into the floor
    longitudinal_slip: float
    lateral_slip: float
    wear_rate: float
    is_plain: bool  # no wheel is steered, has a motor or meets relief
    may_keep_loads: bool  # the floor is the same everywhere, and no wheel drags by its speed
    has_loose_parts: bool
    has_soil: bool
    has_springs: bool
    keeps_books: bool
    # The drive: its wheels, and on each side a motor.
    first_driven: Index
    end_driven: Index
    has_tracks: bool
    max_force: float
    motor_gain: float  # N·m at the wheel per A; 0 for no motor
    motor_resistance: float
    motor_inductance: float
    motor_max_current: float
    motor_max_voltage: float
    battery_capacity: float  # J; 0 for no battery
    battery_full_voltage: float
    battery_empty_voltage: float
    battery_resistance: float
    battery_idle_power: float
    servo_lag: float
    servo_max_rate: float  # 0 for no servo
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


class Strip:
    """A part of the floor whose height follows an outline along its axis."""

    x: float
    y: float
    cos_yaw: float
    sin_yaw: float
    right: float  # its edges, to the left of the axis
    left: float
    first_point: Index
    end_point: Index


class OutlinePoint:
    distance: float
    height: float


class Model(NamedTuple):
    bodies: Sequence[Body]
    wheels: Sequence[Wheel]
    waves: Sequence[Wave]
    grid: Sequence[GridPoint]
    strips: Sequence[Strip]
    outlines: Sequence[OutlinePoint]
    constants: Sequence[Constants]  # one row
