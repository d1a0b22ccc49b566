"""Keeps each result as it arrives, so that a sweep can go on after any kind of end."""

from __future__ import annotations

import fcntl
import json
import os
import time
import zlib
from array import array
from collections.abc import Iterator
from typing import Any, BinaryIO

from .results import METRICS, CaseResult

SYNC_EVERY = 5.0  # s; what a power cut may cost
FIRST_SHAPE = (8, 15)  # the fields and metrics of release 0.1; later ones follow them


class Journal:
    """A line that identifies the sweep, then a line a case in any order, each with a checksum."""

    def __init__(self, file: BinaryIO, size: int) -> None:
        """`file` is open for appending and reading, and stays locked until it is closed."""
        # Unlike the folder's lock, this one also holds between machines that share a disk.
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        self._file, self._size, self._synced = file, size, time.monotonic()
        self._offsets, self.count = array("q", [0]) * size, 0
        self._whole_size = 0  # bytes up to the end of the last whole line
        file.seek(0)
        self.identity: dict[str, str] | None = _decoded(file.readline())

    def begin(self, identity: dict[str, str]) -> None:
        self._file.truncate(0)
        self._offsets, self.count, self.identity = array("q", [0]) * self._size, 0, identity
        self._append(identity)

    def read(self) -> bool:
        """False if it holds more cases. A damaged line only means that its case runs again."""
        self._file.seek(0)
        offset = len(self._file.readline())
        while (line := self._file.readline()).endswith(b"\n"):
            if result := _result_in(line):
                if result.case >= self._size:
                    return False
                self._note(result.case, offset)
            offset += len(line)
        self._whole_size = offset
        return True

    def resume(self) -> None:
        """After `read`: drop a last line that was cut short, so that results can follow."""
        self._file.truncate(self._whole_size)

    def add(self, result: CaseResult) -> None:
        self._note(result.case, self._append(result))

    def missing(self) -> list[int]:
        return [case for case, offset in enumerate(self._offsets) if not offset]

    def results(self) -> Iterator[CaseResult]:
        """In case order."""
        for offset in filter(None, self._offsets):
            self._file.seek(offset)
            if result := _result_in(self._file.readline()):
                yield result

    def _note(self, case: int, offset: int) -> None:
        if not self._offsets[case]:
            self._offsets[case] = offset
            self.count += 1

    def _append(self, entry: Any) -> int:
        offset, text = self._file.seek(0, os.SEEK_END), json.dumps(entry).encode()
        self._file.write(b"%08x %s\n" % (zlib.crc32(text), text))
        self._file.flush()
        if time.monotonic() > self._synced + SYNC_EVERY:
            os.fsync(self._file.fileno())
            self._synced = time.monotonic()
        return offset


def _result_in(line: bytes) -> CaseResult | None:
    """None for a damaged line, and for one in which another version keeps other things."""
    entry = _decoded(line)
    if not entry or len(entry) not in (FIRST_SHAPE[0], len(CaseResult._fields)):
        return None
    result = CaseResult(*entry)
    if (len(entry), len(result.metrics)) == FIRST_SHAPE:
        return result._replace(metrics=result.metrics + [None] * (len(METRICS) - FIRST_SHAPE[1]))
    return result if len(result.metrics) == len(METRICS) else None


def _decoded(line: bytes) -> Any:
    text = line[9:-1]
    is_whole = text and line == b"%08x %s\n" % (zlib.crc32(text), text)
    return json.loads(text) if is_whole else None
