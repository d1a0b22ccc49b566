"""The solver's scratch tables: no step reads what an earlier one left here.

Vectors are in the body's axes.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..kernels import Tables, table
from ..vehicle.model import Model
from ..world.obstacles import Box


class BodyScratch:
    guessed_yaw_acceleration: float
    coast_x: float  # the joint's velocity now, in the axes at the end of the step
    coast_y: float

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

    is_reused: bool  # its sums in `SteadyMemory`, in this step

    # For the iterative model.
    centrifugal_force: float
    axle_force: float
    slip: float


class WheelScratch:
    grip_x: float  # limits of force over load
    grip_y: float
    compliance: float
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


@dataclass(frozen=True)
class Scratch(Tables):
    bodies: Sequence[BodyScratch]
    wheels: Sequence[WheelScratch]
    boxes: Sequence[Box]  # the model's shapes, on the floor


def build_scratch(model: Model) -> Scratch:
    return Scratch(
        table(BodyScratch, [{}] * len(model.bodies)),
        table(WheelScratch, [{}] * len(model.wheels)),
        table(Box, [{}] * len(model.shapes)),
    )
