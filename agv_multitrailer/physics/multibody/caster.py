"""Casters with trail: each swings round behind its swivel axis, against dry friction."""

from __future__ import annotations

import math

from ...kernels import feature
from ...vehicle.model import Model
from ..state import PhysicsState

LEAST_ASIDE = 0.02  # rad; a real caster that is pushed backward is never quite straight


@feature
def swivel_casters(model: Model, state: PhysicsState, dt: float) -> None:
    """The tractrix: after a run s, its angle θ to the travel has tan(θ/2) exp(-s / trail)."""
    for number in range(len(model.wheels)):
        fixed, wheel = model.wheels[number], state.wheels[number]
        run = dt * math.hypot(wheel.velocity_x, wheel.velocity_y)
        if fixed.trail == 0.0 or run < 1e-9 * dt or wheel.load == 0.0:
            continue
        travel = math.atan2(wheel.velocity_y, wheel.velocity_x)
        cos, sin = math.cos(travel), math.sin(travel)
        aside = math.atan2(
            cos * wheel.steer_sin - sin * wheel.steer_cos,
            cos * wheel.steer_cos + sin * wheel.steer_sin,
        )
        aside = math.copysign(min(abs(aside), math.pi - LEAST_ASIDE), aside)
        heading = travel + 2.0 * math.atan(math.tan(0.5 * aside) * math.exp(-run / fixed.trail))
        wheel.steer_cos, wheel.steer_sin = math.cos(heading), math.sin(heading)
        wheel.x = fixed.x - fixed.trail * wheel.steer_cos
        wheel.y = fixed.y - fixed.trail * wheel.steer_sin
