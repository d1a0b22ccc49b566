"""Follows a rough route as the curve that it stands for."""

from __future__ import annotations

from collections.abc import Sequence

from ..route import Route, Waypoint
from .corners import round_corners


def follow_points(points: Sequence[Waypoint], radius: float, closed: bool) -> Route:
    return round_corners(points, radius, closed)
