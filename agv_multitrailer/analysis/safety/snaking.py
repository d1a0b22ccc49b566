"""The speed from which a train's sway grows by itself, found by disturbing straight drives."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...control.sampled_line import SampledLine
from ...control.speed_limits import gradients_under_train
from ...scenario.load import load_without_warnings
from ...scenario.schema.relief import Ramp
from ...scenario.schema.root import MAX_STEPS, Scenario
from ...scenario.schema.schedule import lowest
from ...scenario.tour.makeup import Makeup, with_makeup
from ...scenario.tour.stretches import planned_stretches
from ...scenario.train import unit_names
from ...scenario.turning import train_length
from ...simulation.engine import Engine
from ...simulation.readout.view import COMPLETED
from ..limits.trials import Data, boundary
from .load_cases import LoadCase, unchanging
from .steady_trains import steady_trains

SLOWEST, FIRST_TRIED, FASTEST = 0.1, 0.6, 15.0  # m/s
STIFF = {"wheel_stiffness": 1e9}
SCAN_RATIO = 1.25
LEVEL = 0.002  # m/m
DISTURBANCE = 5e-4  # rad; small, since a long train amplifies it even while it is stable
NOISE, WIDE_SWAY = 2e-6, 0.02  # rad from side to side; the first is above a servo's dead band
SHORTEST_TRIAL, TRAIN_LENGTHS = 20.0, 5.0  # s, and how far it drives beyond that


Stations = NDArray[np.bool_]  # which of a sampled line's


class Snaking(NamedTuple):
    speed: float  # the highest found at which sway still dies away
    unit: str  # that swings widest just above it


def snaking_onset(scenario: Scenario, fastest: float = FASTEST) -> Snaking | None:
    """The lowest of all its load cases, up and down its floor's slope and long ramps."""
    ramps = [ramp for ramp in scenario.floor.relief if isinstance(ramp, Ramp)]
    long = max((abs(r.slope) for r in ramps if r.length >= train_length(scenario)), default=0.0)
    slope = math.hypot(*scenario.floor.slope)
    gradients = {-slope - long, -slope, slope, slope + long}
    return _onset(_trains(scenario, None, gradients), fastest)


def snaking_along(
    scenario: Scenario,
    loads: list[LoadCase],
    samples: SampledLine,
    speed: float,
    others: Iterable[Makeup] = (),
) -> list[tuple[Snaking, Stations]]:
    """The onsets below this speed, each with the stations where it holds.

    A tour's trains are those planned, each on its own stretches; `others` count everywhere.
    """
    if not scenario.stops:
        return _snaking_of_one(scenario, loads, samples, speed)
    places = {makeup: np.ones(len(samples.stations), bool) for makeup in others}
    perimeter = float(samples.stations[-1]) if samples.is_closed else math.inf
    for makeup, _, first, last, is_reverse in planned_stretches(scenario):
        ahead = samples.stations - min(first, last) + samples.spacing
        is_on = (ahead % perimeter if samples.is_closed else abs(ahead)) <= abs(
            last - first
        ) + 2 * samples.spacing
        places[makeup] = places.get(makeup, False) | (
            is_on & (not is_reverse) & ((ahead >= 0) | samples.is_closed)
        )
    found = []
    for makeup, is_on in places.items():
        cases = [load._replace(scenario=with_makeup(load.scenario, makeup)) for load in loads]
        names = dict(zip(unit_names(cases[0].scenario)[2:], makeup.names, strict=True))
        for onset, stations in _snaking_of_one(
            cases[0].scenario, cases, samples, speed * is_on.any()
        ):
            found.append((onset._replace(unit=names[onset.unit]), stations & is_on))
    return found


def _snaking_of_one(
    scenario: Scenario, loads: list[LoadCase], samples: SampledLine, speed: float
) -> list[tuple[Snaking, Stations]]:
    """A ramp has an onset of its own."""
    slope, ramps = math.hypot(*scenario.floor.slope), gradients_under_train(scenario, samples)
    stretches = [
        ({-slope, slope}, np.ones(len(ramps), bool)),
        ({slope + float(ramps.max())}, ramps > LEVEL),
        ({-slope + float(ramps.min())}, ramps < -LEVEL),
    ]
    found = []
    for gradients, stations in stretches:
        if stations.any() and speed > SLOWEST:
            onset = None
            # A load that changes in a trial would jog the train, as if sway grew.
            for train in _trains(scenario, unchanging(loads), gradients):
                if _sways(train, fastest := onset.speed if onset else speed):  # seldom
                    onset = _onset([train], fastest) or onset
            found += [(onset, stations)] if onset else []
    return found


def swaying_unit(load: LoadCase, gradient: float, speed: float) -> str | None:
    """The unit that swings widest, if sway grows at this speed on this gradient."""
    return _swaying_unit(_trains(load.scenario, [load], {gradient}), speed)


def _onset(trains: list[Data], fastest: float) -> Snaking | None:
    """Searched from below; None if there is none that slow."""
    good = SLOWEST
    while good < fastest:
        speed = min(max(FIRST_TRIED, SCAN_RATIO * good), fastest)
        if unit := _swaying_unit(trains, speed):
            onset = boundary(lambda tried: not _swaying_unit(trains, tried), good, speed)
            return Snaking(onset, unit)
        good = speed
    return None


def _trains(scenario: Scenario, loads: list[LoadCase] | None, gradients: set[float]) -> list[Data]:
    """With ample grip, since small sway does not depend on it."""
    floor = {"friction": 1.0, "rolling_resistance": lowest(scenario.floor.rolling_resistance)}
    return [
        {**train, "battery": None, "floor": floor | {"slope": [min(max(slope, -1), 1), 0]}}
        for case in steady_trains(scenario, loads)
        if case["trailers"]
        for train in _variants(case)
        for slope in sorted(gradients)
    ]


def _variants(case: Data) -> list[Data]:
    """Springs may raise the onset as well as lower it, and play hides small sway: drop each."""
    tractor, *trailers = (
        {key: value for key, value in unit.items() if key != "steering_play"}
        for unit in (case["tractor"], *case["trailers"])
    )
    tight = {**case, "tractor": tractor, "trailers": trailers}
    stiff = {**tight, "trailers": [trailer | STIFF for trailer in trailers]}
    return [tight, stiff, case] if _play(case) else [tight, stiff]


def _play(data: Data) -> float:
    return max(unit.get("steering_play") or 0.0 for unit in (data["tractor"], *data["trailers"]))


def _swaying_unit(trains: list[Data], speed: float) -> str | None:
    return next(filter(None, (_sways(data, speed) for data in trains)), None)


def _sways(data: Data, speed: float) -> str | None:
    """The unit whose hitch swings widest, if the swing is no smaller in the last quarter."""
    drive = {**data, "start": {"speed": speed}, "speed": speed}
    drive |= {"path": {"type": "line"}, "record_every": MAX_STEPS}
    scenario = load_without_warnings(drive)
    duration = SHORTEST_TRIAL + TRAIN_LENGTHS * train_length(scenario) / speed
    engine = Engine(replace(scenario, duration=duration), keep_trace=False)
    engine.misalign_trailers(DISTURBANCE)
    engine.drive_to_end()
    log = engine.log.whole()
    angles, share = np.diff(log["yaw"][:, 1:]), log["t"] / max(engine.time, 1e-9)
    if not angles.size:  # a lone tractor has no hitch
        return None
    if engine.outcome != COMPLETED:  # by sway, unless it cannot drive straight at all
        swings = np.ptp(angles, axis=0)
        grows = swings.max() > WIDE_SWAY
    else:
        before = np.ptp(angles[(share > 0.5) & (share <= 0.75)], axis=0).max()
        swings = np.ptp(angles[share > 0.75], axis=0)
        # Within its play a wheel may shuttle for ever.
        grows = swings.max() > min(max(before, NOISE), WIDE_SWAY) + 4 * _play(data)
    return engine.links[2 + int(swings.argmax())].unit if grows else None
