"""A reversing train's kinematics, and the gains that hold it. See docs/tours.md.

The state is z = (y, a, β_1 ... β_n, q): the last unit's offset to the left of the line and its
angle to it, each joint's angle behind the tractor, and the steering. The tractor's curvature is
tan(q) / W. Derivatives are by the distance that the last unit has backed along the line.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import train, turning
from ..defaults.controller import steering_lag
from ..schema.root import Scenario, wanted_speed
from ..schema.schedule import lowest

Array = NDArray[np.float64]

SHARPEST_STEERING = 1.2  # rad; beyond it the pivot would have to race
GUARD_SHARE = 0.6  # of a jackknife's angle, at which the train stops
CURVE_SHARE = 0.85  # of that angle and of the steering, that a curve may use
# The regulator's wavenumber is at most so many rad in a train's length, lag and wheelbase.
CLOSING, CLOSING_PER_LAG, CLOSING_PER_WHEELBASE = 20.0, 0.35, 2.0


class Chain(NamedTuple):
    wheelbase: float  # W; a tractor with fixed wheels has one of its own size
    pins: Array  # for each joint: the axle ahead back to the pin, M
    arms: Array  # and the pin back to its own axle, L
    overhang: float  # the last axle back to the last unit's frame, d
    guards: Array  # for each joint
    sharpest: float

    @property
    def length(self) -> float:
        return self.wheelbase + float(self.pins.sum() + self.arms.sum())


def chain_of(scenario: Scenario) -> Chain:
    tractor, (_, *trailers) = scenario.tractor, (links := turning.chain_links(scenario))
    last = [tractor, *train.each_trailer(scenario)][-1]
    stop = 0.95 * tractor.drive_unit.max_steering_angle if train.swivel_lead(scenario) else math.inf
    return Chain(
        wheelbase=tractor.wheelbase,
        pins=np.array([link.to_next_joint for link in links[:-1]]),
        arms=np.array([link.to_joint for link in trailers]),
        overhang=links[-1].to_next_joint - last.hitch_offset,
        guards=GUARD_SHARE * np.array([min(link.largest_angle, math.pi / 2) for link in trailers]),
        sharpest=min(SHARPEST_STEERING, stop),
    )


def slopes(chain: Chain, states: Array, curvatures: Array) -> Array:
    """Of all of z but q, for rows of z on a line of these curvatures, as the train faces.

    Each joint passes on v' = v cos β + M ω sin β and ω' = (v sin β - M ω cos β) / L.
    """
    offset, angle, speed = states[:, 0], states[:, 1], np.ones(len(states))
    turns = [np.tan(states[:, -1]) / chain.wheelbase]
    for joint, (pin, arm) in enumerate(zip(chain.pins, chain.arms, strict=True)):
        cos, sin, ahead = np.cos(states[:, 2 + joint]), np.sin(states[:, 2 + joint]), turns[-1]
        turns.append((speed * sin - pin * ahead * cos) / arm)
        speed = speed * cos + pin * ahead * sin
    sideways = -chain.overhang * turns[-1]
    along = (speed * np.cos(angle) - sideways * np.sin(angle)) / (1 - curvatures * offset)
    rates = [speed * np.sin(angle) + sideways * np.cos(angle), turns[-1] - curvatures * along]
    return -np.column_stack([*rates, *-np.diff(turns, axis=0)]) / along[:, None]


def jacobians(chain: Chain, states: Array, curvatures: Array) -> Array:
    """Of `slopes`, a matrix for each row, by central differences."""
    nudges = 1e-6 * np.eye(states.shape[1])
    changes = [
        slopes(chain, states + n, curvatures) - slopes(chain, states - n, curvatures)
        for n in nudges
    ]
    return np.stack(changes, axis=-1) / 2e-6


def steady_states(chain: Chain, curvatures: Array) -> Array:
    """With the last unit's frame circling on the line; NaN where it cannot.

    The axle ahead runs on √(R² + L² - M²), and β = atan(L / R) + atan(M / R_ahead).
    """
    with np.errstate(invalid="ignore"):
        own = curvatures / np.sqrt(1 - (chain.overhang * curvatures) ** 2)
        angle, joints = np.arctan(chain.overhang * own), []
        for pin, arm in zip(chain.pins[::-1], chain.arms[::-1], strict=True):
            ahead = own / np.sqrt(1 + (arm**2 - pin**2) * own**2)
            joints.append(np.arctan(arm * own) + np.arctan(pin * ahead))
            own = ahead
    return np.column_stack([0 * angle, angle, *joints[::-1], np.arctan(chain.wheelbase * own)])


def tightest_curve(chain: Chain) -> float:
    """The least radius of the last unit's frame that leaves room to correct."""
    radii = np.geomspace(0.05, 1e4, 4000)
    limits = CURVE_SHARE * np.append(chain.guards, chain.sharpest)
    fits = (abs(steady_states(chain, 1 / radii)[:, 2:]) <= limits).all(axis=1)
    return float(radii[min(np.flatnonzero(~fits).max(initial=-1) + 1, len(radii) - 1)])


def reverse_speed(scenario: Scenario) -> float:
    """The highest, as a size."""
    speed = wanted_speed(scenario)
    return -lowest(speed) if lowest(speed) < 0 else scenario.controller.max_reverse_speed


class Regulator(NamedTuple):
    model: Array  # the Jacobian on a straight
    gains: Array  # q_asked = q_wanted - gains · (z - z_wanted)
    lag: float  # m


def regulator(scenario: Scenario) -> Regulator | None:
    """The linear-quadratic regulator, with q' = (q_asked - q) / lag; None if none holds the train.

    The offset costs (W k²)² and the steering 1, so a lone tractor would close an offset in 1 / k m.
    """
    from scipy.linalg import solve_continuous_are

    chain = chain_of(scenario)
    size, lag = len(chain.arms) + 3, reverse_speed(scenario) * steering_lag(scenario)
    model = jacobians(chain, np.zeros((1, size)), np.zeros(1))[0]
    steering, costs = np.eye(size)[:, -1:] / lag, np.zeros((size, size))
    wavenumber = min(
        CLOSING / chain.length, CLOSING_PER_LAG / lag, CLOSING_PER_WHEELBASE / chain.wheelbase
    )
    costs[0, 0] = (chain.wheelbase * wavenumber**2) ** 2
    whole = np.vstack([model, -steering.T])
    try:
        gains = (steering.T @ solve_continuous_are(whole, steering, costs, np.eye(1)))[0]
    except (np.linalg.LinAlgError, ValueError):
        return None
    is_stable = np.linalg.eigvals(whole - steering * gains).real.max() < 0
    return Regulator(model, gains, lag) if is_stable else None
