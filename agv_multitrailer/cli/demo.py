"""`agv-multitrailer demo`: the launch file's nodes, started without `launch`."""

from __future__ import annotations

import json
import logging
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..errors import InputError
from ..extras import missing_extra
from ..inputs.fields import show
from ..launch_plan.plan import LaunchPlan, make_plan
from ..output.folder import Folder, new_folder, run_folder
from ..output.names import PATHS, SUMMARY
from ..ros.process import missing_ros
from ..scenario.checks.warnings import warnings_for
from ..scenario.input_files import input_files
from ..scenario.schema.root import Scenario
from . import status
from .nodes import ros_environment, run_nodes
from .run import conclude, drive_into_folder, find_speed_limits

WORK_WITHOUT_ROS = ("scenario", "overrides", "model", "trailers", "controller", "out", "force")

logger = logging.getLogger(__name__)


def demo(arguments: Sequence[str]) -> int:
    given = _named(arguments)
    plan = make_plan(given)
    simulator = plan.nodes[0].parameters
    out = simulator["out"] = os.path.expanduser(simulator["out"] or new_folder("demo"))
    inputs = input_files(plan.scenario, simulator["scenario"])
    with run_folder(out, simulator["force"], inputs, PATHS) as folder:
        if not (problem := missing_ros()):
            return _with_ros(plan, folder)
        if given.get("controller") in ("none", "keyboard"):
            raise InputError(f"controller:={given['controller']} needs ROS, and {problem}")
        print(f"{problem}\nrunning the same scenario without ROS")
        if ignored := _needing_ros(given):
            print(f"ignored, because ROS is missing: {' '.join(ignored)}")
        for warning in warnings_for(plan.scenario):
            logger.warning(warning)
        limits = find_speed_limits(plan.scenario)
        summary = drive_into_folder(plan.scenario, folder, limits).finish().summary
        exit_status = conclude(summary, out)
        _plot(plan.scenario, summary, folder, is_current=lambda: True)
        return exit_status


def _needing_ros(given: Mapping[str, str]) -> list[str]:
    return [
        f"{name}:={value}"
        for name, value in given.items()
        if value
        and name not in WORK_WITHOUT_ROS
        and not (name in ("web", "rviz") and value.lower() == "false")
    ]


def _with_ros(plan: LaunchPlan, folder: Folder) -> int:
    for note in plan.notes:
        print(note)
    simulator = plan.nodes[0].parameters
    if sys.stdout.isatty() and any(node.executable == "web_view" for node in plan.nodes):
        simulator.setdefault("on_end", "hold")
    results = _Results(plan.scenario, folder)

    def watch() -> None:
        if simulator.get("on_end") == "hold" and results.report_new():
            print("The nodes stay up; Ctrl-C ends them.")

    # We keep the lock, since the picture is drawn after the simulator has ended.
    run_nodes(plan.nodes, watch, ros_environment() | folder.lock.lent())
    results.report_new()
    return results.exit_status


class _Results:
    """Reports each run once, as its summary appears; after a reset there is another."""

    def __init__(self, scenario: Scenario, folder: Folder) -> None:
        self._scenario, self._folder, self._path = scenario, folder, folder.path / SUMMARY
        self._seen = self._written_at()
        self.exit_status = status.INTERRUPTED  # if the simulator is stopped before it begins

    def report_new(self) -> bool:
        written = self._written_at()
        if written in (None, self._seen):
            return False
        try:
            summary = json.loads(self._path.read_bytes())
        except FileNotFoundError:  # a reset has just set it aside
            return False
        self._seen, self.exit_status = written, conclude(summary, str(self._folder.shown))
        _plot(self._scenario, summary, self._folder, lambda: self._written_at() == written)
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
    scenario: Scenario, summary: dict[str, Any], folder: Folder, is_current: Callable[[], bool]
) -> None:
    """A reset may replace the trace at any moment; that run then goes without a picture."""
    if problem := missing_extra("matplotlib", "the plot"):
        print(problem)
        return
    from ..report.paths_plot import plot_paths

    try:
        picture = plot_paths(scenario, summary, folder.path) if is_current() else None
    except Exception:
        if is_current():
            raise
        return
    if picture and is_current():
        print(f"plot: {folder.write(PATHS, picture)}")
