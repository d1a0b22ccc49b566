"""Writes a run's trace and summary to a folder."""

from __future__ import annotations

import weakref
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .folder import Folder
from .names import SUMMARY, TRACE
from .table import csv_lines

try:
    import orjson
except ImportError:
    orjson = None  # type: ignore[assignment]

Rows = NDArray[np.float64]


class FolderOutput:
    """Streams the trace, so that a long run needs no more memory than a short one."""

    def __init__(self, folder: Folder, names: list[str]) -> None:
        self._folder = folder
        folder.clear()
        folder.write(TRACE, csv_lines([names]))
        with folder.writing():
            self._file = (folder.path / TRACE).open("ab", buffering=0)
        weakref.finalize(self, self._file.close).atexit = False
        # The disk takes one batch of rows while the next is being simulated.
        self._writer = ThreadPoolExecutor(1)
        self._pending = self._writer.submit(lambda: None)

    def add(self, rows: Rows) -> None:
        self._folder.check_held()
        lines = _csv_bytes(rows)
        self._pending.result()
        self._pending = self._writer.submit(self._write, lines)

    def _write(self, lines: bytes) -> None:
        start, done = self._file.tell(), 0
        with self._folder.writing():
            try:
                while done < len(lines):
                    done += self._file.write(memoryview(lines)[done:])
            except OSError:
                self._file.truncate(start + lines.rfind(b"\n", 0, done) + 1)  # to a whole row
                raise

    def close(self, summary: dict[str, Any]) -> None:
        self._writer.shutdown()
        self._pending.result()
        with self._folder.writing():
            self._file.close()
        self._folder.write_json(SUMMARY, summary)

    def read(self) -> Rows:
        return np.loadtxt(self._folder.path / TRACE, delimiter=",", skiprows=1, ndmin=2)


def _csv_bytes(rows: Rows) -> bytes:
    if orjson is None:
        return "".join(csv_lines(rows.tolist())).encode()
    # A JSON list is a CSV line in brackets, and orjson writes it 15 times as fast as csv_lines.
    lines = [orjson.dumps(row, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] for row in rows]
    return b"\n".join([*lines, b""])
