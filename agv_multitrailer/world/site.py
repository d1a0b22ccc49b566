"""A scenario's map and keep-out mask, as grids and as the solver's obstacles."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..scenario.schema.root import Scenario
from .obstacles import Array, Box, obstacle_tree
from .occupancy import Grid, occupied_boxes, read_grid


class Site(NamedTuple):
    map: Grid | None
    keep_out: Grid | None


def read_site(scenario: Scenario) -> Site:
    return Site(*(read_grid(name) if name else None for name in (scenario.map, scenario.keep_out)))


@functools.lru_cache(maxsize=2)
def obstacles_of(site: Site) -> Sequence[Box]:
    return obstacle_tree(np.concatenate([boxes_of(grid) for grid in site]))


def boxes_of(grid: Grid | None) -> Array:
    """Rows of x, y, half length, half width and yaw."""
    return np.insert(occupied_boxes(grid), 4, grid.origin[2], axis=1) if grid else np.zeros((0, 5))
