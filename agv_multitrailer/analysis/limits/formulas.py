"""The paper's limits, which take a vehicle for one point mass."""

from __future__ import annotations

import math

from ...scenario import train
from ...scenario.schema.root import Scenario
from ...scenario.train import GRAVITY


def point_mass_speed(radius: float, ratio: float) -> float:
    """Equation 43 with friction for `ratio`, and equation 47 with b2 / h."""
    return math.sqrt(GRAVITY * radius * ratio)


def critical_ratio(radius: float, speed: float) -> float:
    """The least friction (equation 44) and the least b2 / h (equation 48)."""
    return speed**2 / (GRAVITY * radius)


def least_stability(scenario: Scenario) -> float:
    """The least b2 / h of any unit: centre of mass to the nearer wheels, over its height."""
    ratios = []
    for chassis in (scenario.tractor, *train.each_trailer(scenario)):
        _, y, z = train.laden_centre(chassis)
        ratios.append((chassis.track / 2 - abs(y)) / max(z, 1e-3))
    return min(ratios)
