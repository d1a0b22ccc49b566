"""The guide sensor: a bar across the drive unit that finds where the line passes under it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..kernels import entry_point, kernel, table
from ..scenario.schema.root import Scenario
from ..world.guide_line import GuideLine

OVERLAP = 2e-6  # m, so that rounding opens no gap between segments
SEARCH_REACH = 3.0  # m along the line: more than the longest step at the highest speed
CLEARLY_BETTER = 0.3  # rad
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
    perimeter: float  # of a closed line, else 0
    lowest_station: float  # between which the pivot must stop
    highest_station: float
    stopping_deceleration: float
    # Where it last saw the line.
    sees_line: bool
    segment: int
    pivot_station: float  # it goes on counting round a closed line
    direction: float  # 1 when facing along the line, -1 against it


class GuideSensor(NamedTuple):
    bar: Sequence[Bar]  # one row
    segments: Sequence[Segment]


def build_guide_sensor(scenario: Scenario, line: GuideLine) -> GuideSensor:
    """Set on the part of the line where the train starts, if there is one."""
    is_open = not line.is_closed and line.length < math.inf
    settings = {
        "offset": scenario.sensors.guide_offset,
        "half_width": scenario.sensors.guide_width / 2,
        "perimeter": line.length if line.is_closed else 0.0,
        "lowest_station": 0.0 if is_open else -math.inf,
        "highest_station": line.length if is_open else math.inf,
        "stopping_deceleration": STOPPING_SHARE * scenario.controller.max_deceleration,
        "direction": 1.0,
    }
    segments = [
        {**vars(piece), "cos_yaw": math.cos(piece.yaw), "sin_yaw": math.sin(piece.yaw)}
        for piece in line.pieces
    ]
    sensor = GuideSensor(table(Bar, [settings]), table(Segment, segments))
    start = scenario.start
    _choose_branch(sensor, start.x, start.y, math.cos(start.yaw), math.sin(start.yaw))
    if line.is_closed and scenario.stop_at_end:
        bar = sensor.bar[0]
        bar.lowest_station = bar.pivot_station - line.length
        bar.highest_station = bar.pivot_station + line.length
    return sensor


@entry_point
def _choose_branch(sensor: GuideSensor, x: float, y: float, cos: float, sin: float) -> None:
    """Of the parts of the line under the bar, the first that points about as well as any."""
    bar, best = sensor.bar[0], math.inf
    for index in range(len(sensor.segments)):
        error, along, heading = _sighting(bar, sensor.segments[index], x, y, cos, sin)
        if not math.isnan(error) and abs(heading) < best - CLEARLY_BETTER:
            best = abs(heading)
            _note_place(sensor, index, along, heading)


@kernel
def find_line(
    sensor: GuideSensor, x: float, y: float, cos: float, sin: float
) -> tuple[float, float]:
    """The line's offset and heading for a pivot at (x, y); both NaN when it is lost.

    The search spreads out from the last segment, and only a little way, so at a crossing it keeps
    to its branch. Once the line is lost, any part of it will do.
    """
    bar, count, far_in_a_row = sensor.bar[0], len(sensor.segments), 0
    for tried in range(count):
        index = bar.segment
        if tried:
            index = (index + ((tried + 1) // 2 if tried % 2 else -(tried // 2))) % count
            if bar.sees_line and _is_far(bar, sensor.segments[index]):
                far_in_a_row += 1
                if far_in_a_row == 2:
                    break
                continue
            far_in_a_row = 0
        error, along, heading = _sighting(bar, sensor.segments[index], x, y, cos, sin)
        if not math.isnan(error):
            _note_place(sensor, index, along, heading)
            # A line on the floor has no direction: report the one nearest to the sensor's.
            return error, heading if bar.direction > 0.0 else heading - math.copysign(
                math.pi, heading
            )
    bar.sees_line = False
    return math.nan, math.nan


@kernel
def _is_far(bar: Bar, segment: Segment) -> bool:
    middle = _nearest_lap(bar, segment.station + 0.5 * (segment.start + segment.end))
    gap = abs(middle - bar.pivot_station) - 0.5 * (segment.end - segment.start)
    return gap > bar.offset + 2.0 * bar.half_width + SEARCH_REACH


@kernel
def _nearest_lap(bar: Bar, station: float) -> float:
    if bar.perimeter == 0.0:
        return station
    return station + bar.perimeter * math.floor((bar.pivot_station - station) / bar.perimeter + 0.5)


@kernel
def _note_place(sensor: GuideSensor, index: int, along: float, heading: float) -> None:
    bar = sensor.bar[0]
    bar.sees_line, bar.segment = True, index
    bar.direction = 1.0 if abs(heading) <= 0.5 * math.pi else -1.0
    station = sensor.segments[index].station + along - bar.direction * bar.offset
    bar.pivot_station = _nearest_lap(bar, station)


@kernel
def _sighting(
    bar: Bar, segment: Segment, x: float, y: float, cos: float, sin: float
) -> tuple[float, float, float]:
    """As `_crossing` for a pivot at (x, y), but NaN where the bar and the segment do not meet."""
    error, along, heading = _crossing(segment, x + bar.offset * cos, y + bar.offset * sin, cos, sin)
    meets = (
        abs(error) <= bar.half_width and segment.start - OVERLAP <= along <= segment.end + OVERLAP
    )
    return error if meets else math.nan, along, heading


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
def way_left(bar: Bar, speed: float) -> float:
    """From the pivot to where it must stop, going forward or backward as `speed` does."""
    if speed * bar.direction > 0.0:
        return bar.highest_station - bar.pivot_station
    return bar.pivot_station - bar.lowest_station


@kernel
def speed_to_stop_in_time(bar: Bar, speed: float) -> float:
    """The wanted speed, lowered so that the pivot stops at the end."""
    limit_squared = 2.0 * bar.stopping_deceleration * max(way_left(bar, speed), 0.0)
    return (
        speed if speed * speed <= limit_squared else math.copysign(math.sqrt(limit_squared), speed)
    )
