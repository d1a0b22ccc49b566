"""Shares a body's weight among its supports, and says how near it is to tipping off them."""

from __future__ import annotations

import math

from ..kernels import entry_point, feature, kernel
from ..vehicle.model import Model
from .scratch import Scratch
from .state import PhysicsState, SupportEdge

INSIDE = 1e-9  # how far inside its polygon a capsizing body's resultant is held


@kernel
def stand_on_supports(
    model: Model,
    state: PhysicsState,
    scratch: Scratch,
    index: int,
    weight: float,
    x: float,
    y: float,
) -> None:
    """Set the capsize margin and the wheels' `new_load`, for a weight that acts at (x, y)."""
    if model.bodies[index].supports_swivel:
        swivel_supports(model, state, index)
    x, y = _hold_within_polygon(model, state, index, x, y)
    _share_weight(model, state, scratch, index, weight, x, y)


@feature
def swivel_supports(model: Model, state: PhysicsState, index: int) -> None:
    """Turn the front axle under its body. At a right angle the polygon is a triangle."""
    fixed, body, wheels = model.bodies[index], state.bodies[index], state.wheels
    left, right = wheels[fixed.first_support], wheels[fixed.first_support + 1]
    half_track = model.wheels[fixed.first_support].y
    left.support_x, left.support_y = half_track * body.turn_sin, half_track * body.turn_cos
    right.support_x, right.support_y = -left.support_x, -left.support_y
    rear_x, rear_y = wheels[fixed.first_wheel].support_x, wheels[fixed.first_wheel].support_y
    # Mirrored, so that (x, y) is the leading wheel and on the left.
    x, y = abs(left.support_x), abs(left.support_y)
    side = 1.0 if left.support_x * left.support_y >= 0.0 else -1.0
    trailing_x, trailing_y = -x, -y
    if y * -rear_x < x * rear_y:  # the trailing wheel has come inside the other three
        trailing_x, trailing_y = 0.5 * (x + rear_x), 0.5 * (y - rear_y)
    _join(state.edges[fixed.first_edge], rear_x, rear_y, x, y, side)
    _join(state.edges[fixed.first_edge + 1], x, y, trailing_x, trailing_y, side)
    _join(state.edges[fixed.first_edge + 2], trailing_x, trailing_y, rear_x, -rear_y, side)


@kernel
def _join(edge: SupportEdge, x: float, y: float, next_x: float, next_y: float, side: float) -> None:
    """The edge through two points, in Hesse normal form; `side` -1 mirrors it."""
    length = math.sqrt((next_x - x) ** 2 + (next_y - y) ** 2)
    normal_x, normal_y = (y - next_y) / length, (next_x - x) / length
    edge.normal_x, edge.normal_y = normal_x, side * normal_y
    edge.offset = normal_x * x + normal_y * y


@kernel
def distance_inside(model: Model, state: PhysicsState, index: int, x: float, y: float) -> float:
    """Of a point in a body's support polygon: the least offset - normal · point of its edges."""
    fixed = model.bodies[index]
    nearest = fixed.safest_distance
    for number in range(fixed.first_edge, fixed.end_edge):
        edge = state.edges[number]
        nearest = min(nearest, edge.offset - edge.normal_x * x - edge.normal_y * y)
    return nearest


@kernel
def _hold_within_polygon(
    model: Model, state: PhysicsState, index: int, x: float, y: float
) -> tuple[float, float]:
    """Set the capsize margin, and draw a resultant outside the polygon back onto its edge."""
    fixed, nearest = model.bodies[index], distance_inside(model, state, index, x, y)
    state.bodies[index].capsize_margin = max(0.0, nearest / fixed.safest_distance)
    if nearest >= 0.0:
        return x, y
    reach = 1.0
    for number in range(fixed.first_edge, fixed.end_edge):
        edge = state.edges[number]
        distance = edge.offset - edge.normal_x * x - edge.normal_y * y
        if distance < 0.0:
            from_safest = edge.offset - edge.normal_x * fixed.safest_x
            reach = min(reach, (1.0 - INSIDE) * from_safest / (from_safest - distance))
    return fixed.safest_x + reach * (x - fixed.safest_x), reach * y


@kernel
def _share_weight(
    model: Model,
    state: PhysicsState,
    scratch: Scratch,
    index: int,
    weight: float,
    x: float,
    y: float,
) -> None:
    """As springs would: N = share W + share_x W x + share_y W y."""
    fixed, least, carried = model.bodies[index], 0.0, 0.0
    moment_x, moment_y = weight * x, weight * y
    for number in range(fixed.first_support, fixed.end_wheel):
        wheel, work = model.wheels[number], scratch.wheels[number]
        load = (
            wheel.share * weight
            + wheel.share_x * moment_x
            + wheel.share_y * moment_y
            + state.wheels[number].preload
        )
        work.new_load, least, carried = load, min(least, load), carried + load
    if least < 0.0 or fixed.supports_swivel:
        carried = share_with_lifting(model, state, scratch, index, weight, x, y)
    state.bodies[index].joint_load = weight - carried if fixed.rests_on_joint else 0.0


@entry_point
def share_with_lifting(
    model: Model,
    state: PhysicsState,
    scratch: Scratch,
    index: int,
    weight: float,
    x: float,
    y: float,
) -> float:
    """An active-set method: leave out the wheels that would have to pull. Gives what all carry."""
    fixed, carried = model.bodies[index], 0.0
    for number in range(fixed.first_support, fixed.end_wheel):
        scratch.wheels[number].is_down = True
    if fixed.supports_swivel:
        _share_among_wheels_down(model, state, scratch, index, weight, x, y)
    supports = fixed.end_wheel - fixed.first_support + (1 if fixed.rests_on_joint else 0)
    for _ in range(3 * (supports - 3)):
        lightest = nearest = fixed.first_support
        least, most, down = 0.0, -math.inf, supports
        for number in range(fixed.first_support, fixed.end_wheel):
            work = scratch.wheels[number]
            down -= not work.is_down
            if work.is_down and work.new_load < least:
                lightest, least = number, work.new_load
            elif not work.is_down and work.new_load > most:
                nearest, most = number, work.new_load
        if least == 0.0 and most <= INSIDE * weight:
            break
        if least < 0.0:
            scratch.wheels[lightest].is_down = False
        if least == 0.0 or down == 3:  # it rocks over onto a wheel that was in the air
            scratch.wheels[nearest].is_down = True
        _share_among_wheels_down(model, state, scratch, index, weight, x, y)

    for number in range(fixed.first_support, fixed.end_wheel):
        work = scratch.wheels[number]
        work.new_load = max(work.new_load, 0.0) if work.is_down else 0.0
        carried += work.new_load
    return carried


@kernel
def _share_among_wheels_down(
    model: Model,
    state: PhysicsState,
    scratch: Scratch,
    index: int,
    weight: float,
    x: float,
    y: float,
) -> None:
    """Springs pressed by one plane, also the lifted ones. A joint, at the origin, only counts."""
    fixed = model.bodies[index]
    total = 1.0 if fixed.rests_on_joint else 0.0
    sum_x = sum_y = xx = xy = yy = 0.0
    moment_x, moment_y = weight * x, weight * y
    for number in range(fixed.first_support, fixed.end_wheel):
        wheel, stiffness = state.wheels[number], model.wheels[number].stiffness
        if scratch.wheels[number].is_down:
            weight -= wheel.preload
            moment_x -= wheel.preload * wheel.support_x
            moment_y -= wheel.preload * wheel.support_y
            total += stiffness
            sum_x += stiffness * wheel.support_x
            sum_y += stiffness * wheel.support_y
            xx += stiffness * wheel.support_x * wheel.support_x
            xy += stiffness * wheel.support_x * wheel.support_y
            yy += stiffness * wheel.support_y * wheel.support_y
    mean_x, mean_y = sum_x / total, sum_y / total
    xx, xy, yy = xx - sum_x * mean_x, xy - sum_x * mean_y, yy - sum_y * mean_y
    determinant = xx * yy - xy * xy
    if determinant <= 1e-12 * xx * yy:  # all in one line, at the very moment of tipping
        return
    moment_x, moment_y = moment_x - weight * mean_x, moment_y - weight * mean_y
    tilt_x = (yy * moment_x - xy * moment_y) / determinant
    tilt_y = (xx * moment_y - xy * moment_x) / determinant
    for number in range(fixed.first_support, fixed.end_wheel):
        wheel, work = state.wheels[number], scratch.wheels[number]
        sag = (
            weight / total
            + tilt_x * (wheel.support_x - mean_x)
            + tilt_y * (wheel.support_y - mean_y)
        )
        work.new_load = model.wheels[number].stiffness * sag + wheel.preload
