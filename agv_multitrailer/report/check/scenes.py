"""The replays of a check. Each carries the findings that happen in it."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ...analysis.check.full_check import Check
from ...analysis.check.listing import Listed, listed
from ...analysis.check.protective_fields import field_outline
from ...analysis.envelope import rings_of, swept_area, xy
from ...analysis.findings import Finding
from ...analysis.safety.drives import Drive
from ...analysis.safety.faults import Fault
from ...simulation.log import Log
from .. import colours
from ..page.contents import FloorShape, Scene
from ..page.scenes import scene_of

MOST_REPLAYS, REPLAY_TIMES = 8, 400  # beside the two of the whole route
LEAD_IN = 2.0  # s of driving before a stop


def check_scenes(check: Check) -> list[Scene]:
    """The first lists every finding, and says which scene shows it."""
    planned, safe = check.judgement.drives[0], check.safe.evidence.drives[0]
    scenes, numbers = list[Scene](), {planned: 0}
    findings, shown_in = list[Finding](), list[int | None]()
    for number, (finding, fault) in enumerate(check.listing, 1):
        shown = numbers.get(fault.drive) if fault else 0
        if fault and len(scenes) < MOST_REPLAYS:
            if fault.stop and fault.stop.log:
                scenes.append(_stop_scene(number, finding, fault))
                shown = len(scenes)
            elif shown is None:
                scenes.append(_drive_scene(check, fault.drive))
                shown = numbers[fault.drive] = len(scenes)
        findings.append(finding if shown is not None else replace(finding, t=None))
        shown_in.append(shown or None)
    note = "The lap that is judged begins later, with the train already moving." * planned.is_flying
    first = scene_of(
        "As planned",
        planned.engine,
        findings,
        rings_of(check.envelope),
        note,
        stop_envelope=rings_of(check.stop_envelope),
        fields=_fields(check),
        shown_in=shown_in,
    )
    if check.judgement.speed_limits is not None:
        return [first, *scenes]
    title = (
        "Slowed down, but still not safe"
        if check.unsafe_at_any_speed
        else "At the fastest safe speed"
    )
    return [first, *scenes, scene_of(title, safe.engine, _of_drive(check.safe_listing, safe))]


def _of_drive(listing: list[Listed], drive: Drive) -> list[Finding]:
    """Those of other load cases are on other clocks."""
    return [
        finding if fault and fault.drive is drive else replace(finding, t=None)
        for finding, fault in listing
    ]


def _drive_scene(check: Check, drive: Drive) -> Scene:
    faults = [fault for fault in check.judgement.evidence.faults if fault.drive is drive]
    own = [entry for entry in check.listing if entry.fault and entry.fault.drive is drive]
    findings = [entry.finding for entry in (listed(faults) if faults else own)]
    title = drive.name[0].upper() + drive.name[1:]
    return scene_of(title, drive.engine, findings, most_times=REPLAY_TIMES)


def _stop_scene(number: int, finding: Finding, fault: Fault) -> Scene:
    stop, before, run = fault.stop, fault.drive.log, fault.drive.engine
    assert stop
    assert stop.log
    lead_in = (before["t"] > stop.t - LEAD_IN) & (before["t"] < stop.t)
    log = Log(np.vstack([before.rows[lead_in], stop.log.rows]))
    rings = rings_of(swept_area(run.links, stop.log))
    title = f"The stop of finding {number}"
    return scene_of(title, run, [finding], most_times=REPLAY_TIMES, stop_envelope=rings, stop=log)


def _fields(check: Check) -> list[FloorShape]:
    fields = [field for field in check.fields if field.length < math.inf]
    outlines = [field_outline(check.judgement, field) for field in fields]
    return [
        FloorShape(xy(points), colours.FIELD, f"{field.speed:g} m/s")
        for field, points in zip(fields, outlines, strict=True)
    ]
