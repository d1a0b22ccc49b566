"""`agv-multitrailer demo`: the launch file's nodes, started without `launch`."""

from __future__ import annotations

import json
import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..launch_plan import make_plan
from ..output_folder import PICTURE, SUMMARY, new_folder, writing
from ..report import missing_matplotlib
from ..ros.process import missing_ros
from ..scenario.doubts import warnings_for
from ..scenario.fields import show
from ..scenario.keys import Scenario
from .nodes import run_nodes
from .run import conclude, run_into_folder

logger = logging.getLogger(__name__)


def demo(arguments: Sequence[str]) -> int:
    given = _named(arguments)
    out = given["out"] = os.path.expanduser(given.get("out") or new_folder("demo"))
    plan = make_plan(given)
    if problem := missing_ros():
        if given.get("controller") == "none":
            raise InputError(f"controller:=none needs ROS, and {problem}")
        print(f"{problem}\nrunning the same scenario without ROS", flush=True)
        for warning in warnings_for(plan.scenario):
            logger.warning(warning)
        summary = run_into_folder(plan.scenario, out, plan.nodes[0].parameters["force"])
    else:
        for note in plan.notes:
            print(note, flush=True)
        earlier = _identity(Path(out, SUMMARY))
        run_nodes(plan.nodes)
        if _identity(Path(out, SUMMARY)) in (None, earlier):
            raise KeyboardInterrupt  # the simulator was stopped before it began
        summary = json.loads(Path(out, SUMMARY).read_text())
    exit_status = conclude(summary, out)
    _plot(plan.scenario, summary, Path(out))
    return exit_status


def _named(arguments: Sequence[str]) -> dict[str, str]:
    given = {}
    for argument in arguments:
        name, separator, value = argument.partition(":=")
        if not separator:
            raise InputError(f"{show(argument)} is not NAME:=VALUE, as in scenario:=skid")
        given[name] = value
    return given


def _identity(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def _plot(scenario: Scenario, summary: dict[str, Any], folder: Path) -> None:
    if problem := missing_matplotlib():
        print(f"no plot: {problem}")
        return
    from ..report.paths_plot import plot_paths

    with writing(folder):
        plot_paths(scenario, summary, folder, folder / PICTURE)
    print(f"plot: {folder / PICTURE}")
