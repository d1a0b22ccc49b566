"""One body's own part of the chain's quadratic form: its mass, its gravity and its tyres."""

from __future__ import annotations

from ...kernels import Numbers, kernel
from ...kernels.lanes import lanes
from ...vehicle.model import Model
from ..motion import floor_gravity, velocity_terms
from ..scratch import BodyScratch, Scratch
from ..state import BodyState, PhysicsState
from .quadratic import LEAN_X, LEAN_Y, ONE, YAW, X, Y, Z, at

Level = tuple[float, float, float, float, float, float]  # xx, xy, yy, xw, yw, ww
Upright = tuple[float, float, float, float, float, float]  # Σ m of 1, x, y, xx, xy, yy
Triple = tuple[float, float, float]


@kernel
def set_tyres(work: BodyScratch, tyres: Level, push: Triple) -> None:
    """A body's tyres give push - tyres · acceleration, in x, y and yaw."""
    work.tyres_xx, work.tyres_xy, work.tyres_yy, work.tyres_xw, work.tyres_yw, work.tyres_ww = tyres
    work.push_x, work.push_y, work.push_w = push


@kernel
def forward_mass(body: BodyState) -> float:
    """m cos² θ. On a ramp x runs along the surface, and the heave holds the other m sin² θ."""
    return body.mass * (1.0 - body.rise_x * body.rise_x)


@kernel
def add_body(
    model: Model, state: PhysicsState, scratch: Scratch, block: int, form: Numbers, is_seated: bool
) -> None:
    """Add its tyres, and the Newton-Euler equations: E = ½ m |a - g|² + ω̇ · (½ I ω̇ + ω x I ω)."""
    body, work = lanes(state.bodies, block), lanes(scratch.bodies, block)
    height, mass, mass_x = lanes(model.bodies, block).joint_height, body.mass, forward_mass(body)
    x, y, above = body.cm_x, body.cm_y, body.cm_z - height
    gravity_x, gravity_y = floor_gravity(model, body.mid_cos, body.mid_sin)
    known_x, known_y, known_z = velocity_terms(body, x, y, body.cm_z)
    force_x, force_y = mass * gravity_x - mass_x * known_x, mass * (gravity_y - known_y)
    turning = body.inertia + mass_x * y * y + mass * x * x
    _add_level(
        form,
        (mass_x, 0.0, mass, -mass_x * y, mass * x, turning),
        (force_x, force_y, x * force_y - y * force_x),
        above + body.lift,
    )
    _add_level(
        form,
        (work.tyres_xx, work.tyres_xy, work.tyres_yy, work.tyres_xw, work.tyres_yw, work.tyres_ww),
        (work.push_x, work.push_y, work.push_w),
        -height,
    )
    x, y = x + above * body.tilt_x, y + above * body.tilt_y
    up = -mass * (model.constants.gravity_z + known_z)
    work.free_x, work.free_y, work.free_z = force_x, force_y, up
    xx = mass * x * x + body.pitch_inertia + work.lean_hold
    yy = mass * y * y + body.roll_inertia + work.lean_hold
    whirl = body.mid_rate * body.mid_rate
    gyroscopic_x = (body.inertia - body.roll_inertia) * body.mid_rate * body.lean_rate_y
    gyroscopic_y = (body.pitch_inertia - body.inertia) * body.mid_rate * body.lean_rate_x
    add_upright(
        form,
        (mass, mass * x, mass * y, xx, mass * x * y + body.product_xy, yy),
        (
            up,
            up * x - whirl * body.product_xz + gyroscopic_x + work.hold_x,
            up * y - whirl * body.product_yz + gyroscopic_y + work.hold_y,
        ),
    )
    # On a tilted plane, yaw raises the centre of mass too.
    if not is_seated and model.constants.has_terrain:
        raised = -body.swing_x * body.cm_x - body.swing_y * body.cm_y
        form[at(YAW, ONE)] -= up * raised + work.settling_torque
        form[at(YAW, Z)] += mass * raised
        form[at(YAW, LEAN_X)] -= mass * raised * x
        form[at(YAW, LEAN_Y)] -= mass * raised * y
        form[at(YAW, YAW)] += mass * raised * raised
    form[at(YAW, LEAN_X)] -= body.product_yz
    form[at(YAW, LEAN_Y)] += body.product_xz


@kernel
def _add_level(form: Numbers, inertia: Level, force: Triple, height: float) -> None:
    """An inertia and a force in x, y and yaw, this high above the joint: there a + height ü."""
    (xx, xy, yy, xw, yw, ww), (x, y, w), square = inertia, force, height * height
    form[at(X, ONE)] -= x
    form[at(X, X)] += xx
    form[at(Y, ONE)] -= y
    form[at(Y, X)] += xy
    form[at(Y, Y)] += yy
    form[at(LEAN_X, ONE)] -= height * x
    form[at(LEAN_X, X)] += height * xx
    form[at(LEAN_X, Y)] += height * xy
    form[at(LEAN_X, LEAN_X)] += square * xx
    form[at(LEAN_Y, ONE)] -= height * y
    form[at(LEAN_Y, X)] += height * xy
    form[at(LEAN_Y, Y)] += height * yy
    form[at(LEAN_Y, LEAN_X)] += square * xy
    form[at(LEAN_Y, LEAN_Y)] += square * yy
    form[at(YAW, ONE)] -= w
    form[at(YAW, X)] += xw
    form[at(YAW, Y)] += yw
    form[at(YAW, LEAN_X)] += height * xw
    form[at(YAW, LEAN_Y)] += height * yw
    form[at(YAW, YAW)] += ww


@kernel
def add_upright(form: Numbers, inertia: Upright, force: Triple) -> None:
    """Inertias and upward forces at places p, which rise with z̈ - p · ü; each as its moments."""
    (total, x, y, xx, xy, yy), (up, up_x, up_y) = inertia, force
    form[at(Z, ONE)] -= up
    form[at(Z, Z)] += total
    form[at(LEAN_X, ONE)] += up_x
    form[at(LEAN_X, Z)] -= x
    form[at(LEAN_X, LEAN_X)] += xx
    form[at(LEAN_Y, ONE)] += up_y
    form[at(LEAN_Y, Z)] -= y
    form[at(LEAN_Y, LEAN_X)] += xy
    form[at(LEAN_Y, LEAN_Y)] += yy


@kernel
def twice_kinetic_energy(body: BodyState, shift: Triple, turn: Triple) -> float:
    """m |v_c|² + ωᵀ I ω, for a joint frame's rates in x, y and z, and in lean x, lean y and yaw."""
    (x, y, z), (lean_x, lean_y, yaw), height = shift, turn, body.cm_z + body.lift
    x += height * lean_x - yaw * body.cm_y
    y += height * lean_y + yaw * body.cm_x
    z -= lean_x * (body.cm_x + body.cm_z * body.tilt_x)
    z -= lean_y * (body.cm_y + body.cm_z * body.tilt_y)
    z -= yaw * (body.swing_x * body.cm_x + body.swing_y * body.cm_y)
    spin = body.pitch_inertia * lean_x * lean_x + body.roll_inertia * lean_y * lean_y
    spin += body.inertia * yaw * yaw + 2.0 * body.product_xy * lean_x * lean_y
    spin += 2.0 * yaw * (body.product_xz * lean_y - body.product_yz * lean_x)
    return forward_mass(body) * x * x + body.mass * (y * y + z * z) + spin
