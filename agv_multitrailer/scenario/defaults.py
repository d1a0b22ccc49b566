"""Fills in the defaults that follow from other keys. They are frozen for each `format`."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TypeVar

from . import train
from .fields import fill
from .floor_keys import Floor
from .keys import Scenario
from .path_keys import Circle, GuidePath, Line, Square
from .tuning import tuned_controller
from .vehicle_keys import Chassis, Tractor, Trailer

ChassisT = TypeVar("ChassisT", bound=Chassis)


def with_defaults(scenario: Scenario) -> Scenario:
    scenario = replace(
        scenario,
        tractor=_tractor(scenario.tractor),
        trailers=tuple(map(_trailer, scenario.trailers)),
        floor=_floor(scenario.floor),
    )
    return replace(scenario, path=_path(scenario), controller=tuned_controller(scenario))


def _floor(floor: Floor) -> Floor:
    zones = tuple(fill(zone, lateral_friction=zone.friction) for zone in floor.zones)
    return replace(fill(floor, lateral_friction=floor.friction), zones=zones)


def _chassis(chassis: ChassisT, cm_height: float) -> ChassisT:
    chassis = fill(chassis, cm=(chassis.wheelbase / 2, 0.0, cm_height))
    body = fill(
        chassis.body,
        front=1.125 * chassis.wheelbase,
        rear=0.125 * chassis.wheelbase,
        width=round(chassis.track + 0.1, 9),
        height=max(0.3, round(1.2 * chassis.cm[2], 9)),
    )
    packages = tuple(
        fill(package, position=(chassis.wheelbase / 2, 0.0, body.height + package.size[2] / 2))
        for package in chassis.packages
    )
    inertia = chassis.mass * ((body.front + body.rear) ** 2 + body.width**2) / 12
    return replace(fill(chassis, inertia=inertia), body=body, packages=packages)


def _tractor(tractor: Tractor) -> Tractor:
    drive = tractor.drive_unit
    inertia = drive.mass * (drive.track**2 + (4 * drive.wheel_radius) ** 2) / 12
    drive = fill(drive, inertia=inertia, brake_force=drive.max_force)
    drive = fill(drive, steering_damping=drive.inertia / 0.1)
    return replace(_chassis(tractor, cm_height=0.3), drive_unit=drive)


def _trailer(trailer: Trailer) -> Trailer:
    trailer = fill(trailer, length=round(1.5 * (trailer.wheelbase or 0.8), 9))
    trailer = fill(trailer, wheelbase=max(0.01, round(trailer.length * 2 / 3, 9)))
    return _chassis(trailer, cm_height=0.5)


def _easy_radius(scenario: Scenario, least: float) -> float:
    return max(least, math.ceil(12.5 * train.tightest_radius(scenario)) / 10)


def _path(scenario: Scenario) -> GuidePath:
    path, start = scenario.path, scenario.start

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
