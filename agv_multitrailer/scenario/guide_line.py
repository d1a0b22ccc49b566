"""Guide lines as chains of straight and circular segments."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..routes.route import Stretch
from .files import route_of
from .schema.path import Circle, Line, RoutePath, SCurve, Square
from .schema.root import Scenario, wanted_speed
from .schema.schedule import largest_size

ENDLESS = 1e10  # m
RUN_OUT = 1.0  # m of line that the sensor still has when the pivot is at an open end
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


def build_guide_line(scenario: Scenario) -> GuideLine:
    path = scenario.path
    if isinstance(path, Line) and path.length is None:
        return GuideLine([Piece(*path.origin, path.yaw, 0.0, -ENDLESS, ENDLESS, 0.0)], math.inf)
    if isinstance(path, RoutePath):
        stretches, is_closed, _ = route_of(path)
    else:
        stretches, is_closed = tuple(_chained(*_shape(path))), isinstance(path, Circle | Square)
    pieces, station = [], 0.0
    for x, y, yaw, length, turn, speed_limit in stretches:
        # Short arcs, so that a place on one has an unambiguous angle.
        pose, parts = (x, y, yaw), max(1, math.ceil(abs(turn) / QUARTER))
        for _ in range(parts):
            pieces.append(Piece(*pose, turn / length, 0.0, length / parts, station, speed_limit))
            pose, station = pieces[-1].pose_at(length / parts), station + length / parts
    if is_closed:
        return GuideLine(pieces, station, is_closed)
    run_out = RUN_OUT + scenario.sensors.guide_offset
    lead_in = replace(pieces[0], curvature=0.0, start=-run_out, end=0.0)
    lead_out = Piece(*pose, 0.0, 0.0, run_out, station, pieces[-1].speed_limit)
    return GuideLine([lead_in, *pieces, lead_out], station)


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
    start, poses = scenario.start, []
    for piece in build_guide_line(scenario).pieces:
        first, last = piece.start, piece.end
        if last == ENDLESS:
            reach = 10 + scenario.duration * max(1.0, largest_size(wanted_speed(scenario)))
            abreast = (start.x - piece.x) * math.cos(piece.yaw)
            abreast += (start.y - piece.y) * math.sin(piece.yaw)
            first, last = abreast - reach, abreast + reach
        count = max(1, math.ceil(abs(piece.curvature) * (last - first) / 0.025))
        count = max(count, min(200, math.ceil((last - first) / 0.5)))
        poses += [piece.pose_at(first + (last - first) * i / count) for i in range(count)]
    poses.append(piece.pose_at(last))
    nearest = min(poses, key=lambda pose: math.hypot(pose[0] - start.x, pose[1] - start.y))
    if math.cos(nearest[2] - start.yaw) < 0 and not isinstance(scenario.path, RoutePath):
        return [(x, y, yaw + math.pi) for x, y, yaw in reversed(poses)]
    return poses
