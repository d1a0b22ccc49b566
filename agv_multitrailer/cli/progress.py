"""Shows how far a job has got, once it has lasted long enough for that to matter."""

from __future__ import annotations

import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import as_completed, wait
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TypeVar

from ..interrupts import background_threads

Result = TypeVar("Result")

THREADS = 3  # more would only wait for Python's lock
QUIET_START = 1.0  # s; it also spares short jobs the import of tqdm
PERIOD, LOG_PERIOD = 0.2, 5.0  # s between lines, on a terminal and elsewhere
FORMAT = "{percentage:3.0f}%|{bar:24}| {n:.0f} of {total:.0f} {unit}, {remaining} left"
SHARE_FORMAT = "{percentage:3.0f}%|{bar:24}| {unit}, {remaining} left"


@contextmanager
def progress(total: float, noun: str, form: str = FORMAT) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the amount done."""
    bar, began = None, None

    def show(done: float) -> None:
        nonlocal bar, began
        began = began or time.monotonic()  # from here, which leaves compiling out
        if bar is not None:
            bar.update(min(done, total) - bar.n)
        elif time.monotonic() >= began + QUIET_START:
            bar = _bar(total=total, initial=min(done, total), unit=noun, bar_format=form)

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()


def progress_in_shares(doing: str) -> AbstractContextManager[Callable[[float], None]]:
    """For a job with nothing to count: its function takes a share from 0 to 1."""
    return progress(1.0, doing, SHARE_FORMAT)


def _bar(**options: Any) -> Any:
    from tqdm import tqdm

    class Bar(tqdm):
        monitor_interval = 0  # no thread, since a sweep forks

        def display(self, msg: str | None = None, pos: int | None = None) -> Any:
            if sys.stderr.isatty():
                return super().display(msg, pos)
            self.mininterval = LOG_PERIOD
            return print(self, file=sys.stderr) if msg is None else None  # a log takes whole lines

    Bar.set_lock(threading.RLock())  # its own would need shared memory
    # The delay gives the first line a rate from which to tell the time left.
    timing = {"miniters": 0, "mininterval": PERIOD, "delay": PERIOD}
    width, height = shutil.get_terminal_size()  # tqdm shows nothing if a terminal states no size
    return Bar(leave=False, ncols=width - 1, nrows=height, **timing, **options)


def run_jobs(jobs: Sequence[Callable[[], Result]], noun: str) -> list[Result]:
    """Call each in turn, with progress shown."""
    results = []
    with progress(len(jobs), noun) as show:
        for job in jobs:
            results.append(job())
            show(len(results))
    return results


def run_side_by_side(jobs: Sequence[Callable[[], Result]], noun: str) -> list[Result]:
    """As `run_jobs`, for jobs that spend most of their time in kernels."""
    with background_threads(THREADS) as pool, progress(len(jobs), noun) as show:
        futures = [pool.submit(job) for job in jobs]
        for done, future in enumerate(as_completed(futures), 1):
            future.result()
            show(done)
    return [future.result() for future in futures]


@contextmanager
def meanwhile(
    job: Callable[[Callable[[float], None]], Result], doing: str
) -> Iterator[Callable[[], Result]]:
    """Starts a job that tells its share done. Yields what waits for it, with progress shown."""
    share = 0.0

    def note(done: float) -> None:
        nonlocal share
        share = done

    def result() -> Result:
        with progress_in_shares(doing) as show:
            while not wait([future], PERIOD).done:
                if share:
                    show(share)
        return future.result()

    with background_threads(1) as pool:
        future = pool.submit(job, note)
        yield result
