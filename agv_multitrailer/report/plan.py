"""The report and the files of `plan`."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..analysis.check.verdict import Judgement
from ..analysis.envelope import Places, rings_of, swept_area, xy
from ..analysis.findings import FAILURE, Finding
from ..analysis.plan.geometry.spline import curvatures, unit
from ..analysis.plan.legs import Leg
from ..analysis.plan.planner import Plan
from ..analysis.rounding import at_least, at_most
from ..analysis.safety.drives import least_clearance
from .page.contents import Contents, Figure, FloorShape, Scene, Table
from .page.scenes import scene_of
from .run_report import LIMITS, describe_train

FORMAT = 1
OLD_LINE, OLD_LINE_WIDTH = (0.85, 0.35, 0.1), 0.05
ARC_TOLERANCE = 0.0005  # m
UNCHANGED = 0.005  # m


def plan_summary(
    plan: Plan, old: list[Leg], before: Judgement | None, fits: int | None
) -> dict[str, Any]:
    """`old` is empty if there was no route to mend. `fits` is the most trailers."""
    blocked, is_mended = plan.obstruction, bool(old) and not plan.obstruction
    return {
        "format": FORMAT,
        "found": not blocked,
        "moved": max(map(Leg.distance_from, plan.legs, old)) if is_mended else None,
        "needs_safe_speed": "speed" in plan.keys,
        "before": before and _figures(before),
        "after": plan.judgement and _figures(plan.judgement),
        "obstruction": blocked
        and {"text": blocked.text, "x": blocked.place.real, "y": blocked.place.imag}
        | {"missing": blocked.missing, "most_trailers": None if fits == -1 else fits},
    }


def _figures(judgement: Judgement) -> dict[str, Any]:
    least = least_clearance(judgement.drives)
    course = judgement.course
    lengths = [leg.last - leg.first for leg in judgement.run.itinerary.legs]
    return {
        "verdict": "pass" if judgement.passes else "fail",
        "failures": sum(finding.severity == FAILURE for finding in judgement.findings),
        "min_clearance": least if least < math.inf else None,
        "length": min(sum(lengths), course.length),
    }


def with_plan(
    contents: Contents, summary: Mapping[str, Any], old: list[Leg], before: Judgement | None
) -> Contents:
    """The check of the new line, with what was changed."""
    first, *others = contents.scenes
    moved, change = summary["moved"], "A line was found."
    if moved is not None:
        change = f"The line was moved by up to {at_least(moved)} m."
        change = "The route passes as it is." if moved < UNCHANGED else change
    if summary["needs_safe_speed"]:
        change += (
            " No line passes at the speed asked for, so scenario.yaml has `speed: {type: safe}`."
        )
    first = replace(first, title="After", floor=[*first.floor, *map(_ribbon, old)])
    scenes = [first, *others, *([_scene("Before", before)] if before else [])]
    return replace(
        contents,
        reason=f"{change} {contents.reason}",
        scenes=scenes,
        tables=[_comparison(summary, len(scenes) - 1, "After"), *contents.tables],
    )


def no_line_contents(
    title: str,
    plan: Plan,
    summary: Mapping[str, Any],
    before: Judgement | None,
    fits: int | None,
    inputs: Table,
) -> Contents:
    assert plan.obstruction
    text, place, missing, cure = plan.obstruction
    finding = Finding(FAILURE, "no_line", text, cure, x=place.real, y=place.imag)
    judged = {"The best line found": plan.judgement, "Before": before}
    scenes = [_scene(name, one) for name, one in judged.items() if one]
    if scenes:
        scenes[0] = replace(scenes[0], findings=[finding, *scenes[0].findings])
    figures = [Figure("Place", f"({place.real:.1f}, {place.imag:.1f})")]
    figures += [Figure("Missing", f"{at_least(missing)} m")] if missing else []
    if fits is not None:
        figures.append(
            Figure(
                "Most trailers that fit",
                str(fits) if fits >= 0 else "none",
                "no line was found even for the tractor alone" * (fits < 0),
            )
        )
    trains = [describe_train(one.scenario) for one in judged.values() if one][:1]
    tables = [_comparison(summary, len(scenes) - 1, "The best line found")] * bool(scenes)
    return Contents(
        title,
        False,
        "No line",
        f"{text} {cure}",
        figures,
        scenes,
        [*tables, inputs],
        [*trains, LIMITS],
    )


def _comparison(summary: Mapping[str, Any], scene_before: int, after: str) -> Table:
    lines = {"Before": (summary["before"], scene_before), after: (summary["after"], 0)}
    rows = [
        [
            name,
            "passes" if one["verdict"] == "pass" else "fails",
            str(one["failures"]),
            "" if one["min_clearance"] is None else f"{at_most(one['min_clearance'])} m",
            f"{one['length']:.1f} m",
        ]
        for name, (one, _) in lines.items()
        if one
    ]
    header = ["Line", "Verdict", "Failures", "Least clearance", "Length"]
    return Table("Before and after", header, rows, scenes=[n for one, n in lines.values() if one])


def _scene(title: str, judgement: Judgement) -> Scene:
    drive = judgement.drives[0]
    findings = [
        f if fault and fault.drive is drive else replace(f, t=None)
        for f, fault in judgement.listing
    ]
    return scene_of(
        title, drive.engine, findings, rings_of(swept_area(drive.engine.links, drive.lap))
    )


def _ribbon(leg: Leg) -> FloorShape:
    places = np.append(leg.places[:-1:4], leg.places[-1])
    beside = 0.5j * OLD_LINE_WIDTH * unit(np.gradient(places))
    return FloorShape(
        xy(np.append(places + beside, (places - beside)[::-1])), OLD_LINE, "line before"
    )


def as_arcs(places: Places) -> Iterator[tuple[float, float, float]]:
    """x, y and bulge of a polyline's vertices: each straight or arc as long as it fits the line."""
    steps, bends = np.diff(places), np.pad(curvatures(places), 1, mode="edge")
    chords = np.unwrap(np.angle(steps))
    headings = np.append(
        chords - bends[:-1] * abs(steps) / 2, chords[-1] + bends[-1] * abs(steps[-1]) / 2
    )

    def fits(first: int, last: int) -> bool:
        turn, chord = headings[last] - headings[first], places[last] - places[first]
        seen = (places[first:last] - places[first] - chord / 2) / unit(np.array(chord))
        bend = 2 * math.sin(turn / 2) / abs(chord)
        off_arc = bend * (abs(seen) ** 2 - abs(chord) ** 2 / 4) / 2 - seen.imag * math.cos(turn / 2)
        return abs(turn) < math.pi / 2 and abs(off_arc).max() < ARC_TOLERANCE

    first = 0
    while first < len(steps):
        last = first + 1
        while last < len(steps) and fits(first, last + 1):
            last += 1
        bulge = math.tan((headings[last] - headings[first]) / 4)
        is_straight = (
            abs(bulge * (places[last] - places[first])) < ARC_TOLERANCE and last > first + 4
        )
        yield places[first].real, places[first].imag, 0.0 if is_straight else bulge
        first = last
    yield places[-1].real, places[-1].imag, 0.0
