"""Trials of a train on a steady curve. They drive the simulator and repeat no physics."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...scenario import turning
from ...scenario.load import load_without_warnings
from ...scenario.schema.root import MAX_STEPS, STOPPING_EVENTS, Scenario
from ...simulation.engine import Engine
from ...simulation.log import Log
from ...simulation.result import Result

TOP_SPEED = 12.0  # m/s
COARSE_RATE, FINE_RATE = 0.02, 0.001  # of the expected limit, per second
FINE_GAIN_PER_LAP = 0.005  # on a slope, so that the worst heading comes round in time
LONGEST_RAMP = 2000.0  # s
SETTLING = 5.0  # s
LARGEST_ERROR = 0.02  # m from the line, for a train that holds its curve
SWAY_TIME, SWAY_ANGLE, SWAY_SWINGS = 10.0, 0.002, 3  # s, rad each way, and how often at least

Data = Mapping[str, Any]  # a scenario's keys, without path, speed or controller


@dataclass(frozen=True)
class Limit:
    """How a rising speed ended. With no event, `speed` is merely as far as it went."""

    speed: float
    event: str | None
    unit: str | None
    sways: bool = False  # a hitch was swinging to and fro


def on_circle(data: Data, radius: float, side: int = 1, **keys: Any) -> Scenario:
    """The train already curled up on a line of this radius; side is 1 for left and -1 for right."""
    offset = data.get("sensors", {}).get("guide_offset", Scenario.sensors.guide_offset)
    pivot = side * math.sqrt(radius**2 - offset**2)
    placed = {"start": {"turn_radius": pivot}, "path": {"center": [0, pivot], "radius": radius}}
    return load_without_warnings({**data, **placed, "record_every": MAX_STEPS, **keys})


def _drive(
    data: Data,
    radius: float,
    side: int,
    held: float,
    top: float,
    rate: float,
    stay: float = SETTLING,
) -> tuple[Limit, Result, float]:
    """Reach `held`, settle, then gain speed at `rate` up to `top`. Also gives when that began."""
    acceleration = on_circle(data, radius, side).controller.max_acceleration
    reached = min(held / acceleration, LONGEST_RAMP)
    began = reached + SETTLING
    ended = began + min((top - held) / min(rate, acceleration), LONGEST_RAMP)
    points = [[0, 0], [reached, held], [began, held], [ended, top]]
    speed = {"type": "table", "points": points}
    stop_on = [*data.get("stop_on", STOPPING_EVENTS), "side_lift"]
    engine = Engine(
        on_circle(data, radius, side, speed=speed, duration=ended + stay, stop_on=stop_on)
    )
    result = engine.drive_to_end()
    return _limit_of(result, engine.log.whole()), result, began


def _is_sloped(data: Data) -> bool:
    return any(data.get("floor", {}).get("slope", ()))


def _limit_of(result: Result, log: Log) -> Limit:
    speed = float(result.trace["drive_unit.speed"][-1])
    if result.outcome == "completed":
        return Limit(speed, None, None, _sways(log))
    event = "capsize" if result.outcome == "side_lift" else result.outcome
    unit = next(e["unit"] for e in result.summary["events"] if e["kind"] == result.outcome)
    if event == "capsize":  # it takes a while to rise, and the speed changes meanwhile
        has_margin = np.flatnonzero(log["capsize_margin"].min(axis=1) > 0)
        speed = float(log["speed"][has_margin[-1], 0]) if len(has_margin) else speed
    return Limit(speed, event, unit, _sways(log))


def _sways(log: Log) -> bool:
    """Whether a hitch has swung to and fro, just before the end."""
    angles = np.diff(log["yaw"][log["t"] > log["t"][-1] - SWAY_TIME, 1:])
    for angle in (angles - np.median(angles, axis=0)).T:
        if np.count_nonzero(np.diff(np.sign(angle[abs(angle) > SWAY_ANGLE]))) >= SWAY_SWINGS:
            return True
    return False


def speed_limit(data: Data, radius: float, expected: float, side: int = 1) -> Limit:
    """The pivot's speed at which an event in `stop_on` first comes, if below twice `expected`.

    A quick ramp finds it roughly. A slow one, in which accelerating adds next to nothing, follows.
    """
    expected = max(0.01, min(expected, TOP_SPEED))
    top = min(2 * expected, TOP_SPEED)
    limit = _drive(data, radius, side, 0.2 * expected, top, COARSE_RATE * expected)[0]
    for _ in range(8):
        if limit.event is None or limit.speed < 0.01:
            break
        rate = FINE_RATE * limit.speed
        if _is_sloped(data):
            rate = min(rate, FINE_GAIN_PER_LAP * limit.speed**2 / (math.tau * radius))
        held = 0.93 * min(limit.speed, top)
        limit, result, began = _drive(
            data, radius, side, held, min(top, held + rate * LONGEST_RAMP), rate
        )
        if result.summary["time"] > began:  # otherwise it began too high
            break
    return limit


def holds(data: Data, radius: float, speed: float, side: int = 1) -> bool:
    """Whether the train reaches this speed on the curve, and keeps to the line with no event."""
    if radius <= turning.tightest_line(load_without_warnings(data)):
        return False
    lap = math.tau * radius / speed if _is_sloped(data) else 0.0  # to meet every heading
    limit, result, _ = _drive(
        data, radius, side, 0.9 * speed, speed, 5 * FINE_RATE * speed, SETTLING + lap
    )
    error = abs(result.trace["guide_error"][-1])
    return limit.event is None and limit.speed > 0.95 * speed and error < LARGEST_ERROR


def boundary(
    passes: Callable[[float], bool], good: float, bad: float, precision: float = 0.005
) -> float:
    """The last value that passes, between one that does and one that does not; both above 0."""
    while abs(math.log(good / bad)) > precision:
        middle = math.sqrt(good * bad)
        good, bad = (middle, bad) if passes(middle) else (good, middle)
    return good
