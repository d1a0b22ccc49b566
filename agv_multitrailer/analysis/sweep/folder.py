"""A sweep's output folder: what it holds, and whether this sweep may use it."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count, permutations, takewhile
from pathlib import Path

from ...errors import InputError
from ...output.folder import Folder
from ...output.names import JOURNAL, SWEEP_FILES, SWEEP_PLOT, SWEEP_SUMMARY, SWEEP_TABLE, WORST_CASE
from ...scenario.map_file import read_map_file
from .identity import VERSION, identity_of
from .journal import Journal
from .plan import SweepPlan

RESULTS = (SWEEP_TABLE, SWEEP_SUMMARY, SWEEP_PLOT, WORST_CASE)
CURE = "choose another folder, or replace it with --force"

logger = logging.getLogger(__name__)


@contextmanager
def claimed(
    out: str, force: bool, source: str, plan: SweepPlan
) -> Iterator[tuple[Folder, Journal]]:
    """With what an earlier start of this same sweep has left in the journal."""
    # Whether earlier results need --force depends on the journal.
    with Folder(out, True, (*RESULTS, JOURNAL), inputs=[source, *plan.files.originals]) as folder:
        with folder.writing():
            file = (folder.path / JOURNAL).open("a+b")
        try:
            with folder.writing():
                journal = Journal(file, plan.size)
                _prepare(folder, journal, plan, force)
            yield folder, journal
        finally:
            with suppress(OSError):  # a full disk has been reported already
                file.close()
            with suppress(OSError):
                if not (folder.path / JOURNAL).stat().st_size:
                    folder.clear([JOURNAL])


def _prepare(folder: Folder, journal: Journal, plan: SweepPlan, force: bool) -> None:
    identity, results = identity_of(plan), folder.earlier(RESULTS)
    is_same = journal.identity == identity and journal.read()
    if not (is_same or force):
        if journal.identity:
            _require_finished_by_another_version(folder, journal, identity, plan.size)
        elif results:
            raise InputError(f"{folder.shown} holds an earlier result ({results[0]}); {CURE}")
    old = [*_copies_in(folder.path)] if journal.identity or results else []
    new = {f"{SWEEP_FILES}/{place}": content for place, content in plan.files.contents.items()}
    changed = [name for name in new if not _holds(folder.path / name, new[name])]
    folder.adopt(old)
    folder.check_free(changed)
    # The command that began with --force must resume like any other.
    if is_same and journal.count < plan.size:
        journal.resume()
    elif force or not journal.identity:
        journal.begin(identity)
    if journal.count < plan.size:
        folder.clear(RESULTS)
    folder.clear(name for name in old if name not in new)
    for name in changed:
        folder.write(name, new[name])
    for name in old:
        with suppress(OSError):  # it stops at the first folder that is not empty
            os.removedirs((folder.path / name).parent)


def _require_finished_by_another_version(
    folder: Folder, journal: Journal, identity: dict[str, str], size: int
) -> None:
    """Such a sweep can be reported again. Its journal keeps that version, so none adds to it."""
    earlier = journal.identity or {}
    differing = [part for part in identity if earlier.get(part, "") != identity[part]]
    if differing != [VERSION] or not journal.read():
        part = next((part for part in differing if part != VERSION), "--samples")
        raise InputError(f"{folder.shown} holds another sweep ({part} differs); {CURE}")
    if journal.count < size:
        raise InputError(
            f"{folder.shown} holds {journal.count} of {size} cases from another version of the "
            "simulator, and results of two versions are not mixed; finish it with that version, "
            f"{CURE}"
        )
    logger.warning(
        "the results in %s are from another version of the simulator, and are only reported "
        "again; --force runs them anew with this version",
        folder.shown,
    )


def _holds(file: Path, content: bytes) -> bool:
    return file.is_file() and file.read_bytes() == content


def _copies_in(folder: Path) -> Iterator[str]:
    """Each numbered folder got one file, or a map with its image. Any more are the user's."""
    for place in takewhile(Path.is_dir, (folder / SWEEP_FILES / str(n) for n in count(1))):
        files = [*place.iterdir()]
        copies = files if len(files) == 1 else []
        for pair in permutations(files) if len(files) == 2 else ():
            with suppress(InputError):
                copies = [*pair] if read_map_file(pair[0]).image == pair[1] else copies
        if not any(path.is_symlink() for path in (place.parent, place, *files)):
            yield from (str(file.relative_to(folder)) for file in copies if file.is_file())
