"""The keys that describe the floor's ups and downs. Each feature is a profile along an axis."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ...inputs.fields import Choice, FileName, ListOf, Number, OneOf, Vector, key, type_key
from .path import COORDINATE, HEADING, PLACE, Pair

LENGTH = Number("m", 0.001, 1e6)
FLAT = Number("m", 0, 1e6)
HEIGHT = Number("m", -1e4, 1e4)
DEPTH = Number("m", 0.0001, 10)
FLANK = Number("m/m", 0.001, 100)
SIDE = Choice("both", "left", "right")
MAX_PROFILE_POINTS = 200_000

Outline = list[tuple[float, float]]  # distance along the axis and height; level beyond both ends


@dataclass(frozen=True, kw_only=True)
class Feature:
    type: str
    at: Pair = key(PLACE, "Where it begins, on its axis")
    yaw: float = key(HEADING, "Direction of its axis", 0.0)
    width: float | None = key(LENGTH, "Across the axis; none is endless", None)


@dataclass(frozen=True, kw_only=True)
class Ramp(Feature):
    type: str = type_key("ramp")
    side: str = key(SIDE, "Of the axis", "both")
    length: float = key(LENGTH, "Along its surface")
    slope: float = key(Number("m/m", -1, 1), "Rise per level metre; below 0 it leads down")
    top: float | None = key(
        FLAT, "A level stretch, and then the same ramp back; none stays there", None
    )

    def outline(self) -> Outline:
        return _trapezium(self.length, self.length * math.sin(math.atan(self.slope)), self.top)


@dataclass(frozen=True, kw_only=True)
class Bump(Feature):
    type: str = type_key("bump")
    side: str = key(SIDE, "Of the axis", "left")
    height: float = key(DEPTH, "Height")
    slope: float = key(FLANK, "Of both flanks", 0.2)
    top: float = key(FLAT, "Length of its level top", 0.2)

    def outline(self) -> Outline:
        return _trapezium(self.height / self.slope, self.height, self.top)


@dataclass(frozen=True, kw_only=True)
class Step(Feature):
    type: str = type_key("step")
    side: str = key(SIDE, "Of the axis", "both")
    height: float = key(Number("m", -10, 10), "Below 0 it leads down")
    top: float | None = key(FLAT, "After this length it steps back; none stays there", None)

    def outline(self) -> Outline:
        return _trapezium(0.0, self.height, self.top)


@dataclass(frozen=True, kw_only=True)
class Pothole(Feature):
    type: str = type_key("pothole")
    side: str = key(SIDE, "Of the axis", "left")
    depth: float = key(DEPTH, "Depth")
    slope: float = key(FLANK, "Of both flanks", 1.0)
    bottom: float = key(FLAT, "Length of its level bottom", 0.3)

    def outline(self) -> Outline:
        return _trapezium(self.depth / self.slope, -self.depth, self.bottom)


@dataclass(frozen=True, kw_only=True)
class Gap(Feature):
    type: str = type_key("gap")
    side: str = key(SIDE, "Of the axis", "both")
    length: float = key(LENGTH, "Between its upright edges")
    depth: float = key(DEPTH, "Depth", 0.2)

    def outline(self) -> Outline:
        return _trapezium(0.0, -self.depth, self.length)


@dataclass(frozen=True, kw_only=True)
class Profile(Feature):
    type: str = type_key("profile")
    file: str | None = key(FileName(), "A CSV file of `distance`, `left` and `right`", None)
    points: tuple[tuple[float, ...], ...] | None = key(
        ListOf(Vector(distance=COORDINATE, left=HEIGHT, right=HEIGHT), MAX_PROFILE_POINTS),
        "In place of `file`: the heights on each side of the axis",
        None,
    )


def _trapezium(flank: float, height: float, top: float | None) -> Outline:
    there = [(0.0, 0.0), (flank, height)]
    return there if top is None else [*there, (flank + top, height), (2 * flank + top, 0.0)]


Relief = Ramp | Bump | Step | Pothole | Gap | Profile
RELIEF = OneOf(Ramp, Bump, Step, Pothole, Gap, Profile)
