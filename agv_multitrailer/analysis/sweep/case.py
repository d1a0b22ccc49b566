"""Runs one case, wherever its worker is."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...scenario.checks.warnings import warnings_for
from ...scenario.load import load_without_warnings
from ...scenario.schema.path import RoutePath
from ...scenario.schema.root import MAX_STEPS
from ...simulation.engine import Engine
from ..findings import FAILURE
from ..safety.safe_speed import start_run
from .plan import SweepPlan
from .results import CRASHED, INVALID, METRICS, TOO_CLOSE, CaseResult, failure

NEARLY = 0.95  # of the highest speed wanted
NEAR, STILL = 0.2, 1e-3  # m, m/s
NO_FORCES = "model kinematic cannot skid or tip, so it says nothing of a safe speed"
FOLDERS = re.compile(r"(?<![\w./])/(?:[^\s/'\"]+/)+")


def load_kernels() -> None:
    """Those that nearly every case needs. A worker loads any others itself."""
    Engine(load_without_warnings({}))


def run_case(plan: SweepPlan, case: int, folder: Path) -> CaseResult:
    """`folder` holds the plan's files. Whatever goes wrong becomes the result."""
    try:
        scenario = replace(plan.scenario(case, plan.files.paths(folder)), record_every=MAX_STEPS)
        engine = start_run(scenario, keep_trace=False)
        summary = engine.drive_to_end().summary
        metrics = [summary["metrics"].get(name) for name in METRICS]
        if not all(math.isfinite(value or 0) for value in metrics):
            raise ArithmeticError("the solver diverged")
    except InputError as error:
        return failure(case, INVALID, _without(folder, str(error)))
    except Exception as error:
        text = _without(folder, f"{type(error).__name__}: {error}")
        return failure(case, CRASHED, FOLDERS.sub("", text)[:500])
    events = {event["kind"]: event["t"] for event in reversed(summary["events"])}
    events |= _too_close(engine, summary["metrics"]["min_clearance"])
    warnings = [NO_FORCES] * (scenario.model == "kinematic") + warnings_for(scenario)
    warning = _without(folder, "; ".join(warnings))
    return CaseResult(
        case, summary["outcome"], summary["time"], events, metrics, _did_its_job(engine), warning
    )


def _too_close(engine: Engine, clearance: float | None) -> dict[str, float]:
    if clearance is None or clearance >= engine.scenario.safety.clearance:
        return {}
    from ..check.listing import narrow_findings  # slow, and only maps need it

    findings = narrow_findings(engine)
    times = [f.t or 0.0 for f in findings if (f.kind, f.severity) == ("clearance", FAILURE)]
    return {TOO_CLOSE: round(min(times), 9)} if times else {}


def _did_its_job(engine: Engine) -> bool:
    """A stalled train meets no danger, nor does one that is still gathering speed on ice."""
    log, length = engine.log.whole(), engine.mission.length
    if engine.scenario.controller.type == "forces" or engine.has_arrived:
        return True
    if isinstance(engine.scenario.path, RoutePath):
        is_at_end = engine.way_left(log["speed_reference"][0] or 1.0) < NEAR
        return bool(is_at_end or np.ptp(log["station"]) >= length - NEAR)
    return bool(abs(log["speed"][:, 0]).max() >= NEARLY * abs(log["speed_reference"]).max() - STILL)


def _without(folder: Path, message: str) -> str:
    """On one line, and the same on every machine."""
    return " ".join(re.sub(rf"{re.escape(str(folder))}/\d+/", "", message).split())
