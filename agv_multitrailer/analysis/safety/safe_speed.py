"""Finds the fastest safe speed at each place of a path, by driving it. See docs/check.md."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...control.sampled_line import (
    EARLY,
    Array,
    SampledLine,
    drivable,
    posted_limits,
    sampled_line_of,
)
from ...scenario import train
from ...scenario.defaults.root import ample_time
from ...scenario.schema.root import MAX_STEPS, Scenario
from ...scenario.schema.schedule import Safe, lowest
from ...scenario.turning import train_length
from ...simulation.engine import Engine
from ...simulation.log import Log
from .snaking import snaking_below

TROUBLES = (
    "skid",
    "capsize",
    "jackknife",
    "guide_lost",
    "load_shift",
    "side_lift",
    "wheel_lift",
    "jolt",
)
GENTLEST_CURVE = 500.0  # m of radius
ZONE_STEP = 1.2  # the ratio of curvatures that sets two zones apart
FIRST_GUESS = 0.45  # of a point mass's limit
RISING_TRIALS, MOST_TRIALS = 5, 14
LEAST_FACTOR, MOST_FACTOR, AIM, CLOSE_ENOUGH = 0.7, 1.35, 0.99, 1.03
SNAKING_SHARE = 0.9  # of the snaking speed
GUIDE_SHARE = 0.5  # of the sensor's range, that the guide error may use


def as_trial(scenario: Scenario, samples: SampledLine) -> Scenario:
    """One drive along the path with the forces simulated, on through any collision."""
    controller = scenario.controller
    trial = replace(
        scenario,
        model="multibody",
        speed=Safe(),
        controller=replace(controller, type="pid") if controller.type == "forces" else controller,
        stop_on=("capsize", "jackknife", "guide_lost"),
        stop_at_end=True,
        record_every=MAX_STEPS,
    )
    if samples.stations[0] != 0:  # an endless line
        return trial
    lengths = zip([samples.spacing] * len(samples.x), samples.speed_limits.tolist(), strict=True)
    return replace(trial, duration=2 * ample_time(trial, lengths))


def start_run(scenario: Scenario, **options: Any) -> Engine:
    """With its safe speed worked out, if it asks for that. `options` are the engine's."""
    return Engine(scenario, speed_limits_for(scenario), **options)


def speed_limits_for(scenario: Scenario) -> Array | None:
    """What an engine must be handed to run this scenario."""
    is_safe = isinstance(scenario.speed, Safe)
    return safe_speeds(scenario, sampled_line_of(scenario)) if is_safe else None


def safe_speeds(scenario: Scenario, samples: SampledLine) -> Array:
    """Each curve, with the train's length after it, is a zone whose speed is tried up and down."""
    trial, safety = as_trial(scenario, samples), scenario.safety
    crawl = min(safety.crawl_speed, safety.top_speed)
    slowest = min(safety.crawl_speed, safety.top_speed) / 2
    radius = _tightest_under_train(scenario, samples)
    zone = np.cumsum(np.diff(np.floor(np.log(radius) / math.log(ZONE_STEP)), prepend=0) != 0)
    is_curve = radius < GENTLEST_CURVE
    snaking = snaking_below(scenario, safety.top_speed / SNAKING_SHARE)
    steady = SNAKING_SHARE * snaking.speed if snaking else math.inf
    ceiling = np.minimum(posted_limits(scenario, samples), min(safety.top_speed, steady))
    grip = min(0.6, lowest(scenario.floor.lateral_friction))
    guess = np.where(is_curve, FIRST_GUESS * np.sqrt(grip * train.GRAVITY * radius), math.inf)
    speeds = -_largest_by(zone, -guess, zone[-1] + 1).clip(-safety.top_speed, -slowest)

    for attempt in range(MOST_TRIALS):
        profile = drivable(scenario, samples, np.minimum(speeds[zone], ceiling))
        engine = Engine(trial, profile, keep_trace=False, log_cells=math.inf)
        engine.drive_to_end()
        log, events = engine.log.whole(), engine.events
        place = samples.index_of(log["station"])
        ceiling = np.minimum(ceiling, _narrow_limits(scenario, samples, log, crawl))
        room = _room_for_speed(scenario, log, is_curve[place])
        for event in events:
            if event.kind in TROUBLES:  # its cause may lie a little way back
                recent = (log["t"] > event.t - 1.0) & (log["t"] < event.t + 1.0)
                room[recent] = np.minimum(room[recent], LEAST_FACTOR)
        factor = -_largest_by(zone[place], -room, len(speeds))
        reached = _largest_by(zone[place], abs(log["speed"][:, 0]), len(speeds))
        is_too_fast = (factor < 1) & (speeds > slowest)
        may_rise = (factor > CLOSE_ENOUGH) & (reached > 0.9 * speeds) & (speeds < safety.top_speed)
        may_rise &= attempt < RISING_TRIALS
        obeys = (profile <= ceiling + 1e-6).all()
        if obeys and not is_too_fast.any() and not may_rise.any():
            break
        tried = np.minimum(speeds, reached) * AIM * factor.clip(LEAST_FACTOR, MOST_FACTOR)
        if any(
            event.kind in trial.stop_on for event in events
        ):  # spare a trial for each curve left
            speeds = np.where(
                (reached < 0) & (speeds < safety.top_speed), LEAST_FACTOR * speeds, speeds
            )
        speeds = np.where(is_too_fast | may_rise, tried, speeds).clip(slowest, safety.top_speed)
    return drivable(scenario, samples, np.minimum(speeds[zone], ceiling))


def _tightest_under_train(scenario: Scenario, samples: SampledLine) -> Array:
    """The radius of the tightest curve that any part of the train is in, or about to enter."""
    turn = abs(
        np.remainder(np.diff(samples.yaw, append=samples.yaw[-1]) + math.pi, math.tau) - math.pi
    )
    radius = (samples.spacing / np.maximum(turn, 1e-12)).clip(max=GENTLEST_CURVE)
    return samples.least_around(
        radius, train_length(scenario), scenario.sensors.guide_offset + EARLY
    )


def _narrow_limits(scenario: Scenario, samples: SampledLine, log: Log, crawl: float) -> Array:
    """A crawl wherever the pivot was while any part of the train lacked its clearance."""
    limits = np.full(len(samples.stations), math.inf)
    is_narrow = log["clearance"].min(axis=1) < scenario.safety.clearance
    limits[samples.index_of(log["station"][is_narrow])] = crawl
    return samples.least_around(limits, EARLY, 2 * EARLY)


def _room_for_speed(scenario: Scenario, log: Log, is_curve: NDArray[np.bool_]) -> Array:
    """For each entry, the factor on the speed that would just use up the margins."""
    room = GUIDE_SHARE * scenario.sensors.guide_width / 2 / np.maximum(log["guide_error"], 1e-9)
    for name in ("skid_margin", "capsize_margin"):
        at_rest = log[name][0]
        to_spend = at_rest - np.minimum(scenario.safety.margin, at_rest / 2)
        # A curve takes margin with the square of the speed; on a straight, speed takes none.
        factor = np.sqrt(to_spend / np.maximum(at_rest - log[name], 1e-9)).min(axis=1)
        room = np.where(is_curve, np.minimum(room, factor), room)
    return room


def _largest_by(groups: NDArray[np.intp], values: Array, count: int) -> Array:
    largest = np.full(count, -math.inf)
    np.maximum.at(largest, groups, values)
    return largest
