"""A scenario's map and keep-out mask, as grids and as the solver's obstacles."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..scenario.schema.drawing import Drawing
from ..scenario.schema.root import Scenario
from .drawing import DrawnMap, read_drawing
from .obstacles import Array, Box, obstacle_tree
from .occupancy import Grid, occupied_boxes, read_grid


class Site(NamedTuple):
    map: Grid | None
    keep_out: Grid | None


def read_site(scenario: Scenario) -> Site:
    return Site(read_map(scenario.map), read_map(scenario.keep_out, is_zones=True))


def read_map(source: Drawing | str | None, is_zones: bool = False) -> Grid | None:
    if isinstance(source, Drawing):
        return read_drawing(source, is_zones)
    return read_grid(source) if source else None


@functools.lru_cache(maxsize=2)
def obstacles_of(site: Site) -> Sequence[Box]:
    return obstacle_tree(np.concatenate([boxes_of(grid) for grid in site]))


def boxes_of(grid: Grid | None) -> Array:
    """Rows of x, y, half length, half width and yaw."""
    if isinstance(grid, DrawnMap):
        return grid.boxes
    return np.insert(occupied_boxes(grid), 4, grid.origin[2], axis=1) if grid else np.zeros((0, 5))
