"""The tables that change as a train moves. Vectors are in the body's axes unless noted."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .scratch import BodyWork, WheelWork


class BodyState:
    # With its packages. The inertias are about the centre of mass.
    mass: float
    cm_x: float
    cm_y: float
    cm_z: float
    inertia: float
    product_xz: float
    product_yz: float

    # The coordinates are each body's yaw and the first joint's place; the rest follows from them.
    yaw: float
    yaw_rate: float
    cos_yaw: float
    sin_yaw: float
    anchor_yaw: float  # a recent yaw, with its cosine and sine
    anchor_cos: float
    anchor_sin: float
    x: float  # of the joint, in the floor's axes
    y: float
    velocity_x: float
    velocity_y: float
    stretch: float  # of its hitch
    stretch_rate: float

    # How it lies on the floor's relief, and gravity as it then feels it.
    z: float  # at the joint
    rise_x: float  # sines
    rise_y: float
    gravity_x: float  # along it, in the floor's axes
    gravity_y: float
    gravity_z: float  # into it

    # Means over the last step.
    acceleration_x: float  # of the joint
    acceleration_y: float
    yaw_acceleration: float
    stretch_acceleration: float
    joint_force_x: float  # on this body, from the one ahead
    joint_force_y: float
    joint_load: float  # the weight it puts on the one ahead

    skid_margin: float
    capsize_margin: float
    alarms: int  # a bit for each kind of event whose condition holds


class WheelState:
    radius: float
    friction: float
    lateral_friction: float
    rolling_resistance: float
    dry_friction: float  # of its axle, as a torque
    viscous_friction: float
    shear_modulus: float  # of soft ground under it, else 0
    sinkage_grip: float  # what a wheel that pulls gives up of its friction, to plough the soil
    lateral_slip: float  # k2, or what soft ground makes of it
    worn: float  # off its radius
    height: float  # of the floor under it
    rise_rate: float  # of late
    stuck_for: float  # s, against an edge
    alarms: int  # from the relief
    spin_alarm: int  # when it spins, or is locked and sliding
    drive_force: float

    load: float
    force_x: float  # from the floor
    force_y: float
    usage: float  # used over available friction
    velocity_x: float  # of the hub over the floor
    velocity_y: float

    # Kept for driven wheels only.
    overspeed: float  # of a spinning wheel's rim
    slip_speed: float  # of its rim over its hub, before any lag
    rate: float


class Drive:
    """The driven wheels of one side."""

    command: float  # N
    radius: float
    speed: float  # of the hubs
    rate: float
    angle: float
    slip_speed: float  # as the motor feels it
    current: float
    voltage: float
    force: float
    noted_force: float
    damping: float  # force lost per m/s, while the voltage limits the motor


class Train:
    """What belongs to no single body."""

    brake: float  # 0 to 1
    steering: float  # asked of the servo
    hits_wall: bool
    has_notes: bool  # see `steadiness`; whatever changes a mass or a friction clears it
    noted_brake: float
    is_unchanged: bool  # loads and margins, by the last step
    charge: float  # 0 to 1
    voltage: float  # of the battery
    current: float
    # The energy books, in J.
    supplied: float
    electrical: float
    rolling_and_brakes: float
    tyre_slip: float
    joints: float
    impacts: float


class Part:
    """A chassis or a package, at a place in its body's joint frame."""

    body: int
    mass: float
    x: float
    y: float
    z: float
    inertia_per_mass: float
    is_loose: bool
    deck_friction: float
    steadiness_x: float  # the acceleration that topples it, in g
    steadiness_y: float


class Edge:
    """A side of a support polygon; a point lies offset - normal · point inside it."""

    normal_x: float
    normal_y: float
    offset: float


class Surface:
    """The floor, or a zone on it: a rectangle widened by a radius."""

    friction: float
    lateral_friction: float
    rolling_resistance: float
    cohesion: float
    shear_modulus: float  # 0 for a hard floor
    x: float
    y: float
    cos_yaw: float
    sin_yaw: float
    half_length: float
    half_width: float
    radius: float
    blend: float


class State(NamedTuple):
    bodies: Sequence[BodyState]
    wheels: Sequence[WheelState]
    drives: Sequence[Drive]  # left, right
    train: Sequence[Train]  # one row
    parts: Sequence[Part]
    edges: Sequence[Edge]
    surfaces: Sequence[Surface]  # the floor, then its zones
    body_work: Sequence[BodyWork]
    wheel_work: Sequence[WheelWork]
