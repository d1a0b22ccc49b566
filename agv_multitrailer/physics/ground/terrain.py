"""How an uneven floor tilts each body and pushes each wheel. See docs/terrain.md."""

from __future__ import annotations

import math

from ...kernels import clamp, feature, kernel
from ...vehicle.model import LEFT, RIGHT, Model
from ...world.terrain import rest_height
from ...world.world import World
from ..events import BLOCKED, JOLT
from ..motion import wheel_place
from ..state import PhysicsState, WheelState

STEEPEST = 3.0  # the gradient at which a wheel meets an edge that is as good as a wall
WALL = 1.0 - 1.0 / math.sqrt(1.0 + STEEPEST**2)  # that edge's height, in radii
WALL_GRADIENT = 1e9
WALL_LOOK = 1.6  # steps: it rolls on for this one, and for half of the one in which it stops
NEAREST_LOOK = 0.002  # m
HOLD = 1e7  # s/m²; over the step, the stiffness with which an edge holds a load of 1 N
JOLT_TIME, JOLT_ACCELERATION = 0.1, 0.3 * 9.81  # s, m/s²
EDGE, STANDING, PATIENCE = 0.1, 1e-4, 2.0  # a gradient, m/s and s that make a wheel stuck
STEEPEST_BODY = 0.9  # sine


@feature
def sample_terrain(
    model: Model, world: World, state: PhysicsState, dt: float, is_first: bool
) -> None:
    # The springs act as at the middle of the coming step; lagging, they would make energy.
    for lead in (0.5 * dt, 0.0):
        for number in range(len(model.wheels)):
            wheel, body = state.wheels[number], state.bodies[model.wheels[number].body]
            x, y = wheel_place(model, state, number)
            way = 0.0 if state.wheels[number].is_at_wall else lead * wheel.velocity_x
            wheel.height = rest_height(
                world, x + way * body.cos_yaw, y + way * body.sin_yaw, wheel.radius
            )[0]
        for index in range(len(model.bodies)):
            if not model.bodies[index].is_part_of_next:
                _lay_on_wheels(model, state, index, lead > 0.0)
    for index in range(len(model.bodies)):
        _tilt_gravity(model, world, state, index)
    state.train.hits_wall = False
    for number in range(len(model.wheels)):
        _push_wheel(model, world, state, number, dt, is_first)


@kernel
def _lay_on_wheels(model: Model, state: PhysicsState, index: int, presses: bool) -> None:
    """Fit a plane to its supports. What is left over presses the wheels' springs."""
    fixed, body = model.bodies[index], state.bodies[index]
    total = sum_x = sum_y = sum_z = xx = xy = yy = xz = yz = 0.0
    if fixed.rests_on_joint:
        ahead = state.bodies[index - 1]
        total, sum_z = 1.0, ahead.z - model.bodies[index - 1].hitch * ahead.rise_x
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
    body.z = (sum_z - rise_x * sum_x - rise_y * sum_y) / total
    for number in range(fixed.first_support, fixed.end_wheel if presses else 0):
        wheel = state.wheels[number]
        proud = wheel.height - body.z - rise_x * wheel.support_x - rise_y * wheel.support_y
        wheel.preload = fixed.wheel_stiffness * model.wheels[number].stiffness * proud
    shrink = STEEPEST_BODY / max(math.sqrt(rise_x * rise_x + rise_y * rise_y), STEEPEST_BODY)
    body.rise_x, body.rise_y = shrink * rise_x, shrink * rise_y


@kernel
def _tilt_gravity(model: Model, world: World, state: PhysicsState, index: int) -> None:
    fixed, body, floor = model.bodies[index], state.bodies[index], world.floor
    if fixed.leans_on_next or fixed.is_part_of_next:
        next_ = state.bodies[index + 1]
        cos = body.cos_yaw * next_.cos_yaw + body.sin_yaw * next_.sin_yaw
        sin = body.sin_yaw * next_.cos_yaw - body.cos_yaw * next_.sin_yaw
        body.rise_x = cos * next_.rise_x + sin * next_.rise_y
        if fixed.is_part_of_next:
            body.rise_y = cos * next_.rise_y - sin * next_.rise_x
            body.z = next_.z + fixed.hitch * body.rise_x
    east = body.cos_yaw * body.rise_x - body.sin_yaw * body.rise_y
    north = body.sin_yaw * body.rise_x + body.cos_yaw * body.rise_y
    level = math.sqrt(max(1.0 - east * east - north * north, 0.01))
    # The floor's own gravity, turned by the tilt.
    pull = floor.gravity_x * east + floor.gravity_y * north
    downhill = floor.gravity_z + pull / (1.0 + level)
    body.gravity_x = floor.gravity_x - downhill * east
    body.gravity_y = floor.gravity_y - downhill * north
    body.gravity_z = max(floor.gravity_z * level + pull, 0.1)


@kernel
def _push_wheel(
    model: Model, world: World, state: PhysicsState, number: int, dt: float, is_first: bool
) -> None:
    """By its load times its gradient against the body's, over the way it is about to go.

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

    wheel.is_special, wheel.is_at_wall = True, wall_ahead or wall_behind
    wheel.fall_ahead = -WALL_GRADIENT if wall_ahead else body.rise_x - ahead
    wheel.fall_behind = WALL_GRADIENT if wall_behind else body.rise_x - behind
    wheel.fall_across = body.rise_y - across
    wheel.climb_stiffness = HOLD * max(wheel.load, 1.0) / dt
    gradient = 0.0 if wheel.is_at_wall else ahead if wheel.velocity_x >= 0.0 else behind
    wheel.path_ratio = math.sqrt(1.0 + (gradient - body.rise_x) ** 2)

    _watch_wheel(state, number, gradient, dt, is_first)


@kernel
def _watch_wheel(
    state: PhysicsState, number: int, gradient: float, dt: float, is_first: bool
) -> None:
    """Raise `blocked` and `jolt`."""
    wheel, train = state.wheels[number], state.train
    is_moving = abs(wheel.velocity_x) > STANDING
    way = (
        wheel.velocity_x if is_moving else state.drives[LEFT].command + state.drives[RIGHT].command
    )
    resistance = -wheel.fall_ahead if way > 0.0 else wheel.fall_behind if way < 0.0 else 0.0
    hits_wall = is_moving and resistance == WALL_GRADIENT
    train.hits_wall |= hits_wall
    is_stuck = not is_moving and resistance > EDGE and train.brake == 0.0
    wheel.stuck_for = wheel.stuck_for + dt if is_stuck else 0.0
    wheel.alarms = BLOCKED if hits_wall or wheel.stuck_for > PATIENCE else 0

    rise_rate = gradient * wheel.velocity_x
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
