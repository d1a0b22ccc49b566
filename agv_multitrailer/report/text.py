"""A run's progress, events and summary as lines of text."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

MAX_EVENTS = 10


def progress_line(time: float, duration: float) -> str:
    return f"t = {time:.1f} of {duration:g} s ({min(1.0, time / duration):.0%})"


def event_line(event: Mapping[str, Any]) -> str:
    return f"ALARM {event['kind']} on {event['unit']} at t = {event['t']:.2f} s"


def visit_name(visit: Mapping[str, Any]) -> str:
    return f"stop {visit['stop']}" if visit["stop"] else f"end of leg {visit['leg']}"


def visit_line(visit: Mapping[str, Any]) -> str:
    miss = 1000 * math.hypot(visit["overshoot"], visit["offset"] * visit["is_reverse"])
    angle = visit["heading_error"]
    askew = "" if angle is None else f" and {abs(math.degrees(angle)):.2f}°"
    line = f"{visit_name(visit)} at t = {visit['arrived']:.2f} s, off by {miss:.0f} mm{askew}"
    return f"{line}: {visit['problem']}" if visit["problem"] else line


def summary_text(summary: Mapping[str, Any]) -> str:
    metrics, events = summary["metrics"], summary["events"]
    lines = [
        f"outcome: {summary['outcome']} at t = {summary['time']:.2f} s, "
        f"after {metrics['distance']:.1f} m",
        f"guide error: {1000 * metrics['guiding_mse'] ** 0.5:.1f} mm rms, "
        f"{1000 * metrics['max_guide_error']:.1f} mm at most",
        f"least margins (0 is the limit): skid {metrics['min_skid_margin']:.2f}, "
        f"capsize {metrics['min_capsize_margin']:.2f}",
    ]
    if summary["scenario"]["model"] == "kinematic":  # it has neither errors nor forces
        del lines[1:]
    if metrics["min_clearance"] is not None:
        lines.append(f"least clearance: {metrics['min_clearance']:.2f} m")
    if "energy_wh" in metrics:
        per_lap = (
            "" if metrics["wh_per_lap"] is None else f", {metrics['wh_per_lap']:.3g} Wh per lap"
        )
        lines.append(f"energy: {metrics['energy_wh']:.3g} Wh{per_lap}")
    visits = summary.get("stops", [])
    lines += map(visit_line, visits[:MAX_EVENTS] + visits[MAX_EVENTS:][-1:])
    lines += map(event_line, events[:MAX_EVENTS])
    if len(events) > MAX_EVENTS:
        lines.append(f"and {len(events) - MAX_EVENTS} more events, in summary.json")
    is_guided = summary["scenario"]["controller"]["type"] != "forces"
    if (
        is_guided
        and metrics["distance"] < 0.05 * metrics["speed_rms_error"] * summary["time"] - 0.1
    ):
        lines.append("the train has hardly moved: check its load, slope and wheels")
    if any(event["kind"] == "guide_lost" and event["t"] == 0 for event in events):
        lines.append("the train does not start on the line: move `start` or the path")
    if any(event["kind"] == "jolt" for event in events):
        lines.append("the model is not valid for a jolt: drive slower over bumps, steps and holes")
    if summary["outcome"] != "capsize" and any(event["kind"] == "capsize" for event in events):
        lines.append("motion after a capsize is not modelled: do not use the results after it")
    return "\n".join(lines)


def aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
