"""The tables of a check's report, by which it can be audited."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...analysis.assumptions import settings_of
from ...analysis.check.full_check import Check
from ...analysis.check.summary import all_laps
from ...analysis.rounding import at_least, at_most
from ...scenario.schema.root import Scenario
from ...sources import version
from ..page.contents import Table


def load_cases_table(check: Check, summary: Mapping[str, Any]) -> Table:
    rows = [
        [
            case["name"],
            "declared" if case["declared"] else "not declared",
            str(case["stops"]),
            "passes" if case["passes"] else "fails",
            f"{at_most(case['suitable_speed'])} m/s" if case["suitable_speed"] else "",
        ]
        for case in summary["load_cases"]
    ]
    safety = check.judgement.scenario.safety
    note = (
        f"In each drive the line is disturbed sideways by {1000 * safety.disturbance:g} mm. Each "
        f"stop begins with the trailers {math.degrees(safety.misalignment):.2g}° out of line. "
        "Declared loads decide the verdict; the others give warnings."
    )
    header = ["Load", "In the scenario", "Stops tried", "Result", "Speed for this load"]
    return Table("Load cases tried", header, rows, note)


def fields_table(check: Check) -> Table:
    header = ["Up to", "Length", "Width", "Width in curves", "Response", "Braking"]
    rows = [
        [
            f"{field.speed:.2f} m/s",
            *map(metres, (field.length, field.width, field.curve_width, field.response_distance)),
            *map(metres, (field.stopping_distance, field.swing)),
        ]
        for field in check.fields
    ]
    safety = check.judgement.scenario.safety
    note = (
        f"What a safety scanner must cover: a response time of {safety.response_time:g} s, then "
        f"the longest stop of any declared load, at the route's worst gradient and grip, with "
        f"brakes that have lost {safety.brake_wear:.0%}. Body deviation is the farthest that "
        "any corner of a unit gets, in a stop, from where it would be in normal driving. The width "
        "includes it on both sides. "
        f"{safety.field_allowance:g} m is added ahead and on each side. This claims compliance "
        "with no standard: measure the real train's stops."
    )
    return Table("Protective fields", [*header, "Body deviation"], rows, note)


def metres(length: float) -> str:
    return f"{at_least(length)} m" if length < math.inf else "cannot stop"


def units_table(check: Check, summary: Mapping[str, Any]) -> Table:
    header = ["Unit", "Off-tracking", "Clearance", "Joint angle", "Joint force"]
    rows, clearances = [], all_laps(check)["clearance"].min(axis=0)
    for link, clearance in zip(check.judgement.run.links, clearances, strict=True):
        unit, joint = summary["units"][link.name], summary["joints"].get(link.joint_name)
        rows.append(
            [
                link.name,
                metres(unit["off_tracking"]),
                f"{at_most(clearance)} m" if clearance < math.inf else "",
                f"{at_least(math.degrees(joint['max_angle']), 0)}°" if joint else "",
                f"{at_least(joint['max_force'], 0)} N" if joint else "",
                at_most(unit["min_skid_margin"]),
                at_most(unit["min_capsize_margin"]),
            ]
        )
    note = "The worst of all declared loads, in driving. A unit's joint is the one at its front."
    return Table("Unit by unit", [*header, "Skid margin", "Capsize margin"], rows, note)


def inputs_table(files: Sequence[tuple[str, Path]], overrides: Sequence[str]) -> Table:
    """Each file comes with the name to show."""
    rows = [["agv_multitrailer", version()]]
    rows += [
        [name, f"SHA-256 {hashlib.sha256(path.read_bytes()).hexdigest()}"]
        for name, path in files
        if path.is_file()
    ]
    rows += [["--set", override] for override in overrides]
    note = "summary.json, beside this report, holds the whole scenario. Check it to repeat this."
    return Table("Version and inputs", ["Input", "Value"], rows, note)


def settings_table(scenario: Scenario) -> Table:
    rows = [
        [s.key, f"{_text(s.value)} {s.unit}".strip(), "assumed" if s.is_assumed else "given"]
        for s in settings_of(scenario)
    ]
    note = "An assumed value is this program's default. Compare each with the real train and floor."
    return Table("Values used", ["Key", "Value", "Source"], rows, note)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "[" + ", ".join([*map(_text, value[:8]), *["…"] * (len(value) > 8)]) + "]"
    if isinstance(value, dict):
        return ", ".join(f"{name}: {_text(item)}" for name, item in value.items())
    return f"{value:.6g}" if isinstance(value, float) else str(value)
