"""How near a leaning body is to going over."""

from __future__ import annotations

from ...kernels import entry_point, kernel
from ...vehicle.model import Model
from ..events import CAPSIZE, SIDE_LIFT
from ..lean import uprightness
from ..motion import floor_gravity
from ..state import PhysicsState
from ..supports import distance_inside, swivel_supports
from .suspension import rise_of

ON_EDGE = 1e-9  # margin
SIDE_TILT, END_TILT = 0.00873, 0.0349  # rad: half a degree, and two; less is a mere hop
LYING = 0.6  # cosine of the tilt at which any body counts as over


@entry_point
def update_rollover(model: Model, state: PhysicsState) -> None:
    """The margin is the depth of Σ N p / Σ N in the support polygon, over the greatest depth."""
    for index in range(len(model.bodies) - 1, -1, -1):
        fixed, body = model.bodies[index], state.bodies[index]
        if fixed.is_part_of_next:
            body.capsize_margin = state.bodies[index + 1].capsize_margin
            continue
        if fixed.supports_swivel:
            swivel_supports(model, state, index)
        total, moment_x, moment_y = body.joint_load if fixed.rests_on_joint else 0.0, 0.0, 0.0
        for number in range(fixed.first_support, fixed.end_wheel):
            wheel = state.wheels[number]
            press = max(wheel.press, 0.0)
            total += press
            moment_x, moment_y = (
                moment_x + press * wheel.support_x,
                moment_y + press * wheel.support_y,
            )
        margin = 0.0
        if total > ON_EDGE * body.mass and not body.is_over:
            depth = distance_inside(model, state, index, moment_x / total, moment_y / total)
            margin = depth / fixed.safest_distance
        body.capsize_margin, body.rollover_alarms = margin, 0
        if margin < ON_EDGE or body.lean_x**2 + body.lean_y**2 > 1.0 - LYING**2:
            body.capsize_margin = 0.0
            watch_tilt(model, state, index)


@entry_point
def watch_tilt(model: Model, state: PhysicsState, index: int) -> None:
    """For a body with no margin: whether a side is in the air, and whether it has gone over."""
    fixed, body = model.bodies[index], state.bodies[index]
    left = right = 1e9  # the least gap under each side
    highest = track = 0.0
    for number in range(fixed.first_support, fixed.end_wheel, 2):
        gap_left = rise_of(model, state, number) - model.wheels[number].rest_sink
        gap_right = rise_of(model, state, number + 1) - model.wheels[number + 1].rest_sink
        left, right = min(left, gap_left), min(right, gap_right)
        highest, track = max(highest, gap_left, gap_right), max(track, 2.0 * model.wheels[number].y)
    is_lifted = max(left, right) > SIDE_TILT * track or highest > END_TILT * track
    body.is_over |= uprightness(body.lean_x, body.lean_y) < LYING
    body.is_over |= is_lifted and _is_past_return(model, state, index)
    body.rollover_alarms = CAPSIZE if body.is_over else SIDE_LIFT if is_lifted else 0


@kernel
def _is_past_return(model: Model, state: PhysicsState, index: int) -> bool:
    """Whether the plumb line from its mass, at c + h (tan u + g / g_z), is outside its wheels."""
    body, height = state.bodies[index], state.bodies[index].cm_z
    if model.bodies[index].leans_on_next:  # a drive unit carries the tractor's nose
        height = max(height, model.bodies[index + 1].joint_height)
    gravity_x, gravity_y = floor_gravity(model, body.cos_yaw, body.sin_yaw)
    lever = (height + body.lift) / model.constants.gravity_z
    x = body.cm_x + height * body.tilt_x + lever * gravity_x
    y = body.cm_y + height * body.tilt_y + lever * gravity_y
    return distance_inside(model, state, index, x, y) < 0.0
