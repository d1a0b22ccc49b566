"""The keys that describe the guide line."""

from __future__ import annotations

import math
from dataclasses import dataclass

from .fields import Number, OneOf, Vector, key, type_key

COORDINATE = Number("m", -1e7, 1e7)
HEADING = Number("rad", -7, 7)
PLACE = Vector(x=COORDINATE, y=COORDINATE)
EXTENT = Number("m", 0.1, 1e6)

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


GuidePath = Circle | Line | Square | SCurve
PATH = OneOf(Circle, Line, Square, SCurve)
