"""A run's poses and extremes every few centimetres, whatever its trace records.

Reports, envelopes and the safe speed are made from it.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..kernels import entry_point, kernel
from ..kernels.lanes import blocks, lanes
from ..physics.motion import plumb_lean, unit_height, unit_motion
from ..vehicle.model import Model
from ..world.world import World
from .rows import Array, History, RowBuffer, append
from .tables import RunState

SPACING = 0.1  # m that any point of the train moves between entries
SLOWEST = 0.2  # m/s; a slower train gets entries as if it went this fast

# Each column, and how two entries merge; None takes the later one.
RUN_COLUMNS = {
    **dict.fromkeys(("t", "station", "speed_reference")),
    "guide_error": np.maximum,
    "stage": None,
}
BODY_COLUMNS = {
    **dict.fromkeys(("x", "y", "z", "yaw", "lean_x", "lean_y", "speed")),
    **dict.fromkeys(("skid_margin", "capsize_margin", "clearance"), np.minimum),
    "joint_force": np.maximum,
    "joint_angle": None,
}


def log_width(bodies: int) -> int:
    return len(RUN_COLUMNS) + bodies * len(BODY_COLUMNS)


@kernel
def note_extremes(state: RunState) -> None:
    """Keep the least margins and the largest guide error and joint forces since the last entry."""
    log, physics = state.log, state.physics
    log.guide_error = max(log.guide_error, abs(state.progress.guide_error))
    for block in blocks(physics.bodies):
        body, seen = lanes(physics.bodies, block), lanes(state.extremes, block)
        seen.skid_margin = min(seen.skid_margin, body.skid_margin)
        seen.capsize_margin = min(seen.capsize_margin, body.capsize_margin)
        squared = body.joint_force_x * body.joint_force_x + body.joint_force_y * body.joint_force_y
        seen.squared_force = max(seen.squared_force, squared)
    log.has_extremes = True


@entry_point
def log_instant(model: Model, world: World, state: RunState, buffer: RowBuffer) -> None:
    """Add an entry with the poses now and the extremes since the last, and schedule the next."""
    log, physics, reading = state.log, state.physics, state.reading
    append(
        buffer, (reading.time, state.guide.pivot_station, reading.speed_reference, log.guide_error)
    )
    append(buffer, (float(log.stage),))
    log.moved_due = physics.proximity.moved + log.spacing
    log.time_due = reading.time + log.spacing / SLOWEST
    log.has_extremes, log.guide_error, number = False, 0.0, 0
    for index in range(len(physics.bodies)):
        body, clearance = physics.bodies[index], math.inf
        while number < len(model.shapes) and model.shapes[number].body == index:
            shape = physics.shapes[number]
            clearance = min(clearance, shape.least_clearance)
            shape.least_clearance = min(shape.clearance, shape.parked_gap)
            number += 1
        (x, y, speed, _), seen = unit_motion(model, physics, index), state.extremes[index]
        append(
            buffer,
            (x, y, unit_height(model, world, physics, index, x, y), body.yaw),
        )
        append(buffer, plumb_lean(model, body))
        append(
            buffer,
            (
                speed,
                seen.skid_margin,
                seen.capsize_margin,
                clearance,
                math.sqrt(seen.squared_force),
                physics.bodies[max(index - 1, 0)].yaw - body.yaw,
            ),
        )
        seen.skid_margin, seen.capsize_margin, seen.squared_force = 1.0, 1.0, 0.0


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

    def of_bodies(self, bodies: list[int]) -> Log:
        blocks = self.rows[:, len(RUN_COLUMNS) :].reshape(len(self), -1, len(BODY_COLUMNS))
        own = blocks[:, bodies].reshape(len(self), -1)
        return Log(np.hstack([self.rows[:, : len(RUN_COLUMNS)], own]))

    def thinned(self, stride: int) -> Log:
        """Every so many entries, the first and the last among them, with no extreme lost."""
        kept = np.unique([*range(0, len(self), stride), len(self) - 1])
        thin, firsts = Log(self.rows[kept]), np.concatenate([[0], kept[:-1] + 1])
        for name, merge in (RUN_COLUMNS | BODY_COLUMNS).items():
            if merge:
                thin[name][:] = merge.reduceat(self[name], firsts)
        return thin


@dataclass(frozen=True)
class LogHistory:
    """A long run's log is thinned again and again, but its first entries are also kept whole."""

    rows: History
    first: Log | None = None

    def whole(self) -> Log:
        return Log(self.rows.whole())

    def beginning(self) -> Log:
        """As much as there is at the full detail."""
        return self.first or self.whole()

    def plus(self, rows: Array) -> LogHistory:
        return LogHistory(self.rows.plus(rows), self.first)

    def halved(self) -> LogHistory:
        return LogHistory(History(self.whole().thinned(2).rows), self.beginning())
