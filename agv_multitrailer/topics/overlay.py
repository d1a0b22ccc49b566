"""Lays a keep-out mask over a map."""

from __future__ import annotations

import cmath

import numpy as np

from ..world.occupancy import OCCUPIED, Grid, occupied_boxes

TOUCHING = 1e-6  # of a cell


def overlaid(grid: Grid, mask: Grid) -> Grid:
    """Every cell that a zone reaches into is occupied, whatever the mask's own cells are like."""
    return with_boxes(grid, [[*box, mask.origin[2]] for box in occupied_boxes(mask).tolist()])


def with_boxes(grid: Grid, boxes: list[list[float]]) -> Grid:
    """The same for rows of x, y, half length, half width and yaw."""
    cells, to_cells = grid.cells.copy(), cmath.rect(1 / grid.resolution, -grid.origin[2])
    for x, y, *halves, yaw in boxes:
        turn = cmath.rect(1, yaw - grid.origin[2])
        cos, sin = abs(turn.real), abs(turn.imag)
        middle = (complex(x, y) - complex(*grid.origin[:2])) * to_cells
        length, width = np.divide(halves, grid.resolution)
        # Separating axes: the grid's two give the window, and the zone's two are tried in it.
        columns = _span(middle.real, cos * length + sin * width, cells.shape[1])
        rows = _span(middle.imag, sin * length + cos * width, cells.shape[0])
        seen = (columns + 0.5 + 1j * (rows[:, None] + 0.5) - middle) / turn
        reach = (cos + sin) / 2 - TOUCHING
        row, column = np.nonzero(
            (abs(seen.real) < length + reach) & (abs(seen.imag) < width + reach)
        )
        cells[rows[row], columns[column]] = OCCUPIED
    return Grid(cells, grid.resolution, grid.origin)


def _span(middle: float, half: float, count: int) -> np.ndarray:
    first, end = np.floor(middle - half + TOUCHING), np.ceil(middle + half - TOUCHING)
    return np.arange(*np.clip([first, end], 0, count).astype(int))
