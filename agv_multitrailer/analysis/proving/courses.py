"""The proving ground's courses. Each makes a scenario for a speed or a severity, and judges it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ...control.sampled_line import sampled_line_of
from ...scenario import train, turning
from ...scenario.ramps import steepest_ramp
from ...scenario.schema.path import Circle
from ...scenario.schema.root import Scenario, wanted_speed
from ...scenario.schema.schedule import largest_size
from ...vehicle.layout import hardest_caster_angle
from ..limits.attempts import LACKS_PULL, Shortfall, Trial, between, keeps, rolling
from ..limits.ladder import Trials
from ..limits.manoeuvres import LANE_TIME, STEADY_TIME, corners, lane, straights
from ..limits.own_train import turns
from ..safety.drives import Drive

CRAWL = 0.3  # m/s, at single edges
TRANSITION, LANE_OFFSET, SECOND_LANE = 24.0, 3.5, 25.0  # m, at a scale of 1
BUMP_HEIGHT = 0.2  # wheel radii
ROUGHNESS, ROUGH_LENGTH = 0.005, 20.0  # m rms, and m
SETTLING = 15.0  # s with the whole train on a ramp
ONTO_LEVEL = 2.5  # s on a short ramp, so that a stop from its middle ends on the level
ROLLBACK = 0.05  # m
LEVEL, SIDES = (0.0,), {1: "left", -1: "right"}
HOT = {"data_sheet": {"peak_pull_time": 0.01}}  # so that it has only its rated pull
RUNS_AWAY = Shortfall("runs away", "Tow less, or give it more drive force or grip to hold it back.")
ROLLS_BACK = Shortfall("rolls back", "Tow less, or give it more brake force, drive force or grip.")
STUCK = Shortfall("gets stuck", "Level the floor, or fit larger wheels.")


@dataclass(frozen=True)
class ProvingCourse:
    name: str
    conditions: str
    unit: str  # of the severity: m/s, m/m or m
    least: float
    most: float
    trials: Trials
    needed: float = 0.0  # the severity that the scenario calls for
    is_rough: bool = False


def _tried_for_snaking(trials: list[Trial]) -> list[Trial]:
    """Once, as they have one speed."""
    return [trials[0]._replace(gradients=LEVEL), *trials[1:]]


class ProvingGround:
    def __init__(self, scenario: Scenario, top_speed: float, lane_scale: float) -> None:
        self._scenario, self._top_speed, self._lane_scale = scenario, top_speed, lane_scale
        self.speed = min(largest_size(wanted_speed(scenario)) or 0.5, top_speed)
        self._length, self._offset = turning.train_length(scenario), scenario.sensors.guide_offset
        self._radius = max(5.0, math.ceil(1.25 * turning.tightest_line(scenario)))
        self._wheel, self._sides = scenario.tractor.drive_unit.wheel_radius, turns(scenario)
        self._transition = lane_scale * TRANSITION + self._length
        self._sustained = HOT if train.sustained_force(scenario) < math.inf else {}

    def courses(self) -> list[ProvingCourse]:
        def by_speed(
            name: str, conditions: str, trials: Trials, is_rough: bool = False
        ) -> ProvingCourse:
            speeds = ("m/s", 0.2, self._top_speed)
            return ProvingCourse(name, conditions, *speeds, trials, self.speed, is_rough)

        def edge(name: str, size: str, least: float, most: float, trials: Trials) -> ProvingCourse:
            sizes = ("m", least * self._wheel, most * self._wheel)
            return ProvingCourse(name, f"{size}, at {CRAWL:g} m/s", *sizes, trials, is_rough=True)

        slopes, tilt = ("m/m", 0.005, 1.0), math.hypot(*self._scenario.floor.slope)
        steepest = tilt + steepest_ramp(self._scenario)
        curve, pace = f"radius {self._radius:g} m", f"at {self.speed:g} m/s"
        rated = ", on its rated pull" * bool(self._sustained)
        lanes = f"{self._lane_scale * LANE_OFFSET:.3g} m aside within {self._transition:.3g} m"
        side = "left side" if len(self._sides) == 1 else "each side"
        bump = f"{1000 * BUMP_HEIGHT * self._wheel:.3g} mm high, {side}, 20% flanks"
        return [
            by_speed("steady circle", curve, self._each_way(self._circle)),
            by_speed("double lane change", lanes, self._each_way(self._lane_change)),
            ProvingCourse("ramp up", pace + rated, *slopes, self._ramp_up, steepest),
            ProvingCourse(
                "ramp down", f"{pace}, then stopping", *slopes, self._ramp_down, steepest
            ),
            ProvingCourse("hill start", f"from parked{rated}", *slopes, self._hill_start, steepest),
            ProvingCourse("side slope", pace, *slopes, self._each_way(self._side_slope), tilt),
            by_speed("bump", bump, self._each_way(self._bump), is_rough=True),
            edge("step", "height", 0.01, 1, lambda h: [self._edge(type="step", height=h)]),
            edge("pothole", f"depth, {side}", 0.01, 1, self._each_way(self._pothole)),
            edge("gap", "length", 0.1, 3, lambda g: [self._edge(type="gap", length=g)]),
            by_speed("rough profile", f"{1000 * ROUGHNESS:g} mm rms", self._rough, is_rough=True),
            by_speed("emergency stop, straight", "all brakes", self._straight),
            by_speed("emergency stop in a curve", curve, partial(self._corners, self._radius)),
            *(
                by_speed("its tightest corner", f"radius {r:g} m", partial(self._corners, r))
                for r in self._own_radius()
            ),
        ]

    def _own_radius(self) -> list[float]:
        """Of the scenario's path, if that is tighter than the curve and was not left out."""
        path = self._scenario.path
        if isinstance(path, Circle) and path.radius == Circle.radius:
            return []
        radius = 1 / max(float(sampled_line_of(self._scenario).curvatures.max()), 1e-9)
        return [max(round(radius, 2), 0.1)] * (radius < 0.99 * self._radius)

    def _each_way(self, trial: Callable[[float, int], Trial]) -> Trials:
        return lambda severity: [trial(severity, side) for side in self._sides]

    def _straight(self, speed: float) -> list[Trial]:
        return _tried_for_snaking(straights(self._scenario, speed))

    def _corners(self, radius: float, speed: float) -> list[Trial]:
        trials = [t for side in self._sides for t in corners(self._scenario, speed, radius, side)]
        return _tried_for_snaking(trials)

    def _circle(self, speed: float, side: int) -> Trial:
        pivot = side * math.sqrt(self._radius**2 - self._offset**2)
        keys = {
            "start": {"turn_radius": pivot, "speed": 0.8 * speed},
            "path": {"center": [0, pivot], "radius": self._radius},
            "speed": {"type": "table", "points": [[2, 0.8 * speed], [17, speed]]},
            "duration": 20 + STEADY_TIME / 2 + lane(speed) / speed,
        }
        stretch = between(20, 20 + STEADY_TIME / 2)
        return Trial(keys, stretch, keeps(0.97 * speed), LEVEL, is_steady=True)

    def _lane_change(self, speed: float, side: int) -> Trial:
        """Two arcs lead into the other lane, and two back."""
        span, aside = self._transition, self._lane_scale * LANE_OFFSET
        radius = (span**2 + aside**2) / (4 * aside)
        tangent, back = radius * aside / span, span + self._lane_scale * SECOND_LANE
        end = 2 + back + span + self._length
        there = [[2 + tangent, 0], [2 + span - tangent, aside]]
        home = [[x + back, aside - y] for x, y in there]
        points = [[0.0, 0.0], *there, *home, [end + 2 * lane(speed) + 50, 0.0]]
        path = {"type": "waypoints", "points": [[x, side * y] for x, y in points]}
        keys = rolling(speed, end + lane(speed)) | {
            "path": path | {"corner_radius": 0.999 * radius}
        }
        return Trial(keys, lambda _: (0.0, end), keeps(0.9 * speed), LEVEL)

    def _on_ramp(self, slope: float, more: float) -> dict[str, Any]:
        way = 1 + self._length + self.speed * (SETTLING + more)
        ramp = {"type": "ramp", "at": [1, 0], "slope": slope, "length": way + 5}
        return rolling(self.speed, way) | {"floor": {"relief": [ramp]}} | self._sustained

    def _ramps(
        self, keys: dict[str, Any], shortfall: Callable[[Drive], Shortfall | None], slope: float
    ) -> list[Trial]:
        """That long one, and a short one with stops on both its ends."""
        settled = (1 + self._length) / self.speed
        long = Trial(keys, between(settled + 2, settled + SETTLING - 1), shortfall, (slope,))
        length = self._length + 1 + ONTO_LEVEL * self.speed
        ramp = {"type": "ramp", "at": [1, 0], "slope": slope, "length": length}
        end = 1 + length + self._length / 2
        keys = rolling(self.speed, end + lane(self.speed)) | {"floor": {"relief": [ramp]}}
        short = Trial(keys, lambda _: (0.0, end), keeps(0.5 * self.speed))
        return [long._replace(is_steady=True), short]

    def _ramp_up(self, slope: float) -> list[Trial]:
        def shortfall(driven: Drive) -> Shortfall | None:
            times, speeds = driven.log["t"], driven.log["speed"][:, 0]
            lost = np.interp(times[-1] - 2, times, speeds) - speeds[-1]
            is_fading = lost > 1e-3 and speeds[-1] < 0.999 * self.speed
            return LACKS_PULL if is_fading else keeps(0.9 * self.speed)(driven)

        return self._ramps(self._on_ramp(slope, 0), shortfall, slope)

    def _ramp_down(self, slope: float) -> list[Trial]:
        keys = self._on_ramp(-slope, 4 * SETTLING)
        until = keys["duration"] - 4 * SETTLING
        keys["speed"] = {"type": "table", "points": [[until, self.speed], [until, 0]]}
        keys["floor"]["relief"][0]["length"] *= 3  # so that a runaway cannot stop on the level

        def shortfall(driven: Drive) -> Shortfall | None:
            speeds = driven.log["speed"][:, 0]
            if (is_fast := speeds > 1.25 * self.speed + 0.1).any():
                return RUNS_AWAY._replace(entry=int(is_fast.argmax()))
            return RUNS_AWAY if speeds[-1] > 1e-3 else None

        return self._ramps(keys, shortfall, -slope)

    def _hill_start(self, slope: float) -> list[Trial]:
        keys = {
            "path": {"type": "line"},
            "floor": {"slope": [slope, 0]},
            "start": {"caster_angle": hardest_caster_angle(self._scenario)},
            "speed": {"type": "table", "points": [[3, 0], [3, self.speed]]},
            "duration": 30,
        }

        def shortfall(driven: Drive) -> Shortfall | None:
            if (is_back := driven.log["x"][:, 0] < -ROLLBACK).any():
                return ROLLS_BACK._replace(entry=int(is_back.argmax()))
            return keeps(min(0.1, self.speed / 2))(driven)

        return [Trial(keys | self._sustained, between(10, 28), shortfall, (slope,), is_steady=True)]

    def _side_slope(self, slope: float, side: int) -> Trial:
        since = (2 * self._length + 5) / self.speed
        until = since + STEADY_TIME / 2
        keys = rolling(self.speed, self.speed * (until + LANE_TIME))
        keys["floor"] = {"slope": [0, side * slope]}
        return Trial(keys, between(since, until), keeps(0.9 * self.speed), LEVEL, is_steady=True)

    def _over(self, speed: float, length: float, /, **feature: Any) -> Trial:
        way = 1 + length + self._length + 1
        keys = rolling(speed, 1.5 * way) | {"floor": {"relief": [{"at": [1, 0], **feature}]}}
        return Trial(
            keys,
            lambda _: (0.0, way - 1),
            lambda driven: None if driven.log["x"][-1, 0] > way - 0.5 else STUCK,
        )

    def _bump(self, speed: float, side: int) -> Trial:
        height = BUMP_HEIGHT * self._wheel
        trial = self._over(speed, 10 * height + 0.2, type="bump", height=height, side=SIDES[side])
        return trial._replace(gradients=LEVEL, fails_on_jolt=True)

    def _edge(self, **feature: Any) -> Trial:
        return self._over(CRAWL, 6 * self._wheel, **feature)

    def _pothole(self, depth: float, side: int) -> Trial:
        return self._edge(type="pothole", depth=depth, bottom=3 * self._wheel, side=SIDES[side])

    def _rough(self, speed: float) -> list[Trial]:
        """Waves of 0.5 to 8 m, the longer ones higher, and other ones on each side."""
        along, lengths = np.linspace(0, ROUGH_LENGTH, 801), np.geomspace(0.5, 8, 12)
        phases = math.tau * np.random.RandomState(self._scenario.seed).rand(2, 1, len(lengths))
        heights = (np.sqrt(lengths) * np.sin(math.tau * along[:, None] / lengths + phases)).sum(
            axis=2
        )
        heights *= ROUGHNESS / heights.std() * np.minimum(along, ROUGH_LENGTH - along).clip(max=1)
        points = np.column_stack([along, *heights]).tolist()
        trial = self._over(speed, ROUGH_LENGTH, type="profile", points=points)
        return [trial._replace(gradients=LEVEL, fails_on_jolt=True)]
