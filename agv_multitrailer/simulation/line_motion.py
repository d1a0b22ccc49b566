"""Draws the pivot along the guide line, for the kinematic model."""

from __future__ import annotations

import math

from ..kernels import clamp, kernel
from ..sensors.guide import GuideSensor

JOINING = 0.5  # m, over which a pivot that starts beside the line comes e times nearer


@kernel
def _pose_at(sensor: GuideSensor, station: float) -> tuple[float, float, float, float, float]:
    """x, y, the cosine and sine of the heading, and the curvature."""
    bar, segments = sensor.bar[0], sensor.segments
    if bar.perimeter > 0.0:
        station %= bar.perimeter
    low, high = 0, len(segments)
    while high - low > 1:
        middle = (low + high) // 2
        is_past = segments[middle].station + segments[middle].start <= station
        low, high = (middle, high) if is_past else (low, middle)
    segment = segments[low]
    along, curvature = station - segment.station, segment.curvature
    cos, sin = math.cos(curvature * along), math.sin(curvature * along)
    ahead, left = along, 0.0
    if curvature != 0.0:
        ahead, left = sin / curvature, 2.0 * math.sin(0.5 * curvature * along) ** 2 / curvature
    return (
        segment.x + segment.cos_yaw * ahead - segment.sin_yaw * left,
        segment.y + segment.sin_yaw * ahead + segment.cos_yaw * left,
        segment.cos_yaw * cos - segment.sin_yaw * sin,
        segment.sin_yaw * cos + segment.cos_yaw * sin,
        curvature,
    )


@kernel
def stand_on_line(sensor: GuideSensor, x: float, y: float) -> None:
    """Make the sensor's rough station that of the point of the line abreast of the pivot."""
    bar = sensor.bar[0]
    for _ in range(8):
        line_x, line_y, cos, sin, _ = _pose_at(sensor, bar.pivot_station)
        bar.pivot_station += cos * (x - line_x) + sin * (y - line_y)


@kernel
def glide(
    sensor: GuideSensor, x: float, y: float, yaw: float, run: float
) -> tuple[float, float, float, float]:
    """The pose of a pivot now at (x, y, yaw) after a forward `run`, and its curvature there."""
    bar = sensor.bar[0]
    line_x, line_y, _, _, _ = _pose_at(sensor, bar.pivot_station)
    low = min(bar.lowest_station, bar.pivot_station)
    high = max(bar.highest_station, bar.pivot_station)
    bar.pivot_station = clamp(bar.pivot_station + bar.direction * run, low, high)
    next_x, next_y, cos, sin, curvature = _pose_at(sensor, bar.pivot_station)
    kept = math.exp(-abs(run) / JOINING)
    turn = math.atan2(bar.direction * sin, bar.direction * cos) - yaw
    turn -= math.tau * math.floor(turn / math.tau + 0.5)
    x, y = next_x + kept * (x - line_x), next_y + kept * (y - line_y)
    return x, y, yaw + turn, bar.direction * curvature
