"""The tables that change as a train moves. Vectors are in the body's axes unless noted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..kernels import InLanes, Tables


class BodyState(InLanes):
    # With its packages. The inertias are about the centre of mass.
    mass: float
    cm_x: float
    cm_y: float
    cm_z: float
    inertia: float  # in yaw
    roll_inertia: float
    pitch_inertia: float
    product_xy: float
    product_xz: float
    product_yz: float

    # The coordinates are the first joint's place, and what each joint leaves free.
    yaw: float
    yaw_rate: float
    cos_yaw: float
    sin_yaw: float
    anchor_yaw: float  # a recent yaw, with its cosine and sine
    anchor_cos: float
    anchor_sin: float
    x: float  # of the foot of the joint, in the floor's axes
    y: float
    velocity_x: float
    velocity_y: float
    stretch: float  # of its hitch
    stretch_rate: float

    # Heave, roll and pitch: see `lean`.
    z: float  # of the foot of the joint
    z_rate: float
    lean_x: float
    lean_y: float
    lean_rate_x: float  # less what its yaw gives on a tilted plane: u̇ = lean rate + ψ̇ swing
    lean_rate_y: float
    lift: float  # what tilting adds to the height of its mass over the floor
    lift_rate: float
    # The plane that best fits the terrain under its wheels.
    floor_z: float
    rise_x: float  # sines
    rise_y: float
    swing_x: float  # (-rise_y, rise_x), but 0 while the train settles
    swing_y: float

    # In the middle of the last step: its yaw rate and axes, and the turn from them to those ahead.
    mid_rate: float
    mid_cos: float
    mid_sin: float
    turn_cos: float
    turn_sin: float
    tilt_x: float  # tangents of its lean
    tilt_y: float
    lean_whirl: float  # minus the second derivative of the tilt's cosine, at a constant lean rate
    # Where Newton's method ended, and so where it begins the next step.
    joint_rate: float  # the tractor's yaw rate less the drive unit's
    slide_rate: float  # of an elastic hitch
    # Means over the last step.
    acceleration_x: float  # of the joint
    acceleration_y: float
    yaw_acceleration: float
    stretch_acceleration: float
    z_acceleration: float
    lean_acceleration_x: float
    lean_acceleration_y: float
    joint_force_x: float  # on this body, from the one ahead
    joint_force_y: float
    joint_load: float  # the weight it puts on the one ahead

    skid_margin: float
    slid: float  # m sideways, of late, while the train is shaken
    capsize_margin: float
    is_over: bool  # it has capsized, and stays so
    rollover_alarms: int
    alarms: int  # a bit for each kind of event whose condition holds


class WheelState(InLanes):
    body: int
    x: float  # where it touches the floor; a caster's trail moves it
    y: float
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
    foot_height: float  # of its spring: on a slope, as if all wheels were of one size
    gradient_x: float  # of the floor, along which its spring is pushed
    gradient_y: float
    hub_lever: float  # radius times its gradient against its body's: an edge pushes at the hub
    rise_rate: float  # of late
    stuck_for: float  # s, against an edge
    alarms: int  # from the relief
    spin_alarm: int  # when it spins, or is locked and sliding
    drive_force: float

    press: float  # its spring's upward force; negative in the air
    load: float
    force_x: float  # from the floor
    force_y: float
    usage: float  # used over available friction
    has_grip: bool  # in the last step
    side_ratio: float  # side force over load, then
    velocity_x: float  # of the hub over the floor
    velocity_y: float

    is_special: bool  # it swivels, has play or a motor, or meets terrain
    motor_damping: float
    motor_speed: float  # at which the motor gives `drive_force`
    least_climb: float  # an edge's further push, when the wheel moves forward and backward
    most_climb: float
    climb_stiffness: float
    climb_y: float
    steer_cos: float  # from the body's axes to the wheel's
    steer_sin: float
    fall_ahead: float  # those forces over the load
    fall_behind: float
    fall_across: float
    path_ratio: float  # its way over the relief, per way of its body
    is_at_wall: bool
    preload: float  # from an uneven floor, for the statics
    support_x: float  # in the joint frame of the body that it carries
    support_y: float
    drag: float  # of the axle: rolling resistance, brake and friction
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
    damping: float  # force lost per m/s, while the voltage limits the motor


class Train:
    """What belongs to no single body."""

    brake: float  # 0 to 1
    steering: float  # asked of the servo
    is_settling: bool  # onto its springs, before the run
    shaken_for: float  # s yet, after a wheel has met a bump
    bounces_for: float  # the same after a sharp one
    has_new_loads: bool  # they agree with the forces of this step
    charge: float  # 0 to 1
    voltage: float  # of the battery
    current: float
    # Kept for a drive with a rated pull only: see `drivetrain.rating`.
    heat: float  # N²·s
    most_heat: float
    squared_force: float  # ∫ F² dt
    derated_time: float
    # The energy balance, in J.
    supplied: float
    electrical: float
    drive_losses: float
    rolling_and_brakes: float
    tyre_slip: float
    joints: float
    wheel_springs: float
    impacts: float


class SupportEdge(InLanes):
    """A side of a support polygon; a point lies offset - normal · point inside it."""

    exists: bool
    body: int
    normal_x: float
    normal_y: float
    offset: float


class Surface:
    """The values that the floor, or a zone on it, has now."""

    friction: float
    lateral_friction: float
    rolling_resistance: float


class PartState:
    mass: float


class ShapeState:
    clearance: float  # from obstacles
    least_clearance: float  # since the last entry in the log
    measured_at: float  # the `moved` of `Proximity`
    touches_unit: bool
    parked_gap: float  # to the nearest parked trailer


class Proximity:
    """When the collision check must measure again."""

    moved: float  # at least as far as any point of the train has
    closed: float  # at least as much as any two of its points have neared each other
    obstacles_due: float  # at this `moved`
    units_due: float  # at this `closed`
    exact_within: float  # a clearance beyond this may be out of date
    is_touching: bool
    parked_due: float  # at this `moved`


@dataclass(frozen=True)
class PhysicsState(Tables):
    bodies: Sequence[BodyState]
    wheels: Sequence[WheelState]
    drives: Sequence[Drive]  # left, right
    train: Train
    parts: Sequence[PartState]
    edges: Sequence[SupportEdge]  # they move with a turntable
    surfaces: Sequence[Surface]  # the floor, then its zones
    shapes: Sequence[ShapeState]
    proximity: Proximity
