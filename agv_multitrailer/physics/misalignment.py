"""Puts the trailers slightly out of line, as real ones are: a straight train never folds."""

from __future__ import annotations

from ..kernels import entry_point, kernel
from ..vehicle.model import Model
from .motion import place_body
from .state import PhysicsState


@entry_point
def misalign_trailers(model: Model, state: PhysicsState, angle: float) -> None:
    """Turn the trailers by this angle, left and right in turn. Their tyres slip as they did."""
    state.proximity.moved += abs(angle) * model.constants.span
    state.proximity.units_due = 0.0
    for index in range(2, len(model.bodies)):
        body, trail = state.bodies[index], model.bodies[index].trail
        slip = _side_slip(model, state, index)
        body.yaw += angle
        place_body(model, state, index)
        if trail > 0.0:
            body.yaw_rate += (_side_slip(model, state, index) - slip) / trail
        if not model.bodies[index].is_part_of_next:
            angle = -angle


@kernel
def _side_slip(model: Model, state: PhysicsState, index: int) -> float:
    """The sideways speed of the point that a body's wheels steer it about: v_y - trail ψ̇."""
    body = state.bodies[index]
    leftward = body.cos_yaw * body.velocity_y - body.sin_yaw * body.velocity_x
    return leftward - model.bodies[index].trail * body.yaw_rate
