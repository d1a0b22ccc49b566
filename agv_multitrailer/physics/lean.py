"""Heave, roll and pitch. A body's lean u is the level part of its up vector, in its own axes.

So u_x is the sine of its pitch, and u_y minus that of its roll. A point (p, h) of the body lies
h u to the side of its upright place, at the height z - u · p + h √(1 - u²).
"""

from __future__ import annotations

import math

from ..kernels import kernel
from ..vehicle.model import Model
from .scratch import BodyScratch
from .state import BodyState, PhysicsState

LEAST_UPRIGHT = 0.3  # cosine of the tilt; any body has gone over well before


@kernel
def uprightness(x: float, y: float) -> float:
    """√(1 - u²), the cosine of the tilt."""
    return math.sqrt(max(1.0 - x * x - y * y, LEAST_UPRIGHT * LEAST_UPRIGHT))


@kernel
def predict_lean(body: BodyState, work: BodyScratch, dt: float) -> None:
    """tan u at mid-step, and u̇ at the end if no torque acted: the body's axes turn away from it."""
    rate_x, rate_y, turn = body.lean_rate_x, body.lean_rate_y, dt * body.yaw_rate
    x, y = body.lean_x + 0.5 * dt * rate_x, body.lean_y + 0.5 * dt * rate_y
    per_upright = 1.0 / uprightness(x, y)
    body.tilt_x, body.tilt_y = x * per_upright, y * per_upright
    outward = body.tilt_x * rate_x + body.tilt_y * rate_y
    body.lean_whirl = (rate_x * rate_x + rate_y * rate_y + outward * outward) * per_upright
    work.coast_lean_x, work.coast_lean_y = rate_x + turn * rate_y, rate_y - turn * rate_x


@kernel
def in_deck_axes(body: BodyState, x: float, y: float, down: float) -> tuple[float, float, float]:
    """A vector, forward, leftward and downward, turned by the lean (Rodrigues' formula)."""
    upright, along = uprightness(body.lean_x, body.lean_y), x * body.lean_x + y * body.lean_y
    spill = down - along / (1.0 + upright)
    return x + spill * body.lean_x, y + spill * body.lean_y, down * upright - along


@kernel
def pitch_rate(body: BodyState) -> float:
    """u̇_x, with what its yaw gives on a tilted plane."""
    return body.lean_rate_x + body.yaw_rate * body.swing_x


@kernel
def yaw_between(body: BodyState, other: BodyState) -> tuple[float, float]:
    """The cosine and sine of a body's yaw less another's."""
    return (
        body.cos_yaw * other.cos_yaw + body.sin_yaw * other.sin_yaw,
        body.sin_yaw * other.cos_yaw - body.cos_yaw * other.sin_yaw,
    )


@kernel
def follow_lean(model: Model, state: PhysicsState, index: int) -> None:
    """Derive what a joint fixes of a body's height and lean, so that it cannot drift."""
    fixed, body = model.bodies[index], state.bodies[index]
    if fixed.leans_on_next or fixed.is_part_of_next:
        next_ = state.bodies[index + 1]
        cos, sin = yaw_between(body, next_)
        body.lean_x = cos * next_.lean_x + sin * next_.lean_y
        body.lean_rate_x = cos * next_.lean_rate_x + sin * next_.lean_rate_y
        if fixed.is_part_of_next:
            body.lean_y = cos * next_.lean_y - sin * next_.lean_x
            body.lean_rate_y = cos * next_.lean_rate_y - sin * next_.lean_rate_x
            body.z = next_.z - fixed.hitch * body.lean_x
            body.z_rate = next_.z_rate - fixed.hitch * pitch_rate(body)
    if fixed.rests_on_joint:
        ahead, hitch = state.bodies[index - 1], model.bodies[index - 1].hitch
        (own, own_rate), (other, other_rate) = _upright_motion(body), _upright_motion(ahead)
        body.z = ahead.z + hitch * ahead.lean_x + fixed.joint_height * (other - own)
        body.z_rate = ahead.z_rate + hitch * pitch_rate(ahead)
        body.z_rate += fixed.joint_height * (other_rate - own_rate)


@kernel
def _upright_motion(body: BodyState) -> tuple[float, float]:
    """√(1 - u²), and its rate -u · u̇ / √(1 - u²)."""
    upright = uprightness(body.lean_x, body.lean_y)
    return upright, -(body.lean_x * body.lean_rate_x + body.lean_y * body.lean_rate_y) / upright
