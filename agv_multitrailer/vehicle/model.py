"""The constant tables of a train.

Bodies form a chain, each turning about a joint at its front. Positions here are in the body's
joint frame: on the floor under that joint, x forward, y left.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..kernels import InLanes, Tables

DRIVEN, FIXED, CASTER = range(3)
LEFT, RIGHT = 0, 1


class Body(InLanes):
    exists: bool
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
    # Of all its supports' springs: Σ k, Σ c, Σ k y², and Σ k x² about their middle.
    heave_stiffness: float
    heave_damping: float
    roll_stiffness: float
    pitch_stiffness: float  # 0 if a joint holds it level
    # Of its own wheels' springs: c / k; the moments of k; and those of their press at rest.
    damping_time: float
    springs: float
    springs_x: float
    springs_xx: float
    springs_yy: float
    rest_press: float
    rest_press_x: float
    rest_press_y: float
    trail: float  # joint back to the point that rolling wheels keep from moving sideways
    steer_base: float  # with a linkage from its joint to its wheels: see `Wheel.steer_arm`
    is_towed: bool  # it is no part of the tractor
    rests_on_joint: bool  # the body ahead carries part of its weight
    leans_on_next: bool  # it has one axle, so the next body holds it level in pitch
    is_part_of_next: bool  # in heave, roll and pitch, so that its wheels carry that body
    stands_on_ahead: bool  # that body is part of it
    carries_next: bool  # which rests on its joint
    leans_alone: bool  # its joints are at one height, and pass on only level forces
    per_support: float  # one over the number of wheels that carry it
    supports_swivel: bool  # the body ahead is its front axle
    first_support: int  # of the wheels that carry it, which end where its own do
    first_wheel: int
    end_wheel: int
    first_part: int
    end_part: int
    first_edge: int
    end_edge: int
    safest_x: float  # the point of the support polygon farthest from its edges, on y = 0
    safest_distance: float


class Wheel(InLanes):
    """Wheels come in pairs, left then right, and each pair is an axle."""

    exists: bool
    body: int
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
    steering_play: float  # rad, from end to end
    trail: float  # of a caster; 0 swivels at once
    swivel_drag: float  # the side force that swivels it, over its load
    spring: float  # N/m
    damper: float  # N·s/m
    rest_sink: float  # of its spring, with its body level at height 0
    stiffness: float  # against the other supports of its unit
    # With all wheels down: load = share * weight + share_x * moment_x + share_y * moment_y.
    share: float
    share_x: float
    share_y: float


class Constants:
    gravity_x: float  # along the floor
    gravity_y: float
    gravity_z: float  # into it
    leans: bool  # the model is `multibody`
    has_terrain: bool
    has_caster_trail: bool
    has_split_bodies: bool  # some body `is_part_of_next`
    end_following: int  # from this body on, no joint fixes a height or a lean: see `follow_lean`
    longitudinal_slip: float
    lateral_slip: float
    wear_rate: float
    is_plain: bool  # no wheel is special: see `WheelState`
    has_axle_friction: bool  # at some time, on some wheel
    has_loose_parts: bool
    has_elastic_hitches: bool
    tracks_energy: bool
    # The drive: its wheels, and on each side a motor.
    first_driven: int
    end_driven: int
    has_tracks: bool
    max_force: float
    rated_force: float  # of both sides together; 0 for no rating
    heat_budget: float  # N²·s
    has_drive_losses: bool  # the data sheet says something about energy
    drive_efficiency: float
    recovers_energy: bool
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
    reach: float  # the farthest that a shape extends from its joint
    height: float  # of the tallest shape
    span: float  # more than from any joint to any shape


class Part:
    """A chassis or a package, at a place in its body's joint frame."""

    body: int
    x: float
    y: float
    z: float
    inertia_per_mass: float
    roll_inertia_per_mass: float
    pitch_inertia_per_mass: float
    is_loose: bool
    deck_friction: float
    steadiness_x: float  # the acceleration that topples it, in g
    steadiness_y: float


class BodyShape:
    """A rectangle of a body, seen from above."""

    body: int
    owner: int  # the body that takes its alarms
    unit: int  # the shapes of a unit cannot collide; -1 for a bar, which joins two
    x: float
    y: float
    half_length: float
    half_width: float
    height: float
    straight_x: float  # from the pivot, with the train straight


@dataclass(frozen=True)
class Model(Tables):
    bodies: Sequence[Body]
    wheels: Sequence[Wheel]
    parts: Sequence[Part]
    shapes: Sequence[BodyShape]
    constants: Constants
