"""Checks that involve several keys: what is refused, and what deserves a warning."""

from __future__ import annotations

import math
from itertools import pairwise

from ..errors import InputError
from . import train
from .controller_keys import Controller, Sets
from .fields import Choice, child, refuse
from .keys import MAX_STEPS, Scenario
from .path_keys import Circle, SCurve, Square
from .vehicle_keys import MAX_TRAILERS, Chassis


def check_size(scenario: Scenario) -> None:
    trailers = sum(trailer.count for trailer in scenario.trailers)
    if trailers > MAX_TRAILERS:
        raise InputError(f"trailers has a count of {trailers} in all; the limit is {MAX_TRAILERS}")
    steps = train.step_count(scenario)
    if steps > MAX_STEPS:
        raise InputError(
            f"duration / step is {steps} steps; the limit is {MAX_STEPS}, so shorten the duration"
        )


def check_consistency(scenario: Scenario) -> None:
    _check_standing(scenario.tractor, "tractor", front_track=0.0)
    for index, trailer in enumerate(scenario.trailers):
        _check_standing(trailer, f"trailers[{index}]", front_track=trailer.track)
    path = scenario.path
    if isinstance(path, Square) and path.corner_radius > path.side / 2:
        cure = f"must be at most half the side, {path.side / 2:g} m"
        refuse("path.corner_radius", path.corner_radius, cure)
    _check_controller(scenario.controller)


def _check_standing(chassis: Chassis, where: str, front_track: float) -> None:
    x, y, _ = train.laden_centre(chassis)
    half_width = (chassis.track + (front_track - chassis.track) * x / chassis.wheelbase) / 2
    if 0 < x < chassis.wheelbase and abs(y) < half_width:
        return
    what = f"{where}.cm with {where}.packages" if chassis.packages else f"{where}.cm"
    cure = f"y must be within {half_width:g} m of the middle there"
    if not 0 < x < chassis.wheelbase:
        cure = f"x must be between 0 and the wheelbase, {chassis.wheelbase:g} m"
    raise InputError(
        f"{what} puts the centre of mass at x = {x:g}, y = {y:g} m, outside the wheels; {cure}"
    )


def _check_controller(controller: Controller) -> None:
    if controller.type == "forces" and controller.points is None:
        raise InputError("controller.points is missing; type forces needs [[t, left, right], ...]")
    if controller.type != "forces" and controller.points is not None:
        raise InputError("controller.points needs `type: forces`; set that, or remove the points")
    fuzzy, where = controller.fuzzy, "controller.fuzzy"
    for name in ("error_sets", "rate_sets", "output_sets"):
        _check_sets(getattr(fuzzy, name), f"{where}.{name}", must_cover=name != "output_sets")
    if set(fuzzy.rules) != set(fuzzy.error_sets):
        raise InputError(f"{where}.rules must have one row for each of {list(fuzzy.error_sets)}")
    for name, row in fuzzy.rules.items():
        place = child(f"{where}.rules", name)
        if len(row) != len(fuzzy.rate_sets):
            refuse(place, row, f"must have {len(fuzzy.rate_sets)} entries, one for each rate set")
        for index, output in enumerate(row):
            Choice(*fuzzy.output_sets).read(output, f"{place}[{index}]")


def _check_sets(sets: Sets, where: str, must_cover: bool) -> None:
    for name, corners in sets.items():
        if any(a > b for a, b in pairwise(corners)) or corners[-1] - corners[0] < 0.05:
            raise InputError(f"{child(where, name)} must have rising corners, at least 0.05 wide")
    if not must_cover:
        return
    # A gap in the cover begins at the foot of some set, or at an end of the range.
    for value in (-1.0, 1.0, *(c[end] for c in sets.values() for end in (0, -1))):
        covered = any(c[0] < value < c[-1] or c[1] <= value <= c[-2] for c in sets.values())
        if abs(value) <= 1 and not covered:
            raise InputError(f"{where} has no set at {value:g}; overlap them from -1 to 1")


def warnings_for(scenario: Scenario) -> list[str]:
    """What will probably go wrong in this run."""
    warnings = [
        f"trailers[{index}].length is less than its wheelbase: its eye is behind its front wheels"
        for index, trailer in enumerate(scenario.trailers)
        if trailer.length < trailer.wheelbase
    ]
    if scenario.controller.type != "forces":
        warnings += filter(None, (_tight_curve(scenario), _weak_drive(scenario)))
    return warnings


def _tight_curve(scenario: Scenario) -> str | None:
    path, offset = scenario.path, scenario.sensors.guide_offset
    if isinstance(path, Circle | SCurve):
        name, radius = "path.radius", path.radius
    elif isinstance(path, Square):
        name, radius = "path.corner_radius", path.corner_radius
    else:
        return None
    unit = train.first_to_fold(scenario, math.sqrt(max(0.0, radius**2 - offset**2)))
    if unit is None:
        return None
    fate = "the steering meets its stop" if unit == "tractor" else f"{unit} will jackknife"
    needed = math.ceil(100 * math.hypot(train.tightest_radius(scenario), offset)) / 100
    return (
        f"{name} is {radius:g} m, too tight for this train: if the curve lasts, {fate}; "
        f"it needs at least {needed:g} m"
    )


def _weak_drive(scenario: Scenario) -> str | None:
    resistance, (descent, climb) = train.rolling_force(scenario), train.climbing_range(scenario)
    force = 2 * scenario.tractor.drive_unit.max_force
    for direction, needed, fate in (
        (1, resistance + climb, "stall: pulling it"),
        (-1, -descent - resistance, "run away downhill: holding it back"),
    ):
        grip = train.grip_limit(scenario, direction)
        if needed > min(grip, force) and scenario.speed != 0:
            return (
                f"the train will {fate} takes {needed:.0f} N, but the drive has {force:.0f} N of "
                f"force and {grip:.0f} N of grip"
            )
    return None
