"""`agv-multitrailer run`: one scenario, without ROS."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..extras import missing_extra
from ..interrupts import deferred_interrupts
from ..output_folder import BAG_DRAFT, check_output_folder
from ..report.text import progress_line, summary_text
from ..scenario.keys import Scenario
from ..scenario.load import load_scenario
from . import status
from .progress import Progress


def run(source: str, overrides: Sequence[str], out: str, force: bool, mcap: bool) -> int:
    scenario = load_scenario(source, overrides)
    check_output_folder(out, force)
    if mcap:
        _check_recording(Path(out).expanduser())
    return conclude(run_into_folder(scenario, out, force, mcap), out)


def _check_recording(folder: Path) -> None:
    if problem := missing_extra("rosbags", "--mcap"):
        raise InputError(problem)
    if (folder / BAG_DRAFT).exists():
        raise InputError(f"{folder / BAG_DRAFT} is in the way, perhaps from a killed run; move it")


def run_into_folder(
    scenario: Scenario, out: str, force: bool, mcap: bool = False
) -> dict[str, Any]:
    """The summary, also of a run that Ctrl-C ends."""
    progress = Progress(scenario.duration, progress_line)
    with deferred_interrupts() as interrupted:
        from ..simulation.engine import Engine  # slow, so only once the input has passed

        try:
            engine = Engine(scenario, out, force)
            if not mcap:
                return engine.drive_to_end(interrupted, progress).summary
            from ..topics.recording import record

            return record(engine, Path(out).expanduser(), interrupted, progress).summary
        finally:
            progress.clear()


def conclude(summary: dict[str, Any], out: str) -> int:
    print(f"{summary_text(summary)}\nresults: {out}")
    return status.of_outcome(summary["outcome"])
