"""`agv-multitrailer run`: one scenario, without ROS."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..interrupts import deferred_interrupts
from ..output_folder import check_output_folder
from ..report.text import progress_line, summary_text
from ..scenario.keys import Scenario
from ..scenario.load import load_scenario
from . import status
from .progress import Progress


def run(source: str, overrides: Sequence[str], out: str, force: bool) -> int:
    scenario = load_scenario(source, overrides)
    check_output_folder(out, force)
    return conclude(run_into_folder(scenario, out, force), out)


def run_into_folder(scenario: Scenario, out: str, force: bool) -> dict[str, Any]:
    """The summary, also of a run that Ctrl-C ends."""
    progress = Progress(scenario.duration, progress_line)
    with deferred_interrupts() as interrupted:
        from ..simulation.engine import Engine  # slow, so only once the input has passed

        try:
            return Engine(scenario, out, force).drive_to_end(interrupted, progress).summary
        finally:
            progress.clear()


def conclude(summary: dict[str, Any], out: str) -> int:
    print(f"{summary_text(summary)}\nresults: {out}")
    return status.of_outcome(summary["outcome"])
