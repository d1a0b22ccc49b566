"""Checks that a vehicle's keys suit its type, and that it can stand."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...errors import InputError
from ...inputs.fields import refuse
from .. import train
from ..schema.schedule import highest, lowest
from ..schema.vehicle import MOST_STEERED_ANGLE, WITH_DRAWBAR, Chassis, Tractor, Trailer
from .data_sheet import check_data_sheet

TRACTOR_KEYS = {
    "rear_casters": "differential",
    "road_wheels": "tracked",
    "belt_width": "tracked",
    "drive": "steered",
    "servo": "steered",
}

Support = tuple[float, float]  # x of the rearmost or the foremost wheels, and their track


def check_tractor(tractor: Tractor) -> None:
    for name, kind in TRACTOR_KEYS.items():
        if tractor.type != kind:
            _refuse_unused(tractor, "tractor", name, f"`type: {kind}`")
    body, drive = tractor.track, tractor.drive_unit.track
    rear_track, front_track, axles = {
        "hybrid": (body, 0.0, ["rear"]),
        "differential": (drive, body, ["front"]),
        "tracked": (drive, drive, []),
        "steered": (body, drive, ["front", "rear"]),
    }[tractor.type]
    rear = 0.0, rear_track
    if tractor.rear_casters is None:
        _refuse_unused(tractor, "tractor", "axle_load_share", "`rear_casters`")
    else:
        rear, axles = (-tractor.rear_casters, body), ["front", "rear"]
    stop = tractor.drive_unit.max_steering_angle
    if tractor.type == "steered" and stop > MOST_STEERED_ANGLE:
        cure = f"a steered tractor allows {MOST_STEERED_ANGLE:g} at most"
        refuse("tractor.drive_unit.max_steering_angle", stop, cure)
    check_data_sheet(tractor)
    if tractor.type != "steered":
        _refuse_unused(tractor, "tractor", "steering_play", "`type: steered`")
    _check_casters(tractor, "tractor", tractor.type == "differential", "`type: differential`")
    _check_standing(tractor, "tractor", rear, (tractor.wheelbase, front_track))
    _check_wheel_names(tractor, "tractor", tractor.type, axles)


def check_trailer(trailer: Trailer, where: str) -> None:
    kind = trailer.steering
    rear, front, axles = (0.0, trailer.track), (trailer.wheelbase, trailer.track), ["front", "rear"]
    if kind == "two_wheel":  # the hitch can hold its nose down, so it may balance over its axle
        rear, front, axles = (-1e-9, trailer.track), (trailer.length, 0.0), ["rear"]
    if kind == "centre_axle":
        rear, axles = (-trailer.wheelbase, trailer.track), [*axles, "centre"]
    else:
        _refuse_unused(trailer, where, "axle_load_share", "`steering: centre_axle`")
    if kind not in WITH_DRAWBAR:
        for name in ("drawbar_length", "steering_play"):
            _refuse_unused(trailer, where, name, "`steering: turntable` or `quad_steer`")
    elif abs(trailer.wheelbase + trailer.drawbar_length - trailer.length) > 1e-6:
        raise InputError(
            f"{where}.length is {trailer.length:g} m, but must be its wheelbase "
            f"({trailer.wheelbase:g} m) plus its drawbar_length ({trailer.drawbar_length:g} m); "
            "give two of the three"
        )
    if trailer.hitch_stiffness is None:
        for name in ("hitch_damping", "hitch_slack"):
            _refuse_unused(trailer, where, name, "a `hitch_stiffness`")
    has_casters = kind in ("fixed_axle", "centre_axle")
    _check_casters(trailer, where, has_casters, "`steering: fixed_axle` or `centre_axle`")
    _check_standing(trailer, where, rear, front)
    _check_wheel_names(trailer, where, kind, axles)


def _refuse_unused(chassis: Chassis, where: str, name: str, needs: str) -> None:
    if getattr(chassis, name) is not None:
        raise InputError(f"{where}.{name} needs {needs}; set that, or remove the key")


def _check_casters(chassis: Chassis, where: str, has_casters: bool, needs: str) -> None:
    if not has_casters:
        _refuse_unused(chassis, where, "caster_trail", needs)
    if not chassis.caster_trail and chassis.caster_friction:
        _refuse_unused(chassis, where, "caster_friction", "a `caster_trail` above 0")
    if (chassis.caster_trail or 0.0) >= chassis.track / 2:
        cure = f"must be less than half the track, {chassis.track / 2:g} m"
        refuse(f"{where}.caster_trail", chassis.caster_trail, cure)


def _check_wheel_names(unit: Tractor | Trailer, where: str, kind: str, axles: list[str]) -> None:
    for name in unit.wheels or ():
        if name.partition("_")[0] not in axles:
            has = " and ".join(axles) or "its drive_unit's"
            raise InputError(f"{where}.wheels.{name} is given, but {kind} has {has} wheels only")


def _check_standing(chassis: Chassis, where: str, rear: Support, front: Support) -> None:
    """Each edge of the supports is tried with the packages at their worst for it."""

    def half_width(x: float) -> float:
        return (rear[1] + (front[1] - rear[1]) * (x - rear[0]) / (front[0] - rear[0])) / 2

    along = f"x must be between {round(rear[0], 6) + 0:g} and {front[0]:g} m"
    edges: list[tuple[Callable[[float, float], float], str]] = [
        (lambda x, _: x - rear[0], along),
        (lambda x, _: front[0] - x, along),
        (lambda x, y: half_width(x) - y, ""),
        (lambda x, y: half_width(x) + y, ""),
    ]
    for inside, cure in edges:
        packages = tuple(
            replace(p, mass=(lowest if inside(*p.position[:2]) > 0 else highest)(p.mass))
            for p in chassis.packages
        )
        x, y, _ = train.laden_centre(replace(chassis, packages=packages))
        if inside(x, y) <= 0:
            what = f"{where}.cm with {where}.packages" if packages else f"{where}.cm"
            cure = cure or f"y must be within {half_width(x):g} m of the middle there"
            place = f"x = {x:g}, y = {y:g} m"
            raise InputError(
                f"{what} puts the centre of mass at {place}, outside the wheels; {cure}"
            )
