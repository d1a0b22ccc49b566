"""The controllers' constant tables, and their memory."""

from __future__ import annotations

from dataclasses import dataclass

from ..kernels import Numbers, Tables
from ..world.signals import Signals
from .fuzzy import RuleBase

CONTROLLER_TYPES = ("pid", "fuzzy", "forces")
PID, FUZZY, FORCES = range(len(CONTROLLER_TYPES))


class Settings:
    type: int
    wheel_radius: float
    guide_offset: float
    half_mass: float  # all forces here are per wheel
    rolling_force: float
    max_force: float
    max_reverse_force: float
    brake_force: float
    free_speed: float  # of the motors, and the force that they have for each m/s less
    motor_droop: float
    steering_share: float  # of the force; against the steering stop, the rest holds the speed
    steered_wheelbase: float  # 0 unless the tractor steers like a car
    preview_time: float
    least_reach: float  # m of preview that is kept at any speed
    tyre_lag: float  # s per m/s: how long slipping tyres take to follow their heading
    max_acceleration: float
    max_deceleration: float
    feed_forward: bool
    has_fuzzy_steering: bool


class Gains:
    kp: float
    ki: float
    kd: float
    filter: float


class VelocitySettings:
    """For following a speed and a yaw rate."""

    lead: float  # from the tractor's frame to a pivot that swivels, else 0
    track: float
    inertia: float  # of what is steered
    damping: float
    sharpest: float  # steering angle
    rate_gain: float
    angle_gain: float
    drives_rear: bool


class ReverseSettings:
    wheelbase: float
    sharpest: float
    lag: float  # m
    smoothing: float  # m over which the observer forgets
    rate_gain: float  # these two are for a loop that has `command_delay` in it
    angle_gain: float
    scrub_force: float  # of tracks that slide round
    scrub_slope: float  # per curvature, before they do


@dataclass(frozen=True)
class ReverseTables(Tables):
    settings: ReverseSettings
    yaw_gains: Gains  # of a tractor with fixed wheels
    gains: Numbers  # empty if it never reverses
    model: Numbers  # a matrix, row by row


@dataclass(frozen=True)
class ControllerTables(Tables):
    settings: Settings
    speed_gains: Gains
    guide_gains: Gains
    velocity: VelocitySettings
    speed_rules: RuleBase
    steering_rules: RuleBase
    reverse: ReverseTables
    open_loop: Signals  # left, right, brake, steering


class PidState:
    integral: float  # in N
    filtered: float
    was_active: bool


class Memory:
    has_started: bool
    reference: float
    ramp: float
    mean_difference: float
    time_parked: float
    steering: float
    has_wanted_angle: bool  # these three are for following a speed and a yaw rate
    wanted_angle: float
    turning_integral: float
    is_reversing: bool
    turn: float  # the steering that a tractor with fixed wheels stands for
    wanted_yaw: float


@dataclass(frozen=True)
class ControllerState(Tables):
    memory: Memory
    speed_loop: PidState
    guide_loop: PidState
    departures: Numbers  # in reverse, of the state from the plan, as estimated; then their slopes
