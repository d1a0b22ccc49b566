"""Casts a fan of rays at rectangles. In numpy, so that it is as fast without numba."""

from __future__ import annotations

import math

import numpy as np

from .obstacles import Array

OVERLAP = 1e-9  # rad, so that no ray slips between two rectangles that touch
CORNERS = np.array([[1, 1, -1, -1], [1, -1, 1, -1]])[:, :, None]


def cast_rays(
    boxes: Array, x: float, y: float, first: float, spacing: float, count: int, reach: float
) -> Array:
    """The distance along each ray to the nearest rectangle; inf for none, and 0 from inside one.

    `boxes` has rows of x, y, half length, half width and yaw. Ray i points at first + i spacing.
    Rectangles beyond `reach` may be left out. Each is tried against only the rays between its
    corners, by the slab method: t = max(gap_x / |d_x|, gap_y / |d_y|) in its own axes.
    """
    east, north = boxes[:, 0] - x, boxes[:, 1] - y
    is_near = np.maximum(abs(east), abs(north)) <= reach + boxes[:, 2] + boxes[:, 3]
    east, north, (half_length, half_width, yaw) = (
        east[is_near],
        north[is_near],
        boxes[is_near, 2:].T,
    )
    cos, sin = np.cos(yaw), np.sin(yaw)
    along, across = cos * east + sin * north, cos * north - sin * east
    gap_x, gap_y = np.maximum(abs(along) - half_length, 0), np.maximum(abs(across) - half_width, 0)
    if (gap_x + gap_y == 0).any():
        return np.zeros(count)

    corner_x, corner_y = along + CORNERS[0] * half_length, across + CORNERS[1] * half_width
    sides = np.arctan2(along * corner_y - across * corner_x, along * corner_x + across * corner_y)
    right, left = sides.min(axis=0) - OVERLAP, sides.max(axis=0) + OVERLAP
    begins = (np.arctan2(north, east) + right - first) % math.tau
    begins = np.stack([begins, begins - math.tau])  # it may span the fan's first ray
    lowest = np.maximum(np.ceil(begins / spacing), 0).astype(int).ravel()
    highest = np.minimum(np.floor((begins + left - right) / spacing), count - 1).astype(int).ravel()
    counts = np.maximum(highest - lowest + 1, 0)
    box = np.repeat(np.tile(np.arange(len(yaw)), 2), counts)
    ray = np.arange(len(box)) + np.repeat(lowest - np.cumsum(counts) + counts, counts)

    angles = first + spacing * np.arange(count)
    ray_cos, ray_sin, cos, sin = np.cos(angles)[ray], np.sin(angles)[ray], cos[box], sin[box]
    distances = np.maximum(
        gap_x[box] / np.maximum(abs(cos * ray_cos + sin * ray_sin), 1e-12),
        gap_y[box] / np.maximum(abs(cos * ray_sin - sin * ray_cos), 1e-12),
    )
    ranges = np.full(count, math.inf)
    np.minimum.at(ranges, ray, distances)
    return ranges
