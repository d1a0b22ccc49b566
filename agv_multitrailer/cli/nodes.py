"""Starts planned nodes as processes, and leaves none of them behind."""

from __future__ import annotations

import ctypes
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from ..errors import InputError
from ..interrupts import deferred_interrupts
from ..launch_plan.nodes import PlannedNode
from ..resources import PACKAGE
from . import status

PR_SET_PDEATHSIG = 1
VIEWERS = ("rviz2", "web_view")
TIME_TO_STOP = 10.0  # s


def ros_environment() -> dict[str, str]:
    return {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
        "RCUTILS_CONSOLE_OUTPUT_FORMAT": "[{name}] {message}",
        **os.environ,
    }


def start_node(node: PlannedNode, folder: Path, **options: Any) -> subprocess.Popen[bytes]:
    """`folder` takes its parameter file, and `options` are Popen's."""
    command = node_command(node, folder / f"{node.executable}.yaml")
    return subprocess.Popen(command, preexec_fn=end_with_parent, **options)


def run_nodes(
    nodes: list[PlannedNode], watch: Callable[[], None], environment: dict[str, str]
) -> None:
    """Call `watch` now and then, until Ctrl-C or the end of a node that is more than a viewer."""
    started: dict[str, subprocess.Popen[bytes]] = {}
    with tempfile.TemporaryDirectory() as folder, deferred_interrupts() as interrupted:
        try:
            for node in nodes:
                started[node.executable] = start_node(node, Path(folder), env=environment)
            needed = {name: process for name, process in started.items() if name not in VIEWERS}
            while not interrupted() and all(process.poll() is None for process in needed.values()):
                watch()
                time.sleep(0.05)
            ended = {name: process.poll() for name, process in needed.items()}
        finally:
            stop(list(started.values()))
    for name, code in ended.items():
        if code == status.BAD_INPUT:
            raise InputError(f"the {name} refused its input or its folder; its message is above")
        if code and not interrupted():
            raise RuntimeError(f"the {name} ended with status {code}")


def node_command(node: PlannedNode, parameter_file: Path) -> list[str]:
    # Quoted in a file, users' text stays text.
    parameters = {
        name: _Quoted(value) if isinstance(value, str) else value
        for name, value in node.parameters.items()
    }
    document = {"/**": {"ros__parameters": parameters}}
    parameter_file.write_text(yaml.dump(document, Dumper=_Dumper), encoding="utf-8")
    program = [node.executable]
    if node.package == PACKAGE:
        program = [sys.executable, "-m", f"{PACKAGE}.ros.{node.executable}"]
    remappings = [("__ns", f"/{node.namespace}"), *node.remappings]
    options = [part for old, new in remappings for part in ("-r", f"{old}:={new}")]
    return [*program, *node.arguments, "--ros-args", "--params-file", str(parameter_file), *options]


class _Quoted(str):
    pass


class _Dumper(yaml.SafeDumper):
    pass


_Dumper.add_representer(
    _Quoted, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", str(text), '"')
)


def end_with_parent() -> None:
    """Even a killed demo takes its nodes along."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


def stop(processes: list[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
    for process in processes:
        try:
            process.wait(TIME_TO_STOP)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
