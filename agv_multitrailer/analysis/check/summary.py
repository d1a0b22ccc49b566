"""A check as the data of its summary.json."""

from __future__ import annotations

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from ...scenario.smoothing import line_moved
from ...simulation.engine import Engine
from ...simulation.log import Log
from ..assumptions import settings_of
from .full_check import Check


def check_summary(check: Check) -> dict[str, Any]:
    """The run's summary, with its extremes taken over all the drives that were judged."""
    judgement, stop = check.judgement, check.worst_stop
    summary, links, log = judgement.run.finish().summary, judgement.run.links, all_laps(check)
    angles, forces = (
        abs(log["joint_angle"][:, 1:]).max(axis=0),
        log["joint_force"][:, 1:].max(axis=0),
    )
    planned = judgement.drives[0]
    both_sides = 2 * judgement.scenario.safety.clearance
    is_hitch = [not ahead.is_drawbar for ahead in links[1:-1]]
    extremes = {
        "min_clearance": log["clearance"].min(),
        "min_skid_margin": log["skid_margin"].min(),
        "min_capsize_margin": log["capsize_margin"].min(),
        "max_hitch_angle": angles[1:].max(initial=0.0),
        "max_hitch_force": forces[1:][is_hitch].max(initial=0.0),
        "max_guide_error": log["guide_error"].max(),
    }
    metrics = {
        **{n: float(v) for n, v in extremes.items() if summary["metrics"].get(n) is not None},
        "lap_time": _lap_time(judgement.run),
        "flying_lap_time": _finite(planned.lap_time) if planned.is_flying else None,
        "top_speed": float(abs(log["speed"][:, 0]).max()),
        "swept_area": check.envelope.area,
        "swept_width": check.swept_width,
        "aisle_width": check.swept_width + both_sides,
        "stop_swept_area": check.stop_envelope.area,
        "stop_swept_width": check.stop_width,
        "stop_aisle_width": check.stop_width + both_sides,
        "max_off_tracking": max(check.tracking.off_tracking),
        "line_moved": line_moved(judgement.scenario),
        "stopping_distance": stop and _finite(stop.distance),
        "safe_lap_time": None if check.unsafe_at_any_speed else _lap_time(check.safe_run),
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
        for link, angle, force in zip(links[1:], angles, forces, strict=True)
    }
    emergency = stop and {
        **{name: getattr(stop, name) for name in ("x", "y", "speed")},
        "max_hitch_angle": max(stop.hitch_angle for stop in check.stops),
        "max_fold": max(stop.fold for stop in check.stops),
        "max_swing": max(stop.swing for stop in check.stops),
        "jackknifes": any("jackknife" in stop.troubles for stop in check.stops),
    }
    return {
        "format": summary["format"],
        "verdict": "pass" if judgement.passes else "fail",
        "findings": [*map(asdict, check.findings)],
        **{name: value for name, value in summary.items() if name != "scenario"},
        "metrics": summary["metrics"] | metrics,
        "units": units,
        "joints": joints,
        "emergency_stop": emergency,
        **({"tour": asdict(cycle)} if (cycle := check.cycle) else {}),
        "load_cases": _load_cases(check),
        "protective_fields": [
            {name: _finite(value) for name, value in field._asdict().items()}
            for field in check.fields
        ],
        "assumed": {s.key: s.value for s in settings_of(judgement.scenario) if s.is_assumed},
        "scenario": summary["scenario"],
    }


def all_laps(check: Check) -> Log:
    return Log(np.vstack([one.lap.rows for one in check.judgement.drives]))


def _load_cases(check: Check) -> list[dict[str, Any]]:
    evidence = check.judgement.evidence
    failing = [fault.drive for fault in evidence.failures]
    tried = evidence.stops | {one: evidence.stops.get(one, []) for one in failing}  # crawls too
    rows = [(one.name, True, len(stops), one not in failing, None) for one, stops in tried.items()]
    others = [(load.name, False, load.stops, load.passes, load.speed) for load in check.other_loads]
    names = ("name", "declared", "stops", "passes", "suitable_speed")
    return [dict(zip(names, row, strict=True)) for row in (*rows, *others)]


def _finite(value: float) -> float | None:
    return value if value < math.inf else None


def _lap_time(run: Engine) -> float | None:
    return round(run.time, 9) if run.has_arrived else None
