"""`agv-multitrailer run`: one scenario, without ROS."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..extras import missing_extra
from ..interrupts import deferred_interrupts
from ..output.folder import BAG_DRAFT, REPORT, check_output_folder, writing
from ..report.text import progress_line, summary_text
from ..scenario.load import load_scenario
from ..scenario.schema.root import Scenario
from . import status
from .progress import Progress

if TYPE_CHECKING:
    from ..report.page.contents import Contents
    from ..simulation.engine import Engine


def run(source: str, overrides: Sequence[str], out: str, force: bool, mcap: bool) -> int:
    scenario = load_scenario(source, overrides)
    check_output_folder(out, force)
    folder = Path(out).expanduser()
    if mcap:
        _check_recording(folder)
    engine = drive_into_folder(scenario, out, force, mcap)
    from ..report.run_report import run_contents

    with deferred_interrupts():
        summary = engine.finish().summary
        write_report(run_contents(f"Run: {title_of(source)}", engine, summary), folder)
    return conclude(summary, out)


def _check_recording(folder: Path) -> None:
    if problem := missing_extra("rosbags", "--mcap"):
        raise InputError(problem)
    if (folder / BAG_DRAFT).exists():
        raise InputError(f"{folder / BAG_DRAFT} is in the way, perhaps from a killed run; move it")


def drive_into_folder(
    scenario: Scenario, out: str, force: bool, mcap: bool = False, **options: Any
) -> Engine:
    """The finished run, also when Ctrl-C ends it. `options` are the engine's."""
    progress = Progress(scenario.duration, progress_line)
    with deferred_interrupts() as interrupted:
        from ..analysis.safety.safe_speed import start_run  # slow, so only once the input passed

        try:
            engine = start_run(scenario, out=out, force=force, **options)
            if mcap:
                from ..topics.recording import record

                record(engine, Path(out).expanduser(), interrupted, progress)
            else:
                engine.drive_to_end(interrupted, progress)
            return engine
        finally:
            progress.clear()


def title_of(source: str) -> str:
    """The file's name alone: a report is handed on, and the user's folders need not be."""
    return Path(source).name


def write_report(contents: Contents, folder: Path) -> Path:
    from ..report.page.html import render

    with writing(folder):
        (folder / REPORT).write_text(render(contents))
    return folder / REPORT


def conclude(summary: dict[str, Any], out: str) -> int:
    print(f"{summary_text(summary)}\nresults: {out}")
    return status.of_outcome(summary["outcome"])
