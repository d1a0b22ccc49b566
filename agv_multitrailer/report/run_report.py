"""The contents of a plain run's report."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..analysis.event_findings import event_findings
from ..analysis.findings import FAILURE, WARNING, in_order
from ..analysis.rounding import at_least, at_most
from ..extras import missing_extra
from ..scenario import train, turning
from ..scenario.guide_line import has_legs
from ..scenario.schema.root import Scenario, wanted_speed
from ..scenario.schema.schedule import lowest
from ..scenario.smoothing import line_moved
from ..simulation.engine import Engine
from ..simulation.log import Log
from ..simulation.readout.view import COMPLETED, INTERRUPTED
from .load_notes import load_notes
from .page.contents import Contents, Figure
from .page.scenes import scene_of
from .tour import stops_table

MOST_FINDINGS = 50
MOST_SWEPT_POSES = 25_000
LIMITS = (
    "Wheel springs, dampers and roll inertias are assumed unless the scenario gives them. The "
    "simulation has not been compared with a real train. "
    "It claims compliance with no standard. A margin is 1 at best, and 0 at the limit."
)


def run_contents(title: str, run: Engine, summary: Mapping[str, Any]) -> Contents:
    links, whole = run.links, run.log.whole()
    findings, rings = event_findings(run, whole), []
    if not (note := missing_extra("shapely", "The envelope") or ""):
        from ..analysis.check.listing import narrow_findings
        from ..analysis.envelope import rings_of, swept_area

        log = Log(run.log.beginning().rows[: MOST_SWEPT_POSES // len(links)])
        rings = rings_of(swept_area(links, log))
        if log["t"][-1] < whole["t"][-1]:
            note = f"The envelope is that of the first {log['t'][-1]:.0f} s. "
        findings += [  # to judge a clearance is for `check`
            finding if finding.kind == "collision" else replace(finding, severity=WARNING)
            for finding in narrow_findings(run)
        ]
    findings = in_order(findings)
    if len(findings) > MOST_FINDINGS:
        note += f"Of {len(findings)} findings, the first {MOST_FINDINGS} are shown."
    outcome, failures = summary["outcome"], [f for f in findings if f.severity == FAILURE]
    passes = None if outcome == INTERRUPTED else outcome == COMPLETED and not failures
    verdict = outcome.capitalize() if outcome in (COMPLETED, INTERRUPTED) else f"Stopped: {outcome}"
    reason = f"The train ran {summary['metrics']['distance']:.1f} m in {summary['time']:.1f} s."
    return Contents(
        title=title,
        passes=passes,
        verdict=verdict + (", with alarms" if outcome == COMPLETED and failures else ""),
        reason=" ".join([reason, *(finding.text for finding in failures[:1])]),
        figures=common_figures(run.scenario, summary["metrics"]),
        scenes=[scene_of("The run", run, findings[:MOST_FINDINGS], rings, note.strip())],
        tables=stops_table(summary),
        notes=[describe_train(run.scenario), *load_notes(run.scenario), LIMITS],
    )


def common_figures(scenario: Scenario, metrics: Mapping[str, Any]) -> list[Figure]:
    figures, backs = [], has_legs(scenario) or lowest(wanted_speed(scenario)) < 0
    if metrics["min_clearance"] is not None:
        required = f"{scenario.safety.clearance:g} m required"
        figures.append(
            Figure("Least clearance", f"{at_most(metrics['min_clearance'])} m", required)
        )
    has_forces, angle = scenario.model != "kinematic", math.degrees(metrics["max_hitch_angle"])
    if train.each_trailer(scenario):
        force = f"largest force {at_least(metrics['max_hitch_force'], 0)} N" * has_forces
        figures.append(Figure("Largest hitch angle", f"{at_least(angle, 0)}°", force))
    if has_forces:
        figures += [
            Figure("Least skid margin", at_most(metrics["min_skid_margin"]), "0 is the limit"),
            Figure(
                "Least capsize margin", at_most(metrics["min_capsize_margin"]), "0 is the limit"
            ),
            Figure(
                "Farthest from the line",
                f"{1000 * metrics['max_guide_error']:.0f} mm",
                "at the sensor" + "; in reverse, at the last unit" * backs,
            ),
        ]
    if moved := line_moved(scenario):
        distance = f"{at_least(1000 * moved, 0)} mm"
        figures.append(Figure("Line moved by smoothing", distance, "at most, from a given point"))
    if metrics.get("wh_per_lap") is not None:
        figures.append(Figure("Energy for a lap", f"{metrics['wh_per_lap']:.3g} Wh"))
    return figures


def describe_train(scenario: Scenario) -> str:
    kinds = [trailer.steering for trailer in train.each_trailer(scenario)]
    trailers = ", ".join(f"{kinds.count(kind)} {kind}" for kind in dict.fromkeys(kinds)) or "none"
    return (
        f"Tractor: {scenario.tractor.type}. Trailers: {trailers}. The train weighs "
        f"{train.total_mass(scenario):.0f} kg at the start and reaches "
        f"{turning.train_length(scenario):.1f} m behind its pivot. Model: {scenario.model}."
    )
