"""A train that has to slow down slips less, so its trailers cut a corner more."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from ...scenario.schema.root import Scenario, wanted_speed
from ...scenario.schema.schedule import lowest
from ..safety.course import Course
from ..safety.drives import Drive, drive, least_clearance
from ..safety.faults import Fault
from ..safety.load_cases import AS_PLANNED, LoadCase
from ..safety.narrow_places import narrow_faults

NEAR = 0.5  # m beyond the clearance; a train with more room is not driven again


def crawling_faults(scenario: Scenario, course: Course, drives: Sequence[Drive]) -> list[Fault]:
    """Where it lacks clearance at `crawl_speed`, although these drives have it everywhere."""
    safety = scenario.safety
    spare = least_clearance(drives) - safety.clearance
    fastest = max(float(abs(one.lap["speed"][:, 0]).max()) for one in drives)
    follows_route = course.length < math.inf and scenario.controller.type != "forces"
    if not (follows_route and 0 < spare < NEAR and 0 < 2 * safety.crawl_speed < fastest):
        return []
    speed = math.copysign(safety.crawl_speed, lowest(wanted_speed(scenario)) or 1.0)
    start = replace(scenario.start, speed=0.0)
    slow = replace(scenario, speed=speed, start=start, battery=None)
    load = LoadCase(f"{AS_PLANNED}, at {safety.crawl_speed:g} m/s", slow)
    return [*narrow_faults(drive(load, course, None, exact_within=safety.clearance + NEAR))]
