"""The three kinds of controller that can be scored. Users' code runs in a process of its own."""

from __future__ import annotations

import contextlib
import json
import multiprocessing
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import InputError
from ...inputs.fields import show
from ...launch_plan.plan import make_plan
from ...output.folder import run_folder
from ...output.names import SUMMARY
from ...ros.process import missing_ros
from ...scenario.load import load_without_warnings
from .. import status
from ..nodes import end_with_parent, ros_environment, start_node, stop
from .class_runner import NOT_BEGUN, find_class, run_class

BUILT_IN = ("pid", "fuzzy")
SLOWEST_CASE = 30  # timeouts; a controller that only just answers in time must not last for ever
OUR_START_UP = 600.0  # s, with room for compiling
POLL = 0.02  # s


class ScoredRun(NamedTuple):
    summary: dict[str, Any] | None
    trouble: str | None = None  # how the controller hung or died


Runner = Callable[[str, Path | None], ScoredRun]  # given a scenario's file or name, and a folder


def built_in(name: str) -> Runner:
    def attempt(scenario: str, out: Path | None) -> ScoredRun:
        from ...api import simulate

        loaded = load_without_warnings(scenario)
        loaded = replace(loaded, controller=replace(loaded.controller, type=name))
        return ScoredRun(simulate(loaded, out, force=True).summary)

    return attempt


def python_class(name: str, timeout: float) -> Runner:
    find_class(name)

    def attempt(scenario: str, out: Path | None) -> ScoredRun:
        context = multiprocessing.get_context("spawn")
        reached, reports = context.RawValue("d", NOT_BEGUN), context.SimpleQueue()
        process = context.Process(
            target=run_class, args=(name, scenario, _emptied(out), reached, reports)
        )
        process.start()
        try:
            trouble = _watch(process, reached, timeout)
        finally:
            process.kill()
            process.join()
        if not reports.empty():
            trouble = reports.get()
            if isinstance(trouble, InputError):
                raise trouble
        elif process.exitcode or not _summary_in(out):
            trouble = trouble or f"the controller died with status {process.exitcode}"
        return ScoredRun(_summary_in(out), trouble)

    return attempt


def _watch(process: Any, reached: Any, timeout: float) -> str | None:
    """Wait for the process as long as it makes progress."""
    seen, since, began = NOT_BEGUN, time.monotonic(), None
    while process.is_alive():
        process.join(POLL)
        now = time.monotonic()
        if reached.value != seen:
            seen, since, began = reached.value, now, began or now
        if now - since > (timeout if began else OUR_START_UP):
            return f"the controller hung: no answer for {timeout:g} s at t = {max(seen, 0):.2f} s"
        if began and now - began > SLOWEST_CASE * timeout:
            return _too_slow(timeout)
    return None


def ros_command(command: str, timeout: float, parameters: dict[str, Any]) -> Runner:
    """`parameters` are the simulator's."""
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"--command cannot be read: {error}") from None
    if not words or not shutil.which(words[0]):
        raise InputError(
            f"--command starts with {show(''.join(words[:1]))}, which is not a program"
        )
    if problem := missing_ros():
        raise InputError(f"--command needs ROS, and {problem}")
    # Off the usual domain, so that a running simulator is left alone.
    environment = {"ROS_DOMAIN_ID": str(1 + os.getpid() % 100), **ros_environment()}

    def attempt(scenario: str, out: Path | None) -> ScoredRun:
        from ...simulation.engine import compile_kernels

        compile_kernels(load_without_warnings(scenario))  # not to count against the controller
        settings = {"lockstep": "true", "real_time_factor": "0", "force": "true", "rviz": "false"}
        node = make_plan({"scenario": scenario, "out": str(_emptied(out)), **settings}).nodes[0]
        node.parameters.update(parameters, give_up_after=timeout)
        with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as cleanup:
            logs = [
                cleanup.enter_context(
                    Path(scratch, name).open("w+", encoding="utf-8", errors="replace")
                )
                for name in "ab"
            ]
            quiet = {"env": environment, "stdin": subprocess.DEVNULL, "stderr": subprocess.STDOUT}
            simulator = start_node(node, Path(scratch), stdout=logs[0], **quiet)
            cleanup.callback(stop, [simulator])
            controller = _start_group(words, cleanup, stdout=logs[1], **quiet)
            deadline = time.monotonic() + SLOWEST_CASE * timeout + 10
            while (
                simulator.poll() is None
                and controller.poll() is None
                and time.monotonic() < deadline
            ):
                time.sleep(POLL)
            died, gave_up = controller.poll(), simulator.poll() is not None
            stop([simulator])
            summary = _summary_in(out)
            if summary and summary["outcome"] != "interrupted":
                return ScoredRun(summary)
            if simulator.returncode == status.BAD_INPUT:  # as on a full disk
                raise InputError(f"the simulator gave up{_last_words(logs[0])}")
            if died is not None:
                return ScoredRun(
                    summary, f"the controller died with status {died}{_last_words(logs[1])}"
                )
            if not summary:
                raise RuntimeError(f"the simulator ended early{_last_words(logs[0])}")
            hung = (
                f"the controller hung: no answer for {timeout:g} s at t = {summary['time']:.2f} s"
            )
            hint = (
                "" if summary["time"] else "; does it copy the reading's stamp into wheel_forces?"
            )
            return ScoredRun(summary, hung + hint if gave_up else _too_slow(timeout))

    return attempt


def _start_group(
    words: list[str], cleanup: contextlib.ExitStack, **options: Any
) -> subprocess.Popen[bytes]:
    """Start a command whose children, as of a script or of `ros2 run`, end along with it."""
    try:
        process = subprocess.Popen(
            words, start_new_session=True, preexec_fn=end_with_parent, **options
        )
    except OSError as error:
        raise InputError(f"--command cannot be started: {error.strerror}") from None

    def end() -> None:
        for number in (signal.SIGINT, signal.SIGKILL):
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, number)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(1)

    cleanup.callback(end)
    return process


def _too_slow(timeout: float) -> str:
    return f"the controller is too slow: the case took over {SLOWEST_CASE * timeout:g} s"


def _last_words(log: Any) -> str:
    log.seek(max(0, os.fstat(log.fileno()).st_size - 1000))
    lines = log.read().strip().splitlines()
    return f", saying {lines[-1][-200:]!r}" if lines else ""


def _emptied(out: Path | None) -> Path | None:
    """An earlier summary must not pass for this attempt's."""
    if out:
        with run_folder(out, True, ()) as folder:
            folder.clear()
    return out


def _summary_in(out: Path | None) -> dict[str, Any] | None:
    return json.loads((out / SUMMARY).read_bytes()) if out and (out / SUMMARY).exists() else None
