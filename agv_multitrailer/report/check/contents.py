"""A check as the contents of its report, and as text."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...analysis.assumptions import assumed_drive, units_with_default_shape, units_with_secured_load
from ...analysis.check.full_check import Check
from ...analysis.findings import FAILURE, Finding
from ...analysis.rounding import at_least, at_most
from ..load_notes import load_notes
from ..page.contents import Contents, Figure, Table
from ..run_report import LIMITS, common_figures, describe_train
from ..text import aligned
from ..tour import cycle_figures, stops_table
from . import tables
from .drawings import describe_drawings
from .scenes import check_scenes
from .tables import metres

MOST_PRINTED = 20
METHOD = (
    "The train drives the whole route with each declared load and a small disturbance. On a loop, "
    "the lap that is judged begins with the train already moving. An emergency stop is tried at "
    "least every metre, and is measured from the moment when the brakes act. Clearance and the "
    "envelopes are seen from above, for bodies and overhanging loads. The aisle width is the "
    "largest width of floor that the train covers, plus the required clearance on both sides."
)


def check_contents(title: str, check: Check, summary: Mapping[str, Any], inputs: Table) -> Contents:
    scenario, passes = check.judgement.scenario, check.judgement.passes
    return Contents(
        title=title,
        passes=passes,
        verdict="Passes" if passes else "Fails",
        reason=_reason(check, summary),
        figures=[
            *_room(check, summary),
            *_speeds(check, summary),
            *cycle_figures(summary),
            *_stops(check, summary),
        ],
        scenes=check_scenes(check),
        tables=[
            *stops_table(summary),
            tables.load_cases_table(check, summary),
            *[tables.fields_table(check)] * bool(check.fields),
            tables.units_table(check, summary),
            inputs,
            tables.settings_table(scenario),
        ],
        notes=[
            describe_train(scenario),
            *load_notes(scenario),
            *describe_drawings(scenario),
            METHOD,
            LIMITS,
        ],
        is_signed=True,
    )


def check_text(contents: Contents, check: Check, summary: Mapping[str, Any]) -> str:
    findings = check.findings
    lines = [f"{contents.verdict.upper()}. {contents.reason}", ""]
    lines += aligned([[figure.label, figure.value, figure.note] for figure in contents.figures])
    for number, finding in enumerate(findings[:MOST_PRINTED], 1):
        lines += [
            "",
            f"{number}. {finding.severity}{_where(finding)}: {finding.text}",
            f"   {finding.cure}",
        ]
    if len(findings) > MOST_PRINTED:
        lines.append(f"and {len(findings) - MOST_PRINTED} more, in the report")
    declared = dict.fromkeys(case["name"] for case in summary["load_cases"] if case["declared"])
    lines += ["", *describe_drawings(check.judgement.scenario)]
    return "\n".join([*lines, f"Loads judged: {'; '.join(declared)}.", _assumed(check, summary)])


def _assumed(check: Check, summary: Mapping[str, Any]) -> str:
    scenario, assumed = check.judgement.scenario, summary["assumed"]
    drive, safety = scenario.tractor.drive_unit, scenario.safety
    askew = f"trailers {math.degrees(safety.misalignment):.2g}° out of line when a stop begins"
    acceleration = scenario.controller.max_acceleration
    phrases = {
        "floor.friction": f"friction {assumed.get('floor.friction')}",
        "tractor.drive_unit.max_force": f"drive {drive.max_force:.0f} N per side",
        "tractor.drive_unit.brake_force": f"brakes {drive.brake_force:.0f} N per side",
        "brake_force": "unbraked trailers",
        "wheel_stiffness": "wheel springs",
        "controller.max_acceleration": f"acceleration {acceleration:.2g} m/s²",
        "safety.disturbance": f"a sideways disturbance of {1000 * safety.disturbance:g} mm",
        "safety.misalignment": f"{askew} (safety.misalignment)",
    }
    keys = {*assumed, *(key.rpartition("].")[2] for key in assumed)}
    said = [phrase for key, phrase in phrases.items() if key in keys]
    more = f"{len(assumed)} values in all, marked in the report."
    return " ".join([f"Assumed: {'; '.join([*said, more])}", *load_notes(scenario)])


def _where(finding: Finding) -> str:
    place = "" if finding.x is None else f" at ({finding.x:.1f}, {finding.y:.1f})"
    return place + ("" if finding.t is None else f", t = {finding.t:.1f} s")


def _reason(check: Check, summary: Mapping[str, Any]) -> str:
    scenario, count = check.judgement.scenario, len(check.findings)
    if failures := [finding for finding in check.findings if finding.severity == FAILURE]:
        more = len(failures) - 1
        others = f" {more} more failure{'s' * (more > 1)} follow{'s' * (more == 1)}." * (more > 0)
        asks_for_safe = check.judgement.speed_limits is not None
        return "No speed is safe. " * asks_for_safe + failures[0].text + others
    top = at_most(summary["metrics"]["top_speed"])
    reason = f"The train drives the whole route at up to {top} m/s."
    reason += " Every emergency stop that was tried along it passes."
    if count:
        reason += " There is 1 warning." if count == 1 else f" There are {count} warnings."
    if not (scenario.map or scenario.keep_out):
        reason += " With no map, its clearance is not checked."
    if assumed_drive(scenario):
        reason += " The drive force or the brake force is assumed: give the real values."
    if units_with_secured_load(scenario):
        reason += " Loads with no `deck_friction` are assumed to be secured."
    if units_with_default_shape(scenario):
        reason += " The size and position of a load are assumed."
    return reason


def _room(check: Check, summary: Mapping[str, Any]) -> list[Figure]:
    metrics = summary["metrics"]
    worst = max(summary["units"], key=lambda unit: summary["units"][unit]["off_tracking"])
    is_whole = any(drive.is_complete for drive in check.judgement.drives)
    part = " on the part that it drove" * (not is_whole)
    driving, stopping = (
        (
            metres(metrics[f"{of}aisle_width"]),
            f"the train covers {metres(metrics[f'{of}swept_width'])}{part}",
        )
        for of in ("", "stop_")
    )
    return [
        Figure("Aisle width needed", *driving),
        *[Figure("Aisle width for stops", *stopping)] * bool(check.stops),
        Figure("Largest off-tracking", metres(metrics["max_off_tracking"]), worst),
        *common_figures(check.judgement.scenario, metrics),
    ]


def _speeds(check: Check, summary: Mapping[str, Any]) -> list[Figure]:
    metrics, speeds = summary["metrics"], check.safe.speeds
    driven = f"{metrics['distance']:.1f} m driven"
    if metrics["flying_lap_time"]:
        driven += f"; {_seconds(metrics['flying_lap_time'])} if it begins already moving"
    lap = Figure("Lap time", _seconds(metrics["lap_time"]), driven)
    safe = Figure("Fastest safe lap", _seconds(metrics["safe_lap_time"]))
    if failures := check.unsafe_at_any_speed:
        kinds = ", ".join(dict.fromkeys(finding.kind for finding in failures))
        return [lap, replace(safe, note=f"no speed is safe: {kinds}")]
    reached = max(abs(drive.lap["speed"][:, 0]).max() for drive in check.safe.evidence.drives)
    top = check.judgement.scenario.safety.top_speed
    slowest, fastest = (
        at_most(min(speed, 1.01 * reached)) for speed in (speeds.min(), speeds.max())
    )
    note = f"at {slowest} to {fastest} m/s" if slowest != fastest else f"at {fastest} m/s"
    note += " (safety.top_speed)" * (fastest == at_most(top))
    return [lap, replace(safe, note=f"{note}; tested by driving and by emergency stops")]


def _stops(check: Check, summary: Mapping[str, Any]) -> list[Figure]:
    if not (stop := check.worst_stop):
        return []
    found, safety = summary["emergency_stop"], check.judgement.scenario.safety
    where = f"from {abs(stop.speed):.2f} m/s at ({stop.x:.1f}, {stop.y:.1f})"
    angle, fold = (
        at_least(math.degrees(found[name]), 0) for name in ("max_hitch_angle", "max_fold")
    )
    folds = (
        f"more than in normal driving; {math.degrees(safety.max_fold):.0f}° more is allowed. "
        f"The largest angle is {angle}°"
    )
    return [
        Figure("Emergency stop", metres(stop.distance), where),
        Figure(
            "Extra hitch angle in a stop",
            f"{fold}°",
            "the train jackknifes" if found["jackknifes"] else folds,
        ),
        Figure(
            "Out of lane in a stop",
            metres(found["max_swing"]),
            f"{safety.max_swing:g} m is allowed",
        ),
    ]


def _seconds(time: float | None) -> str:
    return "none" if time is None else f"{at_least(time, 1)} s"
