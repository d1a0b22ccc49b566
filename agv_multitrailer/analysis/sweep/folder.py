"""A sweep's output folder: what it holds, and whether this sweep may use it."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ...errors import InputError
from ...output.folder import writing
from .identity import identity_of
from .journal import Journal
from .plan import SweepPlan

TABLE, SUMMARY, PICTURE = "sweep.csv", "sweep.json", "sweep.png"
WORST_CASE, FILES, JOURNAL = "worst_case.yaml", "sweep_files", "sweep.journal"
RESULTS = (TABLE, SUMMARY, PICTURE, WORST_CASE)
CURE = "choose another folder, or replace it with --force"


@contextmanager
def claimed(folder: Path, plan: SweepPlan, force: bool) -> Iterator[Journal]:
    """The folder's journal, with what an earlier start of this same sweep has left in it."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        file = (folder / JOURNAL).open("a+b")
    try:
        with writing(folder):
            journal = Journal(file, plan.size)
            _prepare(folder, journal, plan, force)
            plan.files.unpack(folder / FILES)
        yield journal
    finally:
        with suppress(OSError):  # a full disk has been reported already
            file.close()


def _prepare(folder: Path, journal: Journal, plan: SweepPlan, force: bool) -> None:
    identity = identity_of(plan)
    if journal.identity == identity and journal.resume():
        # The command that began with --force must resume like any other.
        if journal.count < plan.size:
            for name in RESULTS:  # those of fewer samples
                (folder / name).unlink(missing_ok=True)
        if not force or journal.count < plan.size:
            return
    elif (earlier := journal.identity) and not force:
        part = next((name for name in identity if earlier.get(name) != identity[name]), "--samples")
        raise InputError(f"{folder} holds another sweep ({part} differs); {CURE}")
    elif not force:
        for name in (*RESULTS, FILES):
            if (folder / name).exists():
                raise InputError(f"{folder} holds an earlier result ({name}); {CURE}")
    for name in RESULTS:
        (folder / name).unlink(missing_ok=True)
    if (folder / FILES).exists():
        shutil.rmtree(folder / FILES)
    journal.begin(identity)
