"""Draws the pivot along the guide line, for the kinematic model."""

from __future__ import annotations

import math

from ..kernels import clamp, feature, kernel
from ..physics.alarms import update_alarms
from ..physics.kinematic import drag_to, roll_at
from ..physics.scratch import Scratch
from ..physics.state import PhysicsState
from ..sensors.guide import GuideSensor, GuideState
from ..vehicle.model import Model

LONGEST_DRAG = 0.02  # m in one move
JOINING = 0.5  # m, over which a pivot that starts beside the line comes e times nearer


@kernel
def _pose_at(sensor: GuideSensor, station: float) -> tuple[float, float, float, float, float]:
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


@feature
def stand_on_line(sensor: GuideSensor, guide: GuideState, x: float, y: float) -> None:
    """Project the pivot onto the line, from the sensor's rough station: s += tangent · offset."""
    for _ in range(8):
        line_x, line_y, cos, sin, _ = _pose_at(sensor, guide.pivot_station)
        guide.pivot_station += cos * (x - line_x) + sin * (y - line_y)


@kernel
def _follow_line(
    sensor: GuideSensor, guide: GuideState, x: float, y: float, yaw: float, run: float
) -> tuple[float, float, float, float]:
    """The pose of a pivot now at (x, y, yaw) after a forward `run`, and its curvature there.

    Its offset from the line falls as exp(-|run| / JOINING).
    """
    bar = sensor.bar
    line_x, line_y, _, _, _ = _pose_at(sensor, guide.pivot_station)
    low = min(bar.lowest_station, guide.pivot_station)
    high = max(bar.highest_station, guide.pivot_station)
    guide.pivot_station = clamp(guide.pivot_station + guide.direction * run, low, high)
    next_x, next_y, cos, sin, curvature = _pose_at(sensor, guide.pivot_station)
    kept = math.exp(-abs(run) / JOINING)
    turn = math.atan2(guide.direction * sin, guide.direction * cos) - yaw
    turn -= math.tau * math.floor(turn / math.tau + 0.5)
    x, y = next_x + kept * (x - line_x), next_y + kept * (y - line_y)
    return x, y, yaw + turn, guide.direction * curvature


@feature
def advance_kinematic(
    model: Model,
    state: PhysicsState,
    scratch: Scratch,
    sensor: GuideSensor,
    guide: GuideState,
    speed: float,
    dt: float,
) -> None:
    """One step of the kinematic model: the pivot runs along the line, and each body on a tractrix.

    Wheel loads stay those of the standing train.
    """
    pivot, curvature, parts = state.bodies[0], 0.0, 1 + int(abs(speed) * dt / LONGEST_DRAG)
    for _ in range(parts if speed != 0.0 else 0):
        x, y, yaw, curvature = _follow_line(
            sensor, guide, pivot.x, pivot.y, pivot.yaw, speed * dt / parts
        )
        drag_to(model, state, x, y, yaw)
    roll_at(model, state, scratch, speed, speed * curvature, dt)
    update_alarms(model, state, dt)
