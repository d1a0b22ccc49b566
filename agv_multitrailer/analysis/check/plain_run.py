"""The undisturbed run from the scenario's start, which gives a check its trace and lap time."""

from __future__ import annotations

import math
from dataclasses import replace

from ...scenario.defaults.root import ample_time
from ...scenario.guide_line import build_guide_line
from ...scenario.schema.root import MAX_STEPS, Scenario
from ...simulation.engine import Engine
from ...simulation.readout.view import COMPLETED
from ...simulation.rows import Array
from ..safety.drives import STALL_TIME, STALL_WAY

MORE_TIME = 8  # times the usual, which is more than a judged drive gets


def run_unrecorded(scenario: Scenario, limits: Array | None) -> Engine:
    run = _finished(as_checked(scenario), limits)
    return late_arrival(run) or run


def late_arrival(run: Engine) -> Engine | None:
    """The run again with more time, if that is all that it lacked to arrive."""
    if not _is_out_of_time(run):
        return None
    duration = min(MORE_TIME * run.scenario.duration, MAX_STEPS * run.scenario.step)
    longer = _finished(replace(run.scenario, duration=duration), run.speed_limits)
    return longer if longer.has_arrived else None


def as_checked(scenario: Scenario) -> Scenario:
    """To the end of its path, or once round it; and on through collisions, to find them all."""
    line = build_guide_line(scenario)
    stop_on = tuple(k for k in scenario.stop_on if k != "collision")
    if line.length == math.inf or scenario.controller.type == "forces":
        return replace(scenario, stop_on=stop_on, stop_at_end=False)
    needed = ample_time(scenario, [(p.end - p.start, p.speed_limit) for p in line.pieces])
    duration = max(needed, scenario.duration)
    return replace(scenario, stop_on=stop_on, stop_at_end=True, duration=duration)


def _finished(scenario: Scenario, limits: Array | None) -> Engine:
    run = Engine(scenario, limits, keep_trace=False, log_cells=math.inf)
    run.drive_to_end()
    return run


def _is_out_of_time(run: Engine) -> bool:
    """Still on its way to the end."""
    if run.has_arrived or run.outcome != COMPLETED or not run.scenario.stop_at_end:
        return False
    log = run.log.whole()
    stations = log["station"][log["t"] >= run.time - STALL_TIME]
    return bool(abs(stations[-1] - stations[0]) > STALL_WAY)
