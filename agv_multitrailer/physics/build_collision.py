"""Builds the train's shapes and the tree of obstacles."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..kernels import table, table_of
from ..vehicle.links import Link
from .collision import BodyShape, Box, Surroundings, Sweep

Array = NDArray[np.float64]

MORTON_BITS = 16


def build_surroundings(links: list[Link], obstacles: Sequence[Box]) -> Surroundings:
    shapes, joint_x, reach = [], 0.0, 0.0
    for index, link in enumerate(links):
        owner = index + link.is_drawbar
        for x, y, length, width, kind in link.footprint():
            x -= link.length
            shape = {"body": index, "owner": owner, "unit": -1 if kind == "bar" else max(owner, 1)}
            shapes.append(
                {**shape, "x": x, "y": y, "straight_x": joint_x + x}
                | {"half_length": length / 2, "half_width": width / 2}
                | {"clearance": math.inf, "least_clearance": math.inf, "measured_at": -1.0}
            )
            reach = max(reach, math.hypot(abs(x) + length / 2, abs(y) + width / 2))
        joint_x -= link.length + link.hitch_offset
    sweep = {"reach": reach, "obstacles_due": 0.0 if len(obstacles) else math.inf}
    sweep["length"] = 2 * reach - joint_x
    return Surroundings(
        table(Sweep, [sweep]), table(BodyShape, shapes), table(Box, shapes), obstacles
    )


def obstacle_tree(boxes: Array) -> Sequence[Box]:
    """From rows of x, y, half length, half width and yaw."""
    if not len(boxes):
        return table(Box, [])
    x, y, half_length, half_width, yaw = boxes[_z_order(boxes[:, :2])].T
    cos, sin, first_leaf = np.cos(yaw), np.sin(yaw), 1 << (len(boxes) - 1).bit_length()
    leaves = slice(first_leaf, first_leaf + len(boxes))
    centre = np.column_stack([x, y])
    extent = np.column_stack(
        [
            abs(cos) * half_length + abs(sin) * half_width,
            abs(sin) * half_length + abs(cos) * half_width,
        ]
    )
    low, high = np.full((2 * first_leaf, 2), 1e12), np.full((2 * first_leaf, 2), -1e12)
    low[leaves], high[leaves] = centre - extent, centre + extent
    level = first_leaf
    while level > 1:
        low[level // 2 : level] = low[level : 2 * level].reshape(-1, 2, 2).min(axis=1)
        high[level // 2 : level] = high[level : 2 * level].reshape(-1, 2, 2).max(axis=1)
        level //= 2
    nodes = np.column_stack(
        [(low + high) / 2, np.tile([1.0, 0.0], (len(low), 1)), (high - low) / 2]
    )
    nodes[leaves] = np.column_stack([x, y, cos, sin, half_length, half_width])
    return table_of(Box, nodes)


def _z_order(points: Array) -> NDArray[np.intp]:
    """An order that keeps neighbours together."""
    span = max(float(np.ptp(points, axis=0).max()), 1e-9)
    x, y = ((points - points.min(axis=0)) / span * (2**MORTON_BITS - 1)).astype(np.int64).T
    code = np.zeros_like(x)
    for bit in range(MORTON_BITS):
        code |= ((x >> bit & 1) | (y >> bit & 1) << 1) << 2 * bit
    return np.argsort(code)
