"""All the drives and stops on which a verdict rests."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ...control.speed_limits import drivable, posted_limits
from ...scenario.tour.stretches import planned_trains
from ...scenario.turning import train_length
from ...simulation.rows import Array
from ...simulation.tour.state import StageStart
from ..progress import Tick, ignore, part_of
from .course import Course
from .crawling import crawling_faults
from .drive_faults import drive_faults, snaking_faults
from .drives import ENDING_EVENTS, Drive, drive
from .faults import Fault
from .load_cases import LoadCase, with_other_noise
from .narrow_places import is_narrow_place, narrow_faults
from .snaking import Snaking, Stations, snaking_along
from .stops.emergency_stops import stops_along
from .stops.lane import Stop
from .stops.stop_faults import stop_faults

CRAWLING = "crawling where it failed"
MOST_RESTARTS, RESTLESS_REPEATS = 30, 3
RUN_UP = 3.0  # m before and after a place that is crawled through


@dataclass
class Evidence:
    drives: list[Drive] = field(default_factory=list)
    stops: dict[Drive, list[Stop]] = field(default_factory=dict)  # from the part that counts
    faults: list[Fault] = field(default_factory=list)

    @property
    def failures(self) -> list[Fault]:
        return [fault for fault in self.faults if fault.fails]


def gather(
    loads: list[LoadCase],
    course: Course,
    limits: Array | None,
    tick: Tick = ignore,
    goes_on: bool = True,
    onsets: list[tuple[Snaking, Stations]] | None = None,
) -> Evidence:
    """Drives each load under these speed limits, with stops all along, and at a crawl.

    With `goes_on`, a place that ends a drive is crawled through in a further one, to see the rest.
    `onsets` are those of `snaking_along`, if they are known already.
    """
    evidence = Evidence()
    for number, load in enumerate(loads):
        show, since = part_of(tick, number / len(loads), (number + 1) / len(loads)), -math.inf
        for one in _drives(load, course, limits, MOST_RESTARTS if goes_on else 0):
            stops, farthest = [], float(course.progress(one.log).max())
            for progress, stop in stops_along(one, since):
                stops.append(stop)
                show(progress / min(course.goal, max(farthest, 1e-9)))
            since = farthest
            evidence.drives.append(one)
            evidence.stops[one] = [stop for stop in stops if one.is_settled[stop.entry]]
            in_driving = [*drive_faults(one)]
            evidence.faults += [*in_driving, *narrow_faults(one), *stop_faults(one, stops)]
        if one.is_restless and not any(fault.fails for fault in in_driving):
            _repeat_until_it_fails(evidence, load, course, limits)
        if not any(map(is_narrow_place, evidence.failures)):
            evidence.faults += crawling_faults(load, one)
    planned = [makeup for makeup, _ in planned_trains(loads[0].scenario)]
    driven = {stage.makeup for one in evidence.drives for stage in _moving_stages(one)}
    if (others := driven - {*planned}) or onsets is None:
        fastest = max(float(one.fastest_speeds.max()) for one in evidence.drives)
        onsets = snaking_along(loads[0].scenario, loads, course.samples, fastest, others)
    evidence.faults += [fault for one in evidence.drives for fault in snaking_faults(one, onsets)]
    return evidence


def _moving_stages(one: Drive) -> list[StageStart]:
    numbers = np.unique(one.log["stage"][one.log["speed_reference"] != 0]).astype(int)
    return [one.engine.stages[number] for number in numbers]


def _repeat_until_it_fails(
    evidence: Evidence, load: LoadCase, course: Course, limits: Array | None
) -> None:
    for other in with_other_noise(load, RESTLESS_REPEATS):
        again = drive(other, course, limits)
        if failures := [fault for fault in drive_faults(again) if fault.fails]:
            evidence.drives.append(again)
            evidence.stops[again] = []
            evidence.faults += failures
            return


def _drives(load: LoadCase, course: Course, limits: Array | None, restarts: int) -> Iterator[Drive]:
    scenario, samples = load.scenario, course.samples
    yield (last := drive(load, course, limits))
    crawl, length = scenario.safety.crawl_speed, train_length(scenario)
    for _ in range(restarts):
        if last.engine.outcome not in ENDING_EVENTS or scenario.controller.type == "forces":
            return
        reached = float(course.progress(last.log).max())
        limits = (posted_limits(scenario, samples) if limits is None else limits).copy()
        around = np.arange(-length - RUN_UP, length + RUN_UP, samples.spacing / 2)
        stations = samples.index_of(last.log["station"][-1] + around)
        limits[stations] = limits[stations].clip(max=crawl)
        limits = drivable(scenario, samples, limits)
        last = drive(load._replace(name=f"{load.name}, {CRAWLING}"), course, limits)
        if course.progress(last.log).max() < reached + RUN_UP and not last.is_complete:
            return
        yield last
