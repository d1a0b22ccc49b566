"""The drive's heat budget, which bounds the force that it sustains. See docs/data-sheet.md."""

from __future__ import annotations

import math

from ...kernels import clamp, feature
from ...vehicle.model import LEFT, RIGHT, Model
from ..state import PhysicsState

UNNOTICED = 1e-9  # of the force squared; a drive asked for exactly its rating is not derated


@feature
def derate(model: Model, state: PhysicsState, dt: float) -> None:
    """Lower the forces to what the budget has left for this step: F² ≤ rated² + (budget - H) / dt.

    F² = (left + right)² + (right - left)². The difference steers, so the sum gives way first.
    """
    constants, left, right = model.constants, state.drives[LEFT], state.drives[RIGHT]
    allowed = constants.rated_force**2 + (constants.heat_budget - state.train.heat) / dt
    pull, difference = left.force + right.force, right.force - left.force
    if pull * pull + difference * difference > (1.0 + UNNOTICED) * allowed:
        difference = clamp(difference, -math.sqrt(allowed), math.sqrt(allowed))
        pull = math.copysign(math.sqrt(max(allowed - difference * difference, 0.0)), pull)
        left.force, right.force = 0.5 * (pull - difference), 0.5 * (pull + difference)
        state.train.derated_time += dt


@feature
def heat_drive(model: Model, state: PhysicsState, dt: float) -> None:
    """The I²t rule, with force for current: dH/dt = F² - rated², between 0 and the budget."""
    constants, train = model.constants, state.train
    squared = 2.0 * (state.drives[LEFT].force ** 2 + state.drives[RIGHT].force ** 2)
    train.squared_force += squared * dt
    heat = train.heat + (squared - constants.rated_force**2) * dt
    train.heat = clamp(heat, 0.0, constants.heat_budget)
    train.most_heat = max(train.most_heat, train.heat)
