"""First drafts of a leg's line, from the least change to the most."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ...simulation.rows import Array
from ..envelope import Places
from .geometry.spline import stations_of, through, unit
from .geometry.ways import Ways, narrowest_opening
from .legs import Leg
from .refining.refine import Draft, Former
from .refining.trial import Trial
from .search import Search, Target
from .task import Pin, Task

ANY_HEADING = np.exp(2j * np.pi * np.arange(72) / 72)
BUDGET = 120_000  # nodes that one search expands
SHORTFALLS = (0.1, 0.3)  # m of clearance that a search may lack, for `refined` to win back
THROUGH_AN_OBSTACLE = 0.03  # m from the line


class Freedom(NamedTuple):
    """Whether a leg's end may take another heading."""

    first: bool
    last: bool


class Drafts:
    """With no `leg`, there are only the pins."""

    def __init__(self, task: Task, pins: list[Pin], leg: Leg | None, freedom: Freedom) -> None:
        self._task, self._pins, self._leg, self._freedom = task, pins, leg, freedom
        self.troubles: list[float] = []  # stations of the old line
        self.as_it_is, self._old = None, leg.places if leg else None
        if leg:
            spline = through(leg.places, task.spacing, leg.is_closed)
            self.as_it_is = Draft(spline, pins[0], pins[-1], pins[1:-1])
            self._stations, trial = stations_of(leg.places), Trial(task, spline, False)
            sizes, samples, _ = trial.shortages()
            self.troubles = [
                *spline.stations[
                    np.unique([*samples[sizes > 0.004], *trial.too_tight()]).astype(int)
                ]
            ]

    def __iter__(self) -> Iterator[tuple[Draft, Former | None]]:
        task, leg = self._task, self._leg
        if (
            leg
            and self.as_it_is
            and task.around.exact_distance(leg.places).min() > THROUGH_AN_OBSTACLE
        ):
            yield self.as_it_is, self.former(1.0)
            if not self.former(1.0).is_free.all():
                yield self.as_it_is, self.former(np.inf)
            if turned := self._with_ends_turned(self.as_it_is):
                yield turned, self.former(1.0)
        if not self._is_wide_enough():
            return
        for shortfall in SHORTFALLS:
            least = max(task.required - shortfall, -0.3 * task.chain.half_width)
            for gates in self._choices_of_gates():
                if found := self._searched(gates, least):
                    yield found, self.former(np.inf) if leg else None

    def _with_ends_turned(self, draft: Draft) -> Draft | None:
        """If an end that is near a trouble may take another heading."""
        first, last = np.array(self._freedom) & self.former(1.0).is_free[[0, -1]]
        if not (first or last):
            return None
        return draft._replace(
            first=draft.first._replace(facing=None) if first else draft.first,
            last=draft.last._replace(facing=None) if last else draft.last,
        )

    def last_resort(self) -> tuple[Draft, Former | None] | None:
        """A line that may well fail, to measure by how much."""
        task, leg = self._task, self._leg
        for radius in task.chain.half_width + task.required * np.array([0.7, 0]):
            ways = Ways(task.around, radius, self._old)
            pins = sorted(
                [*self._pins, *(self._gates(2.0) if leg else [])], key=lambda pin: pin.station
            )
            found = [ways.way(a.place, b.place) for a, b in pairwise(pins)]
            if len(parts := [part for part in found if part is not None]) == len(found):
                line = np.concatenate(parts)
                line = np.interp(np.arange(0, stations_of(line)[-1], 0.1), stations_of(line), line)
                line = gaussian_filter1d(line, 5 * task.spacing, mode="nearest")
                arrivals = [int(abs(line - pin.place).argmin()) for pin in self._pins[1:]]
                return self._draft(line, arrivals), None
        return None

    def mark(self, place: complex) -> None:
        """As a trouble, around which the old line may change."""
        if self._leg:
            away = abs(self._leg.places - place)
            self.troubles += [*self._stations[away <= away.min() + 0.1]]

    def former(self, reach: float) -> Former:
        """It may change within so many usual reaches of a trouble."""
        assert self._leg
        return Former(self._leg.places, self._to_trouble() <= reach * self._reach)

    @property
    def _reach(self) -> float:
        return 1.5 * self._task.chain.length + 2 / self._task.easy_curvature + 2.0

    def _to_trouble(self) -> Array:
        assert self._leg
        lap = self._stations[-1] * self._leg.is_closed
        troubles = np.sort([-1e9, 1e9, *(at + n * lap for at in self.troubles for n in (-1, 0, 1))])
        after = np.searchsorted(troubles, self._stations)
        return np.minimum(troubles[after] - self._stations, self._stations - troubles[after - 1])

    def _gates(self, reach: float) -> list[Pin]:
        """Places of the old line that are far from its troubles, which keep its course."""
        assert self._leg
        stations, facings = self._stations, unit(np.gradient(self._leg.places))
        from_pins = abs(stations[:, None] - [pin.station for pin in self._pins]).min(axis=1)
        room, chosen = self._to_trouble(), list[int]()
        for index in np.flatnonzero((room > reach * self._reach) & (from_pins > self._reach / 2)):
            if not chosen or stations[index] > stations[chosen[-1]] + self._reach:
                chosen.append(int(index))
        if self._leg.is_closed and len(chosen) < 2:  # or it would not go round at all
            chosen = [int(np.searchsorted(stations, stations[-1] * n / 3)) for n in (1, 2)]
        return [Pin(self._leg.places[i], facings[i], stations[i]) for i in chosen]

    def _choices_of_gates(self) -> list[list[Pin]]:
        if not self._leg:
            return [[]]
        choices = [self._gates(reach) for reach in (0.5, 1.5, np.inf)]
        return [gates for index, gates in enumerate(choices) if gates not in choices[:index]]

    def _is_wide_enough(self) -> bool:
        around, enough = self._task.around, self._task.half_aisle
        return all(
            narrowest_opening(around, a, b, enough).width == np.inf
            for a, b in self._task.openings(self._pins)
        )

    def _searched(self, gates: list[Pin], least: float) -> Draft | None:
        task, first, last = self._task, self._pins[0], self._pins[-1]
        pins = [*self._pins[1:-1], last._replace(facing=None) if self._freedom.last else last]
        targets = [
            (pin.station, Target(pin.place, 0.55 * task.spacing, pin.facing)) for pin in pins
        ]
        targets += [(gate.station, Target(gate.place, self._reach / 6)) for gate in gates]
        order = sorted(range(len(targets)), key=lambda index: targets[index][0])
        search = Search(task, [targets[index][1] for index in order], least, self._old)
        facings = ANY_HEADING if first.facing is None else np.array([first.facing])
        if (
            self._freedom.first
            and search.room_at(first.place, facings).max() < task.required + task.around.cell
        ):
            facings = ANY_HEADING
        if (found := search.run(first.place, facings, BUDGET)) is None:
            return None
        draft = self._draft(
            found.line, [found.arrivals[order.index(index)] for index in range(len(pins))]
        )
        return draft._replace(first=first._replace(facing=None) if len(facings) > 1 else first)

    def _draft(self, line: Places, arrivals: list[int]) -> Draft:
        task, pins, stations = self._task, self._pins, stations_of(line)
        is_closed = bool(self._leg and self._leg.is_closed)
        fading = (1 - (stations[-1] - stations) / (8 * task.spacing)).clip(0)
        line = line + (pins[-1].place - line[-1]) * fading
        stops = [
            pin._replace(station=stations[at])
            for pin, at in zip(pins[1:-1], arrivals, strict=False)
        ]
        last = pins[-1]._replace(facing=None) if self._freedom.last else pins[-1]
        return Draft(through(line, task.spacing, is_closed), pins[0], last, stops)
