"""The obstacles as the planner sees them: points on their edges, and a field of distances."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial import cKDTree

from ....simulation.rows import Array
from ....world.occupancy import Grid, is_unmapped
from ...envelope import Places, box_corners, xy

POINT_SPACING, SAME_POINT = 0.06, 0.005  # m
FINEST_CELL, MOST_CELLS = 0.05, 3_000_000
FAR = 50.0  # m


class Surroundings:
    """`boxes` has rows of x, y, half length, half width and yaw. The corners bound the search."""

    def __init__(self, boxes: Array, floor: Grid | None, low: complex, high: complex) -> None:
        self._floor, self.low = floor, low
        points = _edge_points(boxes, low, high)
        # Where a drive has come nearer to a point than the chain predicts, that much is added.
        self.points, self.allowances = points, np.zeros(len(points))
        self.tree = cKDTree(xy(points))
        size = high - low
        self.cell = max(FINEST_CELL, math.sqrt(size.real * size.imag / MOST_CELLS))
        self._shape = round(size.imag / self.cell) + 1, round(size.real / self.cell) + 1

    @cached_property
    def distances(self) -> Array:
        """From each cell's middle, by row and column; far below 0 on floor that is not mapped."""
        is_free = np.ones(self._shape, bool)
        is_free[self.cell_of(self.points)] = False
        field = np.full(is_free.shape, FAR)
        if len(self.points):
            field = ndimage.distance_transform_edt(is_free, self.cell) - self.cell / 3
        if self._floor:
            places = self.place_of(*np.indices(field.shape))
            field[is_unmapped(self._floor, places.real, places.imag)] = -FAR
        field[[0, -1]] = field[:, [0, -1]] = -FAR
        return field.astype(np.float32)

    def cell_of(self, places: Places) -> tuple[NDArray[np.intp], ...]:
        scaled = (places - self.low) * (1 / self.cell) + (0.5 + 0.5j)
        return tuple(
            np.minimum(np.maximum(part.astype(np.intp), 0), count - 1)
            for part, count in zip((scaled.imag, scaled.real), self._shape, strict=True)
        )

    def place_of(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Places:
        return np.asarray(self.low + self.cell * (columns + 1j * rows), complex)

    def distance_at(self, places: Places) -> Array:
        rows, columns = self.cell_of(places)
        return self.distances.take(rows * self._shape[1] + columns)

    def exact_distance(self, places: Places) -> Array:
        return self.tree.query(xy(places), distance_upper_bound=FAR)[0]


def _edge_points(boxes: Array, low: complex, high: complex) -> Places:
    middle, half = (low + high) / 2, (high - low) / 2
    reach = np.hypot(boxes[:, 2], boxes[:, 3])
    is_near = abs(boxes[:, 0] - middle.real) < half.real + reach
    is_near &= abs(boxes[:, 1] - middle.imag) < half.imag + reach
    corners = box_corners(boxes[is_near])
    starts, edges = corners.ravel(), (np.roll(corners, 1, axis=1) - corners).ravel()
    counts = np.ceil(abs(edges) / POINT_SPACING).astype(int).clip(1)
    edge = np.repeat(np.arange(len(edges)), counts)
    shares = (np.arange(len(edge)) - (np.cumsum(counts) - counts)[edge]) / counts[edge]
    points = starts[edge] + shares * edges[edge]
    points = points[
        (abs(points.real - middle.real) < half.real) & (abs(points.imag - middle.imag) < half.imag)
    ]
    return points[np.unique(np.round((points - low) / SAME_POINT), return_index=True)[1]]
