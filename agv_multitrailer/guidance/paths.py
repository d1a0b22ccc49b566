"""Guide lines as chains of straight and circular segments."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..scenario.keys import Scenario
from ..scenario.path_keys import Circle, GuidePath, Line, Square
from ..scenario.schedule_keys import largest_size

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

    def pose_at(self, along: float) -> Pose:
        turn = self.curvature * along
        chord = 2 * math.sin(turn / 2) / self.curvature if self.curvature else along
        direction = self.yaw + turn / 2
        x, y = self.x + chord * math.cos(direction), self.y + chord * math.sin(direction)
        return x, y, self.yaw + turn


@dataclass(frozen=True)
class GuideLine:
    pieces: list[Piece]
    length: float  # inf where the train never has to stop


def build_guide_line(scenario: Scenario) -> GuideLine:
    path = scenario.path
    if isinstance(path, Line) and path.length is None:
        return GuideLine([Piece(*path.origin, path.yaw, 0.0, -ENDLESS, ENDLESS, 0.0)], math.inf)
    pose, bends = _shape(path)
    pieces, station = [], 0.0
    for length, turn in bends:
        # Short arcs, so that a place on one has an unambiguous angle.
        parts = max(1, math.ceil(abs(turn) / QUARTER))
        if length == 0:
            pose = (pose[0], pose[1], pose[2] + turn)
            continue
        for _ in range(parts):
            pieces.append(Piece(*pose, turn / length, 0.0, length / parts, station))
            pose, station = pieces[-1].pose_at(length / parts), station + length / parts
    if isinstance(path, Circle | Square):
        return GuideLine(pieces, math.inf)
    run_out = RUN_OUT + scenario.sensors.guide_offset
    lead_in = Piece(*path.origin, path.yaw, 0.0, -run_out, 0.0, 0.0)
    return GuideLine([lead_in, *pieces, Piece(*pose, 0.0, 0.0, run_out, station)], station)


def _shape(path: GuidePath) -> tuple[Pose, list[tuple[float, float]]]:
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
    return (*path.origin, path.yaw), [straight, (arc, path.angle), (arc, -path.angle), straight]


def guide_line_poses(scenario: Scenario) -> list[Pose]:
    """Poses along the line for drawing, in the direction of travel.

    An endless line is cut where the train cannot get to.
    """
    reach = 10 + scenario.duration * max(1.0, largest_size(scenario.speed))
    start, poses = scenario.start, []
    for piece in build_guide_line(scenario).pieces:
        first, last = piece.start, piece.end
        if last == ENDLESS:
            abreast = (start.x - piece.x) * math.cos(piece.yaw)
            abreast += (start.y - piece.y) * math.sin(piece.yaw)
            first, last = abreast - reach, abreast + reach
        count = max(1, math.ceil(abs(piece.curvature) * (last - first) / 0.025))
        count = max(count, min(200, math.ceil((last - first) / 0.5)))
        poses += [piece.pose_at(first + (last - first) * i / count) for i in range(count)]
    poses.append(piece.pose_at(last))
    nearest = min(poses, key=lambda pose: math.hypot(pose[0] - start.x, pose[1] - start.y))
    if math.cos(nearest[2] - start.yaw) < 0:
        return [(x, y, yaw + math.pi) for x, y, yaw in reversed(poses)]
    return poses
