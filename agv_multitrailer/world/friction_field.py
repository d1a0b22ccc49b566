"""A factor on the floor's friction that varies smoothly from place to place."""

from __future__ import annotations

import math

from ..kernels import clamp, kernel
from .world import UNCHANGED, World


@kernel
def mix(below: float, above: float, cover: float) -> float:
    """Linear interpolation, (1 - cover) below + cover above; `below` if `above` is UNCHANGED."""
    return below if above == UNCHANGED else (1.0 - cover) * below + cover * above


@kernel
def friction_factor(world: World, x: float, y: float) -> float:
    """1 + Σ a cos(k · (x, y) + φ) over the waves; or bilinear interpolation in the grid."""
    factor, floor = 1.0, world.floor
    for index in range(len(world.waves)):
        wave = world.waves[index]
        factor += wave.amplitude * math.cos(wave.rate_x * x + wave.rate_y * y + wave.phase)
    if len(world.grid) == 0:
        return factor
    columns = floor.grid_columns
    rows = len(world.grid) // columns
    across = clamp((x - floor.grid_x) / floor.grid_spacing, 0.0, columns - 1.0)
    up = clamp((y - floor.grid_y) / floor.grid_spacing, 0.0, rows - 1.0)
    left, low = int(across), int(up)
    right, high = min(left + 1, columns - 1), min(low + 1, rows - 1)
    grid, across, up = world.grid, across - left, up - low
    lower = mix(grid[low * columns + left].factor, grid[low * columns + right].factor, across)
    upper = mix(grid[high * columns + left].factor, grid[high * columns + right].factor, across)
    return mix(lower, upper, up)
