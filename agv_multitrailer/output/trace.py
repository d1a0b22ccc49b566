"""Where a run's trace and summary go: to a folder, or to memory."""

from __future__ import annotations

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .folder import RUN_FILES, SUMMARY, TRACE, check_output_folder, replacing, writing

try:
    import orjson
except ImportError:
    orjson = None  # type: ignore[assignment]

Rows = NDArray[np.float64]


class FolderOutput:
    """Streams the trace, so that a long run needs no more memory than a short one."""

    def __init__(self, folder: str | os.PathLike[str], names: list[str], force: bool) -> None:
        self._folder = Path(os.path.expanduser(folder)).absolute()
        check_output_folder(folder, force)
        with writing(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
            for name in RUN_FILES[1:]:  # old ones must never describe the new trace
                (self._folder / name).unlink(missing_ok=True)
            self._file = (self._folder / TRACE).open("wb" if force else "xb")
        # The disk takes one batch of rows while the next is being simulated.
        self._writer = ThreadPoolExecutor(1)
        self._pending = self._writer.submit(self._write, ",".join(names).encode() + b"\n")

    def add(self, rows: Rows) -> None:
        lines = _csv_lines(rows)
        self._pending.result()
        self._pending = self._writer.submit(self._write, lines)

    def _write(self, lines: bytes) -> None:
        with writing(self._folder):
            self._file.write(lines)
            self._file.flush()

    def close(self, summary: dict[str, Any]) -> None:
        self._writer.shutdown()
        self._pending.result()
        with writing(self._folder):
            self._file.close()
        write_summary(self._folder, summary)

    def read(self) -> Rows:
        return np.loadtxt(self._folder / TRACE, delimiter=",", skiprows=1, ndmin=2)


def write_summary(folder: Path, summary: dict[str, Any]) -> None:
    with replacing(folder / SUMMARY) as draft:
        draft.write_text(json.dumps(summary, indent=2, allow_nan=False) + "\n")


def _csv_lines(rows: Rows) -> bytes:
    if orjson is None:
        lines = [",".join(map(repr, row)).encode() for row in rows.tolist()]
    else:  # a JSON list is a CSV line in brackets, and orjson writes it ten times faster
        lines = [orjson.dumps(row, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] for row in rows]
    return b"\n".join([*lines, b""])
