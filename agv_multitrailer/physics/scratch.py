"""The solver's scratch tables: no step reads what an earlier one left here.

Vectors are in the body's axes.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..kernels import InLanes, Numbers, Tables, table
from ..kernels.lanes import matrices
from ..vehicle.model import Model
from ..world.obstacles import Box
from .multibody.quadratic import CELLS


class BodyScratch(InLanes):
    guessed_yaw_acceleration: float
    coast_x: float  # the joint's velocity now, in the axes at the end of the step
    coast_y: float
    coast_lean_x: float  # the same for the lean's rate
    coast_lean_y: float
    lean_hold: float  # a further inertia against leaning, and its known torques
    hold_x: float
    hold_y: float
    rise: float  # Σ max(rise, 0) over its own wheels
    # While it is `seated`: c and s, and their gain by the rate.
    squeeze: float
    squeeze_x: float
    squeeze_y: float
    squeeze_gain: float
    # The force that its mass would feel if the body did not accelerate: m (g - the velocity terms).
    free_x: float
    free_y: float
    free_z: float
    settling_torque: float  # in yaw, in place of what `swing` gives

    # The steering joint: the tractor's yaw rate less the drive unit's, and the torque on it.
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
    trial_slide_rate: float
    trial_slide: float  # acceleration
    pull: float
    pull_slope: float
    linear_pull: float

    # The tyres' force is push - tyres · acceleration.
    tyres_xx: float
    tyres_xy: float
    tyres_yy: float
    tyres_xw: float
    tyres_yw: float
    tyres_ww: float
    push_x: float
    push_y: float
    push_w: float
    # Accelerations.
    trial_z: float
    trial_lean_x: float
    trial_lean_y: float
    trial_x: float
    trial_y: float
    trial_w: float

    # For the statics, what the supports must give: sums of load, load * x and load * y.
    weight: float
    moment_x: float
    moment_y: float

    # For the iterative model.
    centrifugal_force: float
    axle_force: float
    slip: float


class WheelScratch(InLanes):
    body: int
    grip_x: float  # limits of force over load
    grip_y: float
    compliance: float
    side_offset: float  # the sideways speed at which it gives no force
    free_slip: float  # and the further speed, each way, that steering play takes up
    side_push: float  # while it rolls and grips, F_y = side_push - side_damping v_y
    side_damping: float
    is_swivelling: bool
    least_pull: float  # what the wheel's axle lets through, over grip_x * load
    most_pull: float
    slope_xx: float  # minus the derivative of force by velocity
    slope_xy: float
    slope_yy: float
    trial_x: float  # velocity
    trial_y: float
    linear_force_x: float
    linear_force_y: float
    # Its spring: press = coast_press + gain * (the sink's rate - coast_sink_rate).
    coast_press: float
    gain: float
    sink_rate: float  # at the start of the step
    coast_sink_rate: float
    mean_sink_rate: float
    trial_press: float
    new_load: float
    load_gap: float
    is_down: bool


@dataclass(frozen=True)
class Scratch(Tables):
    bodies: Sequence[BodyScratch]
    wheels: Sequence[WheelScratch]
    boxes: Sequence[Box]  # the model's shapes, on the floor
    # A matrix for each body: see `quadratic`.
    forms: Numbers
    planar_forms: Numbers
    rules: Numbers


def build_scratch(model: Model) -> Scratch:
    return Scratch(
        table(BodyScratch, [{}] * len(model.bodies)),
        table(WheelScratch, [{"body": wheel.body} for wheel in model.wheels]),
        table(Box, [{}] * len(model.shapes)),
        *(matrices(len(model.bodies), CELLS) for _ in range(3)),
    )
