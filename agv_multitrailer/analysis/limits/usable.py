"""The speeds from which emergency stops pass, and the lowest of all limits: the usable speed."""

from __future__ import annotations

import math
from functools import cached_property, partial
from itertools import product
from typing import Any

import numpy as np

from ...control.sampled_line import sampled_line_of
from ...control.speed_limits import wanted_for
from ...scenario.schema.root import Scenario
from ..rounding import at_most
from ..safety.snaking import Snaking
from .attempts import Look, Trial, failure_data
from .ladder import Bracket, Ladder
from .manoeuvres import corners, straights
from .own_train import set_ups, turns
from .search import KINDS, UNDRIVABLE
from .trials import TOP_SPEED

SLOWEST = 0.1  # m/s
OVERSHOOT = 1.01  # of a controller, above the speed that it is asked for

Entry = dict[str, Any]


class UsableSpeeds:
    """Each is given as an entry of `stops` and one of `usable`, and is meant for `speed:`."""

    def __init__(self, scenario: Scenario, onset: Snaking | None) -> None:
        self._scenario, self._turns = scenario, turns(scenario)
        self._snaking = onset.speed / OVERSHOOT if onset else math.inf
        self._floor = {"floor": {"slope": list(scenario.floor.slope)}}
        self._set_ups = set_ups(scenario)
        self.set_up_names = [set_up.name for set_up in self._set_ups]
        rise_x, rise_y = scenario.floor.slope
        downhill = math.atan2(rise_y, rise_x) + math.pi
        self._yaws = [downhill + n * math.pi / 2 for n in range(4)] if rise_x or rise_y else [0.0]

    @cached_property
    def on_straight(self) -> tuple[Entry, Entry]:
        def trials(speed: float) -> list[Trial]:
            return [
                self._sloped(t) for yaw in self._yaws for t in straights(self._scenario, speed, yaw)
            ]

        ladder = Ladder(self._set_ups, trials, SLOWEST)
        found = ladder.climb(min(TOP_SPEED, self._snaking), Look(stops=True))
        distances = [stop.distance for one in found.passed for stop in one.stops]
        stop = _stop_entry(None, found) | {"stopping_distance": max(distances, default=None)}
        return stop, _usable(None, [(self._snaking, "snaking"), _limit_of(stop)])

    def in_corner(self, radius: float, steady: list[Entry]) -> tuple[Entry, Entry]:
        """`steady` are its limits as a steady curve. A corner has straights, so it is no faster."""
        ahead = self.on_straight[0] | {"stopping_distance": None}
        if any(entry["event"] == UNDRIVABLE for entry in steady):
            stop = _stop_entry(radius, Bracket([], None)) | {"failure": UNDRIVABLE}
            return stop, _usable(radius, [(0.0, UNDRIVABLE)])

        def trials(which: slice, speed: float) -> list[Trial]:
            return [
                self._sloped(trial)
                for side, yaw in product(self._turns, self._yaws)
                for trial in corners(self._scenario, speed, radius, side, yaw)[which]
            ]

        def lowered(stop: Entry, which: slice) -> Entry:
            ladder = Ladder(self._set_ups, partial(trials, which), SLOWEST)
            found = ladder.confirm(stop["speed"] or None, None, Look(stops=True))
            return _stop_entry(radius, found) if found.failed else stop | {"radius": radius}

        square = lowered(ahead, slice(1))
        stop = lowered(square, slice(1, None)) | {"right_angle": square["speed"]}
        share = self._held_share(trials(slice(1), 1.0)[0])
        limits = [(share * self._snaking, "snaking"), _limit_of(stop)]
        for entry in steady:  # what ends a trial of one kind may be an event of another
            if event := entry["event"]:
                cause = event if event in (*KINDS, "snaking") else "drive"
                limits.append((share * entry["speed"] / OVERSHOOT, cause))
        return stop, _usable(radius, limits)

    def _sloped(self, trial: Trial) -> Trial:
        return trial._replace(keys=trial.keys | self._floor)

    def _held_share(self, trial: Trial) -> float:
        """The speed that the controller holds in this corner, over that of the pivot."""
        scenario = self._set_ups[0].on(trial.keys).scenario
        samples = sampled_line_of(scenario)
        return float(wanted_for(scenario, samples, np.ones(len(samples.stations))).min())


def _stop_entry(radius: float | None, found: Bracket) -> Entry:
    turn = (found.failed and found.failed.trial.name) or None
    return {
        "radius": radius,
        "speed": found.limit or 0.0,
        "right_angle": None,
        "stopping_distance": None,
        **failure_data(found.failed),
        "turn": turn,
    }


def _limit_of(stop: Entry) -> tuple[float, str]:
    return stop["speed"], "stop" if stop["in_stop"] else "drive" if stop["failure"] else "search"


def _usable(radius: float | None, limits: list[tuple[float, str]]) -> Entry:
    speed, cause = min(limits, key=lambda limit: limit[0])
    return {"radius": radius, "speed": float(at_most(max(speed, 0.0))), "limited_by": cause}
