"""`agv-multitrailer score`: a controller through a fixed suite, beside the two shipped ones."""

from __future__ import annotations

import tempfile
from argparse import Namespace
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from ...inputs.fields import Number
from ...output.folder import Folder, run_folder
from ...output.names import SCORE
from ...report.score_text import score_text
from ...scenario.schema.root import FORMAT
from .. import status
from ..progress import run_jobs
from .controllers import BUILT_IN, Runner, ScoredRun, built_in, python_class, ros_command

CASES = ("circle", "square", "s_curve", "speed_sine", "payload_step", "noise", "wet_patch")


def score(given: Namespace) -> int:
    timeout = Number("s", 0.1, 1e5).read(given.timeout, "--timeout")
    bounds = {
        "max_guide_error": Number("m", 0, 100).read(given.max_error, "--max-error"),
        "speed_rms_error": Number("m/s", 0, 100).read(given.max_speed_error, "--max-speed-error"),
    }
    cases = list(dict.fromkeys(given.cases))
    if given.command is not None:
        runner = ros_command(given.command, timeout)
    elif given.controller in BUILT_IN:
        runner = built_in(given.controller)
    else:
        runner = python_class(given.controller, timeout)

    with (
        tempfile.TemporaryDirectory() if given.out is None else nullcontext(given.out) as out,
        Folder(out, given.force, [SCORE]) as folder,
    ):
        for case in cases:  # refuse now, before the first case has run
            run_folder(folder.shown / case, given.force, ()).close()
        folder.clear()
        rows: list[dict[str, Any]] = []
        run_jobs(
            [partial(_score_case, runner, case, folder.shown, bounds, rows) for case in cases],
            "cases",
        )
        passes = not any(row["failure"] for row in rows)
        name = given.controller or given.command
        result = {
            "format": FORMAT,
            "controller": name,
            "passes": passes,
            "bounds": bounds,
            "cases": rows,
        }
        folder.write_json(SCORE, result)
    print(score_text(result))
    return status.COMPLETED if passes else status.STOPPED_BY_EVENT


def _score_case(
    runner: Runner, case: str, folder: Path, bounds: dict[str, float], rows: list[dict[str, Any]]
) -> None:
    scenario = f"score_{case}"
    if any(row["metrics"] is None for row in rows):
        attempt = ScoredRun(None, "not tried, as the controller never began the case before")
    else:
        attempt = runner(scenario, folder / case)
    summary = attempt.summary if attempt.summary and attempt.summary["time"] > 0 else None
    baselines = {name: built_in(name)(scenario, None).summary for name in BUILT_IN}
    rows.append(
        {
            "case": case,
            "failure": attempt.trouble or _failure(attempt.summary or {}, bounds),
            "metrics": summary and summary["metrics"],
            "baselines": {name: other and other["metrics"] for name, other in baselines.items()},
        }
    )


def _failure(summary: dict[str, Any], bounds: dict[str, float]) -> str | None:
    if summary["outcome"] != "completed":
        return f"{summary['outcome']} at t = {summary['time']:.2f} s"
    over = (name for name, bound in bounds.items() if summary["metrics"][name] > bound)
    return (
        "; ".join(
            f"{name} is {summary['metrics'][name]:.3g}, over {bounds[name]:g}" for name in over
        )
        or None
    )
