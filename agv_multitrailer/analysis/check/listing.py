"""Turns the faults of many drives and stops into one finding for each place."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...scenario.turning import train_length
from ...simulation.engine import Engine
from ...simulation.rows import Array
from ..findings import FAILURE, Finding
from ..safety.course import course_of
from ..safety.drives import Drive
from ..safety.faults import Fault, by_place
from ..safety.load_cases import AS_PLANNED
from ..safety.narrow_places import CLEARANCE, CONTACT, is_narrow_place, narrow_faults, surroundings

WORTH_SAYING = 5.0  # m over which a trouble lasts


class Listed(NamedTuple):
    finding: Finding
    fault: Fault | None = None  # the one that it tells of


def listed(faults: Iterable[Fault]) -> list[Listed]:
    faults = [*faults]
    contacts = [fault for fault in faults if fault.family == CONTACT]
    groups = by_place(fault for fault in faults if not _adds_nothing(fault, contacts))
    findings = [group[0].finding for group in groups]
    if any(is_narrow_place(group[0]) for group in groups):
        from .clearances import Obstacles  # only maps need shapely

        obstacles = Obstacles(groups[0][0].drive.engine.scenario)
        findings = [obstacles.finding(g) if is_narrow_place(g[0]) else g[0].finding for g in groups]
    entries = [Listed(_told(f, group), group[0]) for f, group in zip(findings, groups, strict=True)]
    return in_route_order(entries)


def narrow_findings(run: Engine) -> list[Finding]:
    """Of a plain run, all of which counts."""
    if run.log.whole()["clearance"].min() >= max(run.scenario.safety.clearance, 1e-9):
        return []
    drive = Drive(AS_PLANNED, run, replace(course_of(run.scenario), run_in=0.0))
    return [entry.finding for entry in listed(narrow_faults(drive))]


def in_route_order(entries: Iterable[Listed]) -> list[Listed]:
    """Failures, then warnings; of each, those in driving before those in stops."""

    def rank(entry: Listed) -> tuple[bool, bool, float]:
        is_stop = bool(entry.fault and entry.fault.stop)
        return entry.finding.severity != FAILURE, is_stop, _progress(entry)

    return sorted(entries, key=rank)


def _progress(entry: Listed) -> float:
    if not (fault := entry.fault):
        return math.inf
    course = fault.drive.course
    return max(course.way * (_station(fault) - course.start), 0.0) % course.perimeter


def _adds_nothing(fault: Fault, contacts: list[Fault]) -> bool:
    """A near miss or a stop's collision, where some drive or lap has a collision itself."""
    if fault.finding.kind not in (CLEARANCE, "emergency_collision"):
        return False
    reach = train_length(fault.drive.engine.scenario) if fault.stop else 0.0
    station, perimeter = _station(fault), fault.drive.course.perimeter
    return any(
        (station - low + reach) % perimeter <= high - low + 2 * reach
        for low, high in map(surroundings, contacts)
    )


def _station(fault: Fault) -> float:
    return float(fault.drive.log["station"][fault.entries[0]] + fault.drive.behind[fault.body])


def _extent(stations: Array, perimeter: float) -> float:
    if perimeter == math.inf:
        return float(np.ptp(stations))
    around = np.sort(np.remainder(stations, perimeter))
    return perimeter - float(np.diff(around, append=around[0] + perimeter).max())


def _told(finding: Finding, group: list[Fault]) -> Finding:
    """With how far it goes on, and the load case."""
    first, text = group[0], finding.text
    if first.fails and (first.stop or finding.kind == CLEARANCE):
        stations = [
            fault.drive.log["station"][fault.entries] + fault.drive.behind[fault.body]
            for fault in group
            if fault.fails
        ]
        length = _extent(np.concatenate(stations), first.drive.course.perimeter)
        trouble = "Stops fail" if first.stop else "Clearance is lacking"
        text += f" {trouble} along {length:.0f} m of the route." * (length >= WORTH_SAYING)
    if not first.drive.name.startswith(AS_PLANNED):
        text += f" Load case: {first.drive.name}."
    return replace(finding, text=text, drive=first.drive.name)
