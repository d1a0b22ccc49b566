"""`agv-multitrailer sweep`: many runs of one scenario, with some of its keys varied."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Generator
from contextlib import ExitStack, closing

from ..analysis.sweep.folder import claimed
from ..analysis.sweep.journal import Journal
from ..analysis.sweep.plan import SweepPlan
from ..analysis.sweep.planning import plan_sweep
from ..analysis.sweep.results import CaseResult
from ..analysis.sweep.table import table_rows
from ..errors import InputError
from ..extras import missing_extra
from ..inputs.fields import Number
from ..interrupts import deferred_interrupts
from ..output.folder import Folder
from ..output.names import SWEEP_FILES, SWEEP_PLOT, SWEEP_SUMMARY, SWEEP_TABLE, WORST_CASE
from ..output.table import csv_lines
from ..report.sweep.text import sweep_text
from . import status
from .progress import progress
from .run import title_of

MAX_WORKERS = 512


def sweep(given: Namespace) -> int:
    workers = _cores() if given.workers is None else given.workers
    Number("", 1, MAX_WORKERS).read(workers, "--workers")
    plan = plan_sweep(given.scenario, given.set, given.vary, given.samples, given.seed, given.check)
    with ExitStack() as stack:
        cluster = None
        if given.scheduler is not None:
            _check_scheduler(given.scheduler)
            from ..analysis.sweep.workers.cluster import connected

            cluster = stack.enter_context(connected(given.scheduler))
        folder, journal = stack.enter_context(claimed(given.out, given.force, given.scenario, plan))
        if journal.count:
            print(f"resuming: {journal.count} of {plan.size} cases are done", file=sys.stderr)
        try:
            if (cases := journal.missing()) and cluster:
                _collect(cluster.run(plan, cases), journal, plan, folder)
            elif cases:
                from ..analysis.sweep.workers.local import (
                    run_locally,  # slow, so only once the input has passed
                )

                files = folder.path / SWEEP_FILES
                _collect(run_locally(plan, cases, files, workers), journal, plan, folder)
        finally:
            folder.write(SWEEP_TABLE, csv_lines(table_rows(plan, journal.results())))
        if journal.count < plan.size:
            done = f"{journal.count} of {plan.size} cases"
            print(f"interrupted after {done}; the same command resumes", file=sys.stderr)
            return status.INTERRUPTED
        return _conclude(title_of(given.scenario), plan, journal, folder)


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_WORKERS)


def _check_scheduler(address: str) -> None:
    if not address.strip():
        raise InputError("--scheduler is empty; give an address such as tcp://HOST:8786")
    if problem := missing_extra("distributed", "--scheduler"):
        raise InputError(problem)


def _collect(
    arrivals: Generator[list[CaseResult], None, None],
    journal: Journal,
    plan: SweepPlan,
    folder: Folder,
) -> None:
    with (
        deferred_interrupts() as interrupted,
        closing(arrivals),
        progress(plan.size, "cases") as show,
    ):
        for results in arrivals:
            with folder.writing():
                for result in results:
                    journal.add(result)
            if results:
                show(journal.count)
            if interrupted():
                break


def _conclude(title: str, plan: SweepPlan, journal: Journal, folder: Folder) -> int:
    from ..analysis.sweep.columns import Columns
    from ..analysis.sweep.summary import summarise, worst_case_text

    columns = Columns(plan, journal.results())
    summary = summarise(plan, columns)
    if worst := summary["worst_case"]:
        folder.write(WORST_CASE, worst_case_text(plan, worst["case"], folder.path))
    folder.write_json(SWEEP_SUMMARY, summary)
    print(sweep_text(summary, columns))
    if problem := missing_extra("matplotlib", "the plot"):
        print(problem)
    else:
        from ..report.sweep.plot import plot_sweep

        folder.write(SWEEP_PLOT, plot_sweep(title, summary, columns))
    print(f"results: {folder.shown}")
    return status.COMPLETED if worst else status.FAILED
