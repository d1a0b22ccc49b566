"""A check as the contents of its report, and as text."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from ..analysis.check.verdict import Check
from ..analysis.envelope import rings_of
from ..analysis.event_findings import event_findings
from ..analysis.findings import FAILURE, Finding
from .page.contents import Contents, Figure, Table
from .page.scenes import scene_of
from .run_report import LIMITS, common_figures, describe_train
from .text import aligned

MOST_PRINTED = 20
METHOD = (
    "Clearance and the envelope are seen from above, for bodies and overhanging loads. The aisle "
    "is the widest that the train sweeps across its line, with the required clearance on both "
    "sides. Emergency stops are tried at every metre, fully loaded, from when the brakes act."
)


def check_contents(title: str, check: Check, summary: Mapping[str, Any]) -> Contents:
    scenario, rings = check.drive.scenario, rings_of(check.envelope)
    scenes = [scene_of("As planned", check.drive, check.findings, rings)]
    if (safe := check.safe_drive) is not check.drive:
        findings = event_findings(safe.links, safe.log.whole(), safe.events)
        scenes.append(scene_of("At the fastest safe speed", safe, findings))
    return Contents(
        title=title,
        passes=check.passes,
        verdict="Passes" if check.passes else "Fails",
        reason=_reason(check),
        figures=_figures(check, summary),
        scenes=scenes,
        tables=[_units_table(check, summary)],
        notes=[describe_train(scenario), METHOD, LIMITS],
    )


def check_text(contents: Contents) -> str:
    findings = contents.scenes[0].findings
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
    return "\n".join(lines)


def _where(finding: Finding) -> str:
    place = "" if finding.x is None else f" at ({finding.x:.1f}, {finding.y:.1f})"
    return place + ("" if finding.t is None else f", t = {finding.t:.1f} s")


def _reason(check: Check) -> str:
    failures = [finding for finding in check.findings if finding.severity == FAILURE]
    if failures:
        more = len(failures) - 1
        return failures[0].text + (
            f" {more} more failure{'s' * (more > 1)} follow{'s' * (more == 1)}." if more else ""
        )
    scenario, count = check.drive.scenario, len(check.findings)
    reason = "The train gets round" + (
        f", with {count} warning{'s' * (count > 1)}." if count else "."
    )
    if not (scenario.map or scenario.keep_out):
        reason += " With no map, its clearance is not checked."
    if scenario.model == "kinematic":
        reason += " The kinematic model cannot skid or tip: use multibody to judge its speed."
    return reason


def _figures(check: Check, summary: Mapping[str, Any]) -> list[Figure]:
    metrics, stop = summary["metrics"], check.worst_stop
    worst = max(summary["units"], key=lambda unit: summary["units"][unit]["off_tracking"])
    slowest, fastest = check.safe_speeds.min(), check.safe_speeds.max()
    cap = " (safety.top_speed)" * bool(fastest >= check.drive.scenario.safety.top_speed)
    safe = f"at {slowest:.2f} to {fastest:.2f} m/s{cap}, confirmed by a run"
    if check.safe_troubles:
        safe = f"no speed avoids: {', '.join(check.safe_troubles)}"
    figures = [
        Figure(
            "Aisle width needed",
            f"{metrics['aisle_width']:.2f} m",
            f"it sweeps {metrics['swept_width']:.2f} m",
        ),
        Figure("Largest off-tracking", f"{metrics['max_off_tracking']:.2f} m", worst),
        *common_figures(check.drive.scenario, metrics),
        Figure("Lap time", _seconds(metrics["lap_time"]), f"{metrics['distance']:.1f} m driven"),
        Figure("Fastest safe lap", _seconds(metrics["safe_lap_time"]), safe),
    ]
    if stop:
        folds = "jackknifes" if summary["emergency_stop"]["jackknifes"] else "no jackknife"
        where = f"from {abs(stop.speed):.2f} m/s at ({stop.x:.1f}, {stop.y:.1f}); {folds}"
        distance = f"{stop.distance:.2f} m" if stop.distance < math.inf else "runs away"
        figures.append(Figure("Emergency stop", distance, where))
    return figures


def _seconds(time: float | None) -> str:
    return "none" if time is None else f"{time:.1f} s"


def _units_table(check: Check, summary: Mapping[str, Any]) -> Table:
    header = [
        "Unit",
        "Off-tracking",
        "Clearance",
        "Joint angle",
        "Joint force",
        "Skid margin",
        "Capsize margin",
    ]
    rows, clearances = [], check.drive.log.whole()["clearance"].min(axis=0)
    for link, clearance in zip(check.drive.links, clearances, strict=True):
        unit, joint = summary["units"][link.name], summary["joints"].get(link.joint_name)
        rows.append(
            [
                link.name,
                f"{unit['off_tracking']:.2f} m",
                f"{clearance:.2f} m" if clearance < math.inf else "",
                f"{math.degrees(joint['max_angle']):.0f}°" if joint else "",
                f"{joint['max_force']:.0f} N" if joint else "",
                f"{unit['min_skid_margin']:.2f}",
                f"{unit['min_capsize_margin']:.2f}",
            ]
        )
    shown = 4 if check.drive.scenario.model == "kinematic" else len(header)
    note = "The worst of the drive as planned. A unit's joint is the one at its front."
    return Table("Unit by unit", header[:shown], [row[:shown] for row in rows], note)
