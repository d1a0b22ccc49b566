"""What an uneven floor is like under each wheel and each body. See docs/terrain.md."""

from __future__ import annotations

import math

from ...kernels import clamp, feature, kernel
from ...vehicle.model import LEFT, RIGHT, Model
from ...world.terrain import rest_height
from ...world.world import World
from ..events import BLOCKED, JOLT
from ..lean import uprightness, yaw_between
from ..motion import wheel_place
from ..state import PhysicsState, WheelState

STEEPEST = 3.0  # the gradient at which a wheel meets an edge that is as good as a wall
WALL = 1.0 - 1.0 / math.sqrt(1.0 + STEEPEST**2)  # that edge's height, in radii
WALL_GRADIENT = 1e9
WALL_LOOK = 1.6  # steps: it rolls on for this one, and for half of the one in which it stops
NEAREST_LOOK = 0.002  # m
HOLD = 1e7  # s/m²; over the step, the stiffness with which an edge holds a load of 1 N
JOLT_TIME, JOLT_ACCELERATION = 0.1, 9.81  # s, m/s²
UNEVEN, SHAKE_TIME = 1e-3, 1.0  # a wheel's gradient against its body's, and the s that it rocks
SHARP, BOUNCE_TIME = 0.03, 0.3  # m/s by which that lifts or drops it, and the s that it bounces
CLIFF = 0.002  # m
EDGE, STANDING, PATIENCE = 0.1, 1e-4, 2.0  # a gradient, m/s and s that make a wheel stuck
STEEPEST_BODY = 0.9  # sine


@feature
def lie_on_terrain(
    model: Model, world: World, state: PhysicsState, dt: float, is_first: bool
) -> None:
    """Give each body the height and the lean of its plane, as if it had no springs."""
    sample_terrain(model, world, state, dt, is_first)
    for index in range(len(model.bodies)):
        body = state.bodies[index]
        body.z, body.lean_x, body.lean_y = body.floor_z, -body.rise_x, -body.rise_y


@feature
def sample_terrain(
    model: Model, world: World, state: PhysicsState, dt: float, is_first: bool
) -> None:
    """Set the floor's height and gradient under each wheel, and its plane under each body."""
    for index in range(len(model.bodies)):
        for number in range(model.bodies[index].first_wheel, model.bodies[index].end_wheel):
            _measure_height(model, world, state, number, dt, is_first)
        if not model.bodies[index].is_part_of_next:
            _fit_plane(model, state, index)
    for index in range(len(model.bodies)):
        _share_plane(model, state, index)
    for number in range(len(model.wheels)):
        _push_wheel(model, world, state, number, dt, is_first)


@feature
def watch_for_bumps(model: Model, world: World, state: PhysicsState, step: float) -> None:
    """Note if the floor under a wheel leaves its body's plane in this step: Δh - gradient · Δp."""
    train = state.train
    train.bounces_for = max(0.0, train.bounces_for - step)
    for number in range(len(model.wheels)):
        wheel, body = state.wheels[number], state.bodies[model.wheels[number].body]
        (x, y), way = wheel_place(model, state, number), step * wheel.velocity_x
        here = rest_height(world, x, y, wheel.radius)[0]
        there = rest_height(world, x + way * body.cos_yaw, y + way * body.sin_yaw, wheel.radius)[0]
        bump = abs(there - here - way * body.rise_x)
        if bump > UNEVEN * abs(way) + 1e-9:
            train.shaken_for = SHAKE_TIME
        if bump > SHARP * step:
            train.bounces_for = BOUNCE_TIME


@kernel
def _measure_height(
    model: Model, world: World, state: PhysicsState, number: int, dt: float, is_first: bool
) -> None:
    """It raises `jolt` at a cliff, where the height changes by more than any gradient gives."""
    wheel, (x, y) = state.wheels[number], wheel_place(model, state, number)
    height = rest_height(world, x, y, wheel.radius)[0]
    if wheel.is_at_wall and height - wheel.height > WALL * wheel.radius:
        return  # pressed into the wall's face, not on top of it
    way = dt * (abs(wheel.velocity_x) + abs(wheel.velocity_y))
    unforeseen = height - wheel.height - dt * wheel.gradient_x * wheel.velocity_x
    if not is_first and abs(unforeseen) > CLIFF + STEEPEST * way:
        wheel.alarms |= JOLT
    wheel.height = height


@kernel
def _fit_plane(model: Model, state: PhysicsState, index: int) -> None:
    """Least squares through its supports, each weighted by its stiffness."""
    fixed, body = model.bodies[index], state.bodies[index]
    total = sum_x = sum_y = sum_z = xx = xy = yy = xz = yz = 0.0
    if fixed.rests_on_joint:
        ahead = state.bodies[index - 1]
        total, sum_z = 1.0, ahead.floor_z - model.bodies[index - 1].hitch * ahead.rise_x
    for number in range(fixed.first_support, fixed.end_wheel):
        wheel, weight = state.wheels[number], model.wheels[number].stiffness
        x, y, z = wheel.support_x, wheel.support_y, wheel.height
        total = total + weight
        sum_x = sum_x + weight * x
        sum_y = sum_y + weight * y
        sum_z = sum_z + weight * z
        xx, xy, yy = xx + weight * x * x, xy + weight * x * y, yy + weight * y * y
        xz, yz = xz + weight * x * z, yz + weight * y * z
    xx, xy, yy = xx - sum_x * sum_x / total, xy - sum_x * sum_y / total, yy - sum_y * sum_y / total
    xz, yz = xz - sum_x * sum_z / total, yz - sum_y * sum_z / total
    if fixed.leans_on_next:
        rise_x, rise_y = 0.0, yz / yy
    else:
        rise_x = (yy * xz - xy * yz) / (xx * yy - xy * xy)
        rise_y = (xx * yz - xy * xz) / (xx * yy - xy * xy)
    body.floor_z = (sum_z - rise_x * sum_x - rise_y * sum_y) / total
    for number in range(fixed.first_support, fixed.end_wheel):
        wheel = state.wheels[number]
        proud = wheel.height - body.floor_z - rise_x * wheel.support_x - rise_y * wheel.support_y
        wheel.preload = model.wheels[number].spring * proud
    shrink = STEEPEST_BODY / max(math.sqrt(rise_x * rise_x + rise_y * rise_y), STEEPEST_BODY)
    body.rise_x, body.rise_y = shrink * rise_x, shrink * rise_y


@kernel
def _share_plane(model: Model, state: PhysicsState, index: int) -> None:
    """A body that the next one holds upright takes that one's plane, turned into its own axes."""
    fixed, body = model.bodies[index], state.bodies[index]
    if fixed.leans_on_next or fixed.is_part_of_next:
        next_ = state.bodies[index + 1]
        cos, sin = yaw_between(body, next_)
        body.rise_x = cos * next_.rise_x + sin * next_.rise_y
        if fixed.is_part_of_next:
            body.rise_y = cos * next_.rise_y - sin * next_.rise_x
            body.floor_z = next_.floor_z + fixed.hitch * body.rise_x
    is_on = 0.0 if state.train.is_settling else 1.0
    body.swing_x, body.swing_y = -is_on * body.rise_y, is_on * body.rise_x


@kernel
def _push_wheel(
    model: Model, world: World, state: PhysicsState, number: int, dt: float, is_first: bool
) -> None:
    """The floor pushes it by -N times its secant gradient, over the way it is about to go.

    A slow wheel looks both ways, so that the foot of an edge holds it as dry friction would.
    """
    wheel = state.wheels[number]
    body, (x, y) = state.bodies[model.wheels[number].body], wheel_place(model, state, number)
    look = max(abs(wheel.velocity_x) * dt, NEAREST_LOOK)
    east, north = look * body.cos_yaw, look * body.sin_yaw
    ahead, wall_ahead = _look(world, wheel, x, y, east, north, look)
    behind, wall_behind = _look(world, wheel, x, y, -east, -north, look)
    behind = -behind
    if look > NEAREST_LOOK or ahead < behind:
        ahead = behind = (
            ahead
            if wheel.velocity_x > 0.0
            else behind
            if wheel.velocity_x < 0.0
            else 0.5 * (ahead + behind)
        )
    _, rise_east, rise_north, _ = rest_height(world, x, y, wheel.radius)
    across = clamp(body.cos_yaw * rise_north - body.sin_yaw * rise_east, -STEEPEST, STEEPEST)

    # On a slope, a round wheel's lowest point is r (sec θ - 1) up. That must not warp a body.
    smaller = state.wheels[model.constants.first_driven].radius - wheel.radius
    secant = math.sqrt(1.0 + body.rise_x**2 + body.rise_y**2)
    wheel.foot_height = wheel.height + smaller * (secant - 1.0)
    wheel.is_special, wheel.is_at_wall = True, wall_ahead or wall_behind
    gradient = 0.0 if wheel.is_at_wall else ahead if wheel.velocity_x >= 0.0 else behind
    wheel.path_ratio = math.sqrt(1.0 + (gradient - body.rise_x) ** 2)
    if abs(wheel.velocity_x) <= STANDING and not wheel.is_at_wall:
        gradient = 0.5 * (ahead + behind)
    wheel.hub_lever = 0.0 if wheel.is_at_wall else wheel.radius * (gradient - body.rise_x)
    # While the train settles, `climbing_force` gives the whole push and the spring none.
    share = 0.0 if state.train.is_settling else 1.0
    wheel.gradient_x, wheel.gradient_y = share * gradient, share * across
    per_cos = 1.0 / uprightness(body.rise_x, body.rise_y)
    wheel.fall_ahead = -WALL_GRADIENT if wall_ahead else (wheel.gradient_x - ahead) * per_cos
    wheel.fall_behind = WALL_GRADIENT if wall_behind else (wheel.gradient_x - behind) * per_cos
    wheel.fall_across = (wheel.gradient_y - across) * per_cos
    wheel.climb_stiffness = HOLD * max(wheel.load, 1.0) / dt

    _watch_edge(
        state,
        wheel,
        WALL_GRADIENT if wall_ahead else ahead - body.rise_x,
        WALL_GRADIENT if wall_behind else body.rise_x - behind,
        dt,
    )
    _watch_rise(wheel, gradient * wheel.velocity_x, dt, is_first)


@kernel
def _watch_edge(
    state: PhysicsState, wheel: WheelState, ahead: float, behind: float, dt: float
) -> None:
    """Raise `blocked`. `ahead` and `behind` are the climbs that it faces each way."""
    is_moving = abs(wheel.velocity_x) > STANDING
    way = (
        wheel.velocity_x if is_moving else state.drives[LEFT].command + state.drives[RIGHT].command
    )
    resistance = ahead if way > 0.0 else behind if way < 0.0 else 0.0
    is_stuck = not is_moving and resistance > EDGE and state.train.brake == 0.0
    wheel.stuck_for = wheel.stuck_for + dt if is_stuck else 0.0
    if (is_moving and resistance == WALL_GRADIENT) or wheel.stuck_for > PATIENCE:
        wheel.alarms |= BLOCKED


@kernel
def _watch_rise(wheel: WheelState, rise_rate: float, dt: float, is_first: bool) -> None:
    """Raise `jolt` if the floor's vertical acceleration, through a first-order lag, exceeds 1 g."""
    acceleration = 0.0 if is_first else (rise_rate - wheel.rise_rate) / (JOLT_TIME + dt)
    wheel.rise_rate = rise_rate if is_first else wheel.rise_rate + dt * acceleration
    wheel.alarms |= JOLT if abs(acceleration) > JOLT_ACCELERATION else 0


@kernel
def _look(
    world: World, wheel: WheelState, x: float, y: float, east: float, north: float, way: float
) -> tuple[float, bool]:
    """The mean gradient over a short way from (x, y), and whether a wall is in the way."""
    there, _, _, touched = rest_height(
        world, x + WALL_LOOK * east, y + WALL_LOOK * north, wheel.radius
    )
    if there > wheel.height + 1e-9 and touched - wheel.height > WALL * wheel.radius:
        return 0.0, True
    there = rest_height(world, x + east, y + north, wheel.radius)[0]
    return clamp((there - wheel.height) / way, -STEEPEST, STEEPEST), False
