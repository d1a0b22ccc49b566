"""Runs cases in forked processes, which inherit the loaded kernels."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path

from ..case import load_kernels, run_case
from ..plan import SweepPlan
from ..results import CaseResult, killed_its_worker

PAUSE = 0.1  # s


class _Worker:
    def __init__(self, plan: SweepPlan, folder: Path) -> None:
        context = multiprocessing.get_context("fork")
        self.pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(plan, folder, far_end, os.getpid()))
        self._process.start()
        far_end.close()

    def give(self, case: int) -> None:
        self.case = case
        with suppress(OSError):  # its death shows when we read
            self.pipe.send(case)

    def end(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


def run_locally(
    plan: SweepPlan, cases: Iterable[int], folder: Path, count: int
) -> Generator[list[CaseResult], None, None]:
    """Yields what has arrived, at least every PAUSE. Closing it ends the workers."""
    load_kernels()
    yield []
    waiting, suspects, workers = deque(cases), set[int](), list[_Worker]()
    try:
        while waiting or workers:
            while waiting and len(workers) < count:
                workers.append(_Worker(plan, folder))
                workers[-1].give(waiting.popleft())
            ready, results = wait([worker.pipe for worker in workers], PAUSE), []
            for worker in [worker for worker in workers if worker.pipe in ready]:
                try:
                    results.append(worker.pipe.recv())
                except (EOFError, OSError):
                    # One death may have come from outside.
                    if worker.case in suspects:
                        results.append(killed_its_worker(worker.case))
                    else:
                        suspects.add(worker.case)
                        waiting.append(worker.case)
                else:
                    if waiting:
                        worker.give(waiting.popleft())
                        continue
                worker.end()
                workers.remove(worker)
            yield results
    finally:
        for worker in workers:
            worker.end()


def _serve(plan: SweepPlan, folder: Path, pipe: Connection, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.freeze()  # or each collection would walk, and so copy, all that was inherited
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            pipe.send(run_case(plan, pipe.recv(), folder))


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(2 * PAUSE)
    os._exit(1)
