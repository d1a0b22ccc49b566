"""A run's poses and extremes every few centimetres, whatever its trace records.

Reports, envelopes and the safe speed are made from it.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..kernels import kernel, table
from ..physics.collision import Surroundings
from ..physics.motion import unit_height, unit_motion
from ..physics.state import State
from ..sensors.reading import ReadingRow
from ..vehicle.model import Model

Array = NDArray[np.float64]

SPACING = 0.1  # m that any point of the train moves between entries
SLOWEST = 0.2  # m/s; a slower train gets entries as if it went this fast
BUFFER_CELLS = 40_000
# Each column, and how two entries merge; None takes the later one.
RUN_COLUMNS = {"t": None, "station": None, "speed_reference": None, "guide_error": np.maximum}
BODY_COLUMNS = {
    **dict.fromkeys(("x", "y", "z", "yaw", "speed")),
    **dict.fromkeys(("skid_margin", "capsize_margin", "clearance"), np.minimum),
    "joint_force": np.maximum,
}


class Pen:
    spacing: float
    moved_due: float
    time_due: float
    rows_used: int
    has_extremes: bool  # of at least one step
    guide_error: float  # the largest since the last entry


class Extremes:
    """Of a body, since the last entry."""

    skid_margin: float
    capsize_margin: float
    squared_force: float


class Logbook(NamedTuple):
    pen: Sequence[Pen]  # one row
    extremes: Sequence[Extremes]
    rows: Array


def build_logbook(bodies: int) -> Logbook:
    width = len(RUN_COLUMNS) + bodies * len(BODY_COLUMNS)
    return Logbook(
        table(Pen, [{"spacing": SPACING}]),
        table(Extremes, [{"skid_margin": 1.0, "capsize_margin": 1.0}] * bodies),
        np.zeros((max(8, BUFFER_CELLS // width), width)),
    )


@kernel
def note_extremes(book: Logbook, state: State, guide_error: float) -> None:
    book.pen[0].guide_error = max(book.pen[0].guide_error, abs(guide_error))
    if state.train[0].is_unchanged and book.pen[0].has_extremes:
        return
    for index in range(len(state.bodies)):
        body, seen = state.bodies[index], book.extremes[index]
        seen.skid_margin = min(seen.skid_margin, body.skid_margin)
        seen.capsize_margin = min(seen.capsize_margin, body.capsize_margin)
        squared = body.joint_force_x * body.joint_force_x + body.joint_force_y * body.joint_force_y
        seen.squared_force = max(seen.squared_force, squared)
    book.pen[0].has_extremes = True


@kernel
def make_entry(
    book: Logbook,
    model: Model,
    state: State,
    world: Surroundings,
    reading: ReadingRow,
    station: float,
) -> None:
    pen, rows, row = book.pen[0], book.rows, book.pen[0].rows_used
    pen.rows_used, pen.has_extremes = row + 1, False
    pen.moved_due = world.sweep[0].moved + pen.spacing
    pen.time_due = reading.time + pen.spacing / SLOWEST
    for cell, value in enumerate((reading.time, station, reading.speed_reference, pen.guide_error)):
        rows[row, cell] = value
    pen.guide_error, cell, number = 0.0, 4, 0
    for index in range(len(state.bodies)):
        clearance = math.inf
        while number < len(world.shapes) and world.shapes[number].body == index:
            shape = world.shapes[number]
            clearance = min(clearance, shape.least_clearance)
            shape.least_clearance = shape.clearance
            number += 1
        (x, y, speed, _), seen = unit_motion(model, state, index), book.extremes[index]
        z = unit_height(model, state, index, x, y)
        yaw, force = state.bodies[index].yaw, math.sqrt(seen.squared_force)
        for value in (x, y, z, yaw, speed, seen.skid_margin, seen.capsize_margin, clearance, force):
            rows[row, cell] = value
            cell += 1
        seen.skid_margin, seen.capsize_margin, seen.squared_force = 1.0, 1.0, 0.0


@dataclass(frozen=True)
class Event:
    """The moment `t`, in s, at which a `kind` of trouble began on a `unit`."""

    t: float
    kind: str
    unit: str


@dataclass(frozen=True, eq=False)
class Log:
    """`log["t"]` has a value an entry, and `log["x"]` a row an entry with a column a body."""

    rows: Array

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> Array:
        if name in RUN_COLUMNS:
            return self.rows[:, [*RUN_COLUMNS].index(name)]
        return self.rows[:, len(RUN_COLUMNS) + [*BODY_COLUMNS].index(name) :: len(BODY_COLUMNS)]

    def thinned(self, stride: int) -> Log:
        """Every so many entries, the first and the last among them, with no extreme lost."""
        kept = np.unique([*range(0, len(self), stride), len(self) - 1])
        thin, firsts = Log(self.rows[kept]), np.concatenate([[0], kept[:-1] + 1])
        for name, merge in (RUN_COLUMNS | BODY_COLUMNS).items():
            if merge:
                thin[name][:] = merge.reduceat(self[name], firsts)
        return thin


class LogKeeper:
    """Collects the entries. Beyond `most_cells` it thins them, but keeps the first ones whole."""

    def __init__(self, book: Logbook, most_cells: float) -> None:
        self._book, self._most_rows = book, max(200, most_cells / book.rows.shape[1])
        self._chunks: list[Array] = []
        self._beginning: Log | None = None

    def collect(self) -> None:
        pen = self._book.pen[0]
        self._chunks.append(self._book.rows[: pen.rows_used].copy())
        pen.rows_used = 0
        if sum(map(len, self._chunks)) > self._most_rows:
            self._beginning = self.beginning()
            self._chunks = [self.whole().thinned(2).rows]
            pen.spacing *= 2

    def whole(self) -> Log:
        self._chunks = [np.concatenate(self._chunks)]
        return Log(self._chunks[0])

    def beginning(self) -> Log:
        """As much as there is at the full detail."""
        return self._beginning or self.whole()
