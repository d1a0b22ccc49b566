"""Builds the tables of the reversing controller, for the runs that use it."""

from __future__ import annotations

import numpy as np

from ..kernels import numbers, numbers_of, row
from ..scenario import train
from ..scenario.defaults.controller import (
    DELAY_PHASE,
    sensing_period,
    steered_body,
    steering_bandwidths,
)
from ..scenario.guide_line import build_guide_line, has_legs
from ..scenario.schema.root import Scenario, wanted_speed
from ..scenario.schema.schedule import initial, lowest, only_reverses
from ..scenario.timing import loop_lag
from ..scenario.tour import reversing
from ..world.signals import build_signals, value_at
from .tables import Gains, ReverseSettings, ReverseTables

OBSERVER_SHARE = 0.08  # of the shortest arm
SHUNT, SPEED_SAMPLES = 1.0, 2000  # m
YAW_BANDWIDTH, SCRUB_SHARE = 30.0, 0.6  # 1/s at most; of the tracks' friction


def reverse_tables(scenario: Scenario) -> ReverseTables:
    """A train that nothing holds gets no gains; it then stops at a hitch's limit."""
    if not regulates_reverse(scenario):
        return ReverseTables(row(ReverseSettings), row(Gains), numbers(0), numbers(0))
    chain = reversing.chain_of(scenario)
    size = len(chain.arms) + 3
    none = reversing.Regulator(np.zeros((size - 1, size)), np.zeros(size), 0.1)
    model, gains, lag = reversing.regulator(scenario) or none
    period = scenario.step + loop_lag(scenario, scenario.sensors.encoders)
    settings = {"wheelbase": chain.wheelbase, "sharpest": chain.sharpest, "lag": lag}
    settings["smoothing"] = OBSERVER_SHARE * chain.arms.min(initial=chain.wheelbase)
    settings |= dict(zip(("rate_gain", "angle_gain"), steering_bandwidths(period), strict=True))
    settings |= _scrub(scenario)
    return ReverseTables(
        row(ReverseSettings, settings), _yaw_gains(scenario), numbers_of(gains), numbers_of(model)
    )


def _yaw_gains(scenario: Scenario) -> Gains:
    period, track = sensing_period(scenario), scenario.tractor.drive_unit.track
    inertia, damping = steered_body(train.with_payload(scenario, lowest))
    bandwidth, closing = min(YAW_BANDWIDTH, DELAY_PHASE / period), steering_bandwidths(period)[1]
    kp = closing * (inertia * bandwidth + damping) / track
    return row(Gains, {"kp": kp, "ki": kp * closing / 4, "kd": inertia * bandwidth / track})


def _scrub(scenario: Scenario) -> dict[str, float]:
    """Road wheels x from the middle resist with Σ N x² κ / k2, and at most with Σ μ N |x|."""
    tractor = scenario.tractor
    if tractor.type != "tracked":
        return {}
    arms = np.linspace(-0.5, 0.5, tractor.road_wheels) * tractor.wheelbase
    per_track = train.drive_load(scenario)[0] / tractor.drive_unit.track
    return {
        "scrub_force": SCRUB_SHARE
        * initial(scenario.floor.lateral_friction)
        * per_track
        * abs(arms).mean(),
        "scrub_slope": per_track * (arms**2).mean() / max(scenario.tyre.lateral_slip, 0.02),
    }


def regulates_reverse(scenario: Scenario) -> bool:
    """On a plain line, the mirrored guide sensor serves for a shunt, and for fixed wheels alone."""
    if scenario.controller.type == "forces" or scenario.model == "kinematic":
        return False
    speed = wanted_speed(scenario)
    if has_legs(scenario):
        return any(leg.is_reverse for leg in build_guide_line(scenario).legs)
    if lowest(speed) >= 0:
        return False
    if not (train.each_trailer(scenario) or train.swivel_lead(scenario) or scenario.stops):
        return False
    return only_reverses(speed) or _longest_shunt(scenario) > SHUNT


def _longest_shunt(scenario: Scenario) -> float:
    signals = build_signals([("speed", wanted_speed(scenario))], scenario)
    times, period = np.linspace(0, scenario.duration, SPEED_SAMPLES, retstep=True)
    way = period * np.cumsum([value_at(signals, 0, time) for time in times])
    return float((np.maximum.accumulate(way.clip(0)) - way).max())
