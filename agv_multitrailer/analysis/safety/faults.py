"""Findings with the stretch of the route that they belong to, so that each place is listed once."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..findings import FAILURE, Finding
from .drives import Drive
from .stops.lane import Stop

Entries = NDArray[np.intp]

EVERYWHERE = 1e9  # m of reach: one finding does for all places


@dataclass(frozen=True, eq=False)
class Fault:
    finding: Finding
    drive: Drive
    entries: Entries  # of the drive's log
    body: int = 0
    reach: float = 2.5  # m around that body's stations which count as the same place
    family: str = ""  # kinds that are one trouble at several degrees; else its kind
    degree: float = 0.0
    stop: Stop | None = None
    onset: float | None = None  # the station at which it begins, if only that is its place

    @property
    def fails(self) -> bool:
        return self.finding.severity == FAILURE

    @property
    def span(self) -> tuple[float, float]:
        """The pivot's least and greatest station."""
        stations = self.drive.log["station"][self.entries]
        return float(stations.min()), float(stations.max())

    @property
    def place(self) -> tuple[float, float]:
        if self.onset is not None:
            return self.onset - self.reach, self.onset + self.reach
        (low, high), shift = self.span, self.drive.behind[self.body]
        return low + shift - self.reach, high + shift + self.reach


def fault_at(
    drive: Drive, entries: Iterable[int | np.intp], body: int, *words: str, reach: float = 2.5
) -> Fault:
    """At the first of the entries. The words are its severity, kind, text and cure."""
    log, indices, (severity, kind, text, cure) = drive.log, np.array([*entries], np.intp), words
    x, y = (float(log[axis][indices[0], body]) for axis in "xy")
    unit, time = drive.engine.links[body].unit, float(log["t"][indices[0]])
    return Fault(Finding(severity, kind, text, cure, unit, time, x, y), drive, indices, body, reach)


def runs_of(holds: NDArray[np.bool_]) -> list[Entries]:
    """The unbroken stretches of entries for which something holds."""
    entries = np.flatnonzero(holds)
    return np.split(entries, 1 + np.flatnonzero(np.diff(entries) > 1)) if len(entries) else []


def by_place(faults: Iterable[Fault]) -> list[list[Fault]]:
    """Those of one family at one place, the gravest first; of equals, that given first."""
    families: dict[str, list[Fault]] = {}
    for fault in faults:
        families.setdefault(fault.family or fault.finding.kind, []).append(fault)
    return [
        sorted((members[i] for i in sorted(group)), key=lambda f: (not f.fails, -f.degree))
        for members in families.values()
        for group in _overlapping([f.place for f in members], members[0].drive.course.perimeter)
    ]


def _overlapping(spans: list[tuple[float, float]], perimeter: float) -> list[list[int]]:
    if perimeter < math.inf:
        spans = [(low % perimeter, low % perimeter + high - low) for low, high in spans]
    groups, lows, end = list[list[int]](), list[float](), -math.inf
    for index in sorted(range(len(spans)), key=spans.__getitem__):
        if spans[index][0] > end:
            groups.append([])
            lows.append(spans[index][0])
        groups[-1].append(index)
        end = max(end, spans[index][1])
    while len(groups) > 1 and lows.pop(0) + perimeter <= end:
        groups[-1] += groups.pop(0)
    return groups
