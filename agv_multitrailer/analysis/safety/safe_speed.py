"""The fastest speed at each place of a route that passes. See docs/safety.md."""

from __future__ import annotations

import logging
import math
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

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
LOWEST_CEILING = 0.5  # m/s; each other one is twice the last
CURED_BY_A_LOWER_TOP = ("rated_pull", "battery_empty")

logger = logging.getLogger(__name__)


class SafeSpeed(NamedTuple):
    scenario: Scenario  # that drives at it
    course: Course
    speeds: Array  # at each station of the course's samples
    lowest_own: float  # see `SpeedSearch`
    evidence: Evidence  # at those speeds; with failures if no speed is safe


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
    rungs = max(math.ceil(math.log2(top / LOWEST_CEILING) - 1e-9), 0)
    highest, *lower = (LOWEST_CEILING * 2**rung for rung in range(rungs, -1, -1))
    found = search_under(highest, scenario, loads, part_of(tick, 0, 0.8))
    for ceiling in lower:
        if _may_be_beaten(found, ceiling):
            other = search_under(ceiling, scenario, loads, part_of(tick, 0.8, 1))
            found = min(found, other, key=_rank)
    return found


def _rank(found: SafeSpeed) -> tuple[bool, float]:
    return bool(found.evidence.failures), found.evidence.drives[0].lap_time


def _may_be_beaten(found: SafeSpeed, ceiling: float) -> bool:
    if failures := found.evidence.failures:
        return all(speed_may_cure(f) or f.finding.kind in CURED_BY_A_LOWER_TOP for f in failures)
    quickest = (found.course.goal - found.course.run_in) / ceiling
    return found.lowest_own < ceiling and _rank(found)[1] > quickest


def search_under(
    ceiling: float, scenario: Scenario, loads: list[LoadCase], tick: Tick
) -> SafeSpeed:
    """The search drives at up to `ceiling`; its result keeps to the top speed too."""
    trial, cases = _with_top(ceiling, scenario, loads)
    course = course_of(trial)
    search = SpeedSearch(trial, course)
    onsets = snaking_along(trial, cases, course.samples, ceiling / SNAKING_SHARE)
    for onset, stations in onsets:
        search.limit(np.where(stations, SNAKING_SHARE * onset.speed, math.inf))
    # What changes over time happens at another place with each speed, so it cannot be fitted to.
    held = [load for load in cases if not load.name.startswith(AS_PLANNED)] or cases[:1]
    for number, load in enumerate(held):
        show = part_of(tick, 0.6 * number / len(held), 0.6 * (number + 1) / len(held))
        search.fit_to_stops(search.fit_to_drive(load, may_rise=number == 0), show)

    def proved(tick: Tick) -> SafeSpeed:
        for round_ in range(MOST_ROUNDS):
            show, speeds = part_of(tick, 1 - 4.0**-round_, 1 - 4.0**-round_ / 4), search.speeds()
            evidence = gather(cases, course, speeds, show, goes_on=False, onsets=onsets)
            if not search.mend(evidence.failures):
                break
        return SafeSpeed(trial, course, speeds, search.lowest_own(), evidence)

    found, top = proved(part_of(tick, 0.6, 0.9)), scenario.safety.top_speed
    if top >= ceiling:
        return found
    trial, cases = _with_top(top, scenario, loads)
    course = course_of(trial)
    search.keep_below(top)
    return proved(part_of(tick, 0.9, 1))


def _with_top(
    top: float, scenario: Scenario, loads: list[LoadCase]
) -> tuple[Scenario, list[LoadCase]]:
    def trial(one: Scenario) -> Scenario:
        return at_safe_speed(replace(one, safety=replace(one.safety, top_speed=top)))

    return trial(scenario), [LoadCase(name, trial(case)) for name, case in loads]
