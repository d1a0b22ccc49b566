"""`agv-multitrailer demo`: the launch file's nodes, started without `launch`."""

from __future__ import annotations

import io
import json
import logging
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..extras import missing_extra
from ..inputs.fields import show
from ..launch_plan import make_plan
from ..output.folder import PICTURE, SUMMARY, new_folder, writing
from ..ros.process import missing_ros
from ..scenario.checks.warnings import warnings_for
from ..scenario.schema.root import Scenario
from . import status
from .nodes import run_nodes
from .run import conclude, drive_into_folder

logger = logging.getLogger(__name__)


def demo(arguments: Sequence[str]) -> int:
    given = _named(arguments)
    out = given["out"] = os.path.expanduser(given.get("out") or new_folder("demo"))
    plan = make_plan(given)
    if problem := missing_ros():
        if given.get("controller") in ("none", "keyboard"):
            raise InputError(f"controller:={given['controller']} needs ROS, and {problem}")
        print(f"{problem}\nrunning the same scenario without ROS", flush=True)
        for warning in warnings_for(plan.scenario):
            logger.warning(warning)
        summary = (
            drive_into_folder(plan.scenario, out, plan.nodes[0].parameters["force"])
            .finish()
            .summary
        )
        exit_status = conclude(summary, out)
        _plot(plan.scenario, summary, Path(out), is_current=lambda: True)
        return exit_status

    for note in plan.notes:
        print(note, flush=True)
    simulator = plan.nodes[0].parameters
    if sys.stdout.isatty() and any(node.executable == "web_view" for node in plan.nodes):
        simulator.setdefault("on_end", "hold")
    results = _Results(plan.scenario, out)

    def watch() -> None:
        if simulator.get("on_end") == "hold" and results.report_new():
            print("The nodes stay up; Ctrl-C ends them.", flush=True)

    run_nodes(plan.nodes, watch)
    results.report_new()
    return results.exit_status


class _Results:
    """Reports each run once, as its summary appears; after a reset there is another."""

    def __init__(self, scenario: Scenario, out: str) -> None:
        self._scenario, self._out, self._path = scenario, out, Path(out, SUMMARY)
        self._seen = self._written_at()
        self.exit_status = status.INTERRUPTED  # if the simulator is stopped before it begins

    def report_new(self) -> bool:
        written = self._written_at()
        if written in (None, self._seen):
            return False
        try:
            summary = json.loads(self._path.read_text())
        except FileNotFoundError:  # a reset has just set it aside
            return False
        self._seen, self.exit_status = written, conclude(summary, self._out)
        _plot(self._scenario, summary, Path(self._out), lambda: self._written_at() == written)
        return True

    def _written_at(self) -> int | None:
        try:
            return self._path.stat().st_mtime_ns
        except FileNotFoundError:
            return None


def _named(arguments: Sequence[str]) -> dict[str, str]:
    given = {}
    for argument in arguments:
        name, separator, value = argument.partition(":=")
        if not separator:
            raise InputError(f"{show(argument)} is not NAME:=VALUE, as in scenario:=skid")
        given[name] = value
    return given


def _plot(
    scenario: Scenario, summary: dict[str, Any], folder: Path, is_current: Callable[[], bool]
) -> None:
    """A reset may replace the trace at any moment; that run then goes without a picture."""
    if problem := missing_extra("matplotlib", "the plot"):
        print(problem, flush=True)
        return
    from ..report.paths_plot import plot_paths

    picture = io.BytesIO()
    try:
        if is_current():
            plot_paths(scenario, summary, folder, picture)
    except Exception:
        if is_current():
            raise
    if is_current():
        with writing(folder):
            (folder / PICTURE).write_bytes(picture.getvalue())
        print(f"plot: {folder / PICTURE}", flush=True)
