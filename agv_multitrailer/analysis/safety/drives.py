"""Disturbed drives of a whole course."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...scenario.defaults.controller import is_assumed
from ...scenario.defaults.root import ample_time, time_at_stops
from ...scenario.schema.root import MAX_STEPS, Scenario, wanted_speed
from ...scenario.schema.schedule import highest, largest_size, lowest, only_reverses
from ...scenario.tour.halts import itinerary_of
from ...simulation.engine import Engine
from ...simulation.log import Log
from ...simulation.readout.duty import DriveDuty
from ...simulation.readout.view import RUNNING
from ...simulation.rows import Array
from .course import Course
from .load_cases import LoadCase

ENDING_EVENTS = ("capsize", "jackknife", "guide_lost", "hitch_limit", "coupling_failed")
RUN_ON, RUN_ON_TIME = 2.0, 3.0  # m and s beyond a flying lap: the lane of its last stops
STRAYING, SLIPPING = 0.075, 0.05  # of the guide sensor's range to a side, and a skid margin
STALL_TIME, STALL_WAY = 60.0, 0.05  # s and m


@dataclass(frozen=True, eq=False)
class Drive:
    name: str
    engine: Engine  # finished
    course: Course
    is_flying: bool = False
    duty: DriveDuty | None = None  # of the part that counts

    @cached_property
    def log(self) -> Log:
        return self.engine.log.whole()

    @cached_property
    def is_settled(self) -> NDArray[np.bool_]:
        """For each entry, whether it counts: on a loop, how the train set out does not."""
        is_past = self.course.progress(self.log) >= self.course.run_in - 0.5
        if self.is_flying:
            return is_past if self.is_complete else np.ones(len(self.log), bool)
        return np.full(len(self.log), not self.course.run_in)

    @cached_property
    def is_complete(self) -> bool:
        run = self.engine
        if self.course.length == math.inf:
            has_halted = run.itinerary.halt(run.next_halt) is None
            return has_halted and run.outcome not in ENDING_EVENTS
        if self.course.is_tour and not self.is_flying:
            return run.has_arrived
        goal = self.course.goal - (0 if self.is_flying else self.course.run_in)
        return bool(self.course.progress(self.log).max() >= goal - 0.2)

    @cached_property
    def may_be_faster(self) -> bool:
        """A real train may gather speed sooner than at an acceleration that we have assumed."""
        scenario = self.engine.scenario
        return scenario.controller.type != "forces" and is_assumed(scenario, "max_acceleration")

    @property
    def fastest_speeds(self) -> Array:
        """For each entry, the pivot's speed; or that asked for, if it may be that fast by then."""
        speeds = self.log["speed"][:, 0]
        return np.maximum(speeds, self.log["speed_reference"]) if self.may_be_faster else speeds

    @property
    def is_restless(self) -> bool:
        """So near a skid, or so far off the line, that other noise may end it differently."""
        half_range = self.engine.scenario.sensors.guide_width / 2
        strays = self.log["guide_error"].max() > STRAYING * half_range
        return bool(strays or self.log["skid_margin"].min() < SLIPPING)

    @property
    def lap(self) -> Log:
        """The part that counts."""
        return Log(self.log.rows[self.is_settled])

    @property
    def lap_time(self) -> float:
        """Of the part that counts; inf if it did not get round."""
        if not (self.is_flying and self.is_complete):
            return float(self.log["t"][-1]) if self.is_complete else math.inf
        ends, progress = [self.course.run_in, self.course.goal], self.course.progress(self.log)
        return float(np.ptp(np.interp(ends, np.maximum.accumulate(progress), self.log["t"])))

    @cached_property
    def behind(self) -> Array:
        """For each body, its station less the pivot's."""
        places = self.log["x"][0] + 1j * self.log["y"][0]
        gaps = abs(np.diff(places, prepend=places[0]))
        if self.engine.scenario.parked:
            pairs = pairwise(self.engine.links)
            gaps = np.array([0.0, *(ahead.hitch_offset + link.length for ahead, link in pairs)])
        return -self.course.samples.direction * np.cumsum(gaps)


def least_clearance(drives: Iterable[Drive]) -> float:
    """Of any body, in the parts that count."""
    return min(float(one.lap["clearance"].min()) for one in drives)


def drive(
    load: LoadCase,
    course: Course,
    limits: Array | None,
    model: str = "multibody",
    exact_within: float = math.inf,
) -> Drive:
    """On through all but ENDING_EVENTS, to the end of the line or of a flying lap.

    Clearances beyond `exact_within` are rough.
    """
    trial = replace(_as_trial(load.scenario, course, limits), model=model)
    engine = Engine(trial, limits, keep_trace=False, log_cells=math.inf, is_disturbed=True)
    engine.ignore_clearance_beyond(exact_within)
    if not course.run_in:
        _drive_to(engine, course, math.inf)
        engine.finish()
        return Drive(load.name, engine, course, duty=engine.drive_duty())
    _drive_to(engine, course, course.run_in)
    before = engine.drive_duty()
    _drive_to(engine, course, course.goal)
    after, top = engine.drive_duty(), largest_size(wanted_speed(trial))
    _drive_to(engine, course, course.goal + RUN_ON + RUN_ON_TIME * top)
    engine.finish()
    return Drive(load.name, engine, course, True, before and after and after.since(before))


def _drive_to(engine: Engine, course: Course, progress: float) -> None:
    """Or until it has stalled."""
    since = (engine.time, engine.distance)
    while engine.outcome == RUNNING:
        left = progress - course.way * (engine.station - course.start)
        if engine.distance > since[1] + STALL_WAY or not engine.speed_reference:
            since = (engine.time, engine.distance)
        if left <= 0 or engine.time > since[0] + STALL_TIME:
            break
        engine.drive_on(engine.distance + left + 0.01)


def _as_trial(scenario: Scenario, course: Course, limits: Array | None) -> Scenario:
    trial = replace(scenario, stop_on=ENDING_EVENTS, stop_at_end=False, record_every=MAX_STEPS)
    if course.length == math.inf and course.is_tour:
        way = abs(itinerary_of(scenario).halts[-1].station - course.start)
        return replace(
            trial, duration=max(scenario.duration, ample_time(scenario, [(way, math.inf)]))
        )
    if course.length == math.inf or scenario.controller.type == "forces":
        return trial
    speed, battery = wanted_speed(scenario), scenario.battery
    if course.run_in:  # lap after lap, a time in a table may fall on any place
        speed = lowest(speed) if only_reverses(speed) else highest(speed)
        laps = (course.goal + RUN_ON + RUN_ON_TIME * abs(speed)) / course.length
        battery = battery and replace(battery, capacity=laps * battery.capacity)
    trial = replace(trial, speed=speed, battery=battery, stop_at_end=not course.run_in)
    slowest = float((course.samples.speed_limits if limits is None else limits).min())
    ample = ample_time(trial, [(2 * course.goal + RUN_ON, max(slowest / 2, 1e-3))])
    ample += time_at_stops(scenario) * math.ceil(course.goal / course.perimeter)
    return replace(trial, duration=max(ample, scenario.duration))
