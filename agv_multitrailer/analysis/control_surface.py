"""A fuzzy controller's control surface: its output over a grid of both inputs."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..control.fuzzy import build_rule_base, infer
from ..scenario.schema.controller import Fuzzy
from ..scenario.schema.root import Scenario

POINTS = 41  # along each input

SPEED_LABELS = ("speed error [m/s]", "its rate [m/s²]", "rate of force [N/s]")
FORCE_STEERING_LABELS = ("guide error [m]", "its rate [m/s]", "force difference [N]")
SERVO_STEERING_LABELS = ("offset term [rad]", "heading term [rad]", "steering [rad]")


class Surface(NamedTuple):
    title: str
    labels: tuple[str, str, str]
    errors: NDArray[np.float64]
    rates: NDArray[np.float64]
    outputs: NDArray[np.float64]  # a row for each rate


def speed_surface(scenario: Scenario, title: str = "Speed") -> Surface:
    return _surface(title, SPEED_LABELS, scenario.controller.fuzzy)


def steering_surface(scenario: Scenario, title: str = "Steering") -> Surface:
    labels = SERVO_STEERING_LABELS if scenario.tractor.servo else FORCE_STEERING_LABELS
    return _surface(title, labels, scenario.controller.fuzzy_steering)


def surfaces_in_use(scenario: Scenario) -> list[Surface]:
    makers = {"speed": speed_surface, "steering": steering_surface}
    return [makers[loop](scenario) for loop in scenario.controller.fuzzy_loops()]


def _surface(title: str, labels: tuple[str, str, str], fuzzy: Fuzzy) -> Surface:
    """Beyond the scales, the output stays as at the edge."""
    base, grid = build_rule_base(fuzzy), np.linspace(-1, 1, POINTS)
    outputs = np.array([[infer(base, error, rate) for error in grid] for rate in grid])
    return Surface(
        title,
        labels,
        fuzzy.error_scale * grid,
        fuzzy.rate_scale * grid,
        fuzzy.output_scale * outputs,
    )
