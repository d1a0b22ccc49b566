"""Lets one writer at a time into a folder."""

from __future__ import annotations

import fcntl
import os
import threading
import weakref
from contextlib import suppress
from pathlib import Path

LENT = "AGV_FOLDER_LOCKED_BY_PARENT"

_locks: weakref.WeakSet[FolderLock] = weakref.WeakSet()
_changing = threading.Lock()


class FolderLock:
    """Raises BlockingIOError if the folder is taken. Garbage collection releases it too.

    It locks the directory itself, which filelock cannot: there is no lock file for users to
    see, and the lock ends with its process.
    """

    def __init__(self, folder: Path) -> None:
        self._thread, descriptor = threading.current_thread(), os.open(folder, os.O_RDONLY)
        self._identity = _identity(descriptor)
        self.release = weakref.finalize(self, _release, descriptor, os.getpid())
        self.release.atexit = False  # a program's own exit handler may still finish its run
        try:
            if os.environ.get(LENT) != self._identity:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.release()
            raise
        except OSError:
            pass  # a file system that has no locks can still take results
        with _changing:
            _locks.add(self)

    def holds(self, folder: Path) -> bool:
        """Not once it is released, or the folder has been moved or removed."""
        return self.release.alive and _identity(folder) == self._identity

    def lent(self) -> dict[str, str]:
        """The environment in which a child process may write while we hold the lock."""
        return {LENT: self._identity}


def held_by_this_thread(folder: Path) -> FolderLock | None:
    with _changing:
        own = [lock for lock in _locks if lock._thread is threading.current_thread()]
    return next((lock for lock in own if lock.holds(folder)), None)


def _identity(folder: Path | int) -> str:
    try:
        status = os.stat(folder)
    except OSError:
        return ""
    return f"{status.st_dev}:{status.st_ino}"


def _release(descriptor: int, owner: int) -> None:
    # A forked child shares the lock: closing alone would not end it, and a child must not unlock.
    if os.getpid() == owner:
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_UN)
    os.close(descriptor)


def _leave_to_parent() -> None:
    """Or a child that outlives a killed parent would keep its locks."""
    _changing.release()
    for lock in _locks:
        lock.release()


os.register_at_fork(
    before=_changing.acquire, after_in_parent=_changing.release, after_in_child=_leave_to_parent
)
