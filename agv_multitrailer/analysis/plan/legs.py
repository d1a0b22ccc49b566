"""A scenario's line as dense legs with their pins, and such legs as a scenario's path."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial import cKDTree

from ...output.table import csv_lines
from ...scenario.guide_line import Piece
from ...scenario.schema.root import Scenario
from ...scenario.tour.halts import itinerary_of
from ...simulation.rows import Array
from ..envelope import Places, xy
from ..safety.course import Course, course_of
from .geometry.spline import curvatures, stations_of, unit
from .task import Pin

SPACING, DECIMALS = 0.05, 4  # m between points, and as they are written
LIMIT_REACH = 0.5  # m along the old line, over which the lowest speed limit is taken


@dataclass(frozen=True, eq=False)
class Leg:
    places: Places
    speed_limits: Array
    pins: list[Pin]  # its beginning, its stops and its end
    is_closed: bool = False
    is_reverse: bool = False

    @property
    def length(self) -> float:
        return float(stations_of(self.places)[-1])

    def moved_to(self, places: Places) -> Leg:
        """Each place takes the lowest speed limit of the old line near it."""
        tree = cKDTree(xy(self.places))
        away = tree.query(xy(places))[0]
        limits = np.full(len(places), math.inf)
        for limit in np.unique(self.speed_limits[self.speed_limits < math.inf])[::-1]:
            to_limit = cKDTree(xy(self.places[self.speed_limits == limit])).query(xy(places))[0]
            limits[to_limit <= away + LIMIT_REACH] = limit
        return replace(self, places=places, speed_limits=limits)

    def distance_from(self, other: Leg) -> float:
        """The farthest that either is from the other."""
        pairs = (self.places, other.places), (other.places, self.places)
        return max(float(distances(a, b).max()) for a, b in pairs)


def distances(places: Places, line: Places) -> Array:
    nearest = cKDTree(xy((line[1:] + line[:-1]) / 2)).query(xy(places))[1]
    start, step = line[nearest], np.diff(line)[nearest]
    share = (((places - start) * step.conj()).real / (abs(step) ** 2 + 1e-18)).clip(0, 1)
    return abs(places - start - share * step)


def legs_in(scenario: Scenario, is_placed: bool) -> list[Leg]:
    """In the direction driven. A train that `is_placed` also pins the line where it starts."""
    plan, course = itinerary_of(scenario), course_of(scenario)
    legs = []
    for number, leg in enumerate(plan.legs):
        halts = [halt for halt in plan.halts if halt.leg == number and halt.number]
        kept = [(halt.station, bool(halt.stop.drop or halt.stop.pick_up)) for halt in halts]
        kept += [(course.start, True)] * (is_placed and number == 0)
        pieces = leg.pieces if plan.line.is_closed else leg.pieces[1:-1]
        legs.append(replace(_leg(pieces, kept, course), is_reverse=leg.is_reverse))
    return legs


def _leg(pieces: list[Piece], kept: list[tuple[float, bool]], course: Course) -> Leg:
    """`kept` has the stations to pin, each with whether the heading is kept too."""
    stations, places, facings, limits = map(np.array, zip(*_along(pieces), strict=True))
    first, last, way = stations[0], stations[-1], course.way

    def pin_at(station: float, keeps_heading: bool) -> Pin:
        facing = complex(unit(way * np.interp(station, stations, facings)))
        along = station - first if way > 0 else last - station
        return Pin(
            complex(np.interp(station, stations, places)), facing if keeps_heading else None, along
        )

    inner = [
        pin_at(station % course.perimeter if course.samples.is_closed else station, keeps)
        for station, keeps in kept
    ]
    ends = [pin_at(station, True) for station in (first, last)[::way]]
    pins = [ends[0], *sorted(inner, key=lambda pin: pin.station), ends[1]]
    return Leg(places[::way], limits[::way], pins, course.samples.is_closed)


def _along(pieces: list[Piece]) -> Iterator[tuple[float, complex, complex, float]]:
    stations = np.array([piece.station for piece in pieces])
    first, last = stations[0], stations[-1] + pieces[-1].end
    for station in np.linspace(first, last, 2 + int((last - first) / SPACING)):
        piece = pieces[np.searchsorted(stations, station, side="right") - 1]
        x, y, yaw = piece.pose_at(station - piece.station)
        reached = pieces[np.searchsorted(stations, station + SPACING, side="right") - 1]
        yield (
            station,
            complex(x, y),
            cmath.rect(1, yaw),
            min(piece.speed_limit, reached.speed_limit),
        )


def route_csv(legs: list[Leg]) -> str:
    has_limits = any(leg.speed_limits.min() < math.inf for leg in legs)
    rows: list[list[Any]] = [["x", "y", *["speed_limit"] * has_limits, *["leg"] * (len(legs) > 1)]]
    for number, leg in enumerate(legs, 1):
        for place, limit in zip(leg.places.tolist(), leg.speed_limits.tolist(), strict=True):
            slowed = (
                math.floor(limit * 10**DECIMALS + 1e-6) / 10**DECIMALS if limit < math.inf else None
            )
            rows.append(
                [place.real, place.imag, *[slowed] * has_limits, *[number] * (len(legs) > 1)]
            )
    return "".join(csv_lines(rows, lambda value: str(round(value, DECIMALS) + 0)))


def path_of(legs: list[Leg], file: Path | str) -> dict[str, Any]:
    """`file` holds `route_csv`. The line has its curves already, so the radius rounds nothing."""
    tightest = max(float(abs(curvatures(leg.places)).max(initial=0.1)) for leg in legs)
    keys = {"corner_radius": max(math.floor(50 / tightest) / 100, 0.01)}
    if len(legs) == 1 and not legs[0].is_reverse:
        return {"type": "file", "file": str(file), **keys}
    entries = [
        {"reverse": leg.is_reverse, "points": xy(leg.places).round(DECIMALS).tolist()}
        | ({"speed_limit": least} if (least := float(leg.speed_limits.min())) < math.inf else {})
        for leg in legs
    ]
    return {"type": "legs", **keys, "legs": entries}
