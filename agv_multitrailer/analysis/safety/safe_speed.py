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
from .speed_search import SpeedSearch

SNAKING_SHARE = 0.9  # of the snaking speed
MOST_ROUNDS = 25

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
    """For the declared loads, unless others are given."""
    trial = at_safe_speed(scenario)
    loads = [
        LoadCase(name, at_safe_speed(case)) for name, case in loads or declared_loads(scenario)
    ]
    course = course_of(trial)
    search, fastest = SpeedSearch(trial, course), trial.safety.top_speed / SNAKING_SHARE
    onsets = snaking_along(trial, loads, course.samples, fastest)
    for onset, stations in onsets:
        search.limit(np.where(stations, SNAKING_SHARE * onset.speed, math.inf))
    # What changes over time happens at another place with each speed, so it cannot be fitted to.
    held = [load for load in loads if not load.name.startswith(AS_PLANNED)] or loads[:1]
    for number, load in enumerate(held):
        show = part_of(tick, 0.6 * number / len(held), 0.6 * (number + 1) / len(held))
        search.fit_to_stops(search.fit_to_drive(load, may_rise=number == 0), show)
    for round_ in range(MOST_ROUNDS):
        show, speeds = part_of(tick, 1 - 0.4 / 4**round_, 1 - 0.1 / 4**round_), search.speeds()
        evidence = gather(loads, course, speeds, show, goes_on=False, onsets=onsets)
        if not search.mend(evidence.failures):
            break
    return SafeSpeed(trial, course, speeds, search.lowest_own(), evidence)
