"""Times a command of the product in a process of its own."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # resident, at the peak
    status: int


def cost_of(*arguments: object, repeats: int = 3, **environment: str) -> Cost:
    """Of `agv-multitrailer ARGUMENTS`, start-up included; the quickest of some tries."""
    costs = []
    for _ in range(repeats):
        command, quiet = (
            [sys.executable, "-m", "agv_multitrailer", *map(str, arguments)],
            subprocess.DEVNULL,
        )
        started = time.perf_counter()
        process = subprocess.Popen(
            command, env=os.environ | environment, stdout=quiet, stderr=quiet
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        costs.append(
            Cost(time.perf_counter() - started, usage.ru_maxrss / 1024, process.returncode)
        )
    return min(costs)
