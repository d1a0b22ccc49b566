"""The guide sensor: a bar across the drive unit that finds where the line passes under it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..kernels import Tables, entry_point, kernel, row, table
from ..kernels.trigonometry import arctangent
from ..scenario.guide_line import GuideLine
from ..scenario.schema.root import Scenario
from ..scenario.tour.halts import is_tour

OVERLAP = 2e-6  # m, so that rounding opens no gap between segments
SEARCH_REACH = 3.0  # m along the line: more than the longest step at the highest speed
CLEARLY_BETTER = 0.3  # rad
STOPPING_SHARE = 0.7  # of the controller's deceleration, when stopping at the end of the line


class Segment:
    """A `guide_line.Piece`."""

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


class GuideState:
    """Where the sensor last saw the line."""

    sees_line: bool
    segment: int
    pivot_station: float  # it goes on counting round a closed line
    direction: float  # 1 when facing along the line, -1 against it


@dataclass(frozen=True)
class GuideSensor(Tables):
    bar: Bar
    segments: Sequence[Segment]


def build_guide_sensor(scenario: Scenario, line: GuideLine) -> tuple[GuideSensor, GuideState]:
    """Set on the part of the line where the train starts, if there is one."""
    has_ends = not is_tour(scenario)  # a tour has a halt at its end
    is_open = has_ends and not line.is_closed and line.length < math.inf
    settings = {
        "offset": scenario.sensors.guide_offset,
        "half_width": scenario.sensors.guide_width / 2,
        "perimeter": line.length if line.is_closed else 0.0,
        "lowest_station": 0.0 if is_open else -math.inf,
        "highest_station": line.length if is_open else math.inf,
        "stopping_deceleration": STOPPING_SHARE * scenario.controller.max_deceleration,
    }
    segments = [
        {**vars(piece), "cos_yaw": math.cos(piece.yaw), "sin_yaw": math.sin(piece.yaw)}
        for piece in line.pieces
    ]
    sensor = GuideSensor(row(Bar, settings), table(Segment, segments))
    start, guide = scenario.start, row(GuideState, {"direction": 1.0})
    choose_branch(sensor, guide, start.x, start.y, math.cos(start.yaw), math.sin(start.yaw))
    if has_ends and line.is_closed and scenario.stop_at_end:
        bar = sensor.bar
        bar.lowest_station = guide.pivot_station - line.length
        bar.highest_station = guide.pivot_station + line.length
    return sensor, guide


@entry_point
def choose_branch(
    sensor: GuideSensor, guide: GuideState, x: float, y: float, cos: float, sin: float
) -> None:
    """Of the parts of the line under the bar, the first that points about as well as any."""
    bar, best = sensor.bar, math.inf
    for index in range(len(sensor.segments)):
        error, along, heading = _read_segment(bar, sensor.segments[index], x, y, cos, sin)
        if not math.isnan(error) and abs(heading) < best - CLEARLY_BETTER:
            best = abs(heading)
            _update_station(sensor, guide, index, along, heading)


@kernel
def find_line(
    sensor: GuideSensor, guide: GuideState, x: float, y: float, cos: float, sin: float
) -> tuple[float, float]:
    """The line's offset and heading for a pivot at (x, y); both NaN when it is lost.

    The search spreads out from the last segment, and only a little way, so at a crossing it keeps
    to its branch. Once the line is lost, any part of it will do.
    """
    bar, count, far_in_a_row = sensor.bar, len(sensor.segments), 0
    for tried in range(count):
        index = guide.segment
        if tried:
            index = (index + ((tried + 1) // 2 if tried % 2 else -(tried // 2))) % count
            if guide.sees_line and _is_far(bar, guide, sensor.segments[index]):
                far_in_a_row += 1
                if far_in_a_row == 2:
                    break
                continue
            far_in_a_row = 0
        error, along, heading = _read_segment(bar, sensor.segments[index], x, y, cos, sin)
        if not math.isnan(error):
            _update_station(sensor, guide, index, along, heading)
            # A line on the floor has no direction: report the one nearest to the sensor's.
            return error, heading if guide.direction > 0.0 else heading - math.copysign(
                math.pi, heading
            )
    guide.sees_line = False
    return math.nan, math.nan


@kernel
def _is_far(bar: Bar, guide: GuideState, segment: Segment) -> bool:
    """Whether a segment is too far along the line for the bar to have reached it in one step."""
    middle = _nearest_lap(bar, guide, segment.station + 0.5 * (segment.start + segment.end))
    gap = abs(middle - guide.pivot_station) - 0.5 * (segment.end - segment.start)
    return gap > bar.offset + 2.0 * bar.half_width + SEARCH_REACH


@kernel
def _nearest_lap(bar: Bar, guide: GuideState, station: float) -> float:
    """Unwrap a station s on a closed line of length P: s + P round((pivot's station - s) / P)."""
    if bar.perimeter == 0.0:
        return station
    return station + bar.perimeter * math.floor(
        (guide.pivot_station - station) / bar.perimeter + 0.5
    )


@kernel
def _update_station(
    sensor: GuideSensor, guide: GuideState, index: int, along: float, heading: float
) -> None:
    """Keep the segment, the direction, and the pivot's station: the bar's, less its offset."""
    bar = sensor.bar
    guide.sees_line, guide.segment = True, index
    guide.direction = 1.0 if abs(heading) <= 0.5 * math.pi else -1.0
    station = sensor.segments[index].station + along - guide.direction * bar.offset
    guide.pivot_station = _nearest_lap(bar, guide, station)


@kernel
def _read_segment(
    bar: Bar, segment: Segment, x: float, y: float, cos: float, sin: float
) -> tuple[float, float, float]:
    """As `_intersect_arc` for a pivot at (x, y), but the error is NaN where the two do not meet."""
    error, along, heading = _intersect_arc(
        segment, x + bar.offset * cos, y + bar.offset * sin, cos, sin
    )
    meets = (
        abs(error) <= bar.half_width and segment.start - OVERLAP <= along <= segment.end + OVERLAP
    )
    return error if meets else math.nan, along, heading


@kernel
def _intersect_arc(
    segment: Segment, x: float, y: float, cos: float, sin: float
) -> tuple[float, float, float]:
    """Line-circle intersection: the distance e along the bar, that along the circle, and heading.

    e is the root nearest to 0 of κ e² / 2 - linear e - constant = 0, for curvature κ.
    """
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
    along = arctangent(tangent_y, tangent_x) / curvature if curvature != 0.0 else x
    heading = arctangent(
        tangent_x * left_x + tangent_y * left_y, tangent_x * left_y - tangent_y * left_x
    )
    return error, along, heading


@kernel
def pose_at(sensor: GuideSensor, station: float) -> tuple[float, float, float, float, float]:
    """x, y, the cosine and sine of the heading, and the curvature.

    A point s into an arc of curvature κ is sin(κ s) / κ ahead and (1 - cos(κ s)) / κ to the left.
    """
    bar, segments = sensor.bar, sensor.segments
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
def way_left(bar: Bar, guide: GuideState, speed: float) -> float:
    """From the pivot to where it must stop, going forward or backward as `speed` does."""
    if speed * guide.direction > 0.0:
        return bar.highest_station - guide.pivot_station
    return guide.pivot_station - bar.lowest_station


@kernel
def speed_to_stop_in_time(bar: Bar, guide: GuideState, speed: float) -> float:
    """The wanted speed, held under the braking curve v = √(2 a s), where s is the way left."""
    limit_squared = 2.0 * bar.stopping_deceleration * max(way_left(bar, guide, speed), 0.0)
    return (
        speed if speed * speed <= limit_squared else math.copysign(math.sqrt(limit_squared), speed)
    )
