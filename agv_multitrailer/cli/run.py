"""`agv-multitrailer run`: one scenario, without ROS."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..extras import missing_extra
from ..interrupts import deferred_interrupts
from ..output.folder import Folder, run_folder
from ..output.names import BAG_DRAFT, BAG_FILES, REPORT, SURFACE
from ..report.text import summary_text
from ..scenario.input_files import input_files
from ..scenario.load import load_scenario
from ..scenario.schema.root import Scenario
from ..scenario.schema.schedule import Safe
from . import status
from .progress import progress, progress_in_shares

if TYPE_CHECKING:
    from ..report.page.contents import Contents
    from ..simulation.engine import Engine
    from ..simulation.rows import Array


def run(source: str, overrides: Sequence[str], out: str, force: bool, mcap: bool) -> int:
    scenario = load_scenario(source, overrides)
    if mcap and (problem := missing_extra("rosbags", "--mcap")):
        raise InputError(problem)
    inputs = input_files(scenario, source)
    is_fuzzy = bool(scenario.controller.fuzzy_loops())
    plots = is_fuzzy and not missing_extra("matplotlib", SURFACE)
    with run_folder(out, force, inputs, REPORT, *[SURFACE] * plots, *BAG_FILES * mcap) as folder:
        if mcap and os.path.lexists(draft := folder.shown / BAG_DRAFT):
            raise InputError(f"{draft} is in the way, perhaps from a killed run; move it")
        engine = drive_into_folder(scenario, folder, find_speed_limits(scenario), mcap)
        from ..report.run_report import run_contents

        with deferred_interrupts():
            summary = engine.finish().summary
            write_report(run_contents(f"Run: {title_of(source)}", engine, summary), folder)
            if plots:
                _write_surface(scenario, folder)
    return conclude(summary, out)


def _write_surface(scenario: Scenario, folder: Folder) -> None:
    from ..analysis.control_surface import surfaces_in_use
    from ..report.surface_plot import plot_surfaces

    folder.write(SURFACE, plot_surfaces(surfaces_in_use(scenario)))


def find_speed_limits(scenario: Scenario) -> Array | None:
    if not isinstance(scenario.speed, Safe):
        return None
    from ..analysis.safety.safe_speed import speed_limits_for  # slow to import

    with progress_in_shares("finding the safe speed") as tick:
        return speed_limits_for(scenario, tick)


def drive_into_folder(
    scenario: Scenario,
    folder: Folder,
    speed_limits: Array | None,
    mcap: bool = False,
    **options: Any,
) -> Engine:
    """The finished run, also when Ctrl-C ends it. `options` are the engine's."""
    with deferred_interrupts() as interrupted, progress(scenario.duration, "s") as show:
        from ..simulation.engine import Engine  # slow, so only once the input has passed

        engine = Engine(scenario, speed_limits, out=folder, **options)
        if mcap:
            from ..topics.recording import record

            record(engine, folder, interrupted, show)
        else:
            engine.drive_to_end(interrupted, show)
        return engine


def title_of(source: str) -> str:
    """The file's name alone: a report is handed on, and the user's folders need not be."""
    # An ASCII locale leaves the bytes of other letters undecoded.
    return Path(source).name.encode(errors="surrogateescape").decode(errors="replace")


def write_report(contents: Contents, folder: Folder) -> Path:
    from ..report.page.html import render

    return folder.write(REPORT, render(contents))


def conclude(summary: dict[str, Any], out: str) -> int:
    print(f"{summary_text(summary)}\nresults: {out}")
    return status.of_outcome(summary["outcome"])
