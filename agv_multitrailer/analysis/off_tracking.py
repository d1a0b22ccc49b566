"""How far a train reaches to either side of its tractor's path."""

from __future__ import annotations

import cmath
import math

import numpy as np
import shapely
from scipy.optimize import minimize_scalar

from ..scenario import turning
from ..scenario.schema.root import Scenario
from ..scenario.train import GRAVITY, pivot_lead, swivel_lead
from ..vehicle.layout import lay_out

RESERVE = 1.25  # on the radius at which the train folds, or meets its own tail
LEAST_RADIUS = 0.3  # m
BENDS, STRIDE = (0.5, 1.0, math.pi / 2, 2.5), 0.02  # rad and m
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


def half_width_in_s_bends(scenario: Scenario, radius: float, speed: float) -> float:
    """The most where a left turn leads straight into a right one, with the tyres' slip."""
    return max(_reach_in_s_bend(scenario, radius, speed, bend) for bend in BENDS)


def _reach_in_s_bend(scenario: Scenario, radius: float, speed: float, bend: float) -> float:
    """A pin that moves d sideways turns its body by d / (L - k2 v² / g)."""
    tractor, *chain = turning.chain_links(scenario)
    length, slip = turning.train_length(scenario), scenario.tyre.lateral_slip * speed**2 / GRAVITY
    in_bend = math.ceil(bend * radius / STRIDE)
    turns = np.repeat([0, 1, -1, 0], [1, in_bend, in_bend, math.ceil(length / STRIDE)])
    yaws = np.cumsum(turns) * STRIDE / radius
    path = np.cumsum(STRIDE * np.exp(1j * (yaws - turns * STRIDE / radius / 2)))
    pins, corners = path - tractor.to_next_joint * np.exp(1j * yaws), [path[:1]]
    for link, own in zip(lay_out(scenario)[2:], chain, strict=True):
        arm, followed = max(own.to_joint - slip, own.to_joint / 2), [0.0]
        for move in np.diff(pins).tolist():
            followed.append(followed[-1] + (move * cmath.rect(1, -followed[-1])).imag / arm)
        ahead = np.exp(1j * np.array(followed))
        for shape in link.footprint():
            for corner in (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j):
                x = shape.x + corner.real * shape.length / 2 - link.length
                corners.append(
                    (pins + complex(x, shape.y + corner.imag * shape.width / 2) * ahead)[::5]
                )
        pins = pins - (own.to_joint + own.to_next_joint) * ahead
    line = np.concatenate([[-2 * length], path[::5], [path[-1] + length]])
    points = np.concatenate(corners)
    lane = shapely.LineString(np.column_stack([line.real, line.imag]))
    return float(shapely.distance(shapely.points(points.real, points.imag), lane).max())


def best_radius(scenario: Scenario) -> float:
    """That at which a right-angled corner between two like aisles needs them least wide.

    A band of half width w on an arc of radius R needs 2 w + (1 - 1/√2) (R - w).
    """

    def aisle(radius: float) -> float:
        return (1 + MITRE) * half_width(scenario, radius) + (1 - MITRE) * radius

    least = least_radius(scenario)
    bounds = least, least + 2 * turning.train_length(scenario)
    return float(minimize_scalar(aisle, bounds=bounds, method="bounded").x)
