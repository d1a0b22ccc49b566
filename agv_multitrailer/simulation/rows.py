"""Rows of numbers on their way from a kernel to a trace or a log."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kernels import Numbers, Tables, as_array, kernel, numbers, row

Array = NDArray[np.float64]
BUFFER_CELLS = 40_000


class Cursor:
    width: int
    used: int  # cells
    limit: int  # at which the loop hands over to Python


@dataclass(frozen=True)
class RowBuffer(Tables):
    cursor: Cursor
    cells: Numbers

    def take(self) -> Array:
        """Its rows, which it then no longer holds."""
        used, self.cursor.used = self.cursor.used, 0
        return as_array(self.cells)[:used].reshape(-1, self.cursor.width).copy()

    def limit_to(self, rows: float) -> None:
        self.cursor.limit = int(min(len(self.cells), rows * self.cursor.width))


def build_buffer(width: int, rows: int = 0) -> RowBuffer:
    size = width * (rows or max(8, BUFFER_CELLS // width))
    return RowBuffer(row(Cursor, {"width": width, "limit": size}), numbers(size))


@kernel
def append(buffer: RowBuffer, values: tuple[float, ...]) -> None:
    """Add cells to the row that is being written."""
    for value in values:
        buffer.cells[buffer.cursor.used] = value
        buffer.cursor.used += 1


@kernel
def is_full(buffer: RowBuffer) -> bool:
    """Whether Python must take its rows before another is written."""
    return buffer.cursor.used >= buffer.cursor.limit


@dataclass(frozen=True, eq=False)
class History:
    """Rows that never change, so that snapshots share them: a linked list, newest first."""

    newest: Array
    earlier: History | None = None
    count: int = 0  # of the rows in `earlier`

    def __len__(self) -> int:
        return self.count + len(self.newest)

    def plus(self, rows: Array) -> History:
        return History(rows, self, len(self)) if len(rows) else self

    def whole(self) -> Array:
        chunks, link = [self.newest], self.earlier
        while link is not None:
            chunks.append(link.newest)
            link = link.earlier
        return np.concatenate(chunks[::-1])

    def __reduce__(self) -> tuple[Any, ...]:
        return History, (self.whole(),)  # link by link, pickle would run out of stack
