"""The articulated-body sweep: accelerations of the chain under linearised tyres and joints.

Each tyre and joint enters as implicit damping, folded into the inertia. One pass from the rear
gathers the chain into the first body, and one pass from the front hands out the accelerations.
"""

from __future__ import annotations

from ...kernels import entry_point, kernel
from ...vehicle.model import Model
from ..scratch import BodyScratch, Scratch
from ..state import BodyState, PhysicsState
from .spring import add_spring, find_slide

Spatial = tuple[float, float, float, float, float, float]  # xx, xy, yy, xw, yw, ww


@kernel
def set_inertia(
    body: BodyState, work: BodyScratch, tyres: Spatial, push: tuple[float, float, float]
) -> None:
    """One body about its joint, with gravity, its tyres' damping and their force if it coasted."""
    mass, cm_x, cm_y, (xx, xy, yy, xw, yw, ww) = body.mass, body.cm_x, body.cm_y, tyres
    gravity_x = body.mid_cos * body.gravity_x + body.mid_sin * body.gravity_y
    gravity_y = body.mid_cos * body.gravity_y - body.mid_sin * body.gravity_x
    whirl = body.mid_rate * body.mid_rate
    ww += body.inertia + mass * (cm_x * cm_x + cm_y * cm_y)
    work.inertia_xx, work.inertia_xy, work.inertia_yy = xx + mass, xy, yy + mass
    work.inertia_xw, work.inertia_yw, work.inertia_ww = xw - mass * cm_y, yw + mass * cm_x, ww
    work.bias_x = push[0] + mass * (gravity_x + whirl * cm_x)
    work.bias_y = push[1] + mass * (gravity_y + whirl * cm_y)
    work.bias_w = push[2] + mass * (cm_x * gravity_y - cm_y * gravity_x)


@kernel
def gather(model: Model, state: PhysicsState, scratch: Scratch, index: int, dt: float) -> None:
    """Add the chain behind a body to its own inertia. Call it for each body, from the rear."""
    if 0 < index < len(model.bodies) - 1:
        follower = scratch.bodies[index + 1]
        _add_behind(
            model,
            state,
            scratch,
            index,
            _without_yaw(follower, follower.inertia_ww, follower.bias_w),
        )
    if model.bodies[index].hitch_stiffness > 0.0:
        add_spring(state.bodies[index], scratch.bodies[index], dt)


@entry_point
def solve_chain(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """From the gathered inertias to the accelerations in `trial_x`, `trial_y` and `trial_w`."""
    count, first, tractor = len(model.bodies), scratch.bodies[0], scratch.bodies[1]
    coupling = dt * tractor.torque_slope
    _add_tractor(model, state, scratch, coupling)

    xx, xy, yy, bias_x, bias_y = _without_yaw(first, first.inertia_ww, first.bias_w)
    per_determinant = 1.0 / (xx * yy - xy * xy)
    x = (yy * bias_x - xy * bias_y) * per_determinant
    y = (xx * bias_y - xy * bias_x) * per_determinant
    x, y, turn = _accelerate(first, x, y, 0.0)
    for index in range(1, count):
        rate = state.bodies[index - 1].mid_rate
        body, work = state.bodies[index], scratch.bodies[index]
        hitch = model.bodies[index - 1].hitch
        x, y = x + hitch * rate * rate, y - hitch * turn
        x, y = body.turn_cos * x + body.turn_sin * y, body.turn_cos * y - body.turn_sin * x
        x, y, turn = _accelerate(work, x, y, work.torque + coupling * turn if index == 1 else 0.0)
        if model.bodies[index].hitch_stiffness > 0.0:
            find_slide(body, work, dt)
            x, y = work.trial_x, work.trial_y


@kernel
def _accelerate(work: BodyScratch, x: float, y: float, torque: float) -> tuple[float, float, float]:
    turn = (work.bias_w + torque - work.inertia_xw * x - work.inertia_yw * y) * work.per_ww
    work.trial_x, work.trial_y, work.trial_w = x, y, turn
    return x, y, turn


@kernel
def _without_yaw(
    work: BodyScratch, ww: float, torque: float
) -> tuple[float, float, float, float, float]:
    """Inertia xx, xy, yy and bias x, y felt at the joint of a body that is free to turn."""
    work.per_ww = per_ww = 1.0 / ww
    xw, yw = work.inertia_xw, work.inertia_yw
    return (
        work.inertia_xx - xw * xw * per_ww,
        work.inertia_xy - xw * yw * per_ww,
        work.inertia_yy - yw * yw * per_ww,
        work.bias_x - xw * torque * per_ww,
        work.bias_y - yw * torque * per_ww,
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
def _add_tractor(model: Model, state: PhysicsState, scratch: Scratch, coupling: float) -> None:
    """Add the chain at the pivot, whose torque drags a part of the tractor's turning along."""
    drive_unit, tractor = scratch.bodies[0], scratch.bodies[1]
    felt = _without_yaw(tractor, tractor.inertia_ww + coupling, tractor.bias_w + tractor.torque)
    _add_behind(model, state, scratch, 0, felt)
    dragged, cos, sin = (
        coupling * tractor.per_ww,
        state.bodies[1].turn_cos,
        state.bodies[1].turn_sin,
    )
    drive_unit.inertia_xw += dragged * (cos * tractor.inertia_xw - sin * tractor.inertia_yw)
    drive_unit.inertia_yw += dragged * (sin * tractor.inertia_xw + cos * tractor.inertia_yw)
    drive_unit.inertia_ww += dragged * tractor.inertia_ww
    drive_unit.bias_w += (
        dragged * tractor.bias_w - tractor.torque * tractor.inertia_ww * tractor.per_ww
    )


@kernel
def _add_behind(
    model: Model,
    state: PhysicsState,
    scratch: Scratch,
    index: int,
    felt: tuple[float, float, float, float, float],
) -> None:
    """Add the chain behind a body, as felt through its hitch."""
    body, follower = state.bodies[index], state.bodies[index + 1]
    work, hitch = scratch.bodies[index], model.bodies[index].hitch
    (xx, xy, yy, bias_x, bias_y), cos, sin = felt, follower.turn_cos, follower.turn_sin
    xx, xy, yy = turned_matrix(xx, xy, yy, cos, sin)
    inward = hitch * body.mid_rate * body.mid_rate  # the hitch's centripetal acceleration
    bias_x, bias_y = (
        cos * bias_x - sin * bias_y - xx * inward,
        sin * bias_x + cos * bias_y - xy * inward,
    )
    work.inertia_xx += xx
    work.inertia_xy += xy
    work.inertia_yy += yy
    work.inertia_xw -= hitch * xy
    work.inertia_yw -= hitch * yy
    work.inertia_ww += hitch * hitch * yy
    work.bias_x += bias_x
    work.bias_y += bias_y
    work.bias_w -= hitch * bias_y
