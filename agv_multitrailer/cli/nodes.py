"""Starts planned nodes as processes, and leaves none of them behind."""

from __future__ import annotations

import ctypes
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import yaml

from ..errors import InputError
from ..interrupts import deferred_interrupts
from ..launch_plan import PlannedNode
from ..resources import PACKAGE
from . import status

PR_SET_PDEATHSIG = 1
TIME_TO_STOP = 10.0  # s


def run_nodes(nodes: list[PlannedNode]) -> None:
    """Return when one of our nodes has ended, or on Ctrl-C. Closing RViz ends nothing."""
    environment = {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
        "RCUTILS_CONSOLE_OUTPUT_FORMAT": "[{name}] {message}",
        **os.environ,
    }
    ours: dict[str, subprocess.Popen[bytes]] = {}
    started = []
    with tempfile.TemporaryDirectory() as folder, deferred_interrupts() as interrupted:
        try:
            for node in nodes:
                command = _command(node, Path(folder, f"{node.executable}.yaml"))
                started.append(
                    subprocess.Popen(command, env=environment, preexec_fn=_end_with_parent)
                )
                if node.package == PACKAGE:
                    ours[node.executable] = started[-1]
            while not interrupted() and all(process.poll() is None for process in ours.values()):
                time.sleep(0.05)
            ended = {name: process.poll() for name, process in ours.items()}
        finally:
            _stop(started)
    for name, code in ended.items():
        if code == status.BAD_INPUT:
            raise InputError(f"the {name} refused its input; its message is above")
        if code and not interrupted():
            raise RuntimeError(f"the {name} ended with status {code}")


def _command(node: PlannedNode, parameter_file: Path) -> list[str]:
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


def _end_with_parent() -> None:
    """Even a killed demo takes its nodes along."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


def _stop(processes: list[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
    for process in processes:
        try:
            process.wait(TIME_TO_STOP)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
