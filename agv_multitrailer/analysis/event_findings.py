"""Turns a run's events into findings."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ..physics.events import WARNINGS, Event
from ..simulation.log import Log
from ..simulation.readout.view import RunView
from ..simulation.tour.touring import ROLLS
from .cures import MEANINGS, cure_for
from .findings import FAILURE, WARNING, Finding

SAME_TROUBLE = 5.0  # s; events of one kind that follow each other sooner are one finding


def event_findings(run: RunView, log: Log) -> list[Finding]:
    findings, latest = [], dict[str, float]()
    for event in own_events(run, log):
        if event.t - latest.get(event.kind, -np.inf) >= SAME_TROUBLE:
            findings.append(finding_of(run, log, event))
        latest[event.kind] = event.t
    return findings


def own_events(run: RunView, log: Log) -> Iterable[Event]:
    """Collisions with obstacles are left to the clearances, which know more of them."""
    for event in run.events:
        of_unit = [link.unit == event.unit for link in run.links]
        if event.kind != "collision" or log["clearance"][entry_at(log, event.t), of_unit].min() > 0:
            yield event


def entry_at(log: Log, time: float) -> int:
    """The first that covers it."""
    return min(int(np.searchsorted(log["t"], time - 1e-9)), len(log) - 1)


def finding_of(run: RunView, log: Log, event: Event) -> Finding:
    what = MEANINGS[event.kind].what
    cure = cure_for(event.kind, run.scenario, log, entry_at(log, event.t))
    if event.t == 0 and event.kind == "guide_lost":
        what, cure = "does not start on the guide line", "Move `start`, or leave it out."
    problems = (v.problem for v in run.visits if event.t in (v.arrived, v.left) and v.problem)
    if event.kind in ("missed_stop", "coupling_failed"):
        what += f": {next(problems, 'see the stops')}"
        cure = "Fit stronger brakes, or lighten the train." if ROLLS in what else cure
    severity = WARNING if event.kind in WARNINGS else FAILURE
    body = [link.name for link in run.links].index(event.unit)
    x, y = (float(np.interp(event.t, log["t"], log[axis][:, body])) for axis in "xy")
    return Finding(severity, event.kind, f"{event.unit} {what}.", cure, event.unit, event.t, x, y)
