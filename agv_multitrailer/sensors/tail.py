"""In reverse: where the last unit is against the line, and the angles that are planned there.

A state z is as in `scenario.tour.reversing`.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..kernels import Numbers, Tables, feature, kernel
from ..physics.events import GUIDE_LOST, HITCH_LIMIT
from ..physics.motion import unit_motion
from ..physics.state import PhysicsState
from ..vehicle.model import Model
from .channels import ENCODERS, POSE, Channels, Samples
from .guide import GuideSensor, GuideState, pose_at

CORRIDOR, ACROSS = 2.0, 1.2  # m (more for a long train) and rad, beyond which the line is lost
FORESIGHT = 0.3  # s, about as long as the stop at a hitch's limit takes
RECOVERED = 0.3  # of that limit


class PlanSettings:
    facing: float  # 1 if the train faces along the line, else -1
    length: float  # from the pivot to the last frame, standing straight
    first_station: float
    spacing: float
    count: int  # of rows; 0 for no plan
    lap: int  # rows, by which it goes back at its end; 0 keeps the last


class Guard:
    angle: float  # at which a joint stops the train


@dataclass(frozen=True)
class ReversePlan(Tables):
    settings: PlanSettings
    states: Numbers  # a z for each row
    guards: Sequence[Guard]


class GuidanceRow:
    direction: float
    distance_to_stop: float
    is_reversing: bool
    needs_plan: bool
    must_stop: bool  # a joint is at its limit
    station: float  # of the last frame
    yaw: float  # of the tractor, as measured
    steering_slope: float  # of the plan, per m


@dataclass(frozen=True)
class Guidance(Tables):
    """The part of a reading that tours and reversing add."""

    row: GuidanceRow
    measured: Numbers  # z
    wanted: Numbers


@kernel
def against_line(
    sensor: GuideSensor, facing: float, station: float, x: float, y: float, yaw: float
) -> tuple[float, float, float]:
    """The station abreast of a pose, by Newton's method from a near one; its offset and angle."""
    for _ in range(3):
        line_x, line_y, cos, sin, curvature = pose_at(sensor, station)
        left = cos * (y - line_y) - sin * (x - line_x)
        station += (cos * (x - line_x) + sin * (y - line_y)) / max(1.0 - curvature * left, 0.2)
    angle = yaw - math.atan2(facing * sin, facing * cos)
    return station, facing * left, angle - math.tau * math.floor(angle / math.tau + 0.5)


@feature
def locate_tail(
    model: Model,
    sensor: GuideSensor,
    plan: ReversePlan,
    physics: PhysicsState,
    guide: GuideState,
    guidance: GuidanceRow,
) -> float:
    """Follow the true last frame along the line, watch the joints, and give the guide error."""
    last, settings = len(model.bodies) - 1, plan.settings
    x, y, _, _ = unit_motion(model, physics, last)
    guidance.station, offset, angle = against_line(
        sensor, settings.facing, guidance.station, x, y, physics.bodies[last].yaw
    )
    guide.direction = settings.facing
    guide.pivot_station = guidance.station + settings.facing * settings.length
    if abs(offset) > CORRIDOR + 0.2 * settings.length or abs(angle) > ACROSS:
        physics.bodies[0].alarms |= GUIDE_LOST
    share = RECOVERED if guidance.must_stop else 1.0
    guidance.must_stop = False
    for index in range(2, last + 1):
        ahead, body = physics.bodies[index - 1], physics.bodies[index]
        now = ahead.yaw - body.yaw
        soon = now + FORESIGHT * (ahead.yaw_rate - body.yaw_rate)
        if max(abs(now), abs(soon)) > share * plan.guards[index - 2].angle:
            guidance.must_stop = True
            body.alarms |= HITCH_LIMIT
    return -offset


@feature
def read_tail(
    model: Model,
    sensor: GuideSensor,
    plan: ReversePlan,
    channels: Channels,
    samples: Samples,
    physics: PhysicsState,
    guidance: Guidance,
    noise: float,
    step: int,
    run: float,
    turn: float,
) -> None:
    """Work out z from the pose and the joints' angles as reported, and look up the plan.

    Dead reckoning, by the odometer's `run` and `turn` in a step, brings the pose to their time.
    """
    ahead = 0  # steps
    measured, count = guidance.measured, len(model.bodies)
    x, y, _, _ = unit_motion(model, physics, 1)
    yaw = physics.bodies[1].yaw
    measured[count] = physics.bodies[0].yaw - yaw
    for index in range(2, count):
        measured[index] = physics.bodies[index - 1].yaw - physics.bodies[index].yaw
    for number in range(len(channels.channels)):
        kind, first = channels.channels[number].kind, channels.channels[number].first
        if kind == POSE:
            x, y, yaw = samples.held[first], samples.held[first + 1], samples.held[first + 2]
            ahead += step - samples.arrivals[number].sampled_at
        elif kind == ENCODERS:
            ahead -= step - samples.arrivals[number].sampled_at
            measured[count] = samples.held[first + 4]
            for index in range(2, count):
                measured[index] = samples.held[first + 2 + 2 * index]
    x, y, yaw = x + ahead * run * math.cos(yaw), y + ahead * run * math.sin(yaw), yaw + ahead * turn
    guidance.row.yaw = yaw
    for index in range(2, count):
        to_pin, arm = (
            model.bodies[index - 1].hitch - model.bodies[index - 1].length,
            model.bodies[index].length,
        )
        x, y = x - to_pin * math.cos(yaw), y - to_pin * math.sin(yaw)
        yaw -= measured[index]
        x, y = x - arm * math.cos(yaw), y - arm * math.sin(yaw)
    station, offset, angle = against_line(
        sensor, plan.settings.facing, guidance.row.station, x, y, yaw
    )
    measured[0], measured[1] = offset - noise, angle
    _look_up(plan, station, guidance)


@kernel
def _look_up(plan: ReversePlan, station: float, guidance: Guidance) -> None:
    """Linear between the plan's rows."""
    settings, width = plan.settings, len(guidance.wanted)
    place, last = (
        max(-settings.facing * (station - settings.first_station) / settings.spacing, 0.0),
        settings.count - 1,
    )
    if place > last:
        place = last - (last - place) % settings.lap if settings.lap > 0 else float(last)
    row = min(int(place), last - 1)
    for column in range(width):
        here = plan.states[row * width + column]
        change = plan.states[(row + 1) * width + column] - here
        guidance.wanted[column] = here + (place - row) * change
    guidance.row.steering_slope = change / settings.spacing if place < last else 0.0
