"""The fastest speed at each place of a route that passes. See docs/safety.md."""

from __future__ import annotations

import logging
import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...control.speed_limits import LAST_CREEP, drivable
from ...scenario.schema.root import Scenario, wanted_speed
from ...scenario.schema.schedule import Safe, only_reverses
from ...simulation.engine import Engine
from ...simulation.rows import Array
from .course import Course, course_of
from .evidence import Evidence, Tick, gather, ignore, part_of
from .load_cases import AS_PLANNED, LoadCase, declared_loads
from .snaking import snaking_along
from .speed_search import SpeedSearch, speed_may_cure

SNAKING_SHARE = 0.9  # of the snaking speed
MOST_ROUNDS = 25
USUAL_CEILING, LOWEST_CEILING = 2.0, 0.5  # m/s; each other one is twice the last
CURED_BY_A_LOWER_TOP = ("rated_pull", "battery_empty")

logger = logging.getLogger(__name__)


class SafeSpeed(NamedTuple):
    scenario: Scenario  # that drives at it
    course: Course
    speeds: Array  # at each station of the course's samples
    lowest_own: float  # see `SpeedSearch`
    evidence: Evidence  # at those speeds; with failures if no speed is safe

    @property
    def planned_time(self) -> float:
        return planned_time(self.scenario, self.course, self.speeds)


def start_run(scenario: Scenario, **options: Any) -> Engine:
    """With its safe speed worked out, if it asks for that. `options` are the engine's."""
    return Engine(scenario, speed_limits_for(scenario), **options)


def speed_limits_for(scenario: Scenario, tick: Tick = ignore) -> Array | None:
    """What an engine must be handed to run this scenario."""
    if not isinstance(scenario.speed, Safe):
        return None
    found = safe_speed(scenario, tick)
    if failures := found.evidence.failures:
        first = failures[0].finding
        logger.warning("no speed is safe at (%.1f, %.1f): %s", first.x, first.y, first.text)
    return found.speeds


def at_safe_speed(scenario: Scenario) -> Scenario:
    """The same way round. The shipped controller stands in for open-loop forces."""
    controller, reverses = scenario.controller, only_reverses(wanted_speed(scenario))
    return replace(
        scenario,
        speed=-scenario.safety.top_speed if reverses else Safe(),
        controller=replace(controller, type="pid") if controller.type == "forces" else controller,
    )


def safe_speed(
    scenario: Scenario, tick: Tick = ignore, loads: list[LoadCase] | None = None
) -> SafeSpeed:
    """For the declared loads, unless others are given.

    A search ends a little differently under each ceiling. So it is made under fixed ones, and the
    best result is cut to the top speed: a higher one then has all the results of a lower one.
    """
    loads, top = loads or declared_loads(scenario), scenario.safety.top_speed
    if course_of(scenario).length == math.inf:  # its stations depend on the speed
        return search_under(top, scenario, loads, tick)
    rungs = math.ceil(math.log2(max(top, USUAL_CEILING) / LOWEST_CEILING) - 1e-9)
    highest, *lower = (LOWEST_CEILING * 2**rung for rung in range(rungs, -1, -1))
    found = search_under(highest, scenario, loads, part_of(tick, 0, 0.8))
    for ceiling in lower:
        to_beat = math.inf if found.evidence.failures else found.planned_time
        if _may_be_beaten(found, ceiling):
            rung = _Rung(ceiling, scenario, loads)
            if rung.fit(part_of(tick, 0.8, 0.9), to_beat):
                found = min(found, rung.proved(part_of(tick, 0.9, 1)), key=_rank)
    return found


def _rank(found: SafeSpeed) -> tuple[bool, float]:
    return bool(found.evidence.failures), found.planned_time


def _may_be_beaten(found: SafeSpeed, ceiling: float) -> bool:
    if failures := found.evidence.failures:
        return all(speed_may_cure(f) or f.finding.kind in CURED_BY_A_LOWER_TOP for f in failures)
    if ceiling < USUAL_CEILING:
        return False
    at_ceiling = planned_time(found.scenario, found.course, np.full_like(found.speeds, ceiling))
    return found.lowest_own < ceiling and found.planned_time > at_ceiling


def search_under(
    ceiling: float, scenario: Scenario, loads: list[LoadCase], tick: Tick
) -> SafeSpeed:
    """The search drives at up to `ceiling`; its result keeps to the top speed too."""
    rung = _Rung(ceiling, scenario, loads)
    rung.fit(part_of(tick, 0, 0.6))
    return rung.proved(part_of(tick, 0.6, 1))


class _Rung:
    """The search under one ceiling."""

    def __init__(self, ceiling: float, scenario: Scenario, loads: list[LoadCase]) -> None:
        self._scenario, self._loads = scenario, loads
        self._top = min(ceiling, scenario.safety.top_speed)
        self._trial, self._cases = _with_top(ceiling, scenario, loads)
        self._course = course_of(self._trial)
        self._search = SpeedSearch(self._trial, self._course)
        samples = self._course.samples
        self._onsets = snaking_along(self._trial, self._cases, samples, ceiling / SNAKING_SHARE)
        for onset, stations in self._onsets:
            self._search.limit(np.where(stations, SNAKING_SHARE * onset.speed, math.inf))

    def fit(self, tick: Tick, to_beat: float = math.inf) -> bool:
        """Each load can only slow it, so it gives up once it takes `to_beat` seconds."""
        search, cases = self._search, self._cases
        # What changes over time happens at another place with each speed, so cannot be fitted to.
        held = [load for load in cases if not load.name.startswith(AS_PLANNED)] or cases[:1]
        for number, load in enumerate(held):
            driven = search.fit_to_drive(load, may_rise=number == 0)
            if planned_time(self._trial, self._course, search.speeds()) >= to_beat:
                return False
            search.fit_to_stops(driven, part_of(tick, number / len(held), (number + 1) / len(held)))
            # Only now, since a faster train needs more room.
            if driven.lap["clearance"].min() < self._scenario.safety.clearance:
                search.fit_to_drive(load, crawls=True)
        return planned_time(self._trial, self._course, search.speeds()) < to_beat

    def proved(self, tick: Tick) -> SafeSpeed:
        """Cut to the top speed, judged in full, and slowed where it fails."""
        trial, cases = _with_top(self._top, self._scenario, self._loads)
        course, search = course_of(trial), self._search
        search.keep_below(self._top)
        for round_ in range(MOST_ROUNDS):
            show, speeds = part_of(tick, 1 - 4.0**-round_, 1 - 4.0**-round_ / 4), search.speeds()
            evidence = gather(cases, course, speeds, show, goes_on=False, onsets=self._onsets)
            if not search.mend(evidence.failures):
                break
        return SafeSpeed(trial, course, speeds, search.lowest_own(), evidence)


def planned_time(scenario: Scenario, course: Course, speeds: Array) -> float:
    """Of a flying lap, or of an open route from rest to rest."""
    samples, speeds = course.samples, speeds.copy()
    if not samples.is_closed:
        speeds[samples.index_of(np.array(course.start))] = LAST_CREEP
        speeds[-1 if course.way > 0 else 0] = LAST_CREEP
    return float(samples.spacing * (1 / drivable(scenario, samples, speeds)).sum())


def _with_top(
    top: float, scenario: Scenario, loads: list[LoadCase]
) -> tuple[Scenario, list[LoadCase]]:
    def trial(one: Scenario) -> Scenario:
        return at_safe_speed(replace(one, safety=replace(one.safety, top_speed=top)))

    return trial(scenario), [LoadCase(name, trial(case)) for name, case in loads]
