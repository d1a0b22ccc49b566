"""Where the bodies are: now, in the middle of a step, and after it."""

from __future__ import annotations

import math

from ..kernels import kernel
from ..vehicle.model import Model
from ..world.terrain import plane_height
from ..world.world import World
from .scratch import Scratch
from .state import BodyState, PhysicsState

SERIES_REACH = 0.03  # rad
STILL = 1e-5  # m/s² and rad/s²; times the step, the speed below which the train is at rest


@kernel
def place_bodies(model: Model, state: PhysicsState) -> None:
    for index in range(len(model.bodies)):
        place_body(model, state, index)


@kernel
def place_body(model: Model, state: PhysicsState, index: int) -> None:
    """Derive a joint's place and velocity from the body ahead, so that no hitch can drift."""
    body = state.bodies[index]
    _face(body)
    if index > 0:
        ahead, hitch = state.bodies[index - 1], model.bodies[index - 1].hitch
        body.x = ahead.x - hitch * ahead.cos_yaw
        body.y = ahead.y - hitch * ahead.sin_yaw
        body.velocity_x = ahead.velocity_x + hitch * ahead.sin_yaw * ahead.yaw_rate
        body.velocity_y = ahead.velocity_y - hitch * ahead.cos_yaw * ahead.yaw_rate
        if model.bodies[index].hitch_stiffness > 0.0:
            cos, sin, swing = body.cos_yaw, body.sin_yaw, body.stretch * body.yaw_rate
            body.x, body.y = body.x - body.stretch * cos, body.y - body.stretch * sin
            body.velocity_x -= body.stretch_rate * cos - swing * sin
            body.velocity_y -= body.stretch_rate * sin + swing * cos


@kernel
def _face(body: BodyState) -> None:
    """The yaw's cosine and sine, by a series from a recent yaw: as exact, and much quicker."""
    turn = body.yaw - body.anchor_yaw
    if abs(turn) > SERIES_REACH:
        body.anchor_yaw = body.yaw
        body.anchor_cos = math.cos(body.yaw)
        body.anchor_sin = math.sin(body.yaw)
        turn = 0.0
    square = turn * turn
    cos = 1.0 + square * (-1.0 / 2.0 + square * (1.0 / 24.0 - square * (1.0 / 720.0)))
    sin = turn + turn * square * (-1.0 / 6.0 + square * (1.0 / 120.0 - square * (1.0 / 5040.0)))
    body.cos_yaw = body.anchor_cos * cos - body.anchor_sin * sin
    body.sin_yaw = body.anchor_sin * cos + body.anchor_cos * sin


@kernel
def felt_gravity(state: PhysicsState, index: int, x: float, y: float) -> tuple[float, float]:
    """Gravity along the floor less the acceleration, at a point of a body and in its axes."""
    body = state.bodies[index]
    turn, whirl = body.yaw_acceleration, body.mid_rate * body.mid_rate
    gravity_x = body.mid_cos * body.gravity_x + body.mid_sin * body.gravity_y
    gravity_y = body.mid_cos * body.gravity_y - body.mid_sin * body.gravity_x
    return (
        gravity_x - body.acceleration_x + turn * y + whirl * x,
        gravity_y - body.acceleration_y - turn * x + whirl * y,
    )


@kernel
def wheel_place(model: Model, state: PhysicsState, number: int) -> tuple[float, float]:
    fixed = model.wheels[number]
    body = state.bodies[fixed.body]
    return (
        body.x + body.cos_yaw * fixed.x - body.sin_yaw * fixed.y,
        body.y + body.sin_yaw * fixed.x + body.cos_yaw * fixed.y,
    )


@kernel
def unit_motion(model: Model, state: PhysicsState, index: int) -> tuple[float, float, float, float]:
    """x and y of a unit's frame on the floor, and its forward and leftward speed."""
    body, length = state.bodies[index], model.bodies[index].length
    cos, sin = body.cos_yaw, body.sin_yaw
    forward = cos * body.velocity_x + sin * body.velocity_y
    leftward = cos * body.velocity_y - sin * body.velocity_x - length * body.yaw_rate
    return body.x - length * cos, body.y - length * sin, forward, leftward


@kernel
def unit_height(
    model: Model, world: World, state: PhysicsState, index: int, x: float, y: float
) -> float:
    """Of a unit's frame, which is at (x, y)."""
    body = state.bodies[index]
    return plane_height(world, x, y) + body.z - model.bodies[index].length * body.rise_x


@kernel
def unit_attitude(
    model: Model, world: World, state: PhysicsState, index: int
) -> tuple[float, float, float]:
    """Height, roll and pitch of a unit's frame, from the floor's slope and its relief."""
    body, (x, y, _, _) = state.bodies[index], unit_motion(model, state, index)
    gravity = math.sqrt(body.gravity_x**2 + body.gravity_y**2 + body.gravity_z**2)
    forward = body.cos_yaw * body.gravity_x + body.sin_yaw * body.gravity_y
    leftward = body.cos_yaw * body.gravity_y - body.sin_yaw * body.gravity_x
    z = unit_height(model, world, state, index, x, y)
    return z, math.atan2(-leftward, body.gravity_z), math.asin(forward / gravity)


@kernel
def predict_mid_step(state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """Predict each body's axes at mid-step and at the end, from its latest yaw acceleration.

    Forces act in the first and slip is judged in the second, which keeps a free turn's energy.
    """
    for index in range(len(state.bodies)):
        body, work = state.bodies[index], scratch.bodies[index]
        work.guessed_yaw_acceleration = body.yaw_acceleration
        body.mid_rate = body.yaw_rate + 0.5 * dt * body.yaw_acceleration
        # The rotation by half a step, in Cayley's form: exactly a rotation, with no sine.
        tangent = 0.25 * dt * body.mid_rate
        scale = 1.0 / (1.0 + tangent * tangent)
        half_cos, half_sin = (1.0 - tangent * tangent) * scale, 2.0 * tangent * scale
        cos = body.cos_yaw * half_cos - body.sin_yaw * half_sin
        sin = body.sin_yaw * half_cos + body.cos_yaw * half_sin
        body.mid_cos, body.mid_sin = cos, sin
        end_cos, end_sin = cos * half_cos - sin * half_sin, sin * half_cos + cos * half_sin
        work.coast_x = end_cos * body.velocity_x + end_sin * body.velocity_y
        work.coast_y = end_cos * body.velocity_y - end_sin * body.velocity_x
        # The solver adds the acceleration in the mid-step axes; this turns it the rest of the way.
        work.coast_y -= dt * half_sin * body.acceleration_x
        if index > 0:
            ahead = state.bodies[index - 1]
            body.turn_cos = cos * ahead.mid_cos + sin * ahead.mid_sin
            body.turn_sin = sin * ahead.mid_cos - cos * ahead.mid_sin


@kernel
def prediction_error(state: PhysicsState, scratch: Scratch) -> float:
    """The most by which `predict_mid_step` misjudged a yaw acceleration."""
    worst = 0.0
    for index in range(len(state.bodies)):
        guess = scratch.bodies[index].guessed_yaw_acceleration
        worst = max(worst, abs(state.bodies[index].yaw_acceleration - guess))
    return worst


@kernel
def integrate(model: Model, state: PhysicsState, dt: float) -> None:
    """Advance velocities by the accelerations, and positions by the trapezoid rule."""
    first = state.bodies[0]
    along, across = dt * first.acceleration_x, dt * first.acceleration_y
    velocity_x = first.velocity_x + first.mid_cos * along - first.mid_sin * across
    velocity_y = first.velocity_y + first.mid_sin * along + first.mid_cos * across
    fastest = max(abs(velocity_x), abs(velocity_y))
    for index in range(len(state.bodies)):
        body = state.bodies[index]
        fastest = max(fastest, abs(body.yaw_rate + dt * body.yaw_acceleration))
        fastest = max(fastest, abs(body.stretch_rate + dt * body.stretch_acceleration))
    moving = 0.0 if fastest < STILL * dt else 1.0

    first.x += 0.5 * dt * (first.velocity_x + moving * velocity_x)
    first.y += 0.5 * dt * (first.velocity_y + moving * velocity_y)
    first.velocity_x, first.velocity_y = moving * velocity_x, moving * velocity_y
    for index in range(len(state.bodies)):
        body = state.bodies[index]
        rate = moving * (body.yaw_rate + dt * body.yaw_acceleration)
        body.yaw += 0.5 * dt * (body.yaw_rate + rate)
        body.yaw_rate = rate
        if model.bodies[index].hitch_stiffness > 0.0:
            rate = moving * (body.stretch_rate + dt * body.stretch_acceleration)
            body.stretch += 0.5 * dt * (body.stretch_rate + rate)
            body.stretch_rate = rate
    place_bodies(model, state)
