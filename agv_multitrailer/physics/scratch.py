"""The solver's scratch tables. Vectors are in the body's axes."""

from __future__ import annotations


class BodyWork:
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
    slip: float


class WheelWork:
    is_special: bool  # it is steered, has a motor or meets relief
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
