"""The articulated-body sweep: accelerations of the chain under linearised tyres and joints.

Each tyre and joint enters as implicit damping, folded into the inertia. One pass from the rear
gathers the chain into the first body, and one pass from the front hands out the accelerations.
"""

from __future__ import annotations

from ..kernels import kernel
from .model import Model
from .spring import add_spring, find_slide
from .state import BodyWork, State


@kernel
def solve_chain(model: Model, state: State, dt: float) -> None:
    """Leave the accelerations in each body's `trial_x`, `trial_y` and `trial_w`."""
    count = len(model.bodies)
    for index in range(count - 1, -1, -1):
        _own_inertia(model, state, index, dt)
        if index + 1 < count:
            hitch = model.bodies[index].hitch
            _add_follower(state.body_work[index], state.body_work[index + 1], hitch, dt)
        if model.bodies[index].hitch_stiffness > 0.0:
            add_spring(state.bodies[index], state.body_work[index], dt)

    first = state.body_work[0]
    xx, xy, yy, bias_x, bias_y = _without_yaw(first, first.inertia_ww, first.bias_w)
    determinant = xx * yy - xy * xy
    first.trial_x = (yy * bias_x - xy * bias_y) / determinant
    first.trial_y = (xx * bias_y - xy * bias_x) / determinant
    _find_yaw_acceleration(first, 0.0, 0.0)
    for index in range(1, count):
        ahead, work = state.body_work[index - 1], state.body_work[index]
        hitch = model.bodies[index - 1].hitch
        x = ahead.trial_x + hitch * ahead.mid_rate * ahead.mid_rate
        y = ahead.trial_y - hitch * ahead.trial_w
        work.trial_x = work.turn_cos * x + work.turn_sin * y
        work.trial_y = work.turn_cos * y - work.turn_sin * x
        _find_yaw_acceleration(work, dt * work.torque_slope, ahead.trial_w)
        if model.bodies[index].hitch_stiffness > 0.0:
            find_slide(state.bodies[index], work, dt)


@kernel
def _own_inertia(model: Model, state: State, index: int, dt: float) -> None:
    """One body about its joint, with gravity and its wheels."""
    body, work = state.bodies[index], state.body_work[index]
    mass, cm_x, cm_y = body.mass, body.cm_x, body.cm_y
    xx, xy, yy = mass, 0.0, mass
    xw, yw, ww = -mass * cm_y, mass * cm_x, body.inertia + mass * (cm_x * cm_x + cm_y * cm_y)
    gravity_x = work.mid_cos * body.gravity_x + work.mid_sin * body.gravity_y
    gravity_y = work.mid_cos * body.gravity_y - work.mid_sin * body.gravity_x
    whirl = work.mid_rate * work.mid_rate
    bias_x, bias_y = mass * (gravity_x + whirl * cm_x), mass * (gravity_y + whirl * cm_y)
    bias_w = mass * (cm_x * gravity_y - cm_y * gravity_x)

    for number in range(model.bodies[index].first_wheel, model.bodies[index].end_wheel):
        wheel, tyre = state.wheels[number], state.wheel_work[number]
        x, y = model.wheels[number].x, model.wheels[number].y
        # The force if the body did not accelerate.
        gap_x = work.coast_x - body.yaw_rate * y - wheel.velocity_x
        gap_y = work.coast_y + body.yaw_rate * x - wheel.velocity_y
        force_x = wheel.force_x - tyre.slope_xx * gap_x - tyre.slope_xy * gap_y
        force_y = wheel.force_y - tyre.slope_xy * gap_x - tyre.slope_yy * gap_y
        bias_x += force_x
        bias_y += force_y
        bias_w += x * force_y - y * force_x
        tyre_xx, tyre_xy, tyre_yy = dt * tyre.slope_xx, dt * tyre.slope_xy, dt * tyre.slope_yy
        tyre_xw, tyre_yw = x * tyre_xy - y * tyre_xx, x * tyre_yy - y * tyre_xy
        xx += tyre_xx
        xy += tyre_xy
        yy += tyre_yy
        xw += tyre_xw
        yw += tyre_yw
        ww += x * tyre_yw - y * tyre_xw

    work.inertia_xx, work.inertia_xy, work.inertia_yy = xx, xy, yy
    work.inertia_xw, work.inertia_yw, work.inertia_ww = xw, yw, ww
    work.bias_x, work.bias_y, work.bias_w = bias_x, bias_y, bias_w


@kernel
def _without_yaw(
    work: BodyWork, ww: float, torque: float
) -> tuple[float, float, float, float, float]:
    """Inertia xx, xy, yy and bias x, y felt at the joint of a body that is free to turn."""
    share_x, share_y = work.inertia_xw / ww, work.inertia_yw / ww
    return (
        work.inertia_xx - share_x * work.inertia_xw,
        work.inertia_xy - share_x * work.inertia_yw,
        work.inertia_yy - share_y * work.inertia_yw,
        work.bias_x - share_x * torque,
        work.bias_y - share_y * torque,
    )


@kernel
def turned_matrix(
    xx: float, xy: float, yy: float, cos: float, sin: float
) -> tuple[float, float, float]:
    return (
        cos * cos * xx - 2.0 * cos * sin * xy + sin * sin * yy,
        cos * sin * (xx - yy) + (cos * cos - sin * sin) * xy,
        sin * sin * xx + 2.0 * cos * sin * xy + cos * cos * yy,
    )


@kernel
def _add_follower(work: BodyWork, follower: BodyWork, hitch: float, dt: float) -> None:
    """Add the chain behind a body, as felt through its hitch."""
    coupling = dt * follower.torque_slope
    follower_ww, torque = follower.inertia_ww + coupling, follower.bias_w + follower.torque
    xx, xy, yy, bias_x, bias_y = _without_yaw(follower, follower_ww, torque)
    dragged = coupling / follower_ww
    xw, yw = dragged * follower.inertia_xw, dragged * follower.inertia_yw
    ww = dragged * follower.inertia_ww
    bias_w = dragged * follower.bias_w - follower.torque * follower.inertia_ww / follower_ww

    cos, sin = follower.turn_cos, follower.turn_sin
    xx, xy, yy = turned_matrix(xx, xy, yy, cos, sin)
    xw, yw = cos * xw - sin * yw, sin * xw + cos * yw
    inward = hitch * work.mid_rate * work.mid_rate  # the hitch's centripetal acceleration
    bias_x, bias_y = (
        cos * bias_x - sin * bias_y - xx * inward,
        sin * bias_x + cos * bias_y - xy * inward,
    )

    work.inertia_xx += xx
    work.inertia_xy += xy
    work.inertia_yy += yy
    work.inertia_xw += xw - hitch * xy
    work.inertia_yw += yw - hitch * yy
    work.inertia_ww += ww - 2.0 * hitch * yw + hitch * hitch * yy
    work.bias_x += bias_x
    work.bias_y += bias_y
    work.bias_w += bias_w - xw * inward - hitch * bias_y


@kernel
def _find_yaw_acceleration(work: BodyWork, coupling: float, ahead: float) -> None:
    torque = work.bias_w + work.torque + coupling * ahead
    torque -= work.inertia_xw * work.trial_x + work.inertia_yw * work.trial_y
    work.trial_w = torque / (work.inertia_ww + coupling)
