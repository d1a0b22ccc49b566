"""Closed-form facts about a train, for its defaults and checks. They hold at t = 0."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from typing import Any

from .keys import Scenario
from .path_keys import Line
from .schedule_keys import Schedule, initial
from .vehicle_keys import Chassis, Trailer

GRAVITY = 9.81


def each_trailer(scenario: Scenario) -> list[Trailer]:
    return [trailer for trailer in scenario.trailers for _ in range(trailer.count)]


def unit_names(scenario: Scenario) -> list[str]:
    numbers = range(1, len(each_trailer(scenario)) + 1)
    return ["drive_unit", "tractor", *(f"trailer_{number}" for number in numbers)]


def step_count(scenario: Scenario) -> int:
    return max(1, math.ceil(scenario.duration / scenario.step - 1e-6))


def with_payload(scenario: Scenario, pick: Callable[[Schedule], float]) -> Scenario:
    """The scenario with each package's mass held at, say, its `highest`."""

    def held(chassis: Any) -> Any:
        packages = tuple(replace(package, mass=pick(package.mass)) for package in chassis.packages)
        return replace(chassis, packages=packages)

    trailers = tuple(map(held, scenario.trailers))
    return replace(scenario, tractor=held(scenario.tractor), trailers=trailers)


def laden_mass(chassis: Chassis) -> float:
    return chassis.mass + sum(initial(package.mass) for package in chassis.packages)


def laden_centre(chassis: Chassis) -> list[float]:
    parts = [(chassis.mass, chassis.cm), *((initial(p.mass), p.position) for p in chassis.packages)]
    mass = laden_mass(chassis)
    return [sum(m * position[axis] for m, position in parts) / mass for axis in range(3)]


def total_mass(scenario: Scenario) -> float:
    bodies = [scenario.tractor, *each_trailer(scenario)]
    return scenario.tractor.drive_unit.mass + sum(map(laden_mass, bodies))


def gravity_on_floor(scenario: Scenario) -> tuple[float, float, float]:
    """Gravity along the floor's x and y, and into the floor, in m/s²."""
    rise_x, rise_y = scenario.floor.slope
    along_x, overall = math.hypot(1, rise_x), math.hypot(1, rise_x, rise_y)
    return -GRAVITY * rise_x / along_x, -GRAVITY * rise_y / (along_x * overall), GRAVITY / overall


def pivot_mass(scenario: Scenario) -> float:
    """The mass that rests on the pivot. Two-wheel trailers lever some of it off."""
    on_hitch = 0.0
    for trailer in reversed(each_trailer(scenario)):
        rests = trailer.steering == "two_wheel"
        on_hitch = _nose_mass(trailer, trailer.length, on_hitch) if rests else 0.0
    return _nose_mass(scenario.tractor, scenario.tractor.wheelbase, on_hitch)


def _nose_mass(chassis: Chassis, length: float, on_hitch: float) -> float:
    moment = laden_mass(chassis) * laden_centre(chassis)[0] - on_hitch * chassis.hitch_offset
    return moment / length


def drive_load(scenario: Scenario) -> float:
    """Static load on both drive wheels together, in N."""
    return (scenario.tractor.drive_unit.mass + pivot_mass(scenario)) * gravity_on_floor(scenario)[2]


def pull_height(scenario: Scenario) -> float:
    """Mean height at which the train's inertia holds the tractor back."""
    tractor, trailers = scenario.tractor, each_trailer(scenario)
    moment = tractor.drive_unit.mass * tractor.drive_unit.wheel_radius
    moment += laden_mass(tractor) * laden_centre(tractor)[2]
    if trailers:
        moment += sum(map(laden_mass, trailers)) * trailers[0].hitch_height
    return moment / total_mass(scenario)


def grip_limit(scenario: Scenario, direction: int = 1) -> float:
    """Most force that both drive wheels can put down: forward (1) unloads them, backward loads."""
    friction = initial(scenario.floor.friction)
    unloading = direction * pull_height(scenario) / scenario.tractor.wheelbase
    own_drag = direction * initial(scenario.floor.rolling_resistance)  # never reaches the floor
    return max(0.0, friction + own_drag) * drive_load(scenario) / max(0.5, 1 + friction * unloading)


def pitching_force(scenario: Scenario, direction: int) -> float:
    """The drive force that lifts the tractor's nose (forward, 1) or its rear wheels (backward)."""
    tractor, on_pivot = scenario.tractor, pivot_mass(scenario)
    lightened = on_pivot if direction > 0 else laden_mass(tractor) - on_pivot
    return lightened * GRAVITY * tractor.wheelbase / pull_height(scenario)


def climbing_force(scenario: Scenario, yaw: float) -> float:
    """What holds the train against gravity with this heading; negative downhill."""
    gravity_x, gravity_y, _ = gravity_on_floor(scenario)
    return -total_mass(scenario) * (gravity_x * math.cos(yaw) + gravity_y * math.sin(yaw))


def climbing_range(scenario: Scenario) -> tuple[float, float]:
    """The least and the most `climbing_force` on the path; a curved one may head any way."""
    if isinstance(scenario.path, Line):
        force = climbing_force(scenario, scenario.start.yaw)
        return force, force
    force = total_mass(scenario) * math.hypot(*gravity_on_floor(scenario)[:2])
    return -force, force


def rolling_force(scenario: Scenario) -> float:
    weight = total_mass(scenario) * gravity_on_floor(scenario)[2]
    return initial(scenario.floor.rolling_resistance) * weight


def steady_angles(scenario: Scenario, radius: float) -> list[float]:
    """The steering angle, then each hitch angle, with the pivot circling slowly on this radius.

    The list ends before the first joint that has no steady angle within its limit.
    """
    tractor, angles = scenario.tractor, []
    joints = [(tractor.wheelbase, tractor.drive_unit.max_steering_angle, tractor.hitch_offset)]
    joints += [(t.length, t.max_hitch_angle, t.hitch_offset) for t in each_trailer(scenario)]
    axle_radius, offset = radius, 0.0
    for length, limit, next_offset in joints:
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
    return next(iter(unit_names(scenario)[1 + len(steady_angles(scenario, radius)) :]), None)


def start_yaws(scenario: Scenario) -> list[float]:
    start, count = scenario.start, len(unit_names(scenario))
    if start.turn_radius is None:
        return [start.yaw] * count
    angles = [
        math.copysign(a, start.turn_radius) for a in steady_angles(scenario, abs(start.turn_radius))
    ]
    return [start.yaw - turned for turned in accumulate(angles, initial=0.0)]


def tightest_radius(scenario: Scenario) -> float:
    """Smallest radius of the pivot on which the whole train can circle slowly."""
    too_tight, wide_enough = 0.0, 1e5
    while wide_enough - too_tight > 1e-6:
        middle = (too_tight + wide_enough) / 2
        if first_to_fold(scenario, middle):
            too_tight = middle
        else:
            wide_enough = middle
    return wide_enough


def tightest_line(scenario: Scenario) -> float:
    """The same for the guide line, which the sensor follows ahead of the pivot."""
    return math.hypot(tightest_radius(scenario), scenario.sensors.guide_offset)
