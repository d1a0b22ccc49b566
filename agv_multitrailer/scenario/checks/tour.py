"""Checks of the stops, the legs, and whether the train can be reversed along them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise

from ...errors import InputError
from ...inputs.fields import Choice, refuse
from .. import train
from ..guide_line import GuideLine, build_guide_line, has_legs
from ..schema.root import Scenario, wanted_speed
from ..schema.schedule import lowest, only_reverses
from ..tour.halts import is_tour
from ..tour.makeup import Makeup, first_makeup, whole_fleet, with_makeup
from ..tour.stretches import planned_stretches
from ..turning import longest_train
from .vehicle import check_trailer

WIDEST_GAP = 10.0  # m between two legs, beyond the train's length
ASKEW = math.radians(0.25)  # at one joint; steering that cannot even answer this holds nothing


def check_tour(scenario: Scenario) -> None:
    if len(angles := scenario.start.hitch_angles) > (count := len(train.each_trailer(scenario))):
        refuse("start.hitch_angles", angles, f"give at most one for each of the {count} trailers")
    for index, parked in enumerate(scenario.parked):
        check_trailer(parked.trailer, f"parked[{index}].trailer")
    if not is_tour(scenario):
        return
    if scenario.controller.type == "forces":
        raise InputError(
            "stops and legs need a controller that follows the wanted speed, not forces"
        )
    speed = wanted_speed(scenario)
    if lowest(speed) < 0 and (has_legs(scenario) or not only_reverses(speed)):
        raise InputError("speed must not fall below 0 on a tour; to back up, use a reverse leg")
    _check_stops(scenario)
    line, stretches = build_guide_line(scenario), planned_stretches(scenario)
    _check_joins(line, longest_train(scenario))
    for stretch in stretches:
        if name := lost_sensor(scenario, stretch.makeup):
            raise InputError(
                f"a stop drops {name}, which carries a sensor; move that to another unit"
            )
        if stretch.is_reverse and scenario.model == "kinematic":
            raise InputError("model kinematic cannot steer a tour in reverse; use multibody")
        if stretch.is_reverse:
            pieces = line.legs[stretch.leg].pieces if line.legs else line.pieces
            curvature = max(abs(piece.curvature) for piece in pieces)
            if reason := _why_not_reversed(with_makeup(scenario, stretch.makeup), curvature):
                raise InputError(f"leg {stretch.leg + 1} cannot be reversed: {reason}")


def lost_sensor(scenario: Scenario, makeup: Makeup) -> str | None:
    """A unit with a sensor that this train has left behind."""
    imu, lidars = scenario.sensors.imu, scenario.sensors.lidars
    carriers = [lidar.unit for lidar in lidars] + ([imu.unit] if imu else [])
    gone = set(first_makeup(scenario).names) - set(makeup.names)
    return next((unit for unit in carriers if unit in gone), None)


def reversing_warnings(scenario: Scenario) -> Iterator[str]:
    """A plain negative speed is not refused, as a stored scenario must still open."""
    is_guided = scenario.controller.type != "forces" and scenario.model != "kinematic"
    if is_guided and only_reverses(wanted_speed(scenario)) and not is_tour(scenario):
        curvature = max(abs(piece.curvature) for piece in build_guide_line(scenario).pieces)
        if train.each_trailer(scenario) and (reason := _why_not_reversed(scenario, curvature)):
            yield f"the shipped controller will not hold this train in reverse: {reason}"


def _check_stops(scenario: Scenario) -> None:
    units = Choice(*train.unit_names(whole_fleet(scenario))[1:])
    for index, stop in enumerate(scenario.stops):
        for name in stop.load or ():
            units.read(name, f"a key of stops[{index}].load")
        if stop.drop and stop.pick_up:
            raise InputError(
                f"stops[{index}] has both drop and pick_up; give each a stop of its own"
            )
        if stop.charge and not scenario.battery:
            raise InputError(f"stops[{index}].charge needs a `battery`")


def _check_joins(line: GuideLine, length: float) -> None:
    for number, (before, leg) in enumerate(pairwise(line.legs), 2):
        turn = (
            leg.pieces[0].yaw
            - before.pieces[-1].yaw
            + math.pi * (leg.is_reverse != before.is_reverse)
        )
        ends = (before.pieces[-1].x, before.pieces[-1].y), (leg.pieces[0].x, leg.pieces[0].y)
        if (gap := math.dist(*ends)) > length + WIDEST_GAP:
            raise InputError(
                f"leg {number} begins {gap:.1f} m from where leg {number - 1} ends; join them"
            )
        if math.cos(turn) < -1e-9:
            raise InputError(
                f"the train would have to turn round between legs {number - 1} and {number}; "
                f"give the points of leg {number} in the order driven, or change its `reverse`"
            )


def _why_not_reversed(scenario: Scenario, curvature: float) -> str | None:
    from ..tour import reversing  # it needs numpy, which a refusal should not wait for

    chain, found = reversing.chain_of(scenario), reversing.regulator(scenario)
    cure = "use fewer or longer trailers, or ones without a steered axle"
    if found is None:
        return f"no steering controls all the joints of this train; {cure}"
    if (needed := ASKEW * abs(found.gains[2:-1]).max(initial=0.0)) > chain.sharpest:
        return (
            f"a quarter of a degree at one of its {len(chain.arms)} joints would take "
            f"{math.degrees(needed):.0f}° of steering, and it has "
            f"{math.degrees(chain.sharpest):.0f}°; {cure}"
        )
    if curvature * (least := math.ceil(100 * reversing.tightest_curve(chain)) / 100) > 1 + 1e-9:
        return f"a curve has a radius of {1 / curvature:.2f} m, and this train needs {least:g} m"
    return None
