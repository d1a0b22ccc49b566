"""Closed-form facts about a train, for its defaults and checks. They hold at t = 0."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from .schema.data_sheet import TEST_ROLLING_RESISTANCE
from .schema.path import Line
from .schema.root import Scenario
from .schema.schedule import Schedule, initial
from .schema.vehicle import SWIVELLING, WITH_DRAWBAR, Chassis, Tractor, Trailer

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


def _tractor_axle_masses(scenario: Scenario) -> tuple[float, float]:
    """What rests on its front and rear supports. Two-wheel trailers lever some off the front."""
    tractor, on_hitch = scenario.tractor, 0.0
    for trailer in reversed(each_trailer(scenario)):
        rests = trailer.steering == "two_wheel"
        on_hitch = _nose_mass(trailer, trailer.length, on_hitch) if rests else 0.0
    front = _nose_mass(tractor, tractor.wheelbase, on_hitch)
    rear, drive = laden_mass(tractor) + on_hitch - front, tractor.drive_unit.mass
    forward = pivot_lead(scenario) / tractor.wheelbase
    return front + forward * drive, rear + (1 - forward) * drive


def pivot_lead(scenario: Scenario) -> float:
    """From the tractor's frame forward to the pivot."""
    return scenario.tractor.wheelbase * {"differential": 0, "tracked": 0.5}.get(
        scenario.tractor.type, 1
    )


def swivel_lead(scenario: Scenario) -> float:
    """The same where the drive unit swivels, and 0 where it is fixed."""
    return scenario.tractor.wheelbase if scenario.tractor.type in SWIVELLING else 0.0


def _nose_mass(chassis: Chassis, length: float, on_hitch: float) -> float:
    moment = laden_mass(chassis) * laden_centre(chassis)[0] - on_hitch * chassis.hitch_offset
    return moment / length


def drive_load(scenario: Scenario) -> tuple[float, float]:
    """Static load on the drive wheels in N, and the part of the pitch transfer that they lose."""
    tractor, (front, rear) = scenario.tractor, _tractor_axle_masses(scenario)
    if tractor.type == "tracked" or tractor.rear_casters:
        mass, loss = (tractor.axle_load_share or 1.0) * (front + rear), 0.0
    elif tractor.drive == "all":  # both axles pull alike, so the lighter one spins first
        mass, loss = 2 * min(front, rear), 2.0 if front < rear else 0.0
    elif tractor.type == "hybrid" or tractor.drive == "front":
        mass, loss = front, 1.0
    else:
        mass, loss = rear, -1.0
    return mass * gravity_on_floor(scenario)[2], loss


def pull_height(scenario: Scenario) -> float:
    """Mean height at which the train's inertia holds the tractor back."""
    tractor, trailers = scenario.tractor, each_trailer(scenario)
    moment = tractor.drive_unit.mass * tractor.drive_unit.wheel_radius
    moment += laden_mass(tractor) * laden_centre(tractor)[2]
    if trailers:
        moment += sum(map(laden_mass, trailers)) * trailers[0].hitch_height
    return moment / total_mass(scenario)


def grip_limit(scenario: Scenario, direction: int = 1) -> float:
    """Most force that the drive wheels can put down, forward (1) or backward (-1)."""
    friction, (load, loss) = initial(scenario.floor.friction), drive_load(scenario)
    unloading = loss * direction * pull_height(scenario) / scenario.tractor.wheelbase
    own_drag = direction * initial(scenario.floor.rolling_resistance)  # never reaches the floor
    return max(0.0, friction + own_drag) * load / max(0.5, 1 + friction * unloading)


def pitching_force(scenario: Scenario, direction: int) -> float:
    """The drive force that lifts the tractor's nose (forward, 1) or its rear wheels (backward)."""
    tractor, (front, rear) = scenario.tractor, _tractor_axle_masses(scenario)
    if tractor.type == "hybrid":  # its nose lifts off the drive unit
        front -= tractor.drive_unit.mass
    forward = front * tractor.wheelbase + (front + rear) * (tractor.rear_casters or 0.0)
    moment = forward if direction > 0 else rear * tractor.wheelbase
    return moment * GRAVITY / pull_height(scenario)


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


def motor_line(scenario: Scenario) -> tuple[float, float]:
    """The speed that the voltage allows with no load, and the force per side for each m/s less."""
    drive, battery = scenario.tractor.drive_unit, scenario.battery
    if drive.motor is None:
        return math.inf, 1.0
    voltage, resistance = drive.motor.max_voltage, drive.motor.resistance
    if battery and battery.empty_voltage < voltage:
        voltage, resistance = battery.empty_voltage, resistance + 2 * battery.resistance
    gain = drive.motor.torque_constant * drive.motor.gear / drive.wheel_radius
    return voltage / gain, gain**2 / resistance


def force_for_pull(tractor: Tractor, pull: float) -> float:
    """Of both sides, for a drawbar pull from its data sheet: it must also roll itself along."""
    return pull + TEST_ROLLING_RESISTANCE * GRAVITY * (tractor.mass + tractor.drive_unit.mass)


def sustained_force(scenario: Scenario) -> float:
    """What both sides together may give for any length of time; inf if no pull is rated."""
    sheet = scenario.tractor.data_sheet
    rated = sheet.rated_drawbar_pull if sheet else None
    return force_for_pull(scenario.tractor, rated) if rated else math.inf


def trailer_brake_force(scenario: Scenario) -> float:
    """Of all their wheels together."""
    return sum(
        t.brake_force * (4 if t.steering in WITH_DRAWBAR else 2) for t in each_trailer(scenario)
    )


def rolling_force(scenario: Scenario) -> float:
    weight = total_mass(scenario) * gravity_on_floor(scenario)[2]
    return initial(scenario.floor.rolling_resistance) * weight


def roll_stiffness(unit: Tractor | Trailer) -> float:
    """Σ k y² of the wheels that hold it upright, in N·m/rad."""
    if isinstance(unit, Trailer):
        axles = 1 if unit.steering == "two_wheel" else 1 / (unit.axle_load_share or 0.5)
        squares = axles * unit.track**2
    elif unit.type == "hybrid":
        squares = unit.track**2
    elif unit.type == "tracked":
        squares = unit.road_wheels * unit.drive_unit.track**2
    else:
        squares = unit.drive_unit.track**2 + (1 / (unit.axle_load_share or 0.5) - 1) * unit.track**2
    return unit.wheel_stiffness * squares / 2


def sway_rate(scenario: Scenario, trailer: Trailer, speed: float) -> float:
    """Roughly the fastest sway, in rad/s: its wheels' own, 2 v / trail, or that on slipping tyres.

    The second is √(C trail / I), with the cornering stiffness C = N / k2 and I the yaw inertia.
    """
    trail = trailer.drawbar_length or trailer.length
    cornering = GRAVITY * trailer.mass / 2 / max(scenario.tyre.lateral_slip, 1e-9)
    return min(2 * speed / trail, math.sqrt(cornering * trail / trailer.inertia))
