"""Speed limits along the guide line, as the wanted speeds that keep to them."""

from __future__ import annotations

import numpy as np

from ..scenario.defaults.controller import deceleration_down, is_assumed
from ..scenario.ramps import ramp_rises, ramps_on_route
from ..scenario.schema.root import Scenario, wanted_speed
from ..scenario.schema.schedule import only_reverses
from ..scenario.turning import longest_train, train_length
from ..sensors.guide import STOPPING_SHARE
from .sampled_line import NO_LIMIT, Array, SampledLine

EARLY = 0.3  # m before a limit, by which the train has slowed to it
LAST_CREEP = 0.1  # m/s, from which the stop at the line's end is left to the controller


def rear_drive_share(scenario: Scenario) -> float:
    """Of the speed that the controller holds, the part that is the rear axle's, not the pivot's."""
    is_steered = scenario.tractor.type == "steered"
    return {"rear": 1.0, "all": 0.5}.get(scenario.tractor.drive, 0.0) if is_steered else 0.0


def wanted_for(scenario: Scenario, samples: SampledLine, pivot_speeds: Array) -> Array:
    """The wanted speeds that keep the pivot at these: in a curve, rear wheels run at v cos δ."""
    tractor, offset = scenario.tractor, scenario.sensors.guide_offset
    if not (share := rear_drive_share(scenario)):
        return pivot_speeds
    curvature = -samples.least_around(-samples.curvatures, 2 * tractor.wheelbase, offset + EARLY)
    sine = tractor.wheelbase * curvature / np.sqrt((1 - (offset * curvature) ** 2).clip(1e-9))
    cosine = np.cos(np.arcsin(sine.clip(max=1)).clip(max=tractor.drive_unit.max_steering_angle))
    return pivot_speeds * (1 - share * (1 - cosine))


def posted_limits(scenario: Scenario, samples: SampledLine) -> Array:
    """The route's own speed limits, each kept until the last trailer has left it."""
    limits = samples.least_around(samples.speed_limits, longest_train(scenario), EARLY)
    backing = np.where(samples.is_reverse, scenario.controller.max_reverse_speed, NO_LIMIT)
    return np.minimum(wanted_for(scenario, samples, limits), backing)


def gradients_under_train(scenario: Scenario, samples: SampledLine) -> Array:
    """At each station of the pivot, the ramps' mean rise per metre, the way the train faces."""
    rises = ramp_rises(scenario, samples.x + 1j * samples.y, samples.yaw).real
    return samples.direction * samples.mean_behind(rises, train_length(scenario))


def slows_for_ramps(scenario: Scenario) -> bool:
    """A deceleration that is given holds everywhere; the default is for a floor with no ramp."""
    return bool(ramps_on_route(scenario)) and is_assumed(scenario, "max_deceleration")


def drivable(scenario: Scenario, samples: SampledLine, speeds: Array) -> Array:
    """The fastest speeds below these that the controller can follow."""
    controller, forward = scenario.controller, -1 if only_reverses(wanted_speed(scenario)) else 1
    way = forward * samples.direction
    accelerations = np.full(len(speeds), controller.max_acceleration)
    decelerations = np.full(len(speeds), controller.max_deceleration)
    if slows_for_ramps(scenario):
        descents = (-forward * gradients_under_train(scenario, samples)).clip(0)
        steps = np.linspace(0, descents.max(), 9)
        decelerations = np.interp(descents, steps, [deceleration_down(scenario, d) for d in steps])
    rates = (accelerations, STOPPING_SHARE * decelerations)[::way]
    limits = samples.within_reach(speeds, *rates)
    if samples.is_closed or samples.stations[0] != 0 or not np.ptp(decelerations):
        return limits
    stop = np.full(len(speeds), NO_LIMIT)
    stop[-1 if way > 0 else 0] = 0.0
    level = (accelerations, np.full(len(speeds), STOPPING_SHARE * controller.max_deceleration))
    sooner, usual = (samples.within_reach(stop, *r) for r in (rates, level[::way]))
    return np.where(sooner < usual - 1e-6, np.minimum(limits, sooner.clip(LAST_CREEP)), limits)
