"""How far a train strays to either side of its line."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..guidance.course import Course
from ..physics.links import Link
from ..simulation.logbook import Array, Log
from .envelope import Places, on_floor, side_points

ROUNDS = 8


class Tracking(NamedTuple):
    off_tracking: list[float]  # for each body: its frame's largest distance from the line
    left: Array  # for each station: how far the train reaches from the line; -inf if it never came
    right: Array


def track_along(course: Course, links: list[Link], log: Log) -> Tracking:
    """Each point is held against its own stretch of the line, so that crossings do not confuse."""
    left, right = np.full((2, len(course.stations)), -np.inf)
    off_tracking, stations, start = [], log["station"], log["station"][0]
    is_reversing = course.direction * (log["station"][-1] - start) < 0
    ahead = on_floor(log, 0, [0])[:, 0]
    for body, link in enumerate(links):
        frame = on_floor(log, body, [0])[:, 0]
        stations, offsets = _abreast(
            course, frame, stations - course.direction * abs(frame - ahead)
        )
        # Standing straight behind the start, it is not yet following the line.
        has_joined = (course.direction * (stations - start) >= 0) | is_reversing
        off_tracking.append(float(abs(offsets[has_joined]).max(initial=0.0)))
        ahead = frame
        for shape in link.footprint():
            if shape.kind != "bar":
                points = side_points(link, shape).ravel()
                guesses = stations[has_joined, None] + course.direction * points.real
                places, beside = _abreast(course, on_floor(log, body, points)[has_joined], guesses)
                np.maximum.at(left, course.index_of(places).ravel(), beside.ravel())
                np.maximum.at(right, course.index_of(places).ravel(), -beside.ravel())
    return Tracking(off_tracking, left, right)


def _abreast(course: Course, points: Places, stations: Array) -> tuple[Array, Array]:
    """The stations abreast of the points, near those given, and how far to the left they are."""
    line, backward = course.x + 1j * course.y, np.exp(-1j * course.yaw)
    length = course.stations[-1] - course.stations[0]
    for _ in range(ROUNDS):
        index = course.index_of(stations)
        relative = (points - line[index]) * backward[index]
        laps = np.rint((stations - course.stations[index]) / length) if course.is_closed else 0
        stations = course.stations[index] + laps * length + relative.real
    return stations, relative.imag
