"""The tables that change as a train moves. Vectors are in the body's axes unless noted."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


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


class BodyWork:
    """Scratch space of one step."""

    guessed_yaw_acceleration: float
    mid_rate: float
    mid_cos: float
    mid_sin: float
    turn_cos: float  # from its axes to those of the body ahead, at mid-step
    turn_sin: float
    coast_x: float  # the joint's velocity now, in the axes at the end of the step
    coast_y: float

    # The steering joint: the tractor's yaw rate less the drive unit's, and the torque on it.
    joint_rate: float
    least_joint_rate: float
    most_joint_rate: float
    stop_stiffness: float
    damping: float
    known_torque: float
    torque: float
    torque_slope: float
    trial_joint_rate: float
    linear_torque: float

    # An elastic hitch's pull is pull_base + pull_gain * rate, less what lies within the slack.
    pull_base: float
    pull_gain: float
    slack_low: float
    slack_high: float
    slide_rate: float
    trial_slide_rate: float
    trial_slide: float  # acceleration
    pull: float
    pull_slope: float
    linear_pull: float
    slide_xx: float  # the row of the inertia and bias below that gives the slide
    slide_xy: float
    slide_xw: float
    slide_bias: float

    # force from the body ahead = inertia * acceleration - bias, for the chain from here back.
    inertia_xx: float
    inertia_xy: float
    inertia_yy: float
    inertia_xw: float
    inertia_yw: float
    inertia_ww: float
    per_ww: float
    bias_x: float
    bias_y: float
    bias_w: float
    trial_x: float
    trial_y: float
    trial_w: float

    # What the supports must give: sum of load * x, and of load * y.
    moment_x: float
    moment_y: float

    # Of its rolling wheels: their fixed forces and their sideways damping.
    sum_x: float
    sum_y: float
    sum_w: float
    sum_yy: float
    sum_yw: float
    sum_ww: float
    summed_speed: float
    is_reused: bool

    # As they were when the loads were last found.
    noted_x: float  # accelerations
    noted_y: float
    noted_turn: float
    noted_whirl: float
    noted_yaw: float
    noted_cos: float
    noted_sin: float
    noted_pull: float  # m/s²: how much a bend of its joint matters

    # For the iterative model.
    centrifugal_force: float
    axle_force: float
    slip: float  # `askew` borrows it


class WheelWork:
    """Scratch space of one step."""

    is_special: bool  # any of the next eight fields is in use
    motor_damping: float
    motor_speed: float  # at which the motor gives `drive_force`
    least_climb: float  # force of the relief, forward, when the wheel moves forward and backward
    most_climb: float
    climb_stiffness: float
    climb_y: float
    steer_cos: float  # from the body's axes to the wheel's
    steer_sin: float
    fall_ahead: float  # of the relief against its body, which gives those forces
    fall_behind: float
    fall_across: float
    path_ratio: float  # its way over the relief, per way of its body
    is_at_wall: bool
    preload: float  # from an uneven floor
    support_x: float  # in the joint frame of the body that it carries
    support_y: float
    grip_x: float  # limits of force over load
    grip_y: float
    compliance: float
    drag: float  # of the axle: rolling resistance, brake and friction
    least_pull: float  # what the wheel's axle lets through, over grip_x * load
    most_pull: float
    slope_xx: float  # minus the derivative of force by velocity
    slope_xy: float
    slope_yy: float
    trial_x: float  # velocity
    trial_y: float
    linear_force_x: float
    linear_force_y: float
    new_load: float
    load_gap: float
    is_down: bool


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
