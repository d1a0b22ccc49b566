"""The wheel springs of a train that stands on all its wheels, on a floor with no terrain.

A body's spring at p then pushes with k (rest sink + c + s · p), for one c and one s. So sums over
its wheels follow from the constant moments of their k, and no wheel needs a law of its own.
"""

from __future__ import annotations

from ...kernels import Numbers, kernel
from ...kernels.lanes import blocks, lanes
from ...vehicle.model import Model, Wheel
from ..scratch import BodyScratch, Scratch
from ..state import PhysicsState
from .inertia import add_upright
from .spring import spring_law
from .suspension import implicitness_and_swivel


@kernel
def prepare_seated_springs(model: Model, state: PhysicsState, scratch: Scratch, dt: float) -> None:
    """`prepare_wheel_springs` for a spring of k = 1, which gives c, s and the gain."""
    for block in blocks(model.bodies):
        body, work = lanes(state.bodies, block), lanes(scratch.bodies, block)
        lag = lanes(model.bodies, block).damping_time
        ahead, swivel = implicitness_and_swivel(model, state, block, dt)
        work.squeeze, work.squeeze_gain = spring_law(
            1.0, lag, -body.z, -body.z_rate, -body.z_rate, ahead, dt
        )
        work.squeeze_x, _ = spring_law(
            1.0, lag, body.lean_x, body.lean_rate_x, work.coast_lean_x, ahead, dt
        )
        work.squeeze_y, _ = spring_law(
            1.0, lag, body.lean_y, body.lean_rate_y + swivel, work.coast_lean_y + swivel, ahead, dt
        )


@kernel
def add_seated_springs(
    model: Model, state: PhysicsState, scratch: Scratch, block: int, dt: float, form: Numbers
) -> None:
    """`add_wheel_springs`. The wheels come in pairs, so Σ k y and Σ k x y are 0."""
    fixed, body = lanes(model.bodies, block), lanes(state.bodies, block)
    work = lanes(scratch.bodies, block)
    shift_x, shift_y = fixed.joint_height * body.tilt_x, fixed.joint_height * body.tilt_y
    up = fixed.rest_press + fixed.springs * work.squeeze + fixed.springs_x * work.squeeze_x
    up_x = fixed.rest_press_x + fixed.springs_x * work.squeeze + fixed.springs_xx * work.squeeze_x
    up_y = fixed.rest_press_y + fixed.springs_yy * work.squeeze_y
    weight = dt * work.squeeze_gain
    total, unshifted_x = weight * fixed.springs, weight * fixed.springs_x
    x, y = unshifted_x - total * shift_x, -total * shift_y
    xx = weight * fixed.springs_xx - shift_x * (unshifted_x + x)
    yy = weight * fixed.springs_yy - shift_y * y
    add_upright(
        form, (total, x, y, xx, -shift_y * x, yy), (up, up_x - shift_x * up, up_y - shift_y * up)
    )


@kernel
def seated_press(trial: BodyScratch, place: Wheel, dt: float) -> float:
    """`trial_press`."""
    gain = dt * trial.squeeze_gain
    level = trial.squeeze - gain * trial.trial_z
    along = trial.squeeze_x + gain * trial.trial_lean_x
    across = trial.squeeze_y + gain * trial.trial_lean_y
    return place.spring * (place.rest_sink + level + along * place.x + across * place.y)
