"""Guide lines as chains of straight and circular segments."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..routes.route import Stretch
from .files import legs_of, route_of
from .schema.path import Circle, Line, RoutePath, SCurve, Square
from .schema.root import Scenario, wanted_speed
from .schema.schedule import largest_size

ENDLESS = 1e10  # m
RUN_OUT = 1.0  # m of line that the sensor still has when the pivot is at an open end
LEAD_IN = 40.0  # m before a leg; the same for every train, so that they share their stations
QUARTER = math.pi / 2

Pose = tuple[float, float, float]


@dataclass(frozen=True)
class Piece:
    """Runs from `start` to `end`, in metres along it from the pose (x, y, yaw)."""

    x: float
    y: float
    yaw: float
    curvature: float
    start: float
    end: float
    station: float  # of that pose, along the whole line
    speed_limit: float = math.inf

    def pose_at(self, along: float) -> Pose:
        turn = self.curvature * along
        chord = 2 * math.sin(turn / 2) / self.curvature if self.curvature else along
        direction = self.yaw + turn / 2
        x, y = self.x + chord * math.cos(direction), self.y + chord * math.sin(direction)
        return x, y, self.yaw + turn


@dataclass(frozen=True)
class GuideLine:
    pieces: list[Piece]
    length: float  # inf for an endless line
    is_closed: bool = False
    legs: tuple[LegLine, ...] = ()  # if the train stops between some, or backs along one


@dataclass(frozen=True)
class LegLine:
    """Its line runs on straight for a way beyond both ends."""

    pieces: list[Piece]
    first: float  # the stations of its ends
    last: float
    is_reverse: bool


def build_guide_line(scenario: Scenario) -> GuideLine:
    path = scenario.path
    if isinstance(path, Line) and path.length is None:
        return GuideLine([Piece(*path.origin, path.yaw, 0.0, -ENDLESS, ENDLESS, 0.0)], math.inf)
    if has_legs(scenario):
        return _line_of_legs(scenario)
    if isinstance(path, RoutePath):
        stretches, is_closed, *_ = route_of(path)
    else:
        stretches, is_closed = tuple(_chained(*_shape(path))), isinstance(path, Circle | Square)
    pieces = _pieces(stretches, 0.0)
    length, run_out = pieces[-1].station + pieces[-1].end, RUN_OUT + scenario.sensors.guide_offset
    return GuideLine(
        pieces if is_closed else _extended(pieces, run_out, run_out), length, is_closed
    )


def has_legs(scenario: Scenario) -> bool:
    """One forward leg is a plain route."""
    legs = legs_of(scenario.path) if isinstance(scenario.path, RoutePath) else ()
    return len(legs) > 1 or any(leg.is_reverse for leg in legs)


def _line_of_legs(scenario: Scenario) -> GuideLine:
    """Stations leave a gap before each leg, which the train may begin short of its first point."""
    assert isinstance(scenario.path, RoutePath)
    run_out, legs, station = RUN_OUT + scenario.sensors.guide_offset, [], 0.0
    for route, is_reverse in legs_of(scenario.path):
        pieces = _pieces(route.stretches, station)
        last = pieces[-1].station + pieces[-1].end
        legs.append(LegLine(_extended(pieces, LEAD_IN, run_out), station, last, is_reverse))
        station = last + run_out + LEAD_IN
    return GuideLine([piece for leg in legs for piece in leg.pieces], last, False, tuple(legs))


def _pieces(stretches: Iterable[Stretch], station: float) -> list[Piece]:
    pieces = []
    for x, y, yaw, length, turn, speed_limit in stretches:
        # Short arcs, so that a place on one has an unambiguous angle.
        pose, parts = (x, y, yaw), max(1, math.ceil(abs(turn) / QUARTER))
        for _ in range(parts):
            pieces.append(Piece(*pose, turn / length, 0.0, length / parts, station, speed_limit))
            pose, station = pieces[-1].pose_at(length / parts), station + length / parts
    return pieces


def _extended(pieces: list[Piece], before: float, beyond: float) -> list[Piece]:
    last = pieces[-1]
    lead_in = replace(pieces[0], curvature=0.0, start=-before, end=0.0)
    end, station = last.pose_at(last.end), last.station + last.end
    return [lead_in, *pieces, Piece(*end, 0.0, 0.0, beyond, station, last.speed_limit)]


class Pass(NamedTuple):
    station: float
    distance: float
    heading: float


def passes_by(pieces: list[Piece], x: float, y: float, within: float) -> list[Pass]:
    """Each place where the line comes nearest to a point, if it comes that near."""
    found: list[Pass] = []
    was_near = False
    for piece in pieces:
        seen = complex(x - piece.x, y - piece.y) * cmath.rect(1, -piece.yaw)
        along, curvature = seen.real, piece.curvature
        if curvature:
            along = math.atan2(curvature * seen.real, 1 - curvature * seen.imag) / curvature
        along = min(max(along, piece.start), piece.end)
        *place, heading = piece.pose_at(along)
        here = Pass(piece.station + along, math.dist(place, (x, y)), heading)
        if was_near:
            found[-1] = min(found[-1], here, key=lambda one: one.distance)
        elif here.distance <= within:
            found.append(here)
        was_near = math.dist(piece.pose_at(piece.end)[:2], (x, y)) <= within
    return found


def _chained(pose: Pose, bends: list[tuple[float, float]]) -> Iterator[Stretch]:
    for length, turn in bends:
        if length == 0:
            pose = (pose[0], pose[1], pose[2] + turn)
        else:
            yield Stretch(*pose, length, turn)
            pose = Piece(*pose, turn / length, 0.0, length, 0.0).pose_at(length)


def _shape(path: Circle | Line | Square | SCurve) -> tuple[Pose, list[tuple[float, float]]]:
    """The first pose, then the length and the turn of each stretch."""
    if isinstance(path, Circle):
        x, y = path.center
        return (x, y - path.radius, 0.0), [(math.tau * path.radius, math.tau)]
    if isinstance(path, Square):
        (x, y), half = path.center, path.side / 2
        straight = (half - path.corner_radius, 0.0)
        quarter = [straight, (QUARTER * path.corner_radius, QUARTER), straight]
        return (x + half * math.sin(path.yaw), y - half * math.cos(path.yaw), path.yaw), 4 * quarter
    if isinstance(path, Line):
        return (*path.origin, path.yaw), [(path.length or 0.0, 0.0)]
    straight, arc = (path.straight, 0.0), path.radius * abs(path.angle)
    bends = [straight, (arc, path.angle), (arc, -path.angle), straight]
    return (*path.origin, path.yaw), bends if arc or path.straight else [(1e-6, 0.0)]


def guide_line_poses(scenario: Scenario) -> list[Pose]:
    """Poses along the line for drawing, in the direction of travel.

    An endless line is cut where the train cannot get to.
    """
    start, poses, line = scenario.start, [], build_guide_line(scenario)
    ends = [leg.pieces[-2] for leg in line.legs[:-1]]
    for piece in [piece for leg in line.legs for piece in leg.pieces[1:-1]] or line.pieces:
        first, last = piece.start, piece.end
        if last == ENDLESS:
            reach = 10 + scenario.duration * max(1.0, largest_size(wanted_speed(scenario)))
            abreast = (start.x - piece.x) * math.cos(piece.yaw)
            abreast += (start.y - piece.y) * math.sin(piece.yaw)
            first, last = abreast - reach, abreast + reach
        count = max(1, math.ceil(abs(piece.curvature) * (last - first) / 0.025))
        count = max(count, min(200, math.ceil((last - first) / 0.5)))
        poses += [piece.pose_at(first + (last - first) * i / count) for i in range(count)]
        poses += [piece.pose_at(last)] * (piece in ends)
    poses.append(piece.pose_at(last))
    nearest = min(poses, key=lambda pose: math.hypot(pose[0] - start.x, pose[1] - start.y))
    if math.cos(nearest[2] - start.yaw) < 0 and not isinstance(scenario.path, RoutePath):
        return [(x, y, yaw + math.pi) for x, y, yaw in reversed(poses)]
    return poses
