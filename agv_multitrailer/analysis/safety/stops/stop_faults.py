"""What is wrong with the emergency stops of one drive."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ....scenario.schema.root import Scenario
from ....scenario.turning import train_length
from ...assumptions import assumed_drive
from ...cures import MEANINGS, one_of, slower
from ...findings import FAILURE, WARNING, Finding
from ...rounding import at_least
from ..drives import Drive
from ..faults import EVERYWHERE, Fault
from .lane import FOLD, RUNAWAY, STOP_FAILURES, SWING, Stop

OUT_OF_LINE = ("jackknife", FOLD, SWING)  # one trouble, gravest first
SAME_PLACE = 1.3  # m around a stop, at least: over half the way to the next but one


def stop_faults(drive: Drive, stops: list[Stop]) -> Iterator[Fault]:
    scenario, speeds = drive.engine.scenario, abs(drive.log["speed"][:, 0])
    reach = max(SAME_PLACE, train_length(scenario) / 3)
    for stop in stops:
        asked = " (as asked for)" * bool(abs(stop.speed) > 1.05 * speeds[stop.entry] + 0.02)
        for kind in _worth_naming(stop):
            body = stop.troubles[kind]
            unit = drive.engine.links[body].unit
            finding = Finding(
                FAILURE if kind in STOP_FAILURES else WARNING,
                "emergency_stop" if kind == RUNAWAY else f"emergency_{kind}",
                f"In an emergency stop from {abs(stop.speed):.2f} m/s{asked} here, "
                f"{stop_trouble(kind, unit, stop, scenario)}.",
                _cure(kind, scenario),
                *(unit, stop.t, stop.x, stop.y),
            )
            fault = Fault(finding, drive, np.array([stop.entry]), reach=reach, stop=stop)
            if kind in OUT_OF_LINE:
                fault = replace(fault, family=FOLD, degree=stop.fold - 10 * OUT_OF_LINE.index(kind))
            yield fault if fault.fails else replace(fault, reach=EVERYWHERE)


def _worth_naming(stop: Stop) -> list[str]:
    """Without what merely comes with a graver trouble."""
    if not stop.fails:
        return ["skid"] * ("skid" in stop.troubles)
    kinds = [kind for kind in STOP_FAILURES if kind in stop.troubles]
    out_of_line = [kind for kind in OUT_OF_LINE if kind in kinds]
    implied = out_of_line[1:] + ["side_lift"] * ("capsize" in kinds)
    if out_of_line and stop.clearance_lost < 1:  # the units meet each other
        implied.append("collision")
    return [kind for kind in kinds if kind not in implied]


def stop_trouble(kind: str, unit: str, stop: Stop, scenario: Scenario) -> str:
    """As part of a sentence."""
    if kind == RUNAWAY:
        return "the brakes cannot stop the train and hold it"
    if kind == FOLD:
        angle, gained = (at_least(math.degrees(a), 0) for a in (stop.hitch_angle, stop.fold))
        tight = " and over halfway to a jackknife" * (stop.fold <= scenario.safety.max_fold)
        return f"the train folds at {unit}: to {angle}°, {gained}° more than in driving{tight}"
    if kind == SWING:
        allowed = scenario.safety.max_swing
        return f"{unit} swings {at_least(stop.swing)} m out of its lane; {allowed:g} m is allowed"
    hits = kind == "collision" and stop.clearance_lost >= 1
    return f"{unit} {'hits an obstacle' if hits else MEANINGS[kind].what}"


def _cure(kind: str, scenario: Scenario) -> str:
    sheet = scenario.tractor.data_sheet
    is_rated = sheet and sheet.braking_deceleration
    key = "data_sheet.braking_deceleration" if is_rated else "drive_unit.brake_force"
    softer = f"brake the tractor more gently (`tractor.{key}`)"
    unbraked = any(trailer.count and not trailer.brake_force for trailer in scenario.trailers)
    cures = {
        RUNAWAY: ["fit stronger brakes", "lighten the train"],
        "skid": [softer, "improve the floor's grip"],
        "load_shift": ["secure the load", softer],
        "collision": [slower(scenario), "clear the floor that the stop sweeps"],
    }
    usual = [slower(scenario), *["brake the trailers too"] * unbraked, softer]
    return one_of(cures.get(kind, usual)) + (assumed_drive(scenario) if kind == RUNAWAY else "")
