"""Whether a train gets round its route, and with how much to spare."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from ...control.sampled_line import SampledLine, sampled_line_of
from ...physics.events import WARNINGS
from ...scenario.defaults.root import ample_time
from ...scenario.schema.root import Scenario
from ...scenario.schema.schedule import Safe
from ...simulation.engine import Engine
from ...simulation.log import Log
from ...simulation.rows import Array
from ...simulation.view import COMPLETED
from ...world.guide_line import build_guide_line
from ..envelope import Area, swept_area
from ..event_findings import event_findings
from ..findings import FAILURE, Finding, in_order
from ..safety.emergency_stops import Stop, emergency_stops
from ..safety.safe_speed import as_trial, start_run
from . import route_findings
from .clearances import clearance_findings
from .tracking import Tracking, track_along


@dataclass(frozen=True)
class Check:
    drive: Engine  # at the scenario's speed
    safe_drive: Engine
    samples: SampledLine
    safe_speeds: Array
    envelope: Area
    tracking: Tracking
    stops: list[Stop]
    findings: list[Finding]

    @property
    def passes(self) -> bool:
        return not any(finding.severity == FAILURE for finding in self.findings)

    @property
    def worst_stop(self) -> Stop | None:
        return max(self.stops, key=lambda stop: stop.distance, default=None)

    @property
    def safe_troubles(self) -> list[str]:
        """The kinds of event that even the safe speed does not avoid."""
        kinds = [event.kind for event in self.safe_drive.events if event.kind not in WARNINGS]
        return [*dict.fromkeys(kinds)] + ["unfinished"] * _is_unfinished(self.safe_drive)


def as_checked(scenario: Scenario) -> Scenario:
    """To the end of its path, or once round it; and on through collisions, to find them all."""
    line = build_guide_line(scenario)
    stop_on = tuple(k for k in scenario.stop_on if k != "collision")
    if line.length == math.inf or scenario.controller.type == "forces":
        return replace(scenario, stop_on=stop_on, stop_at_end=False)
    needed = ample_time(scenario, [(p.end - p.start, p.speed_limit) for p in line.pieces])
    duration = max(needed, scenario.duration)
    return replace(scenario, stop_on=stop_on, stop_at_end=True, duration=duration)


def check_drive(drive: Engine, note: Callable[[str], None]) -> Check:
    """For a finished drive of an `as_checked` scenario. `note` hears what is being worked on."""
    scenario = drive.scenario
    links = drive.links
    log = drive.log.whole()
    speeds = drive.mission.speed_limits
    samples, safe_drive = sampled_line_of(scenario), drive
    if not isinstance(scenario.speed, Safe) or scenario.model != "multibody":
        note("finding the safe speed")
        safe_drive = start_run(as_trial(scenario, samples), keep_trace=False, log_cells=math.inf)
        safe_drive.drive_to_end()
    note("trying emergency stops")
    stops, loaded = emergency_stops(scenario, speeds)
    findings = [
        *event_findings(links, log, drive.events),
        *clearance_findings(scenario, links, log),
        *([route_findings.unfinished(links, log)] if _is_unfinished(drive) else []),
        *route_findings.steering_findings(links, log),
        *route_findings.snaking_findings(scenario, links, log),
        *route_findings.stop_findings(stops, drive.events),
        *route_findings.loaded_findings(loaded, drive),
        *route_findings.margin_findings(scenario, links, log),
        *route_findings.corner_findings(scenario),
        *route_findings.map_findings(scenario, links, log),
    ]
    assert safe_drive.mission.speed_limits is not None
    return Check(
        drive,
        safe_drive,
        samples if safe_drive is drive else sampled_line_of(safe_drive.scenario),
        safe_drive.mission.speed_limits,
        swept_area(links, log),
        track_along(samples, links, log),
        stops,
        in_order(findings),
    )


def _is_unfinished(drive: Engine) -> bool:
    has_end = drive.scenario.stop_at_end and drive.mission.length < math.inf
    return has_end and drive.outcome == COMPLETED and not drive.has_arrived


def lap_time(drive: Engine) -> float | None:
    return round(drive.time, 9) if drive.has_arrived else None


def joint_extremes(log: Log) -> tuple[Array, Array]:
    """The largest angle and force at each joint."""
    return abs(np.diff(log["yaw"], axis=1)).max(axis=0), log["joint_force"][:, 1:].max(axis=0)


def check_summary(check: Check, summary: dict[str, Any]) -> dict[str, Any]:
    """The drive's summary with the verdict, the findings and the further metrics."""
    links, log, stop = check.drive.links, check.drive.log.whole(), check.worst_stop
    width = max(float((check.tracking.left + check.tracking.right).max()), 0.0)
    metrics = {
        "lap_time": lap_time(check.drive),
        "swept_area": check.envelope.area,
        "swept_width": width,
        "aisle_width": width + 2 * check.drive.scenario.safety.clearance,
        "max_off_tracking": max(check.tracking.off_tracking),
        "stopping_distance": stop.distance if stop and stop.distance < math.inf else None,
        "safe_lap_time": None if check.safe_troubles else lap_time(check.safe_drive),
    }
    units = {
        link.name: {
            "off_tracking": check.tracking.off_tracking[body],
            "min_skid_margin": float(log["skid_margin"][:, body].min()),
            "min_capsize_margin": float(log["capsize_margin"][:, body].min()),
        }
        for body, link in enumerate(links)
    }
    joints = {
        link.joint_name: {"max_angle": float(angle), "max_force": float(force)}
        for link, angle, force in zip(links[1:], *joint_extremes(log), strict=True)
    }
    emergency = stop and {
        **{name: getattr(stop, name) for name in ("x", "y", "speed")},
        "max_hitch_angle": max(stop.hitch_angle for stop in check.stops),
        "jackknifes": any("jackknife" in stop.troubles for stop in check.stops),
    }
    return {
        "format": summary["format"],
        "verdict": "pass" if check.passes else "fail",
        "findings": [*map(asdict, check.findings)],
        **{name: value for name, value in summary.items() if name != "scenario"},
        "metrics": summary["metrics"] | metrics,
        "units": units,
        "joints": joints,
        "emergency_stop": emergency,
        "scenario": summary["scenario"],
    }
