"""The constant tables of all that is not the train. Any number of runs may share them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..kernels import Tables
from .obstacles import Box

UNCHANGED = -1.0  # in a zone's value: it keeps the one below


class FloorConstants:
    gravity_x: float  # along the floor
    gravity_y: float
    gravity_z: float  # into the floor
    is_uniform: bool  # it has no zones and no friction field
    has_soil: bool
    grid_x: float
    grid_y: float
    grid_spacing: float
    grid_columns: int


class SurfaceArea:
    """A zone: a rectangle widened by a radius. Its frictions may vary, so they are in the state."""

    cohesion: float
    shear_modulus: float  # 0 for a hard floor
    x: float
    y: float
    cos_yaw: float
    sin_yaw: float
    half_length: float
    half_width: float
    radius: float
    blend: float


class Wave:
    """A term of a random friction field."""

    amplitude: float
    rate_x: float  # rad/m
    rate_y: float
    phase: float


class GridPoint:
    factor: float


class TerrainStrip:
    """A part of the floor whose height follows an outline along its axis."""

    x: float
    y: float
    cos_yaw: float
    sin_yaw: float
    right: float  # its edges, to the left of the axis
    left: float
    first_point: int
    end_point: int


class OutlinePoint:
    distance: float
    height: float


@dataclass(frozen=True)
class World(Tables):
    floor: FloorConstants
    surfaces: Sequence[SurfaceArea]  # the floor itself, then its zones
    waves: Sequence[Wave]
    grid: Sequence[GridPoint]
    strips: Sequence[TerrainStrip]
    outlines: Sequence[OutlinePoint]
    obstacles: Sequence[Box]  # a tree; see `obstacles`


@dataclass(frozen=True)
class Parked(Tables):
    """The trailers that stand about. They change with each coupling, and the `World` does not."""

    boxes: Sequence[Box]  # a tree
