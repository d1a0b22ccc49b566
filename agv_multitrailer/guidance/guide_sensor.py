"""The guide sensor: a bar across the drive unit that finds where the line passes under it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..kernels import kernel, table
from ..scenario.keys import Scenario
from .paths import build_guide_line

OVERLAP = 1e-9  # m, so that rounding opens no gap between segments
STOPPING_SHARE = 0.7  # of the controller's deceleration, when stopping at the end of the line


class Segment:
    """A `paths.Piece`."""

    x: float
    y: float
    cos_yaw: float
    sin_yaw: float
    curvature: float
    start: float
    end: float
    station: float


class Bar:
    offset: float
    half_width: float
    line_length: float
    stopping_deceleration: float
    # Where it last saw the line.
    segment: int
    pivot_station: float
    direction: float  # 1 when facing along the line, -1 against it


class GuideSensor(NamedTuple):
    bar: Sequence[Bar]  # one row
    segments: Sequence[Segment]


def build_guide_sensor(scenario: Scenario) -> GuideSensor:
    line = build_guide_line(scenario)
    bar = {
        "offset": scenario.sensors.guide_offset,
        "half_width": scenario.sensors.guide_width / 2,
        "line_length": line.length,
        "stopping_deceleration": STOPPING_SHARE * scenario.controller.max_deceleration,
        "direction": 1.0,
    }
    segments = [
        {**vars(piece), "cos_yaw": math.cos(piece.yaw), "sin_yaw": math.sin(piece.yaw)}
        for piece in line.pieces
    ]
    return GuideSensor(table(Bar, [bar]), table(Segment, segments))


@kernel
def find_line(
    sensor: GuideSensor, x: float, y: float, cos: float, sin: float
) -> tuple[float, float]:
    """The line's offset and heading for a pivot at (x, y); both NaN when it is lost.

    The search spreads out from the last segment, so at a crossing it keeps to its branch.
    """
    bar, count = sensor.bar[0], len(sensor.segments)
    x, y = x + bar.offset * cos, y + bar.offset * sin
    for tried in range(count):
        index = (bar.segment + ((tried + 1) // 2 if tried % 2 else -(tried // 2))) % count
        segment = sensor.segments[index]
        error, along, heading = _crossing(segment, x, y, cos, sin)
        if (
            abs(error) <= bar.half_width
            and segment.start - OVERLAP <= along <= segment.end + OVERLAP
        ):
            # A line on the floor has no direction: report the one nearest to the sensor's.
            bar.direction = 1.0 if abs(heading) <= 0.5 * math.pi else -1.0
            if bar.direction < 0.0:
                heading -= math.copysign(math.pi, heading)
            bar.segment = index
            bar.pivot_station = segment.station + along - bar.direction * bar.offset
            return error, heading
    return math.nan, math.nan


@kernel
def _crossing(
    segment: Segment, x: float, y: float, cos: float, sin: float
) -> tuple[float, float, float]:
    """Where the bar meets the segment's circle: along the bar, along the circle, and heading."""
    # The bar's middle and its direction to the left, in the segment's axes.
    east, north, curvature = x - segment.x, y - segment.y, segment.curvature
    x = segment.cos_yaw * east + segment.sin_yaw * north
    y = segment.cos_yaw * north - segment.sin_yaw * east
    left_x = segment.sin_yaw * cos - segment.cos_yaw * sin
    left_y = segment.cos_yaw * cos + segment.sin_yaw * sin
    # Points of the circle have y = curvature * (x² + y²) / 2, which also serves a straight line.
    constant = y - 0.5 * curvature * (x * x + y * y)
    linear = left_y - curvature * (x * left_x + y * left_y)
    discriminant = linear * linear + 2.0 * curvature * constant
    if discriminant <= 0.0:
        return math.inf, 0.0, 0.0
    error = -2.0 * constant / (linear + math.copysign(math.sqrt(discriminant), linear))
    x, y = x + error * left_x, y + error * left_y
    tangent_x, tangent_y = 1.0 - curvature * y, curvature * x
    along = math.atan2(tangent_y, tangent_x) / curvature if curvature != 0.0 else x
    heading = math.atan2(
        tangent_x * left_x + tangent_y * left_y, tangent_x * left_y - tangent_y * left_x
    )
    return error, along, heading


@kernel
def speed_to_stop_in_time(sensor: GuideSensor, speed: float) -> float:
    """The wanted speed, lowered so that the pivot stops at the end of an open line."""
    bar = sensor.bar[0]
    if bar.line_length == math.inf:
        return speed
    toward_end = speed * bar.direction > 0.0
    remaining = bar.line_length - bar.pivot_station if toward_end else bar.pivot_station
    limit = math.sqrt(2.0 * bar.stopping_deceleration * max(remaining, 0.0))
    return math.copysign(min(abs(speed), limit), speed)
