"""The memory of a table whose rows are worked on side by side: see `lanes`.

LANES rows make a group, in which each field's values follow each other. Where rows belong to a
`body`, a group has the last row of each of LANES bodies, the group before it the rows before, and
so on: rear wheels are most often of one kind. Such a table is preceded by each row's place and each
block's first group, in words, backward.
"""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .backend import LANES

WORD = 8  # bytes
LINE = WORD * LANES
OWNER = "body"


class InLanes:
    """The base of such rows. A lane with no row holds anything, and its `exists` is false."""


@functools.lru_cache(64)
def layout(owners: tuple[int, ...], fields: int) -> tuple[list[int], list[int]]:
    """Each row's place in words; and the number of each block's first group, times LANES."""
    bodies = np.array(owners)
    from_last = np.searchsorted(bodies, bodies, side="right") - np.arange(len(bodies))
    groups = np.zeros(bodies[-1] // LANES + 1, int)
    np.maximum.at(groups, bodies // LANES, from_last)
    firsts = np.cumsum([0, *groups])
    places = (firsts[bodies // LANES + 1] - from_last) * fields * LANES + bodies % LANES
    return places.tolist(), (LANES * firsts).tolist()


def owners_in(array: NDArray[Any]) -> tuple[int, ...]:
    names = array.dtype.names or ()
    return tuple(array[OWNER].tolist() if OWNER in names else range(len(array)))


class LaneTable(Sequence[Any]):
    """Python reads and writes its rows one by one, as `structure`s."""

    def __init__(self, structure: Any, places: list[int], head: int, size: int) -> None:
        """`size` bytes are in use, and the rows begin after `head` of them."""
        self._structure, self._places, self._head, self.size = structure, places, head, size
        self._memory = _bytes_type(size + 2 * LINE)()
        self._first = head + -(ctypes.addressof(self._memory) + head) % LINE
        self.address = ctypes.addressof(self._memory) + self._first
        self._rows: list[Any] = [None] * len(places)

    @classmethod
    def of(cls, structure: Any, array: NDArray[Any]) -> LaneTable:
        fields = len(array.dtype.names or ())
        places, firsts = layout(owners_in(array), fields)
        head = [*reversed([*places, *firsts])]
        size = WORD * (len(head) + firsts[-1] * fields)
        table = cls(structure, places, WORD * len(head), size)
        table._words()[: len(head)] = head
        values = array.astype(_in_words(array.dtype)).view(np.int64)
        table._words()[table._cells(fields)] = values
        return table

    @property
    def size_of_rows(self) -> int:
        return self.size - self._head

    def as_array(self, dtype: np.dtype[Any]) -> NDArray[Any]:
        return (
            self._words()[self._cells(len(dtype.names or ()))].view(_in_words(dtype)).astype(dtype)
        )

    def copy(self) -> LaneTable:
        twin = LaneTable(self._structure, self._places, self._head, self.size)
        ctypes.memmove(twin.address - self._head, self.address - self._head, self.size)
        return twin

    def _words(self) -> NDArray[np.int64]:
        return np.frombuffer(self._memory, np.int64, self.size // WORD, self._first - self._head)

    def _cells(self, fields: int) -> NDArray[np.intp]:
        return np.add.outer(self._places, LANES * np.arange(fields) + self._head // WORD).ravel()

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[one] for one in range(len(self))[index]]
        if (row := self._rows[index]) is None:
            place = self._first + WORD * self._places[index]
            row = self._rows[index] = self._structure.from_buffer(self._memory, place)
        return row


class PlainLaneTable(list[Any]):
    """For plain Python, which has one lane."""

    firsts: list[int]


@functools.cache
def _bytes_type(size: int) -> Any:
    return ctypes.c_char * size


@functools.cache
def _in_words(dtype: Any) -> np.dtype[Any]:
    return np.dtype([(name, "f8" if dtype[name] == np.float64 else "i8") for name in dtype.names])
