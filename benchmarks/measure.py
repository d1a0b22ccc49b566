"""Times a command of the product in a process of its own."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

AS_INSTALLED = {"PYTHONDONTWRITEBYTECODE": ""}  # an installed package has its bytecode


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # resident, at the peak

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def cost_of(*arguments: object, repeats: int = 3, status: int = 0, **environment: str) -> Cost:
    """Of `agv-multitrailer ARGUMENTS`, start-up included; the quickest of some tries."""
    command, costs = [sys.executable, "-m", "agv_multitrailer", *map(str, arguments)], []
    for _ in range(repeats):
        with tempfile.TemporaryFile("w+") as log:
            started = time.perf_counter()
            process = subprocess.Popen(
                command, env=os.environ | AS_INSTALLED | environment, stdout=log, stderr=log
            )
            _, ending, usage = os.wait4(process.pid, 0)
            costs.append(Cost(time.perf_counter() - started, usage.ru_maxrss / 1024))
            process.returncode = os.waitstatus_to_exitcode(ending)
            if process.returncode != status:
                log.seek(0)
                raise SystemExit(f"{arguments} ended with {process.returncode}:\n{log.read()}")
    return min(costs)


def cost_of_run(*settings: str, repeats: int = 3, **environment: str) -> Cost:
    """Of the default circle with these keys set. It must run to its end."""
    with tempfile.TemporaryDirectory() as folder:
        arguments = ("run", "circle", "--out", folder, "--force", "--set", *settings)
        return cost_of(*arguments, repeats=repeats, status=0, **environment)


def use_one_core() -> None:
    """Also for the processes that this one starts."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
