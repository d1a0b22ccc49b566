"""Runs one case, wherever its worker is."""

from __future__ import annotations

import math
import re
from pathlib import Path

from ...errors import InputError
from ...scenario.checks.warnings import warnings_for
from ...scenario.load import load_without_warnings
from ...scenario.schema.root import Scenario
from ...simulation.engine import Engine
from ..findings import FAILURE, Finding
from .plain_run import run_plainly
from .plan import SweepPlan
from .results import (
    CRASHED,
    DANGERS,
    INVALID,
    METRICS,
    UNDRIVEN,
    CaseResult,
    failure,
    gravity,
    verdict_for,
)

NO_FORCES = "model kinematic cannot skid or tip, so it says nothing of a safe speed"
FOLDERS = re.compile(r"(?<![\w./])/(?:[^\s/'\"]+/)+")


def load_kernels() -> None:
    """Those that nearly every case needs. A worker loads any others itself."""
    Engine(load_without_warnings({}))


def run_case(plan: SweepPlan, case: int, folder: Path) -> CaseResult:
    """`folder` holds the plan's files. Whatever goes wrong becomes the result."""
    try:
        scenario = plan.scenario(case, plan.files.paths(folder))
        engine, findings = _checked(scenario) if plan.is_checked else run_plainly(scenario)
        summary = engine.finish().summary
        metrics = [summary["metrics"].get(name) for name in METRICS]
        if not all(math.isfinite(value or 0) for value in metrics):
            raise ArithmeticError("the solver diverged")
    except InputError as error:
        return failure(case, INVALID, _without(folder, str(error)))
    except Exception as error:
        text = _without(folder, f"{type(error).__name__}: {error}")
        return failure(case, CRASHED, FOLDERS.sub("", text)[:500])
    cautions = {f.kind: f.text for f in findings if f.severity != FAILURE}  # one of each kind
    findings = [finding for finding in findings if finding.severity == FAILURE]
    findings.sort(key=lambda finding: (gravity(verdict_for(finding.kind)), finding.t or 0.0))
    kinds = [*dict.fromkeys(finding.kind for finding in findings)]
    found = {verdict_for(f.kind): round(f.t or 0.0, 9) for f in reversed(findings)}
    events = {kind: t for kind, t in found.items() if kind in DANGERS}
    events |= {event["kind"]: event["t"] for event in reversed(summary["events"])}
    warnings = [NO_FORCES] * (scenario.model == "kinematic") + warnings_for(scenario)
    return CaseResult(
        case,
        summary["outcome"],
        summary["time"],
        events,
        metrics,
        is_conclusive=plan.is_checked or not kinds or kinds[0] not in UNDRIVEN,
        warning=_without(folder, "; ".join([*warnings, *cautions.values()])),
        findings=kinds,
        reason=_without(folder, findings[0].text) if findings else "",
    )


def _checked(scenario: Scenario) -> tuple[Engine, list[Finding]]:
    """The run that `check` records, and its findings."""
    from ..check.verdict import judge  # plain sweeps are spared its imports

    judgement = judge(scenario)
    return judgement.run, judgement.findings


def _without(folder: Path, message: str) -> str:
    """On one line, and the same on every machine."""
    return " ".join(re.sub(rf"{re.escape(str(folder))}/\d+/", "", message).split())
