"""How fast, how tight and how long a train can be."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

from ...scenario import train, turning
from ...scenario.load import load_without_warnings
from ...scenario.schema.root import STOPPING_EVENTS
from ...scenario.schema.vehicle import MAX_TRAILERS
from ...simulation.engine import Engine
from ...vehicle.layout import hardest_caster_angle
from ..safety.snaking import Snaking
from ..safety.steady_trains import sides, unsecured, without_stretch
from .formulas import least_stability, point_mass_speed
from .trials import Data, Limit, boundary, holds, speed_limit

KINDS = ("skid", "capsize", "load_shift")
UNDRIVABLE = "undrivable"  # in place of an event: it cannot even crawl round
AMPLE_FRICTION = 3.0
NEAR_ONSET = 0.5  # of the snaking speed on a straight; a curve may lower it
CRAWL = 0.3  # m/s
ROUND_RADII = (1, 1.5, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000)
RADIUS_COUNT = 6
WIND_UP, PULL = 0.5, 1.5  # s of a trial start


def default_radii(tightest: float) -> list[float]:
    radii = [float(radius) for radius in ROUND_RADII if radius > 1.02 * tightest]
    return radii[:RADIUS_COUNT] or [1.5 * tightest]


def curve_limit(
    cases: list[Data], kind: str, radius: float, deck_friction: float, onset: Snaking | None
) -> dict[str, Any]:
    """The lowest limit of one kind over the load cases and both ways round, and the formula's."""
    limits, formulas = [], []
    can_drive = _crawls_round(cases, radius)
    for case in map(without_stretch, cases):
        data, ratio = _set_up(case, kind, deck_friction)
        formulas.append(point_mass_speed(radius, ratio))
        limits += [
            speed_limit(data, radius, formulas[-1], side)
            if can_drive
            else Limit(0.0, UNDRIVABLE, None)
            for side in sides(case)
        ]
    limits = [_named_by_cause(limit, onset) for limit in limits]
    lowest = min(limits, key=lambda limit: (limit.event is None, limit.speed))
    found = {"speed": lowest.speed, "event": lowest.event, "unit": lowest.unit}
    return {"radius": radius, "kind": kind, **found, "formula": min(formulas)}


def _named_by_cause(limit: Limit, onset: Snaking | None) -> Limit:
    """Whatever sway has led to is snaking. It takes a while to grow, so a trial overshoots."""
    if onset and limit.sways and limit.speed > NEAR_ONSET * onset.speed:
        return Limit(min(limit.speed, onset.speed), "snaking", onset.unit)
    return limit


def _crawls_round(cases: list[Data], radius: float) -> bool:
    speed = min(CRAWL, 0.2 * point_mass_speed(radius, cases[0]["floor"]["lateral_friction"]))
    rigid = map(without_stretch, cases)
    return speed > 0 and all(holds(c, radius, speed, side) for c in rigid for side in sides(c))


def _set_up(case: Data, kind: str, deck_friction: float) -> tuple[Data, float]:
    """The trial's keys, and the ratio in the paper's formula."""
    if kind == "skid":
        return case, case["floor"]["lateral_friction"]
    # A skid must not hide the others: they are what is left to fear on a better floor.
    grip = {"friction": AMPLE_FRICTION, "lateral_friction": AMPLE_FRICTION}
    data: Data = {**case, "floor": case["floor"] | grip}
    if kind == "capsize":
        return data, least_stability(load_without_warnings(data))
    data = {**unsecured(data, deck_friction), "stop_on": [*STOPPING_EVENTS, "load_shift"]}
    units = [data["tractor"], *data["trailers"]]
    return data, min(package["deck_friction"] for unit in units for package in unit["packages"])


def tightest_curve(cases: list[Data]) -> dict[str, Any]:
    """The least radius of the line that it holds at a crawl; None if there is none."""
    scenario = load_without_warnings(cases[0])
    geometric, pivot = turning.tightest_line(scenario), turning.tightest_radius(scenario)
    passes = partial(_crawls_round, cases)
    bad, radius = geometric, None
    for factor in (1.005, 1.2, 2, 5, 20):
        if passes(factor * geometric):
            radius = boundary(passes, factor * geometric, bad, precision=0.006)
            break
        bad = factor * geometric
    return {
        "radius": radius,
        "geometric": geometric,
        "unit": turning.first_to_fold(scenario, 0.9999 * pivot),
    }


def most_trailers(cases: list[Data]) -> dict[str, Any]:
    """How many it can start, straight and uphill; None if not even the tractor moves."""
    return min(
        map(_most_trailers, cases), key=lambda most: -1 if most["count"] is None else most["count"]
    )


def _most_trailers(case: Data) -> dict[str, Any]:
    starts, fails, cause = -1, MAX_TRAILERS + 1, None
    while fails - starts > 1:
        count = (starts + fails) // 2
        if failure := _why_no_start(case, count):
            fails, cause = count, failure
        else:
            starts = count
    return {"count": None if starts < 0 else starts, "limited_by": cause}


def _why_no_start(case: Data, count: int) -> str | None:
    rise_x, rise_y = case["floor"]["slope"]
    uphill: dict[str, Any] = {
        **without_stretch(case),
        "start": {"yaw": math.atan2(rise_y, rise_x)},
        "path": {"type": "line"},
    }
    scenario = load_without_warnings(uphill, {"trailers.count": count})
    # The peak pull may start a train, but the rated one must keep it going.
    steady = train.rolling_force(scenario) + train.climbing_force(scenario, scenario.start.yaw)
    if steady > train.sustained_force(scenario):
        return "rated pull"
    strongest = scenario.tractor.drive_unit.max_force
    force = max(0.0, min(strongest, 0.99 * train.pitching_force(scenario, 1) / 2))
    # The force builds up against the brake, so that the springs give it no run-up.
    points = [[0, 0, 0, 1], [WIND_UP, force, force, 1], [WIND_UP, force, force, 0]]
    trial = {**uphill, "controller": {"type": "forces", "points": points}, "stop_on": []}
    trial["start"] = uphill["start"] | {"caster_angle": hardest_caster_angle(scenario)}
    trial["duration"] = WIND_UP + PULL
    result = Engine(load_without_warnings(trial, {"trailers.count": count})).drive_to_end()
    if any(event["kind"] in ("capsize", "side_lift") for event in result.summary["events"]):
        return "lifting its nose"
    pulling = result.trace["t"] > WIND_UP + PULL / 2
    if result.trace[f"{train.unit_names(scenario)[-1]}.speed"][pulling].min() > 1e-6:
        return None
    if any(event["kind"] == "wheel_spin" for event in result.summary["events"]):
        return "grip"
    return "force" if force == strongest else "lifting its nose"
