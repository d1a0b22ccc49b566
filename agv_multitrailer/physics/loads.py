"""Normal loads: each body's balance in heave, roll and pitch under the forces of this step."""

from __future__ import annotations

from ..kernels import kernel
from .model import CASTER, Model
from .motion import felt_gravity
from .state import State

LOAD_TOLERANCE = 1e-5  # of a body's weight
FRICTION_TOLERANCE = 1e-6
INSIDE = 1e-9  # how far inside its polygon a capsizing body's resultant is held


@kernel
def find_loads(model: Model, state: State) -> None:
    """Set joint forces, capsize margins and each wheel's `new_load`."""
    for index in range(len(model.bodies) - 1, -1, -1):
        _tipping_moments(model, state, index)
    share_loads(model, state)


@kernel
def share_loads(model: Model, state: State) -> None:
    """From each body's moments to its wheels and the hitch it rests on, working forward."""
    count = len(model.bodies)
    for index in range(count - 1, -1, -1):
        work = state.body_work[index]
        weight = state.bodies[index].mass * model.constants[0].gravity_z
        moment_x, moment_y = work.moment_x, work.moment_y
        if index + 1 < count:
            carried = state.bodies[index + 1].joint_load
            weight = max(weight + carried, INSIDE * weight)  # a hitch may lift it right off
            moment_x -= carried * model.bodies[index].hitch
        if index > 0 and model.bodies[index - 1].leans_on_next:
            ahead_weight = state.bodies[index - 1].mass * model.constants[0].gravity_z
            pitch = state.body_work[index - 1].moment_x
            pitch += ahead_weight * model.bodies[index - 1].length
            moment_x += pitch * work.turn_cos
            moment_y -= pitch * work.turn_sin
        x, y = _hold_within_supports(model, state, index, moment_x / weight, moment_y / weight)
        _share_weight(model, state, index, weight, x, y)


@kernel
def _tipping_moments(model: Model, state: State, index: int) -> None:
    """Moments of the body's own weight and of every level force above the floor."""
    fixed, body, work = model.bodies[index], state.bodies[index], state.body_work[index]
    turn, whirl = body.yaw_acceleration, work.mid_rate * work.mid_rate
    felt_x, felt_y = felt_gravity(model, state, index, body.cm_x, body.cm_y)
    felt_x, felt_y = body.mass * felt_x, body.mass * felt_y
    weight = body.mass * model.constants[0].gravity_z
    moment_x = weight * body.cm_x + felt_x * body.cm_z
    moment_y = weight * body.cm_y + felt_y * body.cm_z
    moment_x += turn * body.product_yz + whirl * body.product_xz
    moment_y += whirl * body.product_yz - turn * body.product_xz

    force_x, force_y = -felt_x, -felt_y
    for number in range(fixed.first_wheel, fixed.end_wheel):
        force_x -= state.wheels[number].force_x
        force_y -= state.wheels[number].force_y
    if index + 1 < len(model.bodies):
        follower, axes = state.bodies[index + 1], state.body_work[index + 1]
        pull_x = axes.turn_cos * follower.joint_force_x - axes.turn_sin * follower.joint_force_y
        pull_y = axes.turn_sin * follower.joint_force_x + axes.turn_cos * follower.joint_force_y
        force_x += pull_x
        force_y += pull_y
        moment_x -= pull_x * model.bodies[index + 1].joint_height
        moment_y -= pull_y * model.bodies[index + 1].joint_height
    body.joint_force_x, body.joint_force_y = force_x, force_y
    work.moment_x = moment_x + force_x * fixed.joint_height
    work.moment_y = moment_y + force_y * fixed.joint_height


@kernel
def _hold_within_supports(
    model: Model, state: State, index: int, x: float, y: float
) -> tuple[float, float]:
    """Set the capsize margin, and draw a resultant outside the polygon back onto its edge."""
    fixed = model.bodies[index]
    nearest, reach = fixed.safest_distance, 1.0
    for number in range(fixed.first_edge, fixed.end_edge):
        edge = model.edges[number]
        distance = edge.offset - edge.normal_x * x - edge.normal_y * y
        nearest = min(nearest, distance)
        if distance < 0.0:
            from_safest = edge.offset - edge.normal_x * fixed.safest_x
            reach = min(reach, (1.0 - INSIDE) * from_safest / (from_safest - distance))
    state.bodies[index].capsize_margin = max(0.0, nearest / fixed.safest_distance)
    if reach == 1.0:
        return x, y
    return fixed.safest_x + reach * (x - fixed.safest_x), reach * y


@kernel
def _share_weight(
    model: Model, state: State, index: int, weight: float, x: float, y: float
) -> None:
    """Share a weight that acts at (x, y) as equal springs would, leaving out lifted wheels."""
    fixed = model.bodies[index]
    for number in range(fixed.first_wheel, fixed.end_wheel):
        wheel, work = model.wheels[number], state.wheel_work[number]
        work.new_load = weight * (wheel.share + wheel.share_x * x + wheel.share_y * y)
        work.is_down = True
    supports = fixed.end_wheel - fixed.first_wheel + (1 if fixed.rests_on_joint else 0)
    for remaining in range(supports - 1, 2, -1):
        lightest = fixed.first_wheel
        for number in range(fixed.first_wheel, fixed.end_wheel):
            if state.wheel_work[number].new_load < state.wheel_work[lightest].new_load:
                lightest = number
        if state.wheel_work[lightest].new_load >= 0.0:
            break
        state.wheel_work[lightest].is_down = False
        _share_among_wheels_down(model, state, index, remaining, weight, x, y)

    for number in range(fixed.first_wheel, fixed.end_wheel):
        work = state.wheel_work[number]
        work.new_load = max(work.new_load, 0.0)
        weight -= work.new_load
    state.bodies[index].joint_load = weight if fixed.rests_on_joint else 0.0


@kernel
def _share_among_wheels_down(
    model: Model, state: State, index: int, supports: int, weight: float, x: float, y: float
) -> None:
    """Loads on a plane through the supports. A supporting joint, at the origin, only counts."""
    fixed = model.bodies[index]
    mean_x = mean_y = xx = xy = yy = 0.0
    for number in range(fixed.first_wheel, fixed.end_wheel):
        if state.wheel_work[number].is_down:
            wheel = model.wheels[number]
            mean_x += wheel.x / supports
            mean_y += wheel.y / supports
            xx += wheel.x * wheel.x
            xy += wheel.x * wheel.y
            yy += wheel.y * wheel.y
    xx -= supports * mean_x * mean_x
    xy -= supports * mean_x * mean_y
    yy -= supports * mean_y * mean_y
    determinant = xx * yy - xy * xy
    tilt_x = (yy * (x - mean_x) - xy * (y - mean_y)) / determinant
    tilt_y = (xx * (y - mean_y) - xy * (x - mean_x)) / determinant
    for number in range(fixed.first_wheel, fixed.end_wheel):
        wheel, work = model.wheels[number], state.wheel_work[number]
        share = 1.0 / supports + tilt_x * (wheel.x - mean_x) + tilt_y * (wheel.y - mean_y)
        work.new_load = weight * share if work.is_down else 0.0


@kernel
def loads_have_settled(model: Model, state: State) -> bool:
    """Whether the forces found at the old loads are also right for the new ones."""
    for index in range(len(model.wheels)):
        wheel, new_load = state.wheels[index], state.wheel_work[index].new_load
        weight = state.bodies[model.wheels[index].body].mass * model.constants[0].gravity_z
        if abs(new_load - wheel.load) > LOAD_TOLERANCE * weight:
            return False
        overdrawn = wheel.usage * wheel.load - new_load
        if model.wheels[index].kind != CASTER and overdrawn > FRICTION_TOLERANCE * weight:
            return False
    return True


@kernel
def relax_loads(state: State, fraction: float, is_first: bool) -> float:
    """Go part of the way to the new loads, and return the part.

    A wheel about to spin gains side force steeply with load and loses load to that force, so full
    steps can swing for ever. Aitken's method sizes each step from the last two.
    """
    agreement = swing = 0.0
    for index in range(len(state.wheels)):
        work = state.wheel_work[index]
        gap = work.new_load - state.wheels[index].load
        agreement += work.load_gap * (work.load_gap - gap)
        swing += (work.load_gap - gap) * (work.load_gap - gap)
        work.load_gap = gap
    if not is_first and swing > 0.0:
        fraction = min(1.0, fraction * (agreement / swing if agreement > 0.0 else 2.0))
    for index in range(len(state.wheels)):
        state.wheels[index].load += fraction * state.wheel_work[index].load_gap
    return fraction


@kernel
def adopt_loads(state: State) -> None:
    for index in range(len(state.wheels)):
        state.wheels[index].load = state.wheel_work[index].new_load
