"""Checks that involve several keys."""

from __future__ import annotations

from itertools import pairwise

from ...errors import InputError
from ...inputs.fields import Choice, child, refuse
from .. import train, turning
from ..relief import strips
from ..schema.controller import Controller, Fuzzy, Sets
from ..schema.floor import Floor, GridField
from ..schema.path import Square
from ..schema.root import MAX_STEPS, Scenario
from ..schema.vehicle import MAX_TRAILERS, WITH_DRAWBAR
from ..tour.makeup import whole_fleet
from .sensors import check_sensors
from .tour import check_tour
from .vehicle import check_tractor, check_trailer


def check_size(scenario: Scenario) -> None:
    trailers = sum(
        trailer.count for trailer in (*scenario.trailers, *(p.trailer for p in scenario.parked))
    )
    if trailers > MAX_TRAILERS:
        raise InputError(f"trailers has a count of {trailers} in all; the limit is {MAX_TRAILERS}")


def check_consistency(scenario: Scenario) -> None:
    steps = train.step_count(scenario)
    if steps > MAX_STEPS:
        raise InputError(
            f"duration / step is {steps} steps; the limit is {MAX_STEPS}, so shorten the duration"
        )
    check_tractor(scenario.tractor)
    for index, trailer in enumerate(scenario.trailers):
        check_trailer(trailer, f"trailers[{index}]")
    _check_floor(scenario.floor)
    check_sensors(scenario)
    radius = scenario.start.turn_radius
    if radius is not None and turning.first_to_fold(scenario, abs(radius)):
        cure = f"this train needs more than {turning.tightest_radius(scenario):.3f} m either way"
        refuse("start.turn_radius", radius, cure)
    if scenario.model == "iterative":
        _check_iterative(whole_fleet(scenario))
    path = scenario.path
    if isinstance(path, Square) and path.corner_radius > path.side / 2:
        cure = f"must be at most half the side, {path.side / 2:g} m"
        refuse("path.corner_radius", path.corner_radius, cure)
    if scenario.safety.crawl_clearance > scenario.safety.clearance:
        cure = f"must be at most safety.clearance, {scenario.safety.clearance:g} m"
        refuse("safety.crawl_clearance", scenario.safety.crawl_clearance, cure)
    if (battery := scenario.battery) and battery.empty_voltage > battery.full_voltage:
        refuse("battery.empty_voltage", battery.empty_voltage, "must be at most full_voltage")
    _check_controller(scenario.controller)
    check_tour(scenario)


def _check_iterative(scenario: Scenario) -> None:
    lacking = [f"tractor.type {scenario.tractor.type}"] * (scenario.tractor.type != "hybrid")
    lacking += [f"steering {t.steering}" for t in scenario.trailers if t.steering in WITH_DRAWBAR]
    used = {
        "floor.slope": any(scenario.floor.slope),
        "floor.relief": scenario.floor.relief,
        "friction_angle": any(zone.friction_angle is not None for zone in scenario.floor.zones),
        "a motor": scenario.tractor.drive_unit.motor,
        "battery": scenario.battery,
        "tyre.wear_rate": scenario.tyre.wear_rate,
        "hitch_stiffness": any(trailer.hitch_stiffness for trailer in scenario.trailers),
        "caster_trail": any(trailer.caster_trail for trailer in scenario.trailers),
    }
    lacking += [name for name, is_used in used.items() if is_used]
    if lacking:
        raise InputError(f"{lacking[0]} is not in the paper's algorithm; use `model: multibody`")


def _check_floor(floor: Floor) -> None:
    for index, zone in enumerate(floor.zones):
        where = f"floor.zones[{index}]"
        if (zone.size is None) == (zone.radius is None):
            raise InputError(f"{where} needs one of `size: [length, width]` and `radius`")
        if zone.friction_angle is None and (zone.cohesion, zone.shear_modulus) != (None, None):
            raise InputError(
                f"{where} needs a friction_angle to be soft ground; clay has about 0.1"
            )
        if zone.lateral_friction is None and zone.rolling_resistance is None:
            raise InputError(f"{where} changes nothing; give it a friction or a rolling_resistance")
    for _ in strips(floor):  # reads and checks the profiles
        pass
    if isinstance(floor.friction_field, GridField):
        rows = floor.friction_field.factors
        if not rows or not rows[0] or len(set(map(len, rows))) > 1:
            raise InputError("floor.friction_field.factors must be rows of one length, not empty")


def _check_controller(controller: Controller) -> None:
    if controller.type == "forces" and controller.points is None:
        raise InputError("controller.points is missing; type forces needs [[t, left, right], ...]")
    if controller.type != "forces" and controller.points is not None:
        raise InputError("controller.points needs `type: forces`; set that, or remove the points")
    _check_fuzzy(controller.fuzzy, "controller.fuzzy")
    _check_fuzzy(controller.fuzzy_steering, "controller.fuzzy_steering")


def _check_fuzzy(fuzzy: Fuzzy, where: str) -> None:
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
