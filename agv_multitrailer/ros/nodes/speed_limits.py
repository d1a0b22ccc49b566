"""The safe speed for the simulator node, whose search can take minutes."""

from __future__ import annotations

from ...analysis.safety.safe_speed import speed_limits_for
from ...scenario.schema.root import Scenario
from ...simulation.rows import Array
from ..stop_signals import stopping_at_once


def find_speed_limits(scenario: Scenario) -> Array | None:
    with stopping_at_once():
        return speed_limits_for(scenario)
