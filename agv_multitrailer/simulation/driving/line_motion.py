"""Draws the pivot along the guide line, for the kinematic model."""

from __future__ import annotations

import math

from ...kernels import clamp, feature, kernel
from ...physics.alarms import update_alarms
from ...physics.kinematic import drag_to, roll_at
from ...physics.scratch import Scratch
from ...physics.state import PhysicsState
from ...sensors.guide import GuideSensor, GuideState, pose_at
from ...vehicle.model import Model

LONGEST_DRAG = 0.02  # m in one move
JOINING = 0.5  # m, over which a pivot that starts beside the line comes e times nearer


@feature
def stand_on_line(sensor: GuideSensor, guide: GuideState, x: float, y: float) -> None:
    """Project the pivot onto the line, from the sensor's rough station: s += tangent · offset."""
    for _ in range(8):
        line_x, line_y, cos, sin, _ = pose_at(sensor, guide.pivot_station)
        guide.pivot_station += cos * (x - line_x) + sin * (y - line_y)


@kernel
def _follow_line(
    sensor: GuideSensor, guide: GuideState, x: float, y: float, yaw: float, run: float
) -> tuple[float, float, float, float]:
    """The pose of a pivot now at (x, y, yaw) after a forward `run`, and its curvature there.

    Its offset from the line falls as exp(-|run| / JOINING).
    """
    bar = sensor.bar
    line_x, line_y, _, _, _ = pose_at(sensor, guide.pivot_station)
    low = min(bar.lowest_station, guide.pivot_station)
    high = max(bar.highest_station, guide.pivot_station)
    guide.pivot_station = clamp(guide.pivot_station + guide.direction * run, low, high)
    next_x, next_y, cos, sin, curvature = pose_at(sensor, guide.pivot_station)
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
