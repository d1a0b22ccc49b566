"""Runs one case, wherever its worker is."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..scenario.keys import MAX_STEPS
from ..scenario.load import load_without_warnings
from ..simulation.engine import Engine
from .plan import Plan
from .results import CRASHED, INVALID, METRICS, CaseResult, failure

NEARLY = 0.95
FOLDERS = re.compile(r"(?<![\w./])/(?:[^\s/'\"]+/)+")


def load_kernels() -> None:
    """`record: full` brings in those of the energy books."""
    scenario = load_without_warnings({"duration": 0.02, "record": "full"})
    Engine(scenario, keep_trace=False).drive_to_end()


def run_case(plan: Plan, case: int, folder: Path) -> CaseResult:
    """`folder` holds the plan's files. Whatever goes wrong becomes the result."""
    try:
        scenario = replace(plan.scenario(case, plan.files.paths(folder)), record_every=MAX_STEPS)
        engine = Engine(scenario, keep_trace=False)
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
    return CaseResult(
        case, summary["outcome"], summary["time"], events, metrics, _reached_speed(engine)
    )


def _reached_speed(engine: Engine) -> bool | None:
    """On ice a train gathers speed so slowly that a short run would pass for safe."""
    wanted = engine.scenario.speed
    if not isinstance(wanted, float) or engine.scenario.controller.type == "forces":
        return None
    return bool(abs(engine.log.whole()["speed"][:, 0]).max() >= NEARLY * abs(wanted))


def _without(folder: Path, message: str) -> str:
    """On one line, and the same on every machine."""
    return " ".join(re.sub(rf"{re.escape(str(folder))}/\d+/", "", message).split())
