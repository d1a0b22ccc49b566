"""Rates and delays in whole steps, and the lag that they add to a control loop."""

from __future__ import annotations

import math

from .schema.root import Scenario
from .schema.sensors import Timing

LIKELY_GAP = 0.1  # the chance of a run of dropouts that still counts as the usual case
LONGEST_GAP = 100.0  # samples


def whole_steps(duration: float, step: float) -> int:
    return math.ceil(duration / step - 1e-6)


def period_in_steps(timing: Timing, step: float) -> float:
    return max(1.0, 1 / (timing.rate * step)) if timing.rate else 1.0


def hold_time(timing: Timing, step: float) -> float:
    """How much longer than a step a sample is held, with the dropouts that are likely."""
    lost = LONGEST_GAP if timing.dropout == 1 else 0.0
    if 0 < timing.dropout < 1:
        lost = min(math.log(LIKELY_GAP) / math.log(timing.dropout), LONGEST_GAP)
    return step * (period_in_steps(timing, step) * (1 + lost) - 1)


def added_lag(timing: Timing, step: float) -> float:
    """In s. A sample that is held is, on average, half of that time old."""
    return step * whole_steps(timing.delay, step) + hold_time(timing, step) / 2


def loop_lag(scenario: Scenario, timing: Timing) -> float:
    """In s, from a sensor by way of a controller to the drive, beyond that of the step itself."""
    step = scenario.step
    return added_lag(timing, step) + step * whole_steps(scenario.command_delay, step)
