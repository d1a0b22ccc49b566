"""A train that has to slow down slips less, so its trailers cut a corner more."""

from __future__ import annotations

import math
from dataclasses import replace

from ...scenario.schema.root import wanted_speed
from ...scenario.schema.schedule import only_reverses
from ..findings import WARNING
from .drives import Drive, drive, least_clearance
from .faults import Fault, fault_at
from .load_cases import LoadCase
from .narrow_places import CRAWL_TOLERANCE, narrow_faults

NEAR = 0.5  # m beyond the clearance; a train with more room is not driven again


def crawling_faults(load: LoadCase, at_speed: Drive) -> list[Fault]:
    """Where a load lacks clearance at `crawl_speed`, if it comes near an obstacle at speed."""
    scenario, course, safety = load.scenario, at_speed.course, load.scenario.safety
    near = safety.clearance + NEAR
    follows_route = course.length < math.inf and scenario.controller.type != "forces"
    is_faster = abs(at_speed.lap["speed"][:, 0]).max() > CRAWL_TOLERANCE * safety.crawl_speed
    if not (follows_route and is_faster and least_clearance([at_speed]) < near):
        return []
    speed = -safety.crawl_speed if only_reverses(wanted_speed(scenario)) else safety.crawl_speed
    slow = replace(scenario, speed=speed, start=replace(scenario.start, speed=0.0), battery=None)
    name = f"{load.name}, at {safety.crawl_speed:g} m/s"
    crawl = drive(LoadCase(name, slow), course, None, exact_within=near)
    faults = [*narrow_faults(crawl, is_crawl=True)]
    if at_speed.is_complete and not crawl.is_complete:
        text = f"At {safety.crawl_speed:g} m/s the train gets no further than here."
        cure = "Keep its speed up here. The clearance of a slow train after here is not checked."
        faults.append(fault_at(crawl, [len(crawl.log) - 1], 0, WARNING, "unfinished", text, cure))
    return faults
