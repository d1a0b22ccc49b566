"""`agv-multitrailer score`: a controller through a fixed suite, beside the two shipped ones."""

from __future__ import annotations

import json
import tempfile
from argparse import Namespace
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...inputs.fields import Number, to_mapping
from ...launch_plan.arguments import SIMULATOR
from ...launch_plan.plan import control_steps
from ...output.folder import Folder, run_folder
from ...output.names import SCORE
from ...report.score_text import score_text
from ...scenario.input_files import input_files
from ...scenario.schema.root import FORMAT, STOPPING_EVENTS
from .. import status
from ..progress import run_jobs
from .cases import SENSOR, Case, chosen_cases, for_reference_point, tracking_metrics
from .controllers import BUILT_IN, Runner, ScoredRun, built_in, python_class, ros_command

LEAST_WAY = 0.5  # of the shipped PID's


def score(given: Namespace) -> int:
    bounds = {
        "max_guide_error": Number("m", 0, 100).read(given.max_error, "--max-error"),
        "speed_rms_error": Number("m/s", 0, 100).read(given.max_speed_error, "--max-speed-error"),
    }
    cases, point = chosen_cases(given.cases, given.scenarios), given.reference_point
    runner = _runner(given, cases)
    inputs = [file for case in cases for file in input_files(case.scenario, case.source)]
    with (
        tempfile.TemporaryDirectory() if given.out is None else nullcontext(given.out) as out,
        Folder(out, given.force, [SCORE]) as folder,
    ):
        for case in cases:  # refuse now, before the first case has run
            run_folder(folder.shown / case.name, given.force, inputs).close()
        folder.clear()
        rows: list[dict[str, Any]] = []
        score_case = partial(_score_case, runner, point, folder.shown, bounds, rows)
        run_jobs([partial(score_case, case) for case in cases], "cases")
        passes = not any(row["failure"] for row in rows)
        result = {
            "format": FORMAT,
            "controller": given.controller or given.command,
            "passes": passes,
            "bounds": bounds,
            "reference_point": point,
            "cases": rows,
        }
        folder.write_json(SCORE, result)
    print(score_text(result))
    return status.COMPLETED if passes else status.STOPPED_BY_EVENT


def _runner(given: Namespace, cases: list[Case]) -> Runner:
    timeout = Number("s", 0.1, 1e5).read(given.timeout, "--timeout")
    period = SIMULATOR["control_period"].kind.read(given.control_period, "--control-period")
    if given.command is not None:
        for case in cases:
            control_steps(case.scenario, period)
        link = {"control_period": period, "enable_stamped_cmd_vel": given.stamped_cmd_vel}
        return ros_command(given.command, timeout, link)
    if period or given.stamped_cmd_vel:
        raise InputError("--control-period and --stamped-cmd-vel are for --command alone")
    if given.controller in BUILT_IN:
        return built_in(given.controller)
    return python_class(given.controller, timeout)


def _score_case(
    runner: Runner,
    point: str,
    folder: Path,
    bounds: dict[str, float],
    rows: list[dict[str, Any]],
    case: Case,
) -> None:
    if any(row["metrics"] is None for row in rows):
        attempt = ScoredRun(None, "not tried, as the controller never began the case before")
    else:
        attempt = _attempt(runner, case, point, folder / case.name)
    summary = attempt.summary if attempt.summary and attempt.summary["time"] > 0 else None
    others = {name: built_in(name)(case.source, None).summary for name in BUILT_IN}
    baselines: dict[str, Any] = {name: other and other["metrics"] for name, other in others.items()}
    rows.append(
        {
            "case": case.name,
            "failure": attempt.trouble or _failure(attempt.summary or {}, bounds, baselines["pid"]),
            "metrics": summary and summary["metrics"],
            "baselines": baselines,
        }
    )


def _attempt(runner: Runner, case: Case, point: str, out: Path) -> ScoredRun:
    if point == SENSOR:
        return runner(case.source, out)
    scenario = for_reference_point(case.scenario, point)
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "scenario.json")
        file.write_text(json.dumps(to_mapping(scenario)), encoding="utf-8")
        attempt = runner(str(file), out)
    if attempt.summary:
        attempt.summary["metrics"] |= tracking_metrics(scenario, point, out)
    return attempt


def _failure(
    summary: dict[str, Any], bounds: dict[str, float], baseline: dict[str, float]
) -> str | None:
    if summary["outcome"] != "completed":
        return f"{summary['outcome']} at t = {summary['time']:.2f} s"
    for event in summary["events"]:  # a scenario's `stop_on` does not excuse one
        if event["kind"] in (*STOPPING_EVENTS, "missed_stop"):
            return f"{event['kind']} at t = {event['t']:.2f} s"
    metrics = summary["metrics"]
    faults = [
        f"{name} is {metrics[name]:.3g}, over {bound:g}"
        for name, bound in bounds.items()
        if metrics[name] > bound
    ]
    if not faults and metrics["distance"] < LEAST_WAY * baseline["distance"]:
        return f"it drove {metrics['distance']:.1f} m, and pid {baseline['distance']:.1f} m"
    return "; ".join(faults) or None
