"""Warnings about scenarios that are valid, but will probably not do what was meant."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ...routes.route import Route, TightCorner
from .. import train, turning
from ..defaults.fuzzy import has_other_presets_tables
from ..files import route_of
from ..map_file import map_remarks, nav2_maps
from ..schema.path import Circle, RoutePath, SCurve, Square
from ..schema.root import Scenario, wanted_speed
from ..schema.schedule import highest, largest_size
from ..schema.vehicle import Tractor, Trailer
from ..tour.stretches import planned_trains
from .sensors import timing_warnings
from .tour import reversing_warnings

MOST_SWAY_PER_STEP = 0.17  # rad of its phase
TOO_SOFT = 0.75  # which halves the tipping speed
SAME_CORNER, SUNK = 0.5, 0.005  # m


def warnings_for(scenario: Scenario) -> list[str]:
    """What will probably go wrong in this run, with any train that it has."""
    troubles = [text for _, one in planned_trains(scenario) for text in _troubles(one)]
    warnings = [*dict.fromkeys(troubles), *doubts_about(scenario)]
    return [*warnings, *reversing_warnings(scenario), *_remarks(scenario)]


def doubts_about(scenario: Scenario) -> list[str]:
    """Those warnings that no drive will bear out or refute, and so belong beside a verdict."""
    return [*dict.fromkeys(text for _, one in planned_trains(scenario) for text in _doubts(one))]


def unremarked_corners(route: Route) -> list[TightCorner]:
    """Its tight corners, less the reversals that a remark tells of."""
    told = [(remark.x, remark.y) for remark in route.remarks if remark.kind == "skipped"]
    return [
        corner
        for corner in route.tight_corners
        if corner.radius or all(math.dist(corner[:2], place) > SAME_CORNER for place in told)
    ]


def _remarks(scenario: Scenario) -> list[str]:
    remarks = [*route_of(scenario.path).remarks] if isinstance(scenario.path, RoutePath) else []
    remarks += [remark for one in nav2_maps(scenario).values() for remark in map_remarks(one)]
    return [f"at ({r.x:.2f}, {r.y:.2f}): {r.text} {r.cure}" for r in dict.fromkeys(remarks)]


def _troubles(scenario: Scenario) -> list[str]:
    warnings: list[str] = []
    if scenario.controller.type != "forces":
        warnings += filter(None, [_tight_curve(scenario)])
    if scenario.controller.type != "forces" and scenario.model != "kinematic":
        warnings += filter(None, [_weak_drive(train.with_payload(scenario, highest))])
    if isinstance(scenario.path, RoutePath) and (
        corners := unremarked_corners(route_of(scenario.path))
    ):
        x, y, radius = min(corners, key=lambda corner: corner.radius)
        warnings.append(
            f"path.corner_radius ({scenario.path.corner_radius:g} m) does not fit at "
            f"{len(corners)} of the corners; at ({x:.2f}, {y:.2f}) it is only {radius:.2f} m"
        )
    if scenario.model == "multibody":
        warnings += filter(None, [_long_step(scenario)])
    if scenario.model == "iterative" and "skid" not in scenario.stop_on:
        warnings.append("model iterative reports a skid but cannot slide; multibody can")
    return warnings


def _doubts(scenario: Scenario) -> list[str]:
    warnings = [
        f"trailers[{index}].length is less than its wheelbase: its eye is behind its front wheels"
        for index, trailer in enumerate(scenario.trailers)
        if trailer.length < trailer.wheelbase and trailer.steering == "fixed_axle"
    ]
    warnings += _sunk_packages(scenario)
    if scenario.controller.type != "forces" and scenario.model != "kinematic":
        warnings += _beyond_data_sheet(scenario)
    if scenario.model == "multibody":
        warnings += _soft_springs(scenario)
    warnings += [
        f"controller.{name}.preset is {fuzzy.preset}, but the other preset's sets and rules are "
        "given, and they apply; leave them out, or change the preset"
        for name in ("fuzzy", "fuzzy_steering")
        if has_other_presets_tables(fuzzy := getattr(scenario.controller, name))
    ]
    return [*warnings, *timing_warnings(scenario)]


def _long_step(scenario: Scenario) -> str | None:
    speed = abs(scenario.start.speed)
    if scenario.controller.type != "forces":
        speed = max(speed, largest_size(wanted_speed(scenario)))
    rates = [
        train.sway_rate(scenario, trailer, speed) for trailer in scenario.trailers if trailer.count
    ]
    if max(rates, default=0.0) * scenario.step <= MOST_SWAY_PER_STEP:
        return None
    return (
        f"step is {scenario.step:g} s, too long for this train's sway at {speed:g} m/s, and may "
        f"hide snaking; use {math.floor(1e4 * MOST_SWAY_PER_STEP / max(rates)) / 1e4:g} s or less"
    )


def _units(scenario: Scenario) -> dict[str, Tractor | Trailer]:
    trailers = {f"trailers[{i}]": one for i, one in enumerate(scenario.trailers) if one.count}
    return {"tractor": scenario.tractor, **trailers}


def _sunk_packages(scenario: Scenario) -> Iterator[str]:
    """Given by its underside, a load would be far too hard to tip."""
    for where, unit in _units(scenario).items():
        for index, package in enumerate(unit.packages):
            if (depth := package.size[2] / 2 - package.position[2]) > SUNK:
                yield (
                    f"{where}.packages[{index}] reaches {depth:.2f} m below the floor: its "
                    "position is that of its centre, with z measured from the floor"
                )


def _soft_springs(scenario: Scenario) -> Iterator[str]:
    """Where a unit at its heaviest is too soft to stand: W h > Σ k y², or nearly so."""
    for where, unit in _units(train.with_payload(scenario, highest)).items():
        toppling = train.GRAVITY * train.laden_mass(unit) * train.laden_centre(unit)[2]
        if toppling > TOO_SOFT * train.roll_stiffness(unit):
            yield (
                f"{where}.wheel_stiffness is {unit.wheel_stiffness:.4g} N/m, so soft for its load "
                "that it can hardly stand upright; give the stiffness of its real wheels"
            )


def _beyond_data_sheet(scenario: Scenario) -> Iterator[str]:
    if (sheet := scenario.tractor.data_sheet) is None:
        return
    needed = train.rolling_force(train.with_payload(scenario, highest))
    if needed > (force := train.sustained_force(scenario)):
        yield (
            f"the train is too heavy for its rated_drawbar_pull: rolling on the level takes "
            f"{needed:.0f} N, but the drive sustains {force:.0f} N"
        )
    braking, grip = 2 * scenario.tractor.drive_unit.brake_force, train.grip_limit(scenario, -1)
    if sheet.braking_deceleration and braking > grip:
        yield (
            f"braking_deceleration takes {braking:.0f} N, but the drive wheels have {grip:.0f} N "
            "of grip on this floor: at full brake they will lock"
        )


def _tight_curve(scenario: Scenario) -> str | None:
    path, offset = scenario.path, scenario.sensors.guide_offset
    if isinstance(path, Circle | SCurve):
        name, radius = "path.radius", path.radius
    elif isinstance(path, Square) or (
        isinstance(path, RoutePath) and any(s.turn for s in route_of(path).stretches)
    ):
        name, radius = "path.corner_radius", path.corner_radius
    else:
        return None
    unit = turning.first_to_fold(scenario, math.sqrt(max(0.0, radius**2 - offset**2)))
    if unit is None:
        return None
    fate = "the steering meets its stop" if unit == "tractor" else f"{unit} will jackknife"
    needed = math.ceil(100 * turning.tightest_line(scenario)) / 100
    return (
        f"{name} is {radius:g} m, too tight for this train: if the curve lasts, {fate}; "
        f"it needs at least {needed:g} m"
    )


def _weak_drive(scenario: Scenario) -> str | None:
    from .. import ramps  # it needs numpy, which a refusal should not wait for

    resistance, (descent, climb) = train.rolling_force(scenario), ramps.climbing_range(scenario)
    force = 2 * scenario.tractor.drive_unit.max_force
    free_speed, droop = train.motor_line(scenario)
    top_speed = free_speed - resistance / (2 * droop)
    if 0 < top_speed < largest_size(wanted_speed(scenario)):
        return f"the motors' voltage allows about {top_speed:.2f} m/s; lower the speed or the gear"
    for direction, needed, fate in (
        (1, resistance + climb, "stall uphill: pulling it" if climb > 0 else "stall: pulling it"),
        (-1, -descent - resistance, "run away downhill: holding it back"),
    ):
        grip = train.grip_limit(scenario, direction)
        if needed > min(grip, force) and scenario.speed != 0:
            return (
                f"the train will {fate} takes {needed:.0f} N, but the drive has {force:.0f} N of "
                f"force and {grip:.0f} N of grip"
            )
    return None
