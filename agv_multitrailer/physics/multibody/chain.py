"""Featherstone's articulated-body algorithm, for linearised tyres, springs and joints.

The accelerations minimise a sum of quadratic forms, one a body (Gauss's principle). A pass from
the rear eliminates what each joint leaves free, and a pass from the front recovers it. Each body's
variables are taken at its joint, at the joint's height. See docs/model.md.
"""

from __future__ import annotations

from ...kernels import Numbers, entry_point, feature, kernel
from ...vehicle.model import Model
from ..scratch import Scratch
from ..state import BodyState, PhysicsState
from .hitch import stretch_terms
from .inertia import add_body
from .quadratic import (
    CELLS,
    LEAN_X,
    LEAN_Y,
    ONE,
    SIZE,
    YAW,
    X,
    Y,
    Z,
    clear,
    eliminate,
    eliminate_joined,
    recover,
    rotate,
    substitute,
)
from .suspension import add_wheel_springs


@entry_point
def solve_chain(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """Set each body's trial accelerations: ξ = argmin Σ E, subject to the joints."""
    clear(scratch.form)
    for index in range(len(model.bodies) - 1, -1, -1):
        add_body(model, state, scratch, index)
        add_wheel_springs(model, state, scratch, index, dt)
        if index == 1:
            _eliminate_at_pivot(model, state, scratch, dt)
        else:
            _eliminate_at_joint(model, state, scratch, index, dt)
        if index > 0:
            _move_form_ahead(model, state, scratch.form, index)
    scratch.motion[ONE] = 1.0
    for index in range(len(model.bodies)):
        if index > 0:
            _move_motion_back(model, state, scratch.motion, index)
        if index == 1:
            _recover_at_pivot(model, state, scratch)
        else:
            _recover_at_joint(model, state, scratch, index, dt)
        _take_motion(model, state, scratch, index)


@kernel
def _eliminate_at_pivot(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """Yaw is damped against the drive unit's. A hybrid's drive unit may also rock sideways."""
    form, body, work = scratch.form, state.bodies[1], scratch.bodies[1]
    rotate(form, X, SIZE, body.turn_cos, body.turn_sin)
    rotate(form, LEAN_X, SIZE, body.turn_cos, body.turn_sin)
    eliminate_joined(form, YAW, dt * work.torque_slope, work.torque, scratch.rules, CELLS)
    if model.bodies[0].leans_on_next:
        eliminate_joined(form, LEAN_Y, 0.0, 0.0, scratch.rules, CELLS)


@kernel
def _recover_at_pivot(model: Model, state: PhysicsState, scratch: Scratch) -> None:
    """`_eliminate_at_pivot`, backward."""
    if model.bodies[0].leans_on_next:
        recover(scratch.motion, LEAN_Y, SIZE, scratch.rules, CELLS)
    recover(scratch.motion, YAW, SIZE, scratch.rules, CELLS)
    _into_axes_of(state.bodies[1], scratch.motion, X)
    _into_axes_of(state.bodies[1], scratch.motion, LEAN_X)


@kernel
def _eliminate_at_joint(
    model: Model, state: PhysicsState, scratch: Scratch, index: int, dt: float
) -> None:
    """A drawbar's hinge frees yaw, a ball also the lean, and a pin also z. Nothing holds body 0."""
    fixed, body, form = model.bodies[index], state.bodies[index], scratch.form
    rules, first = scratch.rules, CELLS * index
    if fixed.hitch_stiffness > 0.0:
        eliminate_stretch(state, scratch, index, dt)
    eliminate(form, YAW, rules, first)
    if index > 0 and model.bodies[index - 1].is_part_of_next:
        rotate(form, X, YAW, body.turn_cos, body.turn_sin)
        rotate(form, LEAN_X, YAW, body.turn_cos, body.turn_sin)
        return
    eliminate(form, LEAN_Y, rules, first)
    eliminate(form, LEAN_X, rules, first)
    if not fixed.rests_on_joint:
        eliminate(form, Z, rules, first)
    if index > 0:
        rotate(form, X, LEAN_X, body.turn_cos, body.turn_sin)
    else:
        eliminate(form, Y, rules, first)
        eliminate(form, X, rules, first)


@kernel
def _recover_at_joint(
    model: Model, state: PhysicsState, scratch: Scratch, index: int, dt: float
) -> None:
    """`_eliminate_at_joint`, backward."""
    fixed, body, motion = model.bodies[index], state.bodies[index], scratch.motion
    rules, first = scratch.rules, CELLS * index
    if index > 0:
        _into_axes_of(body, motion, X)
    else:
        recover(motion, X, X, rules, first)
        recover(motion, Y, Y, rules, first)
    if index > 0 and model.bodies[index - 1].is_part_of_next:
        _into_axes_of(body, motion, LEAN_X)
    else:
        if not fixed.rests_on_joint:
            recover(motion, Z, Z, rules, first)
        recover(motion, LEAN_X, LEAN_X, rules, first)
        recover(motion, LEAN_Y, LEAN_Y, rules, first)
    recover(motion, YAW, YAW, rules, first)
    if fixed.hitch_stiffness > 0.0:
        recover_stretch(state, scratch, index, dt)


@feature
def eliminate_stretch(state: PhysicsState, scratch: Scratch, index: int, dt: float) -> None:
    """From the joint to the pin, which an elastic hitch of stretch e puts e ahead of it.

    a = a_pin - (ë, e ψ̈) + (e ψ̇², -2 ė ψ̇)
    """
    form, work = scratch.form, scratch.bodies[index]
    stretch, inward, sideways = stretch_terms(state.bodies[index], dt)
    substitute(form, X, ONE, inward)
    substitute(form, Y, ONE, sideways)
    substitute(form, Y, YAW, -stretch)
    eliminate_joined(form, X, dt * work.pull_slope, work.pull, scratch.rules, CELLS * index)


@feature
def recover_stretch(state: PhysicsState, scratch: Scratch, index: int, dt: float) -> None:
    """`eliminate_stretch`, backward; it also gives ë."""
    motion, at_pin = scratch.motion, scratch.motion[X]
    stretch, inward, sideways = stretch_terms(state.bodies[index], dt)
    recover(motion, X, SIZE, scratch.rules, CELLS * index)
    scratch.bodies[index].trial_slide = at_pin - motion[X]
    motion[X] += inward
    motion[Y] += sideways - stretch * motion[YAW]


@kernel
def _move_form_ahead(model: Model, state: PhysicsState, form: Numbers, index: int) -> None:
    """Write a joint's acceleration, in the form, by the variables of the body ahead."""
    ahead, hitch = state.bodies[index - 1], model.bodies[index - 1].hitch
    higher = model.bodies[index].joint_height - model.bodies[index - 1].joint_height
    if hitch != 0.0:
        substitute(form, X, ONE, hitch * ahead.mid_rate * ahead.mid_rate)
        substitute(form, Y, YAW, -hitch)
    if higher != 0.0:
        substitute(form, X, LEAN_X, higher)
        substitute(form, Y, LEAN_Y, higher)
    if model.bodies[index].rests_on_joint or model.bodies[index - 1].is_part_of_next:
        substitute(form, Z, LEAN_X, hitch - higher * ahead.tilt_x)
        substitute(form, Z, LEAN_Y, -higher * ahead.tilt_y)
        if model.constants.has_terrain:
            substitute(form, Z, YAW, hitch * ahead.swing_x)
            substitute(form, Z, ONE, hitch * ahead.swing_y * ahead.mid_rate * ahead.mid_rate)


@kernel
def _move_motion_back(model: Model, state: PhysicsState, motion: Numbers, index: int) -> None:
    """The acceleration of a joint that is l behind the last and d above it, with lean u:

    a += (l ψ̇² + d ü_x, -l ψ̈ + d ü_y, l ü_x - d ü · tan u)
    """
    ahead, hitch = state.bodies[index - 1], model.bodies[index - 1].hitch
    higher = model.bodies[index].joint_height - model.bodies[index - 1].joint_height
    lean_x, lean_y = motion[LEAN_X], motion[LEAN_Y]
    motion[X] += hitch * ahead.mid_rate * ahead.mid_rate + higher * lean_x
    motion[Y] += higher * lean_y - hitch * motion[YAW]
    motion[Z] += hitch * lean_x - higher * (ahead.tilt_x * lean_x + ahead.tilt_y * lean_y)
    if model.constants.has_terrain:
        motion[Z] += hitch * (ahead.swing_x * motion[YAW] + ahead.swing_y * ahead.mid_rate**2)


@kernel
def _into_axes_of(body: BodyState, motion: Numbers, i: int) -> None:
    """Turn the vector (ξ[i], ξ[i + 1]) from the axes of the body ahead into this one's."""
    x, y, cos, sin = motion[i], motion[i + 1], body.turn_cos, body.turn_sin
    motion[i], motion[i + 1] = cos * x + sin * y, cos * y - sin * x


@kernel
def _take_motion(model: Model, state: PhysicsState, scratch: Scratch, index: int) -> None:
    """From the joint's height h down to the floor: a -= h (ü_x, ü_y, -ü · tan u)."""
    body, work, motion = state.bodies[index], scratch.bodies[index], scratch.motion
    height, lean_x, lean_y = model.bodies[index].joint_height, motion[LEAN_X], motion[LEAN_Y]
    work.trial_x, work.trial_y = motion[X] - height * lean_x, motion[Y] - height * lean_y
    work.trial_z = motion[Z] + height * (body.tilt_x * lean_x + body.tilt_y * lean_y)
    work.trial_lean_x, work.trial_lean_y, work.trial_w = lean_x, lean_y, motion[YAW]
