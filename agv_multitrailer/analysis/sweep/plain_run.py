"""What one undisturbed run can show of a case: a part of what `check` asks, by the same rules."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ...scenario.schema.path import Circle, Line, RoutePath
from ...scenario.schema.root import MAX_STEPS, Scenario
from ...scenario.schema.schedule import Safe
from ...scenario.turning import train_length
from ...simulation.engine import LOG_CELLS, Engine
from ...simulation.readout.view import COMPLETED
from ..findings import FAILURE, Finding
from ..rounding import at_most
from ..safety.course import SETTLING_LENGTHS, Course, course_of
from ..safety.drive_faults import NEARLY, drive_faults, undriven_speed
from ..safety.drives import Drive, drive
from ..safety.faults import Fault, fault_at
from ..safety.load_cases import AS_PLANNED, LoadCase
from ..safety.narrow_places import narrow_faults
from ..safety.safe_speed import safe_speed
from .results import NO_SAFE_SPEED, SKIPPED, UNDRIVEN, UNFINISHED

STILL = 1e-3  # m/s


def run_plainly(scenario: Scenario) -> tuple[Engine, list[Finding]]:
    """The finished run, and its failures."""
    scenario = replace(scenario, record_every=MAX_STEPS)
    safe = safe_speed(scenario) if isinstance(scenario.speed, Safe) else None
    cells = math.inf if scenario.stop_at_end else LOG_CELLS  # a thinned log could hide a skip
    engine = Engine(scenario, safe.speeds if safe else None, keep_trace=False, log_cells=cells)
    engine.drive_to_end()
    course = course_of(scenario)
    run = Drive(AS_PLANNED, engine, replace(course, run_in=0.0))
    is_timed = isinstance(scenario.path, Circle | Line) and not engine.has_arrived
    faults = _timed_failures(run) if is_timed else _failures(run)
    if engine.outcome != COMPLETED:  # an event has ended it, so of course it left something out
        faults = [fault for fault in faults if fault.finding.kind not in UNDRIVEN]
    elif not (faults or isinstance(scenario.path, RoutePath) or engine.has_arrived):
        faults = _too_slow(run)
    findings = [fault.finding for fault in faults]
    if safe:  # whose search has driven flying laps already
        causes = [fault.finding for fault in safe.evidence.failures[:1]]
        findings += [
            replace(f, kind=NO_SAFE_SPEED, text=f"No speed is safe. {f.text}") for f in causes
        ]
    elif not (findings or is_timed) and _leaves_out_a_bend(run):
        findings = _flying_lap_failures(scenario, course)
    return engine, findings


def _failures(run: Drive) -> list[Fault]:
    return [fault for fault in (*drive_faults(run), *narrow_faults(run)) if fault.fails]


def _timed_failures(run: Drive) -> list[Fault]:
    """A circle or a line is one steady manoeuvre, so it need not be driven to its end."""
    faults = [
        fault
        for fault in _failures(run)
        if fault.finding.kind != UNFINISHED
        and not (fault.finding.kind == SKIPPED and fault.finding.t)
    ]
    endless = replace(run, course=replace(run.course, length=math.inf))
    return faults or [*undriven_speed(endless, FAILURE)]


def _too_slow(run: Drive) -> list[Fault]:
    """A stalled train meets no danger, nor does one that is still gathering speed on ice."""
    log, fastest = run.log, abs(run.log["speed"][:, 0]).max()
    wanted = abs(log["speed_reference"]).max() * (run.engine.scenario.controller.type != "forces")
    if fastest >= max(NEARLY * wanted - STILL, STILL):
        return []
    text = f"The train reaches only {at_most(fastest)} of {wanted:.2f} m/s."
    text = text if fastest >= STILL else "The train never moves."
    return [fault_at(run, [len(log) - 1], 0, FAILURE, UNFINISHED, text, "")]


def _leaves_out_a_bend(run: Drive) -> bool:
    """The trailers end a lap where they stood straight, so they never drive a bend there."""
    course, length = run.course, SETTLING_LENGTHS * train_length(run.engine.scenario)
    if not course.samples.is_closed or course.progress(run.log).max() >= course.length + length:
        return False
    stations = course.start - course.way * np.arange(0, length, course.samples.spacing / 2)
    return bool(course.samples.curvatures[course.samples.index_of(stations)].any())


def _flying_lap_failures(scenario: Scenario, course: Course) -> list[Finding]:
    lap = drive(LoadCase(AS_PLANNED, scenario), course, None, scenario.model)
    findings = [fault.finding for fault in _failures(lap)]
    return [replace(finding, text=f"On a flying lap: {finding.text}") for finding in findings]
