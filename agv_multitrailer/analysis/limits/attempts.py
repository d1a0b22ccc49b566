"""One drive of a short course, judged as `check` judges it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from ...scenario.schema.root import MAX_STEPS
from ..assumptions import assumed_drive
from ..findings import FAILURE
from ..safety.course import course_of
from ..safety.drive_faults import drive_faults
from ..safety.drives import Drive, drive
from ..safety.faults import Fault, fault_at
from ..safety.load_cases import LoadCase
from ..safety.snaking import swaying_unit
from ..safety.stops.emergency_stops import CALM_SPACING, CLOSE_SPACING, Stopper
from ..safety.stops.lane import Stop
from ..safety.stops.stop_faults import stop_faults
from .own_train import SetUp

# On the speed of stops and sway, since another route is stopped at other places. With more at the
# worst place known, its neighbours seldom need another search.
RESERVE, WORST_RESERVE = 1.003, 1.008
NEARBY = (-0.2, 0.0, 0.2)  # m from a stop that failed
BETWEEN = (-0.6, -0.45, -0.3, -0.15, 0.15, 0.3, 0.45, 0.6)  # m from the worst that did not
NEAR_FAILURE = 0.4  # of its strain, from which those are tried
TWO_STOPS = 2 * CALM_SPACING  # m; they are askew to each side in turn
MOST_FAILED_STOPS = 12  # in which to look for the worst
GENERAL = ("unfinished", "runaway")  # faults for which a course has its own rule


class Shortfall(NamedTuple):
    """How a drive fails its course without any event."""

    what: str  # the train does
    cure: str
    entry: int = -1  # of the log


LACKS_PULL = Shortfall("lacks the pull", "Tow less, or give it more drive force or grip.")


class Trial(NamedTuple):
    keys: dict[str, Any]  # for `SetUp.on`; the drive lasts for its `duration`
    stretch: Callable[[Drive], tuple[float, float]]  # the progress between which it is stopped
    shortfall: Callable[[Drive], Shortfall | None]
    gradients: tuple[float, ...] = ()  # on which it must not snake
    fails_on_jolt: bool = False
    is_steady: bool = False  # one place of the stretch is like another, but for the disturbance
    name: str = ""  # among several of one course


class Place(NamedTuple):
    before_end: float | None  # m of the stretch, whose run-up may change; None is its middle
    side: int  # to which the trailers are askew


class Look(NamedTuple):
    """What an attempt tries beside the drive itself."""

    sway: bool = False
    stops: bool = False
    near: Place | None = None  # only the stops there


@dataclass(frozen=True, eq=False)
class Attempt:
    severity: float
    trial: Trial
    drive: Drive
    faults: list[Fault]  # its failures; the first is the one to name
    look: Look  # the least that shows that one again
    stops: list[Stop]

    @property
    def passes(self) -> bool:
        return not self.faults


def attempt(set_up: SetUp, trial: Trial, severity: float, look: Look) -> Attempt:
    load = set_up.on(trial.keys | {"record_every": MAX_STEPS})
    # As on an endless line, the drive ends with its time.
    driven = drive(load, replace(course_of(load.scenario), length=math.inf, run_in=0.0), None)
    if faults := _drive_failures(driven, trial):
        return Attempt(severity, trial, driven, faults, Look(), [])
    stops = _stops(driven, trial, look.near) if look.stops else {}
    if failed := [stop for stop in stops if stop.fails]:
        worst = max(failed, key=lambda stop: stop.strain)
        faults, look = [*stop_faults(driven, [worst])], Look(stops=True, near=stops[worst])
    elif look.sway and (faults := _snaking(load, driven, trial.gradients)):
        look = Look(sway=True)
    return Attempt(severity, trial, driven, faults, look, [*stops])


def _snaking(load: LoadCase, driven: Drive, gradients: tuple[float, ...]) -> list[Fault]:
    speeds = driven.log["speed"][:, 0]
    for gradient in gradients:
        if unit := swaying_unit(load, gradient, RESERVE * float(speeds.max())):
            body = [link.name for link in driven.engine.links].index(unit)
            text = f"The train snakes at this speed, {unit} most widely: any sway grows."
            cure = "Drive slower, tow fewer trailers, or shorten their `hitch_offset`."
            return [fault_at(driven, [speeds.argmax()], body, FAILURE, "snaking", text, cure)]
    return []


def _drive_failures(driven: Drive, trial: Trial) -> list[Fault]:
    """Events in their order; without any, what the drive falls short of."""
    faults = [
        replace(fault, finding=replace(fault.finding, severity=FAILURE))
        for fault in drive_faults(driven)
        if fault.fails or (trial.fails_on_jolt and fault.finding.kind == "jolt")
    ]
    if events := [fault for fault in faults if fault.finding.kind not in GENERAL]:
        return events
    if short := trial.shortfall(driven):
        entry, text = short.entry % len(driven.log), f"The train {short.what}."
        cure = short.cure + assumed_drive(driven.engine.scenario) * ("force" in short.cure)
        return [fault_at(driven, [entry], 0, FAILURE, short.what, text, cure)]
    return [fault for fault in faults if fault.finding.kind != "unfinished"]


def _stops(driven: Drive, trial: Trial, near: Place | None) -> dict[Stop, Place]:
    (first, last), stopper, stops = trial.stretch(driven), Stopper(driven), dict[Stop, Place]()

    def around(place: Place, offsets: tuple[float, ...], reserve: float) -> None:
        middle = (first + last) / 2 if place.before_end is None else last - place.before_end
        places = [max(middle + offset, CLOSE_SPACING) for offset in offsets]  # the first of `check`
        farthest = np.maximum.accumulate(driven.course.progress(driven.log))
        times = np.interp(places, farthest, driven.log["t"]).tolist()
        for _, progress in zip(stopper.at_times(times), places, strict=True):
            stop = stopper.stop(reserve * stopper.fastest_here(), place.side)
            stops[stop] = Place(last - progress, place.side)

    if trial.is_steady:
        for _ in stopper.at_times(_fastest_turning(driven, first, last)):
            for side in (1, -1):
                speed = (WORST_RESERVE if near else RESERVE) * stopper.fastest_here()
                stops[stopper.stop(speed, side)] = Place(None, side)
        return stops
    if near:
        around(near, NEARBY, WORST_RESERVE)
        return stops
    for progress, side in zip(stopper.places(first), cycle((1, -1))):
        stops[stopper.stop(RESERVE * stopper.fastest_here(), side)] = Place(last - progress, side)
        if progress > last or sum(stop.fails for stop in stops) >= MOST_FAILED_STOPS:
            break
    # Another route's stops may fall on a narrow peak between these.
    if (worst := max(stops, key=lambda stop: stop.strain)).strain > NEAR_FAILURE:
        around(stops[worst], BETWEEN, RESERVE)
    return stops


def _fastest_turning(driven: Drive, first: float, last: float) -> list[float]:
    """When the disturbance turns the tractor fastest each way: a stop then folds the train most."""
    times, progress = driven.log["t"], driven.course.progress(driven.log)[1:]
    rates = np.diff(driven.log["yaw"][:, 1]) / np.diff(times).clip(1e-3)
    outside = np.maximum(first - progress, progress - last).clip(0)
    entries = np.flatnonzero(outside == outside.min())
    chosen = entries[[rates[entries].argmin(), rates[entries].argmax()]]
    return [float(times[entry : entry + 2].mean()) for entry in chosen]


def rolling(speed: float, way: float) -> dict[str, Any]:
    """The keys of a drive along the x axis that is at its speed from the start."""
    keys = {"path": {"type": "line"}, "start": {"speed": speed}, "speed": speed}
    return keys | {"duration": way / speed}


def between(since: float, until: float) -> Callable[[Drive], tuple[float, float]]:
    """The stretch driven between these times."""

    def stretch(driven: Drive) -> tuple[float, float]:
        first, last = np.interp([since, until], driven.log["t"], driven.course.progress(driven.log))
        return float(first), float(last)

    return stretch


def failure_data(failed: Attempt | None) -> dict[str, Any]:
    """What fails, as the JSON files give it."""
    if failed is None:
        return {"failure": None, "failed_unit": None, "failed_load": None, "in_stop": False}
    fault = failed.faults[0]
    kind = fault.finding.kind
    names = {"emergency_stop": "does not stop", "runaway": "runs away"}
    failure = names.get(kind, kind.removeprefix("emergency_"))
    return {
        "failure": failure,
        "failed_unit": None if " " in failure else fault.finding.unit,
        "failed_load": failed.drive.name,
        "in_stop": fault.stop is not None,
    }


def keeps(speed: float) -> Callable[[Drive], Shortfall | None]:
    return lambda driven: None if driven.log["speed"][-1, 0] >= speed else LACKS_PULL
