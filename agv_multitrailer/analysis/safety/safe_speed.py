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
from ..progress import Tick, ignore, part_of
from .course import Course, course_of
from .evidence import Evidence, gather
from .faults import Fault
from .load_cases import LoadCase, declared_loads, unchanging
from .snaking import snaking_along
from .speed_search import SpeedSearch, speed_may_cure

SNAKING_SHARE = 0.9  # of the snaking speed
FINE_ROUNDS, MOST_ROUNDS = 4, 25
USUAL_CEILING, LOW_CEILINGS = 2.0, (1.0, 0.5)  # m/s; each higher one is twice the last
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
    rungs = [_Rung(USUAL_CEILING, scenario, loads, part_of(tick, 0, 0.5))]
    while rungs[-1].ceiling < top and rungs[-1].may_be_faster:
        show = part_of(tick, 0.7 - 0.2 / len(rungs), 0.7 - 0.2 / (len(rungs) + 1))
        rungs.append(_Rung(2 * rungs[-1].ceiling, scenario, loads, show, rungs[-1]))
    fastest, *others = sorted(rungs, key=_Rung.time_at_top_speed)
    found = fastest.proved(part_of(tick, 0.7, 0.95))
    for rung in others:
        is_beaten = rung.time_at_top_speed() < found.planned_time
        if _may_pass_slower(found) if found.evidence.failures else is_beaten:
            found = min(found, rung.proved(part_of(tick, 0.95, 1)), key=_rank)
    for ceiling in LOW_CEILINGS:
        if ceiling < top and _may_pass_slower(found):
            found = min(found, search_under(ceiling, scenario, loads, ignore), key=_rank)
    return found


def _rank(found: SafeSpeed) -> tuple[bool, float]:
    return bool(found.evidence.failures), found.planned_time


def _may_pass_slower(found: SafeSpeed) -> bool:
    def is_curable(fault: Fault) -> bool:
        speed = abs(fault.drive.log["speed"][fault.entries[0], 0])
        is_fast = speed > found.scenario.safety.crawl_speed
        return fault.finding.kind in CURED_BY_A_LOWER_TOP or (is_fast and speed_may_cure(fault))

    return bool(found.evidence.failures) and all(map(is_curable, found.evidence.failures))


def search_under(
    ceiling: float, scenario: Scenario, loads: list[LoadCase], tick: Tick
) -> SafeSpeed:
    """The search drives at up to `ceiling`; its result keeps to the top speed too."""
    return _Rung(ceiling, scenario, loads, part_of(tick, 0, 0.6)).proved(part_of(tick, 0.6, 1))


class _Rung:
    """The speeds fitted under one ceiling, going on from those under a lower one."""

    def __init__(
        self,
        ceiling: float,
        scenario: Scenario,
        loads: list[LoadCase],
        tick: Tick,
        lower: _Rung | None = None,
    ) -> None:
        self.ceiling = ceiling
        trial, cases = _with_top(ceiling, scenario, loads)
        self._search: SpeedSearch = SpeedSearch(trial, course := course_of(trial))
        if lower:
            self._search.go_on_from(lower._search)
        self._onsets = snaking_along(trial, cases, course.samples, ceiling / SNAKING_SHARE)
        for onset, stations in self._onsets:
            self._search.limit(np.where(stations, SNAKING_SHARE * onset.speed, math.inf))
        self._fit(cases, tick)
        self.may_be_faster = self._search.speeds().max() > 0.999 * ceiling
        self._top = min(ceiling, scenario.safety.top_speed)
        self._trial, self._cases = _with_top(self._top, scenario, loads)
        self._course = course_of(self._trial)

    def _fit(self, cases: list[LoadCase], tick: Tick) -> None:
        # What changes over time happens at another place with each speed, so cannot be fitted to.
        held, search = unchanging(cases), self._search
        for number, load in enumerate(held):
            driven = search.fit_to_drive(load, may_rise=number == 0)
            search.fit_to_stops(driven, part_of(tick, number / len(held), (number + 1) / len(held)))
            # Only now, since a faster train needs more room, and is more restless.
            is_narrow = driven.lap["clearance"].min() < load.scenario.safety.clearance
            if is_narrow or driven.is_restless:
                driven = search.fit_to_drive(load, crawls=True)
            if driven.is_restless and driven.is_complete:
                search.fit_to_chance(load)

    def time_at_top_speed(self) -> float:
        return planned_time(self._trial, self._course, self._search.speeds().clip(max=self._top))

    def proved(self, tick: Tick) -> SafeSpeed:
        """Cut to the top speed, judged in full, and slowed where it fails."""
        cases, course, search = self._cases, self._course, self._search
        search.keep_below(self._top)
        for round_ in range(MOST_ROUNDS):
            show, speeds = part_of(tick, 1 - 4.0**-round_, 1 - 4.0**-round_ / 4), search.speeds()
            evidence = gather(cases, course, speeds, show, goes_on=False, onsets=self._onsets)
            if not search.mend(evidence.failures, widely=round_ >= FINE_ROUNDS):
                break
        return SafeSpeed(self._trial, course, speeds, search.lowest_own(), evidence)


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
