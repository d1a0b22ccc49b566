"""Recognises the path of a grid planner, which steps from cell to neighbouring cell."""

from __future__ import annotations

import numpy as np

from .curves import Places

SMALLEST_CELL, LARGEST_CELL = 0.019, 0.51  # m


def staircase_cell(places: Places) -> float | None:
    """The size of the cells. A polygon that merely lies on a lattice has no jogs, and gets None."""
    steps = np.diff(places)[1:-1]  # a planner's start and goal may lie anywhere in their cells
    lengths = abs(steps)
    shortest = float(np.quantile(lengths, 0.02))
    unit = complex(steps[np.argmin(abs(lengths - shortest))])
    # The shortest step is a cell's side or its diagonal.
    for side in (unit, unit / (1 + 1j)):
        if SMALLEST_CELL < abs(side) < LARGEST_CELL and _is_staircase(steps / side, abs(side)):
            return abs(side)
    return None


def _is_staircase(steps: Places, cell: float) -> bool:
    eighths = np.round(np.angle(steps) / (np.pi / 4)).astype(int) % 8
    cells = steps / np.exp(0.25j * np.pi * eighths) / np.where(eighths % 2, np.sqrt(2), 1)
    counts = np.maximum(1, np.round(cells.real))
    if np.mean(abs(cells - counts) < 0.08 * counts) < 0.97:
        return False
    starts = np.flatnonzero(np.diff(eighths, prepend=-1))
    ways, lengths = eighths[starts], np.add.reduceat(counts, starts)
    is_aside = np.isin((ways[1:-1] - ways[:-2]) % 8, (1, 2, 6, 7))
    jogs = np.sum((lengths[1:-1] == 1) & is_aside)  # single steps between two turns
    # Among long legs or large cells, a few jogs may well be meant.
    return bool(jogs >= (1 if cell < 0.26 and np.median(counts) == 1 else 3))
