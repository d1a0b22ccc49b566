"""A train's slow, steady turn, in closed form."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from .schema.root import Scenario
from .schema.vehicle import WITH_DRAWBAR
from .train import each_trailer, pivot_lead, swivel_lead


class ChainLink(NamedTuple):
    """A body behind the drive unit, measured from the point of it that cannot move sideways."""

    unit: str
    to_joint: float
    to_next_joint: float
    largest_angle: float


def chain_links(scenario: Scenario) -> list[ChainLink]:
    tractor = scenario.tractor
    stop = tractor.drive_unit.max_steering_angle
    to_pin = pivot_lead(scenario) - swivel_lead(scenario) + tractor.hitch_offset
    chain = [ChainLink("tractor", swivel_lead(scenario), to_pin, stop)]
    for number, trailer in enumerate(each_trailer(scenario), 1):
        unit, limit, to_joint = f"trailer_{number}", trailer.max_hitch_angle, trailer.length
        if trailer.steering in WITH_DRAWBAR:
            chain.append(ChainLink(unit, trailer.drawbar_length, 0.0, limit))
            to_joint = trailer.wheelbase
        # With its axles steered opposite ways, it turns about its middle.
        shift = to_joint / 2 if trailer.steering == "quad_steer" else 0.0
        chain.append(ChainLink(unit, to_joint - shift, trailer.hitch_offset + shift, limit))
    return chain


def train_length(scenario: Scenario) -> float:
    """From the pivot to the rear of the last unit, standing straight."""
    last = [scenario.tractor, *each_trailer(scenario)][-1]
    to_last_pin = sum(link.to_joint + link.to_next_joint for link in chain_links(scenario))
    return to_last_pin + max(0.0, last.body.rear - last.hitch_offset)


def longest_train(scenario: Scenario) -> float:
    """With every parked trailer coupled too."""
    parked = tuple(one.trailer for one in scenario.parked)
    return train_length(replace(scenario, trailers=scenario.trailers + parked))


def to_last_frame(scenario: Scenario) -> float:
    """From the pivot to the frame of the last unit, standing straight."""
    last = [scenario.tractor, *each_trailer(scenario)][-1]
    return (
        sum(link.to_joint + link.to_next_joint for link in chain_links(scenario))
        - last.hitch_offset
    )


def _steady_angles(chain: list[ChainLink], radius: float) -> list[float]:
    """Of each joint, with the pivot on this radius; up to the first that has none in its range."""
    angles, axle_radius, offset = [], radius, 0.0
    for _, length, next_offset, limit in chain:
        pin_radius = math.hypot(axle_radius, offset)
        if pin_radius <= length:
            break
        angle = math.atan2(offset, axle_radius) + math.asin(length / pin_radius)
        if angle >= limit:
            break
        angles.append(angle)
        axle_radius, offset = math.sqrt(pin_radius**2 - length**2), next_offset
    return angles


def first_to_fold(scenario: Scenario, radius: float) -> str | None:
    """The first unit that has no steady turn with the pivot on this radius, if any."""
    chain = chain_links(scenario)
    return next((link.unit for link in chain[len(_steady_angles(chain, radius)) :]), None)


def start_yaws(scenario: Scenario) -> list[float]:
    """Of each body, from the drive unit back."""
    start, chain = scenario.start, chain_links(scenario)
    angles = [0.0] * len(chain)
    if radius := start.turn_radius:
        angles = [math.copysign(angle, radius) for angle in _steady_angles(chain, abs(radius))]
    eyes = [index for index in range(1, len(angles)) if chain[index].unit != chain[index - 1].unit]
    for index, angle in zip(eyes, start.hitch_angles, strict=False):
        angles[index] += angle
    return [start.yaw - turn for turn in accumulate(angles, initial=0.0)]


def tightest_radius(scenario: Scenario) -> float:
    """Smallest radius of the pivot on which the whole train can circle slowly."""
    chain, too_tight, wide_enough = chain_links(scenario), 0.0, 1e5
    while wide_enough - too_tight > 1e-6:
        middle = (too_tight + wide_enough) / 2
        if len(_steady_angles(chain, middle)) < len(chain):
            too_tight = middle
        else:
            wide_enough = middle
    return wide_enough


def tightest_line(scenario: Scenario) -> float:
    """The same for the guide line, which the sensor follows ahead of the pivot."""
    return math.hypot(tightest_radius(scenario), scenario.sensors.guide_offset)
