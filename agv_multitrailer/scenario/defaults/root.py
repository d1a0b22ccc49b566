"""Fills in the defaults that follow from other keys. They are frozen for each `format`."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import count
from typing import Any

from ...inputs.fields import fill
from ...routes.route import RouteLeg
from .. import turning
from ..files import legs_of, route_of
from ..guide_line import has_legs
from ..schema.floor import Floor, Zone
from ..schema.path import Circle, GraphPath, GuidePath, Line, RoutePath, SCurve, Square
from ..schema.root import Scenario, Start, wanted_speed
from ..schema.schedule import Safe, Table, largest_size, only_reverses
from ..schema.sensors import Sensors
from ..schema.vehicle import Package, Trailer
from ..tour.makeup import at_least_loaded, heaviest_loads
from ..tour.stretches import planned_trains
from .controller import tuned_controller
from .train_facts import train_facts
from .vehicle import filled_tractor, filled_trailer

USUAL_DURATION = 120.0  # s


def with_defaults(scenario: Scenario, is_placed: bool = True) -> Scenario:
    """Unless `is_placed`, `start` says only how the train stands, and not where."""
    scenario = replace(
        _with_filled_units(scenario),
        battery=(cells := scenario.battery)
        and fill(cells, empty_voltage=0.85 * cells.full_voltage),
        floor=filled_floor(scenario.floor),
        sensors=filled_sensors(scenario.sensors),
        safety=fill(scenario.safety, crawl_clearance=scenario.safety.clearance),
    )
    if not isinstance(scenario.path, RoutePath):
        scenario = fill(scenario, start=Start(), duration=USUAL_DURATION, stop_at_end=False)
        assert not isinstance(scenario.path, RoutePath)
        scenario = replace(scenario, path=_path(scenario, scenario.path))
        return replace(scenario, controller=tuned_controller(scenario))
    path = fill(scenario.path, corner_radius=_easy_radius(scenario, 1.0))
    if isinstance(path, GraphPath):
        path = replace(path, train=train_facts(scenario, path))
    route = route_of(path)
    scenario = replace(scenario, path=path)
    if has_legs(scenario) and isinstance(scenario.speed, float):
        scenario = replace(scenario, speed=abs(scenario.speed))
    start = _beginning(scenario, legs_of(path)[0])
    if not is_placed:
        scenario = replace(
            scenario, start=replace(scenario.start, x=start.x, y=start.y, yaw=start.yaw)
        )
    scenario = fill(scenario, start=start, stop_at_end=scenario.duration is None)
    scenario = replace(scenario, controller=tuned_controller(scenario))
    stretches = [(stretch.length, stretch.speed_limit) for stretch in route.stretches]
    return fill(scenario, duration=ample_time(scenario, stretches))


def _with_filled_units(scenario: Scenario) -> Scenario:
    loads, numbers = heaviest_loads(scenario), count(1)

    def filled(trailer: Trailer) -> Trailer:
        names = [f"trailer_{next(numbers)}" for _ in range(trailer.count)]
        most = max((loads[name] for name in names if name in loads), default=None)
        return _filled_for_load(trailer, most, filled_trailer)

    return replace(
        scenario,
        tractor=_filled_for_load(scenario.tractor, loads.get("tractor"), filled_tractor),
        trailers=tuple(map(filled, scenario.trailers)),
        parked=tuple(replace(one, trailer=filled(one.trailer)) for one in scenario.parked),
    )


def _filled_for_load(chassis: Any, most: float | None, filled: Callable[[Any], Any]) -> Any:
    """A unit that a stop loads gets springs for that load, and a package to hold it."""
    if most is None:
        return filled(chassis)
    packages = chassis.packages or (Package(mass=0.0),)
    laden = filled(at_least_loaded(replace(chassis, packages=packages), most))
    pairs = zip(laden.packages, packages, strict=True)
    return replace(laden, packages=tuple(replace(new, mass=old.mass) for new, old in pairs))


def _beginning(scenario: Scenario, leg: RouteLeg) -> Start:
    """A train that only reverses stands the other way round, so that it too follows the route."""
    first, speed = leg.route.stretches[0], wanted_speed(scenario)
    yaw = first.yaw + (math.pi if only_reverses(speed) or leg.is_reverse else 0.0)
    ahead = turning.to_last_frame(scenario) if leg.is_reverse else 0.0
    x, y = first.x + ahead * math.cos(yaw), first.y + ahead * math.sin(yaw)
    return Start(x, y, math.remainder(yaw, math.tau))


def time_at_stops(scenario: Scenario) -> float:
    """Ample for a tour's dwells, and for slowing to each halt."""
    legs = len(legs_of(scenario.path)) if isinstance(scenario.path, RoutePath) else 1
    if not (scenario.stops or has_legs(scenario)):
        return 0.0
    trains = [one for _, one in planned_trains(scenario)]
    ramp = min(min(t.controller.max_acceleration, t.controller.max_deceleration) for t in trains)
    each = 20 + min(3 * largest_size(wanted_speed(scenario)) / ramp, 600)
    return sum(stop.dwell for stop in scenario.stops) + each * (len(scenario.stops) + legs)


def ample_time(scenario: Scenario, stretches: Iterable[tuple[float, float]]) -> float:
    """Time to drive these lengths under these speed limits, unless the train stalls."""
    schedule, controller = wanted_speed(scenario), scenario.controller
    if isinstance(scenario.speed, Safe):
        waiting, speed = 0.0, min(scenario.safety.crawl_speed, scenario.safety.top_speed)
    elif isinstance(schedule, Table):
        waiting, speed = schedule.points[-1][0], abs(schedule.points[-1][1])
    else:
        waiting, speed = 0.0, largest_size(schedule) / (1 if isinstance(schedule, float) else 5)
    if speed == 0:
        return min(waiting + USUAL_DURATION, 1e8)
    if has_legs(scenario):
        speed = min(speed, controller.max_reverse_speed)
    waiting += time_at_stops(scenario)
    driving = sum(length / min(speed, limit) for length, limit in stretches)
    ramps = largest_size(schedule) / min(controller.max_acceleration, controller.max_deceleration)
    return min(float(math.ceil(waiting + 1.5 * driving + min(3 * ramps, 600) + 20)), 1e8)


def filled_sensors(sensors: Sensors) -> Sensors:
    imu = sensors.imu
    return replace(sensors, imu=imu and fill(imu, gyro_noise=imu.noise, gyro_bias=imu.bias))


def filled_floor(floor: Floor) -> Floor:
    zones = tuple(map(_zone, floor.zones))
    return replace(fill(floor, lateral_friction=floor.friction), zones=zones)


def _zone(zone: Zone) -> Zone:
    if zone.friction_angle is not None:
        zone = fill(zone, friction=math.tan(zone.friction_angle), cohesion=0.0, shear_modulus=0.02)
    return fill(zone, lateral_friction=zone.friction)


def _easy_radius(scenario: Scenario, least: float) -> float:
    return max(least, math.ceil(12.5 * turning.tightest_radius(scenario)) / 10)


def _path(scenario: Scenario, path: Circle | Line | Square | SCurve) -> GuidePath:
    start = scenario.start

    def left_of_start(distance: float, yaw: float) -> tuple[float, float]:
        return start.x - distance * math.sin(yaw), start.y + distance * math.cos(yaw)

    if isinstance(path, Circle):
        return fill(path, center=left_of_start(path.radius, start.yaw))
    path = fill(path, yaw=start.yaw)
    if isinstance(path, Square):
        largest = path.side / 2 if path.side else math.inf
        path = fill(path, corner_radius=min(_easy_radius(scenario, 2.0), largest))
        path = fill(path, side=5 * max(path.corner_radius, 2.0))
        return fill(path, center=left_of_start(path.side / 2, path.yaw))
    path = fill(path, origin=(start.x, start.y))
    return path if isinstance(path, Line) else fill(path, radius=_easy_radius(scenario, 5.0))
