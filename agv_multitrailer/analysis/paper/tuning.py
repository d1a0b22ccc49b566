"""Tunes the PID and the fuzzy speed loop by one procedure, for the comparison of Figure 23."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize

from ...scenario.load import load_without_warnings
from ...simulation.engine import Engine
from ...simulation.result import Result

SCENARIO = "paper_speed_sine"
# With no noise, and no cost for passing it on to the motors, the best gain would be endless.
SPEED_NOISE = 0.005  # m/s
CONDITIONS = {"controller.feed_forward": False, "sensors.speed_noise": SPEED_NOISE}
# One period, begun at the wanted speed, and with other noise than the runs that are judged.
TUNING_DRIVE = {"model": "multibody", "duration": 20, "start.speed": 0.5, "seed": 1}
ERROR_UNIT, JITTER_UNIT = 0.005, 1.0  # m/s and N that cost the same
RUNS = 60
FIRST_FACTOR, WIDEST_FACTOR = 2.0, 100.0  # from the starting values

Gains = dict[str, float]  # by scenario key


class Tuning(NamedTuple):
    gains: Gains
    first_cost: float
    cost: float


def tune(controller: str, runs: int = RUNS) -> Tuning:
    def cost_of(gains: Gains) -> float:
        changes = {**CONDITIONS, **TUNING_DRIVE, "controller.type": controller, **gains}
        return cost(Engine(load_without_warnings(SCENARIO, changes)).drive_to_end())

    return search(cost_of, default_gains(controller), runs)


def default_gains(controller: str) -> Gains:
    """Three for each. A factor cannot move kd from 0, so it starts where it cancels the filter."""
    given = load_without_warnings(SCENARIO).controller
    if controller == "fuzzy":
        names = ("error_scale", "rate_scale", "output_scale")
        return {f"controller.fuzzy.{name}": getattr(given.fuzzy, name) for name in names}
    pid = given.speed_pid
    gains = {"kp": pid.kp, "ki": pid.ki, "kd": pid.kp * pid.filter}
    return {f"controller.speed_pid.{name}": value for name, value in gains.items()}


def search(cost_of: Callable[[Gains], float], start: Gains, runs: int) -> Tuning:
    """The Nelder-Mead simplex method on the gains' logarithms. Gives the best of `runs` tries."""
    tried: list[tuple[float, Gains]] = []

    def trial(logarithms: Any) -> float:
        values = np.exp(logarithms) * [*start.values()]
        gains = dict(zip(start, values.tolist(), strict=True))
        tried.append((cost_of(gains), gains))
        return tried[-1][0]

    size, widest = len(start), np.log(WIDEST_FACTOR)
    simplex = np.log(FIRST_FACTOR) * np.eye(size + 1, size, -1)
    options = {"initial_simplex": simplex, "maxfev": runs, "xatol": 0, "fatol": 0}
    bounds = [(-widest, widest)] * size
    minimize(trial, simplex[0], method="Nelder-Mead", bounds=bounds, options=options)
    least, gains = min(tried, key=lambda entry: entry[0])
    return Tuning(gains, tried[0][0], least)


def cost(result: Result) -> float:
    """J = (rms speed error / ERROR_UNIT)² + (jitter / JITTER_UNIT)², or inf after an event."""
    if result.summary["events"]:
        return np.inf
    error = result.summary["metrics"]["speed_rms_error"]
    return (error / ERROR_UNIT) ** 2 + (jitter(result) / JITTER_UNIT) ** 2


def jitter(result: Result) -> float:
    """The rms change of the wheels' mean force from one row of the trace to the next, in N."""
    force = (result.trace["force_left"] + result.trace["force_right"]) / 2
    return float(np.sqrt(np.mean(np.diff(force) ** 2)))
