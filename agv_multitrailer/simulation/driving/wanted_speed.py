"""The speed that is wanted here and now: under limits, toward a halt, and at the line's end."""

from __future__ import annotations

import math

from ...kernels import clamp, kernel
from ...physics.events import HITCH_LIMIT
from ...sensors.guide import speed_to_stop_in_time, way_left
from ...world.signals import value_at
from ..tables import KINEMATIC, RunState, Setup

NEAR_END, AT_REST, TURNING_POINT = 0.05, 1e-3, 0.02  # m, m/s, m/s
FAR_ENOUGH, CREEP, EASING = 0.001, 0.015, 0.8  # m, m/s, s
STAYS_SHORT = 2.0  # s at rest near a halt, after which that counts as arriving


@kernel
def choose_direction(setup: Setup, state: RunState, asked: float) -> None:
    """The last unit is guided from when the train sets out backward until it sets out forward."""
    guidance, pivot = state.guidance.row, state.physics.bodies[0]
    if setup.stretch.may_reverse:
        speed = pivot.cos_yaw * pivot.velocity_x + pivot.sin_yaw * pivot.velocity_y
        if asked < 0.0 and speed < TURNING_POINT and not guidance.is_reversing:
            guidance.is_reversing = guidance.needs_plan = True
        elif asked > 0.0 and speed > -TURNING_POINT:
            guidance.is_reversing = guidance.must_stop = False
    state.progress.has_news |= guidance.needs_plan and not state.progress.is_held
    guidance.direction = -1.0 if asked < 0.0 or guidance.is_reversing else 1.0


@kernel
def wanted_speed(setup: Setup, state: RunState, asked: float) -> float:
    """It also notes when the train has come to rest where it should."""
    progress, bar, guide = state.progress, setup.sensor.bar, state.guide
    pivot, guidance = state.physics.bodies[0], state.guidance.row
    if setup.settings.physics == KINEMATIC and not guide.sees_line:
        return 0.0
    if len(setup.speed.signals) > 1:
        station = guide.pivot_station
        limit = value_at(
            setup.speed, 1, station % bar.perimeter if bar.perimeter > 0.0 else station
        )
        asked = clamp(asked, -limit, limit)
    is_at_rest = abs(pivot.velocity_x) + abs(pivot.velocity_y) < AT_REST
    if progress.is_held:
        progress.has_news |= progress.step >= progress.wakes_at
        return 0.0
    if guidance.must_stop:
        if is_at_rest:
            progress.stopped_by, progress.has_news = progress.stopped_by | HITCH_LIMIT, True
        return 0.0
    if setup.stretch.has_stop:
        limit = _approach(setup, state, is_at_rest)
        return clamp(asked, -limit, limit)
    is_at_end = progress.stops_at_end and asked != 0.0 and way_left(bar, guide, asked) < NEAR_END
    if is_at_end and is_at_rest:
        progress.has_arrived = progress.has_news = True
    return speed_to_stop_in_time(bar, guide, asked)


@kernel
def _approach(setup: Setup, state: RunState, is_at_rest: bool) -> float:
    """The braking curve v = √(2 a s + c²) - c + creep, which with c = a T ends as s / T + creep."""
    stretch, progress = setup.stretch, state.progress
    left = stretch.way * (stretch.stop_station - state.guide.pivot_station)
    state.guidance.row.distance_to_stop = left
    progress.is_stopping |= left <= FAR_ENOUGH
    progress.steps_at_rest = progress.steps_at_rest + 1 if is_at_rest and left < NEAR_END else 0
    stays = progress.steps_at_rest * setup.settings.dt > STAYS_SHORT
    if is_at_rest and (progress.is_stopping or stays) and not progress.skips_delay:
        progress.is_at_stop = progress.has_news = True
    if progress.is_stopping:
        return 0.0
    eased = stretch.deceleration * EASING
    return math.sqrt(2.0 * stretch.deceleration * left + eased * eased) - eased + CREEP


@kernel
def is_at_coupling(setup: Setup, state: RunState) -> bool:
    """Whether the train is just leaving a trailer behind, or about to couple one."""
    stretch, pivot = setup.stretch, state.physics.bodies[0]
    if stretch.picks_up and state.guidance.row.distance_to_stop < stretch.coupling_reach:
        return True
    away = math.hypot(pivot.x - stretch.drop_x, pivot.y - stretch.drop_y)
    return stretch.has_dropped and away < stretch.coupling_reach
