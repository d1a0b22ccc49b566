"""What a Dask worker does with a batch of cases."""

from __future__ import annotations

import functools
import pickle
import shutil
import tempfile
import time
import weakref
from pathlib import Path
from typing import Any

from distributed import get_worker

from ..case import run_case
from ..plan import SweepPlan


def run_batch(packed_plan: bytes, cases: list[int]) -> tuple[list[tuple[Any, ...]], float]:
    """The results, as plain tuples that any scheduler can pass on, and the seconds they took."""
    plan, folder = _unpacked(packed_plan)
    started = time.monotonic()
    return [tuple(run_case(plan, case, folder)) for case in cases], time.monotonic() - started


@functools.lru_cache(maxsize=2)
def _unpacked(packed_plan: bytes) -> tuple[SweepPlan, Path]:
    plan = pickle.loads(packed_plan)
    folder = Path(tempfile.mkdtemp(prefix="sweep-", dir=get_worker().local_directory)).absolute()
    weakref.finalize(plan, shutil.rmtree, folder, ignore_errors=True)
    plan.files.unpack(folder)
    return plan, folder
