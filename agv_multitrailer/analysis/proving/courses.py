"""The proving ground's courses. Each makes a scenario for a speed or a severity, and judges it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...scenario import turning
from ...scenario.schema.root import STOPPING_EVENTS, Scenario, wanted_speed
from ...scenario.schema.schedule import largest_size
from ...simulation.log import Log
from ...vehicle.layout import hardest_caster_angle

CRAWL = 0.3  # m/s, at single edges
TRANSITION, LANE_OFFSET, SECOND_LANE = 24.0, 3.5, 25.0  # m, at a scale of 1
BUMP_HEIGHT = 0.2  # wheel radii
ROUGHNESS, ROUGH_LENGTH = 0.005, 20.0  # m rms, and m
SETTLING = 15.0  # s with the whole train on a ramp
ROLLBACK = 0.05  # m
FAILURES = (*STOPPING_EVENTS, "side_lift", "load_shift")
# Locked wheels may slide.
STOP_FAILURES = ("capsize", "jackknife", "collision", "side_lift", "load_shift")


class Trial(NamedTuple):
    keys: dict[str, Any]  # of the scenario; those of `floor` are merged with the train's
    fault: Callable[[Log], str | None]  # what is wrong with a run that raised no failing event
    failing: tuple[str, ...] = FAILURES
    is_misaligned: bool = False


@dataclass(frozen=True)
class ProvingCourse:
    name: str
    conditions: str
    unit: str  # of the severity: m/s, m/m or m
    least: float
    most: float
    trial: Callable[[float], Trial]


class ProvingGround:
    def __init__(self, scenario: Scenario, top_speed: float, lane_scale: float) -> None:
        self._top_speed, self._lane_scale, self._seed = top_speed, lane_scale, scenario.seed
        self.speed = largest_size(wanted_speed(scenario)) or 0.5
        self._length, self._offset = turning.train_length(scenario), scenario.sensors.guide_offset
        self._radius = max(5.0, math.ceil(1.25 * turning.tightest_line(scenario)))
        self._wheel = scenario.tractor.drive_unit.wheel_radius
        self._caster_angle = hardest_caster_angle(scenario)
        self._lane = max(scenario.safety.clearance, 0.1)
        self._transition = lane_scale * TRANSITION + self._length

    def courses(self) -> list[ProvingCourse]:
        speeds, slopes = ("m/s", 0.2, self._top_speed), ("m/m", 0.005, 1.0)
        edges = ("m", 0.01 * self._wheel, self._wheel)
        widths = ("m", 0.1 * self._wheel, 3 * self._wheel)
        curve = f"radius {self._radius:g} m"
        pace = f"at {self.speed:g} m/s"
        crawl = f"at {CRAWL:g} m/s"
        lanes = f"{self._lane_scale * LANE_OFFSET:.3g} m aside within {self._transition:.3g} m"
        bump = f"{1000 * BUMP_HEIGHT * self._wheel:.3g} mm high, left side, 20% flanks"
        return [
            ProvingCourse("steady circle", curve, *speeds, self._circle),
            ProvingCourse("double lane change", lanes, *speeds, self._lane_change),
            ProvingCourse("ramp up", pace, *slopes, self._ramp_up),
            ProvingCourse("ramp down", f"{pace}, then stopping", *slopes, self._ramp_down),
            ProvingCourse("hill start", "from parked", *slopes, self._hill_start),
            ProvingCourse("side slope", pace, *slopes, self._side_slope),
            ProvingCourse("bump", bump, *speeds, self._bump),
            ProvingCourse(
                "step", f"height, {crawl}", *edges, lambda h: self._edge(type="step", height=h)
            ),
            ProvingCourse("pothole", f"depth, left side, {crawl}", *edges, self._pothole),
            ProvingCourse(
                "gap", f"length, {crawl}", *widths, lambda g: self._edge(type="gap", length=g)
            ),
            ProvingCourse("rough profile", f"{1000 * ROUGHNESS:g} mm rms", *speeds, self._rough),
            ProvingCourse(
                "emergency stop, straight", "all brakes", *speeds, lambda v: self._stop(v, 500.0)
            ),
            ProvingCourse(
                "emergency stop in a curve", curve, *speeds, lambda v: self._stop(v, self._radius)
            ),
        ]

    def _in_curve(self, radius: float, speed: float) -> dict[str, Any]:
        pivot = math.sqrt(radius**2 - self._offset**2)
        return {
            "start": {"turn_radius": pivot, "speed": speed},
            "path": {"center": [0, pivot], "radius": radius},
        }

    def _circle(self, speed: float) -> Trial:
        table = {"type": "table", "points": [[2, 0.8 * speed], [17, speed]]}
        keys = self._in_curve(self._radius, 0.8 * speed) | {"speed": table, "duration": 25}
        return Trial(keys, _keeps(0.97 * speed))

    def _lane_change(self, speed: float) -> Trial:
        """Two arcs lead into the other lane, and two back."""
        span, aside = self._transition, self._lane_scale * LANE_OFFSET
        radius = (span**2 + aside**2) / (4 * aside)
        tangent, back = radius * aside / span, span + self._lane_scale * SECOND_LANE
        end = 2 + back + span + self._length + 2 * speed
        there = [[2 + tangent, 0], [2 + span - tangent, aside]]
        points = [[0, 0], *there, *([x + back, aside - y] for x, y in there), [end + 999, 0]]
        path = {"type": "waypoints", "points": points, "corner_radius": 0.999 * radius}
        return Trial(_rolling(speed, end) | {"path": path}, _keeps(0.9 * speed))

    def _on_ramp(self, slope: float, more: float) -> dict[str, Any]:
        way = 1 + self._length + self.speed * (SETTLING + more)
        ramp = {"type": "ramp", "at": [1, 0], "slope": slope, "length": way + 5}
        return _rolling(self.speed, way) | {"floor": {"relief": [ramp]}}

    def _ramp_up(self, slope: float) -> Trial:
        def fault(log: Log) -> str | None:
            speeds = log["speed"][:, 0]
            lost = np.interp(log["t"][-1] - 2, log["t"], speeds) - speeds[-1]
            is_fading = lost > 1e-3 and speeds[-1] < 0.999 * self.speed
            return "lacks the pull" if is_fading else _keeps(0.9 * self.speed)(log)

        return Trial(self._on_ramp(slope, 0), fault)

    def _ramp_down(self, slope: float) -> Trial:
        keys = self._on_ramp(-slope, 4 * SETTLING)
        until = keys["duration"] - 4 * SETTLING
        keys["speed"] = {"type": "table", "points": [[until, self.speed], [until, 0]]}
        keys["floor"]["relief"][0]["length"] *= 3  # so that a runaway cannot stop on the level

        def fault(log: Log) -> str | None:
            speeds = log["speed"][:, 0]
            return (
                "runs away" if speeds.max() > 1.25 * self.speed + 0.1 or speeds[-1] > 1e-3 else None
            )

        return Trial(keys, fault)

    def _hill_start(self, slope: float) -> Trial:
        speed = {"type": "table", "points": [[3, 0], [3, self.speed]]}
        keys = {
            "path": {"type": "line"},
            "floor": {"slope": [slope, 0]},
            "start": {"caster_angle": self._caster_angle},
            "speed": speed,
            "duration": 30,
        }
        moves = _keeps(min(0.1, self.speed / 2))
        return Trial(
            keys, lambda log: "rolls back" if log["x"][:, 0].min() < -ROLLBACK else moves(log)
        )

    def _side_slope(self, slope: float) -> Trial:
        keys = _rolling(self.speed, 2 * self._length + 5) | {"floor": {"slope": [0, slope]}}
        return Trial(keys, _keeps(0.9 * self.speed))

    def _over(
        self, speed: float, length: float, failing: tuple[str, ...], /, **feature: Any
    ) -> Trial:
        way = 1 + length + self._length + 1
        keys = _rolling(speed, 1.5 * way) | {"floor": {"relief": [{"at": [1, 0], **feature}]}}
        return Trial(
            keys, lambda log: None if log["x"][-1, 0] > way - 0.5 else "gets stuck", failing
        )

    def _bump(self, speed: float) -> Trial:
        height = BUMP_HEIGHT * self._wheel
        return self._over(speed, 10 * height + 0.2, (*FAILURES, "jolt"), type="bump", height=height)

    def _edge(self, **feature: Any) -> Trial:
        return self._over(CRAWL, 6 * self._wheel, FAILURES, **feature)

    def _pothole(self, depth: float) -> Trial:
        return self._edge(type="pothole", depth=depth, bottom=3 * self._wheel)

    def _rough(self, speed: float) -> Trial:
        """Waves of 0.5 to 8 m, the longer ones higher, and other ones on each side."""
        along, lengths = np.linspace(0, ROUGH_LENGTH, 801), np.geomspace(0.5, 8, 12)
        phases = math.tau * np.random.RandomState(self._seed).rand(2, 1, len(lengths))
        heights = (np.sqrt(lengths) * np.sin(math.tau * along[:, None] / lengths + phases)).sum(
            axis=2
        )
        heights *= ROUGHNESS / heights.std() * np.minimum(along, ROUGH_LENGTH - along).clip(max=1)
        points = np.column_stack([along, *heights]).tolist()
        return self._over(speed, ROUGH_LENGTH, (*FAILURES, "jolt"), type="profile", points=points)

    def _stop(self, speed: float, radius: float) -> Trial:
        keys = self._in_curve(radius, speed)
        keys |= {
            "controller": {"type": "forces", "points": [[0, 0, 0, 1]]},
            "duration": 10 + 5 * speed,
        }

        def fault(log: Log) -> str | None:
            distance = np.hypot(log["x"], log["y"] - keys["start"]["turn_radius"])
            if abs(distance - distance[0]).max() > self._lane:
                return f"swings over {self._lane:g} m out of its lane"
            return "does not stop" if abs(log["speed"][-1]).max() > 1e-3 else None

        return Trial(keys, fault, STOP_FAILURES, is_misaligned=True)


def _rolling(speed: float, way: float) -> dict[str, Any]:
    return {
        "path": {"type": "line"},
        "start": {"speed": speed},
        "speed": speed,
        "duration": way / speed,
    }


def _keeps(speed: float) -> Callable[[Log], str | None]:
    return lambda log: None if log["speed"][-1, 0] >= speed else "lacks the pull"
