"""The keys that describe the guide line."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from ...errors import InputError
from ...inputs.fields import (
    COORDINATE,
    Choice,
    FileName,
    Flag,
    Group,
    ListOf,
    Name,
    Number,
    OneOf,
    Vector,
    hidden,
    key,
    type_key,
)
from ...routes.graphs.request import Train
from ...routes.route import MAX_WAYPOINTS

HEADING = Number("rad", -7, 7)
PLACE = Vector(x=COORDINATE, y=COORDINATE)
EXTENT = Number("m", 0.1, 1e6)
UNITS = Choice("mm", "cm", "m", "in", "ft")

Pair = tuple[float, float]


@dataclass(frozen=True)
class Circle:
    type: str = type_key("circle")
    center: Pair = key(PLACE, "Centre", derived="one radius to the left of `start`")
    radius: float = key(EXTENT, "Radius", 10.0)


@dataclass(frozen=True)
class Line:
    type: str = type_key("line")
    origin: Pair = key(PLACE, "A point on the line", derived="at `start`")
    yaw: float = key(HEADING, "Direction", derived="that of `start`")
    length: float | None = key(EXTENT, "The train stops this far from `origin`", None)


@dataclass(frozen=True)
class Square:
    type: str = type_key("square")
    center: Pair = key(PLACE, "Centre", derived="half a side to the left of `start`")
    yaw: float = key(HEADING, "Direction of one side", derived="that of `start`")
    side: float = key(EXTENT, "Distance between opposite sides", derived="5 corner radii")
    corner_radius: float = key(
        Number("m", 0, 1e6),
        "Rounding of the corners; a sharp one loses the sensor",
        derived="1.25 times the train's tightest curve, at least 2 and at most side / 2",
    )


@dataclass(frozen=True)
class SCurve:
    type: str = type_key("s_curve")
    origin: Pair = key(PLACE, "Where it begins", derived="at `start`")
    yaw: float = key(HEADING, "Direction at `origin`", derived="that of `start`")
    radius: float = key(
        EXTENT, "Radius of both bends", derived="1.25 times the train's tightest curve, at least 5"
    )
    angle: float = key(
        Number("rad", -4.7, 4.7),
        "Turn of the first bend, to the left; the second undoes it",
        math.pi,
    )
    straight: float = key(Number("m", 0, 1e6), "Straight run before and after the bends", 2.0)


class NodeName(Name):
    def read(self, value: Any, where: str) -> str:
        is_number = isinstance(value, int) and not isinstance(value, bool) and abs(value) < 10**30
        return super().read(str(value) if is_number else value, where)


@dataclass(frozen=True, kw_only=True)
class RouteKeys:
    """What all routes have in common."""

    type: str
    corner_radius: float = key(
        Number("m", 0, 1e6),
        "Rounding of the corners; 0 keeps the points as given",
        derived="1.25 times the train's tightest curve, at least 1",
    )
    closed: bool = key(Flag(), "Join the end to the beginning, as when they are one point", False)


@dataclass(frozen=True, kw_only=True)
class Waypoints(RouteKeys):
    type: str = type_key("waypoints")
    points: tuple[Pair, ...] = key(ListOf(PLACE, MAX_WAYPOINTS), "In the order driven")


@dataclass(frozen=True, kw_only=True)
class RouteFile(RouteKeys):
    type: str = type_key("file")
    file: str = key(FileName(), "A [CSV file](routes.md#csv) of x and y, or a [DXF](drawings.md)")
    layer: str | None = key(NodeName(), "DXF: the layer that holds the route", None)
    units: str | None = key(UNITS, "DXF: in place of the drawing's own", None)
    flip: bool = key(Flag(), "Drive it from its other end", False)


@dataclass(frozen=True, kw_only=True)
class GraphPath(RouteKeys):
    type: str = type_key("graph")
    file: str = key(FileName(), "A [Nav2 route graph or a LIF layout](graphs.md)")
    nodes: tuple[str, ...] = key(ListOf(NodeName(), 10_000), "Nodes or stations, visited in order")
    vehicle_type: str | None = key(NodeName(), "LIF: whose edges and limits count", None)
    load_set: str | None = key(NodeName(), "LIF: the name of what the train carries", None)
    train: Train = hidden(Train())  # what routing must know of it; filled in at every load
    by_chords: bool = hidden(False)  # straight from node to node, as Nav2 drives


@dataclass(frozen=True)
class Leg:
    points: tuple[Pair, ...] = key(ListOf(PLACE, MAX_WAYPOINTS), "In the order driven")
    reverse: bool = key(Flag(), "The train backs along it, and its last unit is guided", False)
    corner_radius: float | None = key(Number("m", 0, 1e6), "In place of the path's", None)
    speed_limit: float | None = key(Number("m/s", 0.001, 30), "Along this leg", None)


@dataclass(frozen=True, kw_only=True)
class Legs(RouteKeys):
    type: str = type_key("legs")
    legs: tuple[Leg, ...] = key(
        ListOf(Group(Leg), 200), "[Driven in turn](tours.md#legs), with a stop between them"
    )


RoutePath = Waypoints | RouteFile | GraphPath | Legs
GuidePath = Circle | Line | Square | SCurve | RoutePath
PATH = OneOf(Circle, Line, Square, SCurve, Waypoints, RouteFile, GraphPath, Legs)


def check_closed(path: RoutePath, legs: int) -> None:
    if path.closed and legs > 1:
        raise InputError("path.closed is for a route of one leg; add a leg that leads back")
