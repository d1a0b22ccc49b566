"""Puts the trailers slightly out of line, as real ones are: a straight train never folds."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from ..kernels import column, entry_point, kernel
from ..vehicle.model import Model
from ..world.world import World
from .ground.terrain import sample_terrain
from .motion import place_body
from .state import PhysicsState

MOST_HOP = 2e-4  # m by which a spring's energy could lift a wheel's load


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


def gentle_angle(model: Model, world: World, state: PhysicsState, angle: float, dt: float) -> float:
    """This angle, or less if it would set a stiff wheel on an edge, whose spring then throws it."""

    def preloads(turn: float) -> NDArray[np.float64]:
        trial = state.copy()
        misalign_trailers(model, trial, turn)
        sample_terrain(model, world, trial, dt, True)
        return np.array(column(trial.wheels, "preload"))

    if not model.constants.has_terrain:
        return angle
    springs, loads = np.array(column(model.wheels, "spring")), column(state.wheels, "load")
    energy = ((preloads(angle) - preloads(0.0)) ** 2 / (2 * springs.clip(1.0))).max()
    return angle * min(math.sqrt(MOST_HOP * float(np.mean(loads)) / max(energy, 1e-12)), 1.0)


@kernel
def _side_slip(model: Model, state: PhysicsState, index: int) -> float:
    """The sideways speed of the point that a body's wheels steer it about: v_y - trail ψ̇."""
    body = state.bodies[index]
    leftward = body.cos_yaw * body.velocity_y - body.sin_yaw * body.velocity_x
    return leftward - model.bodies[index].trail * body.yaw_rate
