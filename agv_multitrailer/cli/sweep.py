"""`agv-multitrailer sweep`: many runs of one scenario, with some of its keys varied."""

from __future__ import annotations

import json
import os
import sys
from argparse import Namespace
from collections.abc import Generator
from contextlib import ExitStack, closing
from pathlib import Path

from ..analysis.sweep.folder import FILES, PICTURE, SUMMARY, TABLE, WORST_CASE, claimed
from ..analysis.sweep.journal import Journal
from ..analysis.sweep.plan import SweepPlan
from ..analysis.sweep.planning import plan_sweep
from ..analysis.sweep.results import CaseResult
from ..analysis.sweep.table import write_table
from ..errors import InputError
from ..extras import missing_extra
from ..inputs.fields import Number
from ..interrupts import deferred_interrupts
from ..output.folder import check_output_folder, replacing, writing
from ..report.sweep.text import sweep_text
from . import status
from .progress import Progress, bar
from .run import title_of

MAX_WORKERS = 512


def sweep(given: Namespace) -> int:
    workers = _cores() if given.workers is None else given.workers
    Number("", 1, MAX_WORKERS).read(workers, "--workers")
    plan = plan_sweep(given.scenario, given.set, given.vary, given.samples, given.seed)
    check_output_folder(given.out, given.force, names=())
    folder = Path(given.out).expanduser()
    with ExitStack() as stack:
        cluster = None
        if given.scheduler is not None:
            _check_scheduler(given.scheduler)
            from ..analysis.sweep.workers.cluster import connected

            cluster = stack.enter_context(connected(given.scheduler))
        journal = stack.enter_context(claimed(folder, plan, given.force))
        if journal.count:
            print(f"resuming: {journal.count} of {plan.size} cases are done", file=sys.stderr)
        try:
            if (cases := journal.missing()) and cluster:
                _collect(cluster.run(plan, cases), journal, plan, folder)
            elif cases:
                from ..analysis.sweep.workers.local import (
                    run_locally,  # slow, so only once the input has passed
                )

                files = (folder / FILES).absolute()
                _collect(run_locally(plan, cases, files, workers), journal, plan, folder)
        finally:
            with replacing(folder / TABLE) as draft:
                write_table(draft, plan, journal.results())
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
    folder: Path,
) -> None:
    progress = Progress(plan.size, lambda done, total: bar(done, total, "cases"))
    try:
        with deferred_interrupts() as interrupted, closing(arrivals):
            for results in arrivals:
                with writing(folder):
                    for result in results:
                        journal.add(result)
                if results:
                    progress(journal.count)
                if interrupted():
                    break
    finally:
        progress.clear()


def _conclude(title: str, plan: SweepPlan, journal: Journal, folder: Path) -> int:
    from ..analysis.sweep.columns import Columns
    from ..analysis.sweep.summary import summarise, worst_case_text

    columns = Columns(plan, journal.results())
    summary = summarise(plan, columns)
    if worst := summary["worst_case"]:
        with replacing(folder / WORST_CASE) as draft:
            draft.write_text(worst_case_text(plan, worst["case"], folder))
    with replacing(folder / SUMMARY) as draft:
        draft.write_text(json.dumps(summary, indent=2) + "\n")
    print(sweep_text(summary, columns))
    if problem := missing_extra("matplotlib", "the plot"):
        print(problem)
    else:
        from ..report.sweep.plot import plot_sweep

        with replacing(folder / PICTURE) as draft:
            plot_sweep(title, summary, columns, draft)
    print(f"results: {folder}")
    return status.COMPLETED if worst else status.FAILED
