"""Obstacles as rectangles in a bounding-volume hierarchy, and distances between rectangles.

The tree is complete and binary: node i holds nodes 2i and 2i + 1, from node 1.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..kernels import kernel, table, table_of

Array = NDArray[np.float64]
MORTON_BITS = 16
EMPTY_NODE = (0.0, 0.0, 1.0, 0.0, -1e12, -1e12)


class Box:
    """A rectangle on the floor."""

    x: float
    y: float
    cos_yaw: float
    sin_yaw: float
    half_length: float  # below 0 for a node of the tree that holds nothing
    half_width: float


def obstacle_tree(boxes: Array) -> Sequence[Box]:
    """From rows of x, y, half length, half width and yaw."""
    if not len(boxes):
        return table(Box, [])
    level = 1 << (len(boxes) - 1).bit_length()  # the first node of the lowest one
    nodes = np.tile(EMPTY_NODE, (2 * level, 1))
    leaves, boxes = nodes[level : level + len(boxes)], boxes[_z_order(boxes[:, :2])]
    leaves[:, :2], leaves[:, 4:] = boxes[:, :2], boxes[:, 2:4]
    leaves[:, 2], leaves[:, 3] = np.cos(boxes[:, 4]), np.sin(boxes[:, 4])
    extent = abs(leaves[:, 2:4]) * leaves[:, 4:5] + abs(leaves[:, 3:1:-1]) * leaves[:, 5:]
    low, high = leaves[:, :2] - extent, leaves[:, :2] + extent
    while level := level // 2:
        pairs = np.arange(0, len(low), 2)
        low, high = np.minimum.reduceat(low, pairs), np.maximum.reduceat(high, pairs)
        parents = nodes[level : level + len(low)]
        parents[:, :2], parents[:, 4:] = (low + high) / 2, (high - low) / 2
    return table_of(Box, nodes)


def _z_order(points: Array) -> NDArray[np.intp]:
    """An order that keeps neighbours together."""
    span = max(float(np.ptp(points, axis=0).max()), 1e-9)
    x, y = ((points - points.min(axis=0)) / span * (2**MORTON_BITS - 1)).astype(np.int64).T
    numbers = np.arange(2**MORTON_BITS)
    spread = np.sum([(numbers >> bit & 1) << 2 * bit for bit in range(MORTON_BITS)], axis=0)
    return np.argsort(spread[x] | spread[y] << 1)


@kernel
def distance_to_obstacles(tree: Sequence[Box], box: Box, at_most: float) -> float:
    """The distance to the nearest obstacle; 0 on contact.

    Branch and bound: a depth-first search skips each node that is no nearer than the best so far.
    """
    node, first_leaf = 1, len(tree) // 2
    while True:
        if tree[node].half_length >= 0.0:
            gap = separation(box, tree[node])
            if gap < at_most and node < first_leaf:
                node *= 2
                continue
            if gap <= 0.0:
                return 0.0
            if gap < at_most:
                at_most = min(
                    at_most,
                    _distance_to_corners(box, tree[node]),
                    _distance_to_corners(tree[node], box),
                )
        while node % 2:
            node //= 2
        if node == 0:
            return at_most
        node += 1


@kernel
def separation(a: Box, b: Box) -> float:
    """The separating axis test: the widest gap along the four axes of the two rectangles.

    It is at most their distance, and 0 or less on overlap.
    """
    east, north = b.x - a.x, b.y - a.y
    cos = abs(a.cos_yaw * b.cos_yaw + a.sin_yaw * b.sin_yaw)
    sin = abs(a.cos_yaw * b.sin_yaw - a.sin_yaw * b.cos_yaw)
    return max(
        _gap_along_axes(a, b, east, north, cos, sin), _gap_along_axes(b, a, east, north, cos, sin)
    )


@kernel
def _gap_along_axes(a: Box, b: Box, east: float, north: float, cos: float, sin: float) -> float:
    """The larger gap along the two axes n of `a`: |n · offset| less both half extents along n."""
    along = abs(a.cos_yaw * east + a.sin_yaw * north) - cos * b.half_length - sin * b.half_width
    across = abs(a.cos_yaw * north - a.sin_yaw * east) - sin * b.half_length - cos * b.half_width
    return max(along - a.half_length, across - a.half_width)


@kernel
def _distance_to_corners(a: Box, b: Box) -> float:
    """From `a` to the nearest corner of `b`."""
    least = math.inf
    for corner in range(4):
        x = b.half_length if corner < 2 else -b.half_length
        y = b.half_width if corner % 2 else -b.half_width
        east = b.x + b.cos_yaw * x - b.sin_yaw * y - a.x
        north = b.y + b.sin_yaw * x + b.cos_yaw * y - a.y
        along = max(0.0, abs(a.cos_yaw * east + a.sin_yaw * north) - a.half_length)
        across = max(0.0, abs(a.cos_yaw * north - a.sin_yaw * east) - a.half_width)
        least = min(least, along * along + across * across)
    return math.sqrt(least)
