"""How far a train strays to either side of its line."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...control.sampled_line import SampledLine
from ...simulation.log import Log
from ...simulation.readout.view import RunView
from ...simulation.rows import Array
from ...simulation.tour.stage import merged
from ...vehicle.links import Link
from ..envelope import Places, faces, on_floor, side_points
from ..safety.course import Course

ROUNDS = 8


class Tracking(NamedTuple):
    off_tracking: list[float]  # for each body: its frame's largest distance from the line
    left: Array  # for each station: how far the train reaches from the line; -inf if it never came
    right: Array

    @property
    def width(self) -> float:
        return float((self.left + self.right).max(initial=0.0))


def widest(trackings: list[Tracking]) -> Tracking:
    off_tracking, left, right = (np.max(part, axis=0) for part in zip(*trackings, strict=True))
    return Tracking(off_tracking.tolist(), left, right)


def track_along(course: Course, run: RunView, log: Log) -> Tracking:
    """Of the coupled bodies, in any entries of a run."""
    trackings, plan = [], run.itinerary
    for number in np.unique(log["stage"]).astype(int):
        _, bodies, leg = run.stages[number]
        samples, start = course.samples, course.start
        if plan.line.legs:  # the trailers may still be on the leg before
            samples = replace(samples, direction=-1 if plan.legs[leg].is_reverse else 1)
            start = start if leg == 0 else plan.legs[leg].first
        own = Log(log.rows[log["stage"] == number]).of_bodies(bodies)
        found = _track_train(samples, start, [run.links[body] for body in bodies], own)
        trackings.append(
            found._replace(off_tracking=merged(found.off_tracking, bodies, [0.0] * len(run.links)))
        )
    return widest(trackings)


def _track_train(samples: SampledLine, start: float, links: list[Link], log: Log) -> Tracking:
    """Each point is held against its own stretch of the line, so that crossings do not confuse."""
    left, right = np.full((2, len(samples.stations)), -np.inf)
    off_tracking, stations = [], log["station"]
    is_reversing = samples.direction * (stations[-1] - start) < 0 or log["speed"][:, 0].sum() < 0
    ahead = on_floor(log, 0, [0])[:, 0]
    for body, link in enumerate(links):
        frame = on_floor(log, body, [0])[:, 0]
        stations, offsets = abreast(
            samples, frame, stations - samples.direction * abs(frame - ahead)
        )
        # Standing straight behind the start, it is not yet following the line.
        has_joined = (samples.direction * (stations - start) >= 0) | is_reversing
        off_tracking.append(float(abs(offsets[has_joined]).max(initial=0.0)))
        ahead = frame
        for shape in faces(log, body, link):
            if shape.kind != "bar":
                points = side_points(link, shape).ravel()
                guesses = stations[has_joined, None] + samples.direction * points.real
                under = on_floor(log, body, points, shape.height)[has_joined]
                places, beside = abreast(samples, under, guesses)
                np.maximum.at(left, samples.index_of(places).ravel(), beside.ravel())
                np.maximum.at(right, samples.index_of(places).ravel(), -beside.ravel())
    return Tracking(off_tracking, left, right)


def abreast(samples: SampledLine, points: Places, stations: Array) -> tuple[Array, Array]:
    """The stations abreast of the points, near those given, and how far to the left they are."""
    line, backward = samples.x + 1j * samples.y, np.exp(-1j * samples.yaw)
    length = samples.stations[-1] - samples.stations[0]
    for _ in range(ROUNDS):
        index = samples.index_of(stations)
        relative = (points - line[index]) * backward[index]
        laps = np.rint((stations - samples.stations[index]) / length) if samples.is_closed else 0
        stations = samples.stations[index] + laps * length + relative.real
    return stations, relative.imag
