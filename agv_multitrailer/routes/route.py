"""A route: the points that a user gives, and the line that results from them."""

from __future__ import annotations

import math
from typing import NamedTuple

MAX_WAYPOINTS = 200_000
CSV_HEADINGS = {"x": "x|east|easting", "y": "y|north|northing"}


class Waypoint(NamedTuple):
    x: float
    y: float
    speed_limit: float = math.inf  # m/s, from here to the next point


class Stretch(NamedTuple):
    """A straight line or a circular arc, from the pose (x, y, yaw)."""

    x: float
    y: float
    yaw: float
    length: float
    turn: float  # rad, to the left
    speed_limit: float = math.inf


class TightCorner(NamedTuple):
    """A place where the wanted corner radius did not fit, with the radius that did."""

    x: float
    y: float
    radius: float


class Remark(NamedTuple):
    """What a route's source says, or leaves out, that the line does not obey."""

    fails: bool
    kind: str
    text: str
    cure: str
    x: float
    y: float


class Route(NamedTuple):
    stretches: tuple[Stretch, ...]
    is_closed: bool
    tight_corners: tuple[TightCorner, ...]
    remarks: tuple[Remark, ...] = ()
    moved: float = 0.0  # m: the farthest that smoothing took the line from a rough route's point
    scatter: float = 0.0  # m: the same before corners were rounded; the line is no more exact


class RouteLeg(NamedTuple):
    route: Route
    is_reverse: bool = False
