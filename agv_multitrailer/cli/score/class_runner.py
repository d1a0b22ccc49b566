"""Runs a user's Python controller through one scenario, in a process that can be killed."""

from __future__ import annotations

import importlib
import os
import runpy
import signal
import sys
import traceback
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...inputs.fields import show
from ...output.folder import OutputError
from ...output.terminal import tolerant_streams
from ...scenario.load import load_without_warnings
from ..nodes import end_with_parent

NOT_BEGUN, LOADING = -2.0, -1.0  # in place of the simulated time reached


def find_class(name: str) -> tuple[str, str]:
    """The file or module, and the class. None of the user's code runs yet."""
    source, _, class_name = name.rpartition(":")
    if not source or not class_name.isidentifier():
        raise InputError(
            f"{show(name)} is no controller; use pid, fuzzy, FILE.py:CLASS or MODULE:CLASS"
        )
    source = os.path.expanduser(source)
    if source.endswith(".py") and not os.path.isfile(source):
        raise InputError(f"{source}: no such file")
    return source, class_name


@tolerant_streams()  # a controller that prints must not die of a closed pipe
def run_class(name: str, scenario: str, out: Path, reached: Any, reports: Any) -> None:
    from ...simulation.engine import compile_kernels

    end_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent sees to it
    compile_kernels(load_without_warnings(scenario))
    reached.value = LOADING
    try:
        _drive(_load(name), scenario, out, reached, reports)
    except InputError as error:
        reports.put(error)


def _drive(controller_class: Any, scenario: str, out: Path, reached: Any, reports: Any) -> None:
    from ...api import Simulation
    from ...simulation.readout.view import RUNNING

    simulation = Simulation(load_without_warnings(scenario), out, force=True)
    reading = simulation.reading
    try:
        controller = controller_class()
        while simulation.outcome == RUNNING:
            reached.value = reading.time
            reading = simulation.step(controller(reading))
    except OutputError:  # not the controller's fault
        raise
    except Exception as error:
        reports.put(f"the controller died at t = {reading.time:.2f} s: {_described(error)}")
        simulation.finish()


def _load(name: str) -> Any:
    source, class_name = find_class(name)
    is_file = source.endswith(".py")
    sys.path.insert(0, str(Path(source).resolve().parent) if is_file else os.getcwd())
    try:
        names = runpy.run_path(source) if is_file else vars(importlib.import_module(source))
    except Exception as error:
        raise InputError(f"{source} cannot be loaded: {_described(error)}") from None
    if class_name not in names:
        raise InputError(f"{source} has no {class_name}")
    return names[class_name]


def _described(error: Exception) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    where = f"{Path(place.filename).name}, line {place.lineno}"
    return f"{type(error).__name__}: {str(error)[:300]!r} ({where})"
