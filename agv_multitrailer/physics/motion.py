"""Where the bodies are: now, in the middle of a step, and after it."""

from __future__ import annotations

import math

from ..kernels import kernel
from ..kernels.lanes import (
    any_lane,
    blocks,
    lanes,
    lanes_ahead,
    members,
    rarely,
    where,
)
from ..vehicle.model import Body, Model
from ..world.terrain import plane_height
from ..world.world import World
from .lean import follow_lean, in_deck_axes
from .scratch import BodyScratch, Scratch
from .state import BodyState, PhysicsState

SERIES_REACH = 0.1  # rad
PREDICTION_TOLERANCE = 0.02  # rad/s²
STILL = 1e-5  # m/s² and rad/s²; times the step, the speed below which the train is at rest
Shift = tuple[float, float, float, float]  # x and y, and their rates


@kernel
def place_bodies(model: Model, state: PhysicsState) -> None:
    """`place_body` for all, with the lean that the joints fix."""
    for block in blocks(model.bodies):
        body = lanes(state.bodies, block)
        if rarely(lanes(model.bodies, block).exists & _is_far_from_anchor(body)):
            for index in members(model.bodies, block):
                _anchor(state.bodies[index])
        _face(body)
    for index in range(model.constants.end_following):
        follow_lean(model, state, index)
    first = state.bodies[0]
    x, y, velocity_x, velocity_y = first.x, first.y, first.velocity_x, first.velocity_y
    for block in blocks(model.bodies):
        body, ahead = lanes(state.bodies, block), lanes_ahead(state.bodies, block)
        fixed, hitch = lanes(model.bodies, block), lanes_ahead(model.bodies, block).hitch
        body.x, body.y, body.velocity_x, body.velocity_y = _offset(model, fixed, body, ahead, hitch)
    first.x, first.y, first.velocity_x, first.velocity_y = x, y, velocity_x, velocity_y
    for index in range(1, len(model.bodies)):
        one = state.bodies[index]
        one.x, one.y = x, y = x + one.x, y + one.y
        one.velocity_x = velocity_x = velocity_x + one.velocity_x
        one.velocity_y = velocity_y = velocity_y + one.velocity_y


@kernel
def place_body(model: Model, state: PhysicsState, index: int) -> None:
    """Derive a joint's place and velocity from the body ahead, so that no hitch can drift."""
    body = state.bodies[index]
    _anchor(body)
    _face(body)
    if index > 0:
        ahead, hitch = state.bodies[index - 1], model.bodies[index - 1].hitch
        x, y, velocity_x, velocity_y = _offset(model, model.bodies[index], body, ahead, hitch)
        body.x, body.y = ahead.x + x, ahead.y + y
        body.velocity_x = ahead.velocity_x + velocity_x
        body.velocity_y = ahead.velocity_y + velocity_y


@kernel
def _offset(model: Model, fixed: Body, body: BodyState, ahead: BodyState, hitch: float) -> Shift:
    """Its foot is at the last one's, less the way to the pin and the stretch, plus h (u' - u)."""
    height = fixed.joint_height if model.constants.leans else 0.0
    x, y, velocity_x, velocity_y = _way_to_point(ahead, hitch, 0.0, height)
    stretch = stretch_rate = 0.0
    if model.constants.has_elastic_hitches:
        stretch, stretch_rate = body.stretch, body.stretch_rate
    own_x, own_y, own_rate_x, own_rate_y = _way_to_point(body, -stretch, -stretch_rate, height)
    return x - own_x, y - own_y, velocity_x - own_rate_x, velocity_y - own_rate_y


@kernel
def _way_to_point(body: BodyState, behind: float, rate: float, height: float) -> Shift:
    """From a body's foot, in the floor's axes: R (height u - (behind, 0)), and its rate."""
    cos, sin = body.cos_yaw, body.sin_yaw
    x, y = height * body.lean_x - behind, height * body.lean_y
    rate_x = height * body.lean_rate_x - rate
    rate_y = height * body.lean_rate_y - behind * body.yaw_rate
    return (
        cos * x - sin * y,
        sin * x + cos * y,
        cos * rate_x - sin * rate_y,
        sin * rate_x + cos * rate_y,
    )


@kernel
def _is_far_from_anchor(body: BodyState) -> bool:
    return abs(body.yaw - body.anchor_yaw) > SERIES_REACH


@kernel
def _anchor(body: BodyState) -> None:
    """Keep a recent yaw, with its cosine and sine."""
    if _is_far_from_anchor(body):
        body.anchor_yaw = body.yaw
        body.anchor_cos = math.cos(body.yaw)
        body.anchor_sin = math.sin(body.yaw)


@kernel
def _face(body: BodyState) -> None:
    """The yaw's cosine and sine, by a series from the anchor: as exact, and much quicker."""
    turn = body.yaw - body.anchor_yaw
    square = turn * turn
    cos = -1.0 / 2.0 + square * (1.0 / 24.0 + square * (-1.0 / 720.0 + square * (1.0 / 40320.0)))
    sin = -1.0 / 6.0 + square * (1.0 / 120.0 + square * (-1.0 / 5040.0 + square * (1.0 / 362880.0)))
    cos, sin = 1.0 + square * cos, turn + turn * square * sin
    body.cos_yaw = body.anchor_cos * cos - body.anchor_sin * sin
    body.sin_yaw = body.anchor_sin * cos + body.anchor_cos * sin


@kernel
def floor_gravity(model: Model, cos: float, sin: float) -> tuple[float, float]:
    """Gravity along the sloping floor, in axes with this yaw: Rᵀ g."""
    x, y = model.constants.gravity_x, model.constants.gravity_y
    return cos * x + sin * y, cos * y - sin * x


@kernel
def plumb_lean(model: Model, body: BodyState) -> tuple[float, float]:
    """Its lean from the true vertical, u + g / |g|; none in the models that do not lean."""
    if not model.constants.leans:
        return 0.0, 0.0
    x, y = floor_gravity(model, body.cos_yaw, body.sin_yaw)
    gravity = math.sqrt(x * x + y * y + model.constants.gravity_z**2)
    return body.lean_x + x / gravity, body.lean_y + y / gravity


@kernel
def velocity_terms(body: BodyState, x: float, y: float, z: float) -> tuple[float, float, float]:
    """The centripetal and Coriolis acceleration of a point of a body, at mid-step."""
    rate, rate_x, rate_y = body.mid_rate, body.lean_rate_x, body.lean_rate_y
    swirl = rate_x * (y + z * body.tilt_y) - rate_y * (x + z * body.tilt_x)
    return (
        body.lift_rate * rate_x - rate * rate * x,
        body.lift_rate * rate_y - rate * rate * y,
        rate * (swirl - rate * (body.rise_x * x + body.rise_y * y)) - z * body.lean_whirl,
    )


@kernel
def acceleration_terms(body: BodyState, x: float, y: float, z: float) -> tuple[float, float, float]:
    """The rest of a point r's acceleration: a + ω̇ x r."""
    lean_x, lean_y, turn = body.lean_acceleration_x, body.lean_acceleration_y, body.yaw_acceleration
    rising = body.z_acceleration - lean_x * (x + z * body.tilt_x) - lean_y * (y + z * body.tilt_y)
    return (
        body.acceleration_x - turn * y + (z + body.lift) * lean_x,
        body.acceleration_y + turn * x + (z + body.lift) * lean_y,
        rising - turn * (body.swing_x * x + body.swing_y * y),
    )


@kernel
def felt_gravity(
    model: Model, body: BodyState, x: float, y: float, z: float
) -> tuple[float, float, float]:
    """g - a at a point of a body: forward, leftward and downward in its deck's axes."""
    gravity_x, gravity_y = floor_gravity(model, body.mid_cos, body.mid_sin)
    known_x, known_y, known_z = velocity_terms(body, x, y, z)
    x, y, z = acceleration_terms(body, x, y, z)
    x, y, z = known_x + x, known_y + y, known_z + z
    return in_deck_axes(body, gravity_x - x, gravity_y - y, model.constants.gravity_z + z)


@kernel
def wheel_place(model: Model, state: PhysicsState, number: int) -> tuple[float, float]:
    """On the floor: the joint's place + R p."""
    wheel, body = state.wheels[number], state.bodies[model.wheels[number].body]
    return (
        body.x + body.cos_yaw * wheel.x - body.sin_yaw * wheel.y,
        body.y + body.sin_yaw * wheel.x + body.cos_yaw * wheel.y,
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
    return plane_height(world, x, y) + body.z + model.bodies[index].length * body.lean_x


@kernel
def unit_attitude(
    model: Model, world: World, state: PhysicsState, index: int
) -> tuple[float, float, float]:
    """Height, roll and pitch of a unit's frame. The angles are those of gravity in its axes."""
    body, (x, y, _, _) = state.bodies[index], unit_motion(model, state, index)
    forward, leftward = floor_gravity(model, body.cos_yaw, body.sin_yaw)
    forward, leftward, down = in_deck_axes(body, forward, leftward, model.constants.gravity_z)
    z = unit_height(model, world, state, index, x, y)
    return z, math.atan2(-leftward, down), math.atan2(forward, math.hypot(leftward, down))


@kernel
def predict_mid_step(state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """Predict each body's axes at mid-step and at the end, from its latest yaw acceleration.

    Forces act in the first and slip is judged in the second, which keeps a free turn's energy.
    """
    for block in blocks(state.bodies):
        body, work = lanes(state.bodies, block), lanes(scratch.bodies, block)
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
        ahead = lanes_ahead(state.bodies, block)
        body.turn_cos = cos * ahead.mid_cos + sin * ahead.mid_sin
        body.turn_sin = sin * ahead.mid_cos - cos * ahead.mid_sin


@kernel
def prediction_holds(model: Model, state: PhysicsState, scratch: Scratch) -> bool:
    """Whether `predict_mid_step` guessed each yaw acceleration well enough."""
    is_off = False
    for block in blocks(state.bodies):
        guess = lanes(scratch.bodies, block).guessed_yaw_acceleration
        error = abs(lanes(state.bodies, block).yaw_acceleration - guess)
        is_off |= lanes(model.bodies, block).exists & (error >= PREDICTION_TOLERANCE)
    return not any_lane(is_off)


@kernel
def integrate(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """Advance velocities by the accelerations, and positions by the trapezoid rule."""
    first = state.bodies[0]
    along, across = dt * first.acceleration_x, dt * first.acceleration_y
    velocity_x = first.velocity_x + first.mid_cos * along - first.mid_sin * across
    velocity_y = first.velocity_y + first.mid_sin * along + first.mid_cos * across
    is_slow = max(abs(velocity_x), abs(velocity_y)) < STILL * dt
    moving = 0.0 if is_slow and _comes_to_rest(model, state, scratch, dt) else 1.0

    first.x += 0.5 * dt * (first.velocity_x + moving * velocity_x)
    first.y += 0.5 * dt * (first.velocity_y + moving * velocity_y)
    first.velocity_x, first.velocity_y = moving * velocity_x, moving * velocity_y
    for block in blocks(state.bodies):
        body = lanes(state.bodies, block)
        rate = moving * (body.yaw_rate + dt * body.yaw_acceleration)
        turn = 0.5 * dt * (body.yaw_rate + rate)
        body.yaw, body.yaw_rate = body.yaw + turn, rate
        if model.constants.has_terrain:
            body.lean_x += turn * (body.swing_x + 0.5 * turn * body.rise_x)
            body.lean_y += turn * (body.swing_y + 0.5 * turn * body.rise_y)
        heave, lean_x, lean_y = _next_lean_rates(body, lanes(scratch.bodies, block), dt)
        body.z += 0.5 * dt * (body.z_rate + moving * heave)
        body.lean_x = flushed(body.lean_x + 0.5 * dt * (body.lean_rate_x + moving * lean_x))
        body.lean_y = flushed(body.lean_y + 0.5 * dt * (body.lean_rate_y + moving * lean_y))
        body.z_rate, body.lean_rate_x, body.lean_rate_y = (
            moving * heave,
            moving * lean_x,
            moving * lean_y,
        )
        if model.constants.has_elastic_hitches:
            rate = moving * (body.stretch_rate + dt * body.stretch_acceleration)
            body.stretch += 0.5 * dt * (body.stretch_rate + rate)
            body.stretch_rate = rate
    place_bodies(model, state)


@kernel
def _comes_to_rest(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> bool:
    """Whether no body would still turn, stretch its hitch, heave or lean."""
    moves = False
    for block in blocks(state.bodies):
        body = lanes(state.bodies, block)
        heave, lean_x, lean_y = _next_lean_rates(body, lanes(scratch.bodies, block), dt)
        fastest = abs(body.yaw_rate + dt * body.yaw_acceleration)
        fastest = max(fastest, abs(body.stretch_rate + dt * body.stretch_acceleration))
        fastest = max(fastest, abs(heave) + abs(lean_x) + abs(lean_y))
        moves |= lanes(model.bodies, block).exists & (fastest >= STILL * dt)
    return not any_lane(moves)


@kernel
def _next_lean_rates(body: BodyState, work: BodyScratch, dt: float) -> tuple[float, float, float]:
    """ż and u̇ at the end of the step."""
    return (
        flushed(body.z_rate + dt * body.z_acceleration),
        flushed(work.coast_lean_x + dt * body.lean_acceleration_x),
        flushed(work.coast_lean_y + dt * body.lean_acceleration_y),
    )


@kernel
def flushed(value: float) -> float:
    """At rest, rounding errors shrink step by step into numbers that processors are slow with."""
    return where(abs(value) > 1e-40, value, 0.0)
