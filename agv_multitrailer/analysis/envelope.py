"""The floor that a train's bodies and overhanging loads pass over."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from ..simulation.log import Log
from ..simulation.rows import Array
from ..vehicle.links import Link, Rectangle

Places = NDArray[np.complex128]
Area = Any  # a shapely polygon, or several

TOLERANCE = 0.001  # m
STEEPEST = 1.5  # sideways over forward movement, up to which a rectangle counts as rolling
SMALLEST_HOLE = 0.001  # m²
CORNERS = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])


def on_floor(log: Log, body: int, points: Any, height: float = 0.0) -> Places:
    """Under points of a body at this height, as x + iy in its frame: a row for each log entry."""
    origin, lean = log["x"][:, body] + 1j * log["y"][:, body], _lean(log, body)
    turn = np.exp(1j * log["yaw"][:, body, None])
    return origin[:, None] + turn * (np.asarray(points) + height * lean[:, None])


def _lean(log: Log, body: int) -> Places:
    return log["lean_x"][:, body] + 1j * log["lean_y"][:, body]


def faces(log: Log, body: int, link: Link) -> list[Rectangle]:
    """Its footprint at height 0, and the tops of its shapes where its lean moves them."""
    lean = float(abs(_lean(log, body)).max())
    tops = [shape for shape in link.footprint(lean) if lean * shape.height > TOLERANCE]
    return [*(shape._replace(height=0.0) for shape in link.footprint()), *tops]


def corners_of(shape: Rectangle) -> Places:
    along, across = CORNERS.real * shape.length / 2, CORNERS.imag * shape.width / 2
    return shape.x + along + 1j * (shape.y + across)


def box_corners(boxes: Array) -> Places:
    """A row for each row of x, y, half length, half width and yaw."""
    x, y, half_length, half_width, yaw = boxes.T[:, :, None]
    sizes = CORNERS.real * half_length + 1j * CORNERS.imag * half_width
    return x + 1j * y + np.exp(1j * yaw) * sizes


def side_points(link: Link, shape: Rectangle) -> Places:
    """Pairs on its left and right side, one of them abreast of where the body turns."""
    rear, front = shape.x - shape.length / 2, shape.x + shape.length / 2
    along = np.linspace(rear, front, 1 + min(40, math.ceil(2 * shape.length / shape.width)))
    along = np.unique([*along, min(max(link.length - link.trail, rear), front)])
    return along[:, None] + 1j * (shape.y + np.array([0.5, -0.5]) * shape.width)


def swept_area(links: list[Link], log: Log) -> Area:
    pieces = [
        piece
        for body, link in enumerate(links)
        for shape in faces(log, body, link)
        if shape.kind != "bar"
        for piece in _swept_pieces(log, body, link, shape)
    ]
    return _tidy(shapely.union_all(shapely.make_valid(pieces)))


def united(areas: Iterable[Area]) -> Area:
    return _tidy(shapely.union_all([*areas]))


def _tidy(area: Area) -> Area:
    parts = [part for part in shapely.get_parts(area) if isinstance(part, shapely.Polygon)]
    return shapely.union_all([*map(_without_slivers, parts)]).simplify(TOLERANCE)


def _swept_pieces(log: Log, body: int, link: Link, shape: Rectangle) -> Iterator[Area]:
    """While it rolls, lines across it sweep ribbons. In other moves, its slices sweep hulls."""
    log = _without_standing(log, body, shape)
    corners, yaw = on_floor(log, body, corners_of(shape), shape.height), log["yaw"][:, body]
    moves = np.diff(corners, axis=0) * np.exp(-1j * yaw[:-1, None])
    forward = (STEEPEST * moves.real >= abs(moves.imag)).all(axis=1)
    backward = (-STEEPEST * moves.real >= abs(moves.imag)).all(axis=1)
    # A ribbon ends with a change of direction, and before it could cross itself.
    quarter = np.cumsum(abs(np.diff(yaw))) // (math.pi / 2)
    manner = np.where(forward, 1, np.where(backward, 2, 0))
    ends = np.flatnonzero(np.diff(manner + 3 * quarter, prepend=-1, append=-1))
    yield from polygons(corners[[0, *ends]])
    sides = on_floor(log, body, side_points(link, shape).ravel(), shape.height)
    for first, last in pairwise(ends):
        if manner[first]:
            yield from _ribbons(sides[first : last + 1].T)
        else:
            for slice_ in range(0, sides.shape[1] - 2, 2):
                part = sides[first : last + 1, slice_ : slice_ + 4]
                yield from shapely.convex_hull(polygons(np.hstack([part[:-1], part[1:]])))


def _ribbons(tracks: Places) -> Any:
    """One between each pair of tracks. Open lines are much quicker to simplify than outlines."""
    there_and_back = np.stack([tracks[::2], tracks[1::2, ::-1]], axis=1).reshape(tracks.shape)
    lines = shapely.linestrings(xy(there_and_back))
    lines = shapely.simplify(lines, TOLERANCE, preserve_topology=False)
    points, line = shapely.get_coordinates(lines, return_index=True)
    return shapely.polygons(shapely.linearrings(points, indices=line // 2))


def _without_standing(log: Log, body: int, shape: Rectangle) -> Log:
    """A stalled train would leave thousands of nearly equal outlines, which are slow to unite."""
    corners = on_floor(log, body, corners_of(shape), shape.height)
    moved = np.cumsum(abs(np.diff(corners, axis=0, prepend=corners[:1])).max(axis=1))
    firsts = np.unique(moved // TOLERANCE, return_index=True)[1]
    return log if len(firsts) == len(log) else Log(log.rows[np.union1d(firsts, [len(log) - 1])])


def xy(places: Places) -> Array:
    """With a last axis of x and y."""
    return np.stack([places.real, places.imag], axis=-1)


def polygons(points: Places) -> Any:
    return shapely.polygons(xy(points))


def _without_slivers(polygon: Area) -> Area:
    holes = [ring for ring in polygon.interiors if shapely.Polygon(ring).area >= SMALLEST_HOLE]
    return shapely.Polygon(polygon.exterior, holes)


def rings_of(area: Area) -> list[Array]:
    """Closed, and holes among them."""
    return [*map(shapely.get_coordinates, shapely.get_rings(shapely.get_parts(area)))]
