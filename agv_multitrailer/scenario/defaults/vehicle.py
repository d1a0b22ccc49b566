"""The defaults of the tractor and the trailers that follow from their other keys."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TypeVar

from ...inputs.fields import fill
from ..data_sheet import implied_keys, stall_force
from ..schema.data_sheet import DataSheet
from ..schema.drive import Servo
from ..schema.schedule import highest
from ..schema.vehicle import WITH_DRAWBAR, Chassis, DriveUnit, Tractor, Trailer
from ..train import GRAVITY, force_for_pull, laden_mass

ChassisT = TypeVar("ChassisT", bound=Chassis)

AXLE_LOAD_SHARE = 0.6
SPRING_TRAVEL = 0.03  # m
DAMPING_RATIO = 0.2
PEAK_PULL_TIME = 10.0  # s; enough for a start, but not for a long ramp


def filled_tractor(tractor: Tractor) -> Tractor:
    middle = tractor.wheelbase / (4 if tractor.type == "differential" else 2)
    weight = GRAVITY * (laden_mass(tractor) + tractor.drive_unit.mass)
    heaviest = GRAVITY * (_heaviest(tractor) + tractor.drive_unit.mass)
    if tractor.rear_casters is not None:
        tractor, middle = fill(tractor, axle_load_share=AXLE_LOAD_SHARE), 0.0
        tractor = _sprung(tractor, heaviest * tractor.axle_load_share / 2)
    if tractor.type == "tracked":
        tractor = fill(tractor, road_wheels=4, belt_width=0.15)
        tractor = _sprung(tractor, heaviest / (2 * tractor.road_wheels))
    if tractor.type == "steered":
        tractor = fill(tractor, drive="rear", servo=Servo())
    tractor = _chassis(tractor, middle, 0.3, 1.125 * tractor.wheelbase, tractor.rear_casters)
    wheels = 2 * (tractor.road_wheels or 1 / (tractor.axle_load_share or 0.5))
    tractor = _damped(tractor, heaviest / GRAVITY / wheels)
    tractor = replace(tractor, data_sheet=tractor.data_sheet and _data_sheet(tractor.data_sheet))
    return replace(tractor, drive_unit=_drive_unit(tractor, weight))


def _data_sheet(sheet: DataSheet) -> DataSheet:
    if sheet.rated_drawbar_pull is not None:
        sheet = fill(sheet, peak_pull_time=PEAK_PULL_TIME)
    return sheet if sheet.braking_deceleration is None else fill(sheet, braking_test_load=0.0)


def _drive_unit(tractor: Tractor, weight: float) -> DriveUnit:
    drive, kind, sheet = tractor.drive_unit, tractor.type, tractor.data_sheet
    drive = fill(drive, **{name: key.value for name, key in implied_keys(tractor).items()})
    if drive.motor:
        drive = fill(drive, max_force=min(max(stall_force(drive), 0.1), 1e7))
    if sheet and sheet.rated_drawbar_pull:
        drive = fill(drive, max_force=force_for_pull(tractor, sheet.rated_drawbar_pull) / 2)
    drive = fill(
        drive,
        track=tractor.track if kind in ("tracked", "steered") else 0.52,
        max_force=min(weight / 2, 1e7) if kind == "tracked" else 400.0,
        max_steering_angle=0.7 if kind == "steered" else 1.4,
    )
    inertia = drive.mass * (drive.track**2 + (4 * drive.wheel_radius) ** 2) / 12
    drive = fill(drive, inertia=inertia, brake_force=drive.max_force)
    return fill(drive, steering_damping=drive.inertia / 0.1)


def filled_trailer(trailer: Trailer) -> Trailer:
    trailer = _lengths(trailer)
    if trailer.hitch_stiffness is not None:
        critical = 2 * math.sqrt(trailer.hitch_stiffness * laden_mass(trailer))
        trailer = fill(trailer, hitch_damping=0.1 * critical, hitch_slack=0.0)
    if trailer.steering != "centre_axle":
        trailer = _chassis(trailer, trailer.wheelbase / 2, 0.5, trailer.wheelbase, None)
        return _damped(trailer, _heaviest(trailer) / (3 if trailer.steering == "two_wheel" else 4))
    trailer = fill(trailer, axle_load_share=AXLE_LOAD_SHARE)
    on_wheel = _heaviest(trailer) * trailer.axle_load_share / 2
    trailer = _damped(
        _sprung(trailer, GRAVITY * _heaviest(trailer) * trailer.axle_load_share / 2), on_wheel
    )
    return _chassis(trailer, 0.0, 0.5, trailer.wheelbase, trailer.wheelbase)


def _heaviest(chassis: Chassis) -> float:
    """Springs are chosen for the full load, also where a unit starts empty."""
    return chassis.mass + sum(highest(package.mass) for package in chassis.packages)


def _sprung(chassis: ChassisT, wheel_load: float) -> ChassisT:
    return fill(chassis, wheel_stiffness=min(max(wheel_load / SPRING_TRAVEL, 1.0), 1e10))


def _damped(chassis: ChassisT, mass_on_wheel: float) -> ChassisT:
    critical = 2 * math.sqrt(chassis.wheel_stiffness * mass_on_wheel)
    return fill(chassis, wheel_damping=DAMPING_RATIO * critical)


def _lengths(trailer: Trailer) -> Trailer:
    """Any of length, wheelbase and drawbar_length gives the others."""
    if trailer.steering in WITH_DRAWBAR and trailer.drawbar_length is not None:
        trailer = fill(trailer, length=_tidy((trailer.wheelbase or 0.8) + trailer.drawbar_length))
        return fill(trailer, wheelbase=_tidy(trailer.length - trailer.drawbar_length))
    ratio = 2.0 if trailer.steering == "centre_axle" else 1.5
    trailer = fill(trailer, length=_tidy(ratio * trailer.wheelbase) if trailer.wheelbase else 1.2)
    trailer = fill(trailer, wheelbase=_tidy(trailer.length / ratio))
    if trailer.steering in WITH_DRAWBAR:
        return fill(trailer, drawbar_length=_tidy(trailer.length - trailer.wheelbase))
    return trailer


def _tidy(length: float) -> float:
    return max(0.01, round(length, 9))


def _chassis(
    chassis: ChassisT, middle: float, cm_height: float, front: float, rear_casters: float | None
) -> ChassisT:
    chassis = fill(
        chassis, cm=(middle, 0.0, cm_height), hitch_offset=_tidy((rear_casters or 0.0) + 0.3)
    )
    body = fill(
        chassis.body,
        front=front,
        rear=rear_casters or 0.125 * chassis.wheelbase,
        width=_tidy(chassis.track + 0.08),
        height=max(0.3, _tidy(1.2 * chassis.cm[2])),
    )
    packages = tuple(
        fill(package, position=(middle, 0.0, body.height + package.size[2] / 2))
        for package in chassis.packages
    )
    length, width, height = (body.front + body.rear) ** 2, body.width**2, body.height**2
    chassis = fill(
        chassis,
        inertia=chassis.mass * (length + width) / 12,
        roll_inertia=chassis.mass * (width + height) / 12,
        pitch_inertia=chassis.mass * (length + height) / 12,
        wheel_stiffness=2e5,
    )
    return replace(chassis, body=body, packages=packages)
