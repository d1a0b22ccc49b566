"""The train as it is now within the fleet, and the values that its parked units keep."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ...scenario.schema.root import Scenario
from ...scenario.tour.makeup import Makeup
from ...vehicle.layout import lay_out
from ...vehicle.links import Link
from ..columns import column_names
from ..log import BODY_COLUMNS, RUN_COLUMNS
from ..readout.unit_state import UnitState
from ..rows import Array
from ..tables import RunSettings

Value = TypeVar("Value")
POSE = ("x", "y", "yaw")


@dataclass(frozen=True, eq=False)
class Consist:
    """The coupled bodies. Kernels count them from the front; all else counts within the fleet."""

    makeup: Makeup
    scenario: Scenario  # of this train alone
    fleet: list[Link]
    turns: tuple[float, ...] = ()  # for each body: whole turns that coupling has added to its yaw

    @cached_property
    def bodies(self) -> list[int]:
        return [0, 1, *(body for name in self.makeup.names for body in bodies_of(self.fleet, name))]

    @cached_property
    def parked(self) -> list[int]:
        return sorted({*range(len(self.fleet))} - {*self.bodies})

    @cached_property
    def links(self) -> list[Link]:
        named = (self.fleet[body] for body in self.bodies)
        return [
            replace(link, name=own.name, unit=own.unit, joint_name=own.joint_name)
            for link, own in zip(lay_out(self.scenario), named, strict=True)
        ]

    @cached_property
    def wheels(self) -> list[int]:
        return self._rows([2 * len(link.axles) for link in self.fleet])

    @cached_property
    def parts(self) -> list[int]:
        return self._rows([len(link.parts) for link in self.fleet])

    def _rows(self, counts: list[int]) -> list[int]:
        firsts = [*accumulate(counts, initial=0)]
        return [row for body in self.bodies for row in range(firsts[body], firsts[body + 1])]


def bodies_of(fleet: list[Link], unit: str) -> list[int]:
    return [body for body, link in enumerate(fleet) if link.unit == unit]


def merged(own: list[Value], places: list[int], kept: list[Value]) -> list[Value]:
    whole = [*kept]
    for place, value in zip(places, own, strict=False):
        whole[place] = value
    return whole


class DrawIn(NamedTuple):
    """A coupling pulls the last centimetres: each of these bodies' x, y and yaw change evenly."""

    begins: float
    ends: float
    moves: dict[int, tuple[float, float, float]]

    def share(self, time: Any) -> Any:
        return np.clip((time - self.begins) / (self.ends - self.begins), 0, 1)


class LastSeen(NamedTuple):
    """Of the whole fleet, when the train last changed."""

    units: list[UnitState]
    wheel_loads: list[float]
    wheel_angles: list[float]
    part_masses: list[float]
    trace: Array
    log: Array
    draw_in: DrawIn | None = None

    def units_at(self, time: float) -> list[UnitState]:
        units = [*self.units]
        for body, move in self.draw_in.moves.items() if self.draw_in else ():
            unit, (x, y, yaw) = units[body], float(self.draw_in.share(time)) * np.array(move)  # type: ignore[union-attr]
            units[body] = replace(
                unit, x=unit.x + float(x), y=unit.y + float(y), yaw=unit.yaw + float(yaw)
            )
        return units


class Columns:
    """Widens the rows that kernels write for the train to those of the fleet."""

    def __init__(self, consist: Consist, settings: RunSettings) -> None:
        self._consist, self.names = consist, column_names(consist.fleet, settings)
        places = {name: index for index, name in enumerate(self.names)}
        self.own = [places[name] for name in column_names(consist.links, settings)]
        self._trace_poses = [[places[f"{link.name}.{n}"] for n in POSE] for link in consist.fleet]
        cells = len(RUN_COLUMNS) + np.arange(len(consist.fleet) * len(BODY_COLUMNS))
        blocks = cells.reshape(len(consist.fleet), -1)
        self._own_log = [*range(len(RUN_COLUMNS)), *blocks[consist.bodies].ravel()]
        self._log_poses = blocks[:, [[*BODY_COLUMNS].index(name) for name in POSE]].tolist()

    def trace(self, rows: Array, seen: LastSeen | None) -> Array:
        return self._widened(rows, seen, seen.trace, self.own, self._trace_poses) if seen else rows

    def log(self, rows: Array, seen: LastSeen | None) -> Array:
        return self._widened(rows, seen, seen.log, self._own_log, self._log_poses) if seen else rows

    def _widened(
        self, rows: Array, seen: LastSeen, kept: Array, own: list[int], poses: list[list[int]]
    ) -> Array:
        whole = np.tile(kept, (len(rows), 1))
        whole[:, own] = rows
        for body, turns in zip(self._consist.bodies, self._consist.turns, strict=False):
            whole[:, poses[body][2]] -= turns
        if draw_in := seen.draw_in:
            for body, move in draw_in.moves.items():
                whole[:, poses[body]] += draw_in.share(rows[:, :1]) * move
        return whole
