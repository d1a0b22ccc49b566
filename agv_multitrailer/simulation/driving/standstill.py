"""When an emergency stop is over."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from ...scenario.schema.floor import Floor
from ...vehicle.model import Model
from ..log import Log
from ..loop import fastest_body
from ..tables import RunState

CREEPING, STILL = 0.01, 2e-4  # m/s
AT_EASE, SURE_FOOTED = 0.03, 0.5  # rad/s of lean, and a capsize margin


class Standstill:
    """On a level floor, a train that creeps is within a millimetre of its end.

    To wait for its springs to settle takes most of a stop's time, so that is done only on a slope,
    with loose loads, or while a body still leans or may rock over.
    """

    def __init__(
        self, model: Model, floor: Floor, state: RunState, margins: Sequence[float]
    ) -> None:
        """`margins` are those against a capsize at rest."""
        self._state, self._usual_margins = state, np.array(margins)
        must_settle = any(floor.slope) or floor.relief or model.constants.has_loose_parts
        state.progress.creep_speed = 0.0 if must_settle else CREEPING

    def is_reached(self, log_of_stop: Callable[[], Log]) -> bool:
        physics, progress = self._state.physics, self._state.progress
        speed = math.hypot(physics.bodies[0].velocity_x, physics.bodies[0].velocity_y)
        if speed >= CREEPING or fastest_body(physics) >= CREEPING:
            return False
        is_at_ease = max(math.hypot(b.lean_rate_x, b.lean_rate_y) for b in physics.bodies) < AT_EASE
        if progress.creep_speed:
            progress.creep_speed = 0.0
            return is_at_ease and not self._may_rock_over(log_of_stop())
        return is_at_ease and speed <= STILL

    def _may_rock_over(self, log: Log) -> bool:
        """After a stop, a body swings back by less than braking has moved it."""
        margins, usual = log["capsize_margin"], self._usual_margins
        return bool(((margins < SURE_FOOTED) & (abs(margins - usual) > usual / 2)).any())
