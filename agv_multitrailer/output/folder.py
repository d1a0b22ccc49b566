"""The folder that takes a command's results. Everything that we write goes through it."""

from __future__ import annotations

import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count, takewhile
from pathlib import Path
from typing import Any

from ..errors import InputError
from .lock import FolderLock, held_by_this_thread
from .names import BAG_DRAFT, BAG_FILES, JOURNAL, RUN_FILES, SUMMARY, SWEEP_SUMMARY, TRACE, is_ours

PathName = str | os.PathLike[str]

DRAFT = ".{}.agv-draft"


class OutputError(InputError):
    """The results cannot be written, as on a full disk."""


class Folder:
    """Locked until `close`. It removes and replaces only what we wrote, and never an input.

    `writes` are the names that must be free, or hold an earlier result; `outdates` are further
    results that must not stay beside the new ones. Nothing is removed before `clear`.
    """

    def __init__(
        self,
        out: PathName,
        force: bool,
        writes: Sequence[str],
        outdates: Sequence[str] = (),
        inputs: Iterable[PathName] = (),
    ) -> None:
        if not os.fspath(out):
            raise InputError("the output folder's name is empty; name one")
        self.shown = Path(os.path.expanduser(out))  # for messages
        self.path = self.shown.absolute()
        self._names, self._adopted = [*dict.fromkeys([*writes, *outdates])], set[str]()
        self._inputs = [Path(os.path.expanduser(file)).absolute() for file in inputs]
        with self.writing():
            # A run may repeat its own summary, which then stays until the new one replaces it.
            self._keeps_summary = self._is_input(SUMMARY)
            self._new = [*takewhile(lambda p: not p.exists(), (self.path, *self.path.parents))]
            if not (existing := (self.path, *self.path.parents)[len(self._new)]).is_dir():
                raise InputError(f"{existing} is a file; the results need a folder")
            self.path.mkdir(parents=True, exist_ok=True)
            if abandoned := held_by_this_thread(self.path):  # as when a notebook's cell runs again
                self._check(writes, force)
                abandoned.release()
            self.lock = FolderLock(self.path)
            try:
                self._check(writes, force)
                for draft in self.path.glob(DRAFT.format("*")):  # of a killed command
                    draft.unlink()
            except BaseException:
                self.close()
                raise

    def __enter__(self) -> Folder:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """A folder that we made and left empty goes too."""
        with suppress(OSError):
            for folder in self._new if self.lock.holds(self.path) else ():
                folder.rmdir()
        self.lock.release()

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except BlockingIOError:
            is_sweep = (self.path / JOURNAL).exists() and not (self.path / SWEEP_SUMMARY).exists()
            raise InputError(
                f"another {'sweep' if is_sweep else 'command or simulation'} is running in "
                f"{self.shown}; wait for it, or choose another folder"
            ) from None
        except OSError as error:
            reason = error.strerror or error
            raise OutputError(f"{self.shown}: cannot write the results there: {reason}") from None

    def check_held(self) -> None:
        if not self.lock.holds(self.path):
            raise OutputError(
                f"this run can no longer write to {self.shown}: a later run has replaced it, "
                "or the folder is gone"
            )

    def adopt(self, names: Iterable[str]) -> None:
        """Count these as ours, although their contents do not show it."""
        self._adopted.update(names)

    def keep(self, names: Iterable[str]) -> None:
        """These results are inputs from now on, so `clear` leaves them."""
        self._inputs += [self.path / name for name in names]

    def earlier(self, names: Iterable[str] | None = None) -> list[str]:
        """Those that are there and may be removed; by default of `writes` and `outdates`."""
        return [
            name
            for name in (self._names if names is None else names)
            if (name in self._adopted or is_ours(self.path / name))
            and (name == SUMMARY or not self._is_input(name))
        ]

    def check_free(self, names: Iterable[str]) -> None:
        for name in names:
            if os.path.lexists(self.path / name) and not self.earlier([name]):
                what = "an input" if self._is_input(name) else "not one of our results"
                raise OutputError(
                    f"{self.shown / name} is {what}, and a result needs its name; "
                    "move it, or choose another folder"
                )

    def clear(self, names: Iterable[str] | None = None) -> None:
        """Remove earlier results, which must never seem to describe the new ones."""
        self.check_held()
        with self.writing():
            for name in self.earlier(names):
                if not (name == SUMMARY and self._keeps_summary):
                    (self.path / name).unlink(missing_ok=True)

    def write(self, name: str, content: bytes | str | Iterable[str]) -> Path:
        """All of it or nothing, also if we are killed. Gives the file's name for messages."""
        self.check_held()
        file, draft = self.path / name, self.path / DRAFT.format(Path(name).name[:50])
        with self.writing():
            try:
                with draft.open("wb") as stream:
                    parts = [content] if isinstance(content, bytes | str) else content
                    stream.writelines(map(_encoded, parts))
                self.check_free([name])  # the user may have saved one meanwhile
                file.parent.mkdir(parents=True, exist_ok=True)
                draft.replace(file)
            finally:
                draft.unlink(missing_ok=True)
        self._keeps_summary &= name != SUMMARY
        return self.shown / name

    def write_json(self, name: str, data: Any) -> Path:
        return self.write(name, json.dumps(data, indent=2, allow_nan=name != SUMMARY) + "\n")

    @contextmanager
    def bag_draft(self) -> Iterator[Path]:
        """A bag's writer insists on making a folder of its own. Its files then move up."""
        draft = self.path / BAG_DRAFT
        with self.writing():
            try:
                yield draft
            except OSError:
                shutil.rmtree(draft, ignore_errors=True)
                raise
            finally:
                if draft.exists():
                    self.check_free(BAG_FILES)
                    for file in [*draft.iterdir()]:
                        file.replace(self.path / file.name)
                    draft.rmdir()

    def set_aside(self) -> Path:
        """Move the results to a new subfolder, to make room for the next run's."""
        self.check_held()
        names = (f"before_reset_{number}" for number in count(1))
        aside = next(name for name in names if not os.path.lexists(self.path / name))
        with self.writing():
            (self.path / aside).mkdir()
            for name in self.earlier():
                (self.path / name).rename(self.path / aside / name)
        return self.shown / aside

    def _check(self, writes: Sequence[str], force: bool) -> None:
        self.check_free(writes)
        if not force and (earlier := self.earlier()):
            raise InputError(
                f"{self.shown} holds an earlier result ({earlier[0]}); choose another folder, "
                "or replace it with --force (in ROS force:=true, in Python force=True)"
            )

    def _is_input(self, name: str) -> bool:
        file = self.path / name
        return file.exists() and any(os.path.exists(i) and file.samefile(i) for i in self._inputs)


def run_folder(out: PathName, force: bool, inputs: Iterable[PathName], *more: str) -> Folder:
    """For a trace and a summary, and `more` of a run's files."""
    return Folder(out, force, (TRACE, SUMMARY, *more), RUN_FILES, inputs)


def new_folder(command: str) -> str:
    """A name under runs/ that is not taken."""
    stem = time.strftime(f"runs/{command}-%Y%m%d-%H%M%S")
    names = (stem + (f"-{number}" if number else "") for number in count())
    return next(name for name in names if not os.path.exists(name))


def _encoded(part: bytes | str) -> bytes:
    return part if isinstance(part, bytes) else part.encode("utf-8", "backslashreplace")
