"""How far a train reaches to either side of its tractor's path in a steady turn."""

from __future__ import annotations

import math

from scipy.optimize import minimize_scalar

from ..scenario import turning
from ..scenario.schema.root import Scenario
from ..scenario.train import pivot_lead, swivel_lead
from ..vehicle.layout import lay_out

RESERVE = 1.25  # on the radius at which the train folds, or meets its own tail
LEAST_RADIUS = 0.3  # m
MITRE = 1 / math.sqrt(2)


def least_radius(scenario: Scenario) -> float:
    """Of the point about which the tractor turns."""
    pivot = RESERVE * turning.tightest_radius(scenario)
    axle = math.sqrt(max(pivot**2 - swivel_lead(scenario) ** 2, 0.0))
    return max(axle, RESERVE * turning.train_length(scenario) / math.tau, LEAST_RADIUS)


def half_width(scenario: Scenario, radius: float) -> float:
    """The most, inside or outside, with the tractor's frame on a path of this radius.

    A body whose axle is L behind a pin, itself M behind the axle ahead, runs on √(R² + M² - L²).
    """
    behind = pivot_lead(scenario) - swivel_lead(scenario)  # tracks turn about their middle
    own, reach, to_pin = math.sqrt(max(radius**2 - behind**2, 0.0)), 0.0, None
    for link, chain in zip(lay_out(scenario)[1:], turning.chain_links(scenario), strict=True):
        if to_pin is not None:
            own = math.sqrt(max(own**2 + to_pin**2 - chain.to_joint**2, 0.0))
        axle, to_pin = link.length - chain.to_joint, chain.to_next_joint
        for shape in link.footprint():
            side, end = abs(shape.y) + shape.width / 2, abs(shape.x - axle) + shape.length / 2
            reach = max(reach, radius - own + side, math.hypot(own + side, end) - radius)
    return reach


def best_radius(scenario: Scenario) -> float:
    """That at which a right-angled corner between two like aisles needs them least wide.

    A band of half width w on an arc of radius R needs 2 w + (1 - 1/√2) (R - w).
    """

    def aisle(radius: float) -> float:
        return (1 + MITRE) * half_width(scenario, radius) + (1 - MITRE) * radius

    least = least_radius(scenario)
    bounds = least, least + 2 * turning.train_length(scenario)
    return float(minimize_scalar(aisle, bounds=bounds, method="bounded").x)
