"""The chain as dragged poles: no slip and no forces. See docs/model.md."""

from __future__ import annotations

import math

from ..kernels import entry_point, kernel
from ..vehicle.model import Model
from .drivetrain.drive import read_encoders
from .motion import place_body, predict_mid_step
from .multibody.tyre import in_wheel_axes, steer_wheel
from .scratch import Scratch
from .state import PhysicsState


@kernel
def drag_to(model: Model, state: PhysicsState, x: float, y: float, yaw: float) -> None:
    """Move the pivot a short way. Each body follows the tractrix of its joint's straight move.

    Its angle θ to the move closes as tan(θ / 2) = tan(θ_0 / 2) exp(-distance / trail).
    """
    for index in range(len(model.bodies)):
        fixed, body = model.bodies[index], state.bodies[index]
        east, north = x - body.x, y - body.y
        if fixed.trail > 0.0:
            ahead = body.cos_yaw * east + body.sin_yaw * north
            left = body.cos_yaw * north - body.sin_yaw * east
            run = math.sqrt(east * east + north * north)
            closing = math.tanh(0.5 * run / fixed.trail)
            yaw = body.yaw + 2.0 * math.atan2(closing * left, run + closing * ahead)
        body.x, body.y, body.yaw = x, y, yaw
        body.cos_yaw, body.sin_yaw = math.cos(yaw), math.sin(yaw)
        x, y = x - fixed.hitch * body.cos_yaw, y - fixed.hitch * body.sin_yaw


@entry_point
def roll_at(
    model: Model, state: PhysicsState, scratch: Scratch, speed: float, yaw_rate: float, dt: float
) -> None:
    """Give all bodies and wheels the velocities that go with the pivot's.

    Rolling without side slip (the nonholonomic constraint): ω = v_y / trail, with v_y at the joint.
    """
    pivot = state.bodies[0]
    place_body(model, state, 0)
    pivot.velocity_x, pivot.velocity_y = speed * pivot.cos_yaw, speed * pivot.sin_yaw
    for index in range(len(model.bodies)):
        fixed, body = model.bodies[index], state.bodies[index]
        place_body(model, state, index)
        forward = body.cos_yaw * body.velocity_x + body.sin_yaw * body.velocity_y
        leftward = body.cos_yaw * body.velocity_y - body.sin_yaw * body.velocity_x
        body.yaw_rate = yaw_rate = leftward / fixed.trail if fixed.trail > 0.0 else yaw_rate
        for number in range(fixed.first_wheel, fixed.end_wheel):
            place, wheel = model.wheels[number], state.wheels[number]
            wheel.velocity_x = forward - yaw_rate * place.y
            wheel.velocity_y = leftward + yaw_rate * place.x
    predict_mid_step(state, scratch, 0.0)
    for number in range(len(model.wheels)):
        wheel = state.wheels[number]
        if model.wheels[number].steer_arm != 0.0:
            steer_wheel(model, state, number, 0.0)
        wheel.rate = in_wheel_axes(wheel, wheel.velocity_x, wheel.velocity_y)[0] / wheel.radius
    read_encoders(model, state, dt)
