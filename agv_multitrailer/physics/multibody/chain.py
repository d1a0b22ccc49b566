"""Featherstone's articulated-body algorithm, for linearised tyres, springs and joints.

The accelerations minimise a sum of quadratic forms, one a body (Gauss's principle). A pass from
the rear eliminates what each joint leaves free, and a pass from the front recovers it. Each body's
variables are taken at its joint, at the joint's height. See docs/model.md.

Those two passes take one body at a time, so all else is done before and after them, in lanes. That
includes the heave and lean of a body that `leans_alone`, which leaves a planar form of it.
"""

from __future__ import annotations

from ...kernels import Numbers, entry_point, kernel
from ...kernels.lanes import (
    any_lane,
    blocks,
    lanes,
    matrix,
    matrix_in_lanes,
    negated,
    where,
    zeros,
    zeros_in_lanes,
)
from ...vehicle.model import Model
from ..scratch import BodyScratch, Scratch
from ..state import BodyState, PhysicsState
from .hitch import stretch_terms
from .inertia import add_body
from .quadratic import (
    CELLS,
    LEAN_X,
    LEAN_Y,
    ONE,
    PLANAR,
    SIZE,
    YAW,
    X,
    Y,
    Z,
    add_form,
    at,
    copy_form,
    eliminate,
    eliminate_joined,
    recover,
    recover_joined,
    rotate,
    substitute,
    turned_matrix,
)
from .seated import add_seated_springs
from .suspension import add_wheel_springs


@entry_point
def solve_chain(
    model: Model, state: PhysicsState, scratch: Scratch, dt: float, is_seated: bool
) -> None:
    """Set each body's trial accelerations: ξ = argmin Σ E, subject to the joints."""
    for block in blocks(model.bodies):
        if is_seated:  # compiled apart, so that its many zeros cost nothing
            _set_own_forms(model, state, scratch, block, dt, True)
        else:
            _set_own_forms(model, state, scratch, block, dt, False)
    eliminate_from_rear(model, state, scratch, dt)
    recover_from_front(model, state, scratch, dt)
    for block in blocks(model.bodies):
        _take_motion(model, state, scratch, block)


@kernel
def _set_own_forms(
    model: Model, state: PhysicsState, scratch: Scratch, block: int, dt: float, is_seated: bool
) -> None:
    """Each body's form as if nothing were hitched to it."""
    fixed, form = lanes(model.bodies, block), zeros_in_lanes(CELLS)
    if is_seated:
        add_seated_springs(model, state, scratch, block, dt, form)
    else:
        add_wheel_springs(model, state, scratch, block, dt, form)
    add_body(model, state, scratch, block, form, is_seated)
    if any_lane(fixed.exists & negated(fixed.leans_alone)):
        copy_form(matrix_in_lanes(scratch.forms, block, CELLS), form, SIZE)
    if any_lane(fixed.leans_alone):
        rules = matrix_in_lanes(scratch.rules, block, CELLS)
        eliminate(form, Z, SIZE, rules)  # first, since only terrain ties it to the level motion
        eliminate(form, LEAN_Y, SIZE, rules)
        eliminate(form, LEAN_X, LEAN_Y, rules)
        copy_form(matrix_in_lanes(scratch.planar_forms, block, CELLS), form, PLANAR)


@kernel
def eliminate_from_rear(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """The form holds all bodies behind, by the acceleration of the pin that they hang on."""
    form, index = zeros(CELLS), len(model.bodies) - 1
    while index >= 0:
        while model.bodies[index].leans_alone:  # the tractor never does
            body, hitch = state.bodies[index], model.bodies[index].hitch
            own, rules = (
                matrix(scratch.planar_forms, index, CELLS),
                matrix(scratch.rules, index, CELLS),
            )
            _pass_planar_body(form, own, rules, hitch, body.mid_rate, body.turn_cos, body.turn_sin)
            index -= 1
        if index + 1 < len(model.bodies):
            _move_form_to_joint(form, model.bodies[index].hitch, state.bodies[index].mid_rate)
            _tie_form_to_lean(model, state, form, index)
        add_form(form, matrix(scratch.forms, index, CELLS))
        rules = matrix(scratch.rules, index, CELLS)
        if index == 1:
            _eliminate_at_pivot(model, state, scratch, form, rules, dt)
        else:
            _eliminate_at_joint(model, state, scratch, form, rules, index, dt)
        index -= 1


@kernel
def recover_from_front(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """Leaves each body's trial accelerations at its joint's height."""
    motion, index, count = zeros(SIZE), 0, len(model.bodies)
    while index < count:
        rules, work = matrix(scratch.rules, index, CELLS), scratch.bodies[index]
        if index == 1:
            _recover_at_pivot(model, state, motion, rules)
        else:
            _recover_at_joint(model, state, scratch, motion, rules, index, dt)
        work.trial_z, work.trial_lean_x, work.trial_lean_y = (
            motion[Z],
            motion[LEAN_X],
            motion[LEAN_Y],
        )
        _keep_and_move_to_pin(model, state, scratch, motion, index)
        if index + 1 < count:
            _add_lean_to_pin(model, state, motion, index)
        index += 1
        while index < count and model.bodies[index].leans_alone:
            recover(motion, YAW, PLANAR, matrix(scratch.rules, index, CELLS))
            _into_axes_of(state.bodies[index], motion, X)
            _keep_and_move_to_pin(model, state, scratch, motion, index)
            index += 1


@kernel
def _keep_and_move_to_pin(
    model: Model, state: PhysicsState, scratch: Scratch, motion: Numbers, index: int
) -> None:
    """Keep a body's level accelerations; then `_move_form_to_joint`, backward."""
    work, hitch, rate = (
        scratch.bodies[index],
        model.bodies[index].hitch,
        state.bodies[index].mid_rate,
    )
    work.trial_x, work.trial_y, work.trial_w = motion[X], motion[Y], motion[YAW]
    motion[X] += hitch * rate * rate
    motion[Y] -= hitch * motion[YAW]


@kernel
def _eliminate_at_pivot(
    model: Model, state: PhysicsState, scratch: Scratch, form: Numbers, rules: Numbers, dt: float
) -> None:
    """Yaw is damped against the drive unit's. A hybrid's drive unit may also rock sideways."""
    body, work = state.bodies[1], scratch.bodies[1]
    rotate(form, X, SIZE, body.turn_cos, body.turn_sin)
    rotate(form, LEAN_X, SIZE, body.turn_cos, body.turn_sin)
    eliminate_joined(form, YAW, dt * work.torque_slope, work.torque, rules)
    if model.bodies[0].leans_on_next:
        eliminate(form, LEAN_Y, SIZE, rules)


@kernel
def _recover_at_pivot(model: Model, state: PhysicsState, motion: Numbers, rules: Numbers) -> None:
    """`_eliminate_at_pivot`, backward."""
    if model.bodies[0].leans_on_next:
        recover(motion, LEAN_Y, SIZE, rules)
    recover_joined(motion, YAW, rules)
    _into_axes_of(state.bodies[1], motion, X)
    _into_axes_of(state.bodies[1], motion, LEAN_X)


@kernel
def _eliminate_at_joint(
    model: Model,
    state: PhysicsState,
    scratch: Scratch,
    form: Numbers,
    rules: Numbers,
    index: int,
    dt: float,
) -> None:
    """A drawbar's hinge frees yaw, a ball also the lean, and a pin also z. Nothing holds body 0."""
    fixed, body = model.bodies[index], state.bodies[index]
    if fixed.hitch_stiffness > 0.0:
        _eliminate_stretch(body, scratch.bodies[index], form, rules, dt)
    if fixed.stands_on_ahead:
        eliminate(form, YAW, SIZE, rules)
        rotate(form, X, SIZE, body.turn_cos, body.turn_sin)
        rotate(form, LEAN_X, SIZE, body.turn_cos, body.turn_sin)
        return
    eliminate(form, LEAN_Y, SIZE, rules)
    eliminate(form, LEAN_X, LEAN_Y, rules)
    if fixed.rests_on_joint:
        eliminate(form, YAW, LEAN_X, rules)
        rotate(form, X, LEAN_X, body.turn_cos, body.turn_sin)
        return
    eliminate(form, Z, LEAN_X, rules)
    eliminate(form, YAW, PLANAR, rules)
    if index > 0:
        rotate(form, X, YAW, body.turn_cos, body.turn_sin)
    else:
        eliminate(form, Y, YAW, rules)
        eliminate(form, X, Y, rules)


@kernel
def _recover_at_joint(
    model: Model,
    state: PhysicsState,
    scratch: Scratch,
    motion: Numbers,
    rules: Numbers,
    index: int,
    dt: float,
) -> None:
    """`_eliminate_at_joint`, backward."""
    fixed, body = model.bodies[index], state.bodies[index]
    if index > 0:
        _into_axes_of(body, motion, X)
    else:
        recover(motion, X, Y, rules)
        recover(motion, Y, YAW, rules)
    if fixed.stands_on_ahead:
        _into_axes_of(body, motion, LEAN_X)
        recover(motion, YAW, SIZE, rules)
    else:
        if fixed.rests_on_joint:
            recover(motion, YAW, LEAN_X, rules)
        else:
            recover(motion, YAW, PLANAR, rules)
            recover(motion, Z, LEAN_X, rules)
        recover(motion, LEAN_X, LEAN_Y, rules)
        recover(motion, LEAN_Y, SIZE, rules)
    if fixed.hitch_stiffness > 0.0:
        _recover_stretch(body, scratch.bodies[index], motion, rules, dt)


@kernel
def _eliminate_stretch(
    body: BodyState, work: BodyScratch, form: Numbers, rules: Numbers, dt: float
) -> None:
    """From the joint to the pin, which an elastic hitch of stretch e puts e ahead of it.

    a = a_pin - (ë, e ψ̈) + (e ψ̇², -2 ė ψ̇)
    """
    stretch, inward, sideways = stretch_terms(body, dt)
    substitute(form, X, ONE, inward)
    substitute(form, Y, ONE, sideways)
    substitute(form, Y, YAW, -stretch)
    eliminate_joined(form, X, dt * work.pull_slope, work.pull, rules)


@kernel
def _recover_stretch(
    body: BodyState, work: BodyScratch, motion: Numbers, rules: Numbers, dt: float
) -> None:
    """`_eliminate_stretch`, backward; it also gives ë."""
    at_pin, (stretch, inward, sideways) = motion[X], stretch_terms(body, dt)
    recover_joined(motion, X, rules)
    work.trial_slide = at_pin - motion[X]
    motion[X] += inward
    motion[Y] += sideways - stretch * motion[YAW]


@kernel
def _move_form_to_joint(form: Numbers, hitch: float, rate: float) -> None:
    """A body's pin is l behind its joint: there a += (l ψ̇², -l ψ̈)."""
    substitute(form, X, ONE, hitch * rate * rate)
    substitute(form, Y, YAW, -hitch)


@kernel
def _pass_planar_body(
    form: Numbers, own: Numbers, rules: Numbers, hitch: float, rate: float, cos: float, sin: float
) -> None:
    """`_move_form_to_joint`, add its own, eliminate yaw and rotate, for a form in x and y alone.

    The rotation comes before the elimination, so that it does not wait for the division. The rule
    for yaw is thus in the axes of the body ahead.
    """
    xx, xy, yy, inward = form[at(X, X)], form[at(X, Y)], form[at(Y, Y)], hitch * rate * rate
    x, y = form[at(X, ONE)] + inward * xx, form[at(Y, ONE)] + inward * xy
    per_pivot = -1.0 / (own[at(YAW, YAW)] + hitch * hitch * yy)
    turn = own[at(YAW, ONE)] - hitch * y
    turn_x, turn_y = own[at(YAW, X)] - hitch * xy, own[at(YAW, Y)] - hitch * yy
    turn_x, turn_y = cos * turn_x - sin * turn_y, sin * turn_x + cos * turn_y
    rules[at(YAW, ONE)] = turn * per_pivot
    rules[at(YAW, X)], rules[at(YAW, Y)] = turn_x * per_pivot, turn_y * per_pivot
    x, y = x + own[at(X, ONE)], y + own[at(Y, ONE)]
    xx, xy, yy = turned_matrix(xx + own[at(X, X)], xy + own[at(X, Y)], yy + own[at(Y, Y)], cos, sin)
    form[at(X, ONE)] = cos * x - sin * y + turn * turn_x * per_pivot
    form[at(Y, ONE)] = sin * x + cos * y + turn * turn_y * per_pivot
    form[at(X, X)] = xx + turn_x * turn_x * per_pivot
    form[at(X, Y)] = xy + turn_x * turn_y * per_pivot
    form[at(Y, Y)] = yy + turn_y * turn_y * per_pivot


@kernel
def _tie_form_to_lean(model: Model, state: PhysicsState, form: Numbers, index: int) -> None:
    """`_add_lean_to_pin`, in the form."""
    fixed, body = model.bodies[index], state.bodies[index]
    higher = model.bodies[index + 1].joint_height - fixed.joint_height
    if higher != 0.0:
        substitute(form, X, LEAN_X, higher)
        substitute(form, Y, LEAN_Y, higher)
    if fixed.carries_next or fixed.is_part_of_next:
        substitute(form, Z, LEAN_X, fixed.hitch - higher * body.tilt_x)
        substitute(form, Z, LEAN_Y, -higher * body.tilt_y)
        if model.constants.has_terrain:
            whirl = body.mid_rate * body.mid_rate
            substitute(form, Z, YAW, fixed.hitch * body.swing_x)
            substitute(form, Z, ONE, fixed.hitch * body.swing_y * whirl)


@kernel
def _add_lean_to_pin(model: Model, state: PhysicsState, motion: Numbers, index: int) -> None:
    """For a pin that is l behind a body's joint and d above it, with lean u:

    a += (d ü_x, d ü_y, l ü_x - d ü · tan u)
    """
    body, hitch = state.bodies[index], model.bodies[index].hitch
    higher = model.bodies[index + 1].joint_height - model.bodies[index].joint_height
    lean_x, lean_y = motion[LEAN_X], motion[LEAN_Y]
    motion[X] += higher * lean_x
    motion[Y] += higher * lean_y
    motion[Z] += hitch * lean_x - higher * (body.tilt_x * lean_x + body.tilt_y * lean_y)
    if model.constants.has_terrain:
        motion[Z] += hitch * (body.swing_x * motion[YAW] + body.swing_y * body.mid_rate**2)


@kernel
def _into_axes_of(body: BodyState, motion: Numbers, i: int) -> None:
    """Turn the vector (ξ[i], ξ[i + 1]) from the axes of the body ahead into this one's."""
    x, y, cos, sin = motion[i], motion[i + 1], body.turn_cos, body.turn_sin
    motion[i], motion[i + 1] = cos * x + sin * y, cos * y - sin * x


@kernel
def _take_motion(model: Model, state: PhysicsState, scratch: Scratch, block: int) -> None:
    """From the joint's height h down to the floor: a -= h (ü_x, ü_y, -ü · tan u)."""
    fixed, body = lanes(model.bodies, block), lanes(state.bodies, block)
    work, motion = lanes(scratch.bodies, block), zeros_in_lanes(SIZE)
    rules, height = matrix_in_lanes(scratch.rules, block, CELLS), fixed.joint_height
    motion[X], motion[Y], motion[YAW] = work.trial_x, work.trial_y, work.trial_w
    recover(motion, LEAN_X, LEAN_Y, rules)
    recover(motion, LEAN_Y, SIZE, rules)
    recover(motion, Z, SIZE, rules)
    heave = where(fixed.leans_alone, motion[Z], work.trial_z)
    work.trial_lean_x = lean_x = where(fixed.leans_alone, motion[LEAN_X], work.trial_lean_x)
    work.trial_lean_y = lean_y = where(fixed.leans_alone, motion[LEAN_Y], work.trial_lean_y)
    work.trial_x, work.trial_y = motion[X] - height * lean_x, motion[Y] - height * lean_y
    work.trial_z = heave + height * (body.tilt_x * lean_x + body.tilt_y * lean_y)
