"""The defaults of the tractor and the trailers that follow from their other keys."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeVar

from .fields import fill
from .vehicle_keys import WITH_DRAWBAR, Chassis, Tractor, Trailer

ChassisT = TypeVar("ChassisT", bound=Chassis)

AXLE_LOAD_SHARE = 0.6


def filled_tractor(tractor: Tractor) -> Tractor:
    drive = tractor.drive_unit
    inertia = drive.mass * (drive.track**2 + (4 * drive.wheel_radius) ** 2) / 12
    drive = fill(drive, inertia=inertia, brake_force=drive.max_force)
    drive = fill(drive, steering_damping=drive.inertia / 0.1)
    middle = tractor.wheelbase / (2 if tractor.type == "hybrid" else 4)
    if tractor.rear_casters is not None:
        tractor, middle = fill(tractor, axle_load_share=AXLE_LOAD_SHARE), 0.0
    tractor = _chassis(tractor, middle, 0.3, 1.125 * tractor.wheelbase, tractor.rear_casters)
    return replace(tractor, drive_unit=drive)


def filled_trailer(trailer: Trailer) -> Trailer:
    trailer = _lengths(trailer)
    if trailer.steering != "centre_axle":
        return _chassis(trailer, trailer.wheelbase / 2, 0.5, trailer.wheelbase, None)
    trailer = fill(trailer, axle_load_share=AXLE_LOAD_SHARE)
    return _chassis(trailer, 0.0, 0.5, trailer.wheelbase, trailer.wheelbase)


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
    inertia = chassis.mass * ((body.front + body.rear) ** 2 + body.width**2) / 12
    return replace(fill(chassis, inertia=inertia), body=body, packages=packages)
