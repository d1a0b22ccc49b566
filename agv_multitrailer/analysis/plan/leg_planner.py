"""Finds the line of one forward leg by the chain, and learns from the drives that judge it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...simulation.log import Log
from ..envelope import Places, faces, on_floor
from ..safety.drives import Drive
from ..safety.faults import Fault
from .drafts import Drafts
from .geometry.gaps import Gaps, gaps_of, least_at_points
from .geometry.spline import SAMPLES
from .refining.refine import Draft, Former, refined
from .refining.trial import Shortage, Trial
from .task import Cap, Task

UNPROVED, PROVED = 0.04, 0.004  # m that a line may seem to lack: before a drive along it, and after
PIN_MISS = 0.01  # m
NEAR, MOST_ALLOWANCE = 0.4, 0.5  # m beyond the clearance
WIDER, STRAIGHT = 0.8, 0.02  # of a failed curve's curvature; 1/m


class Fit(NamedTuple):
    draft: Draft
    former: Former | None
    shortage: Shortage
    is_drivable: bool  # by its curves, and through its pins
    missed: list[complex]  # the pins that it does not pass

    @property
    def rank(self) -> tuple[bool, float]:
        return not self.is_drivable, self.shortage.size


class LegPlanner:
    def __init__(self, task: Task, drafts: Drafts) -> None:
        self._task, self._drafts, self._untried = task, drafts, iter(drafts)
        self.fit: Fit | None = None
        self._tolerance = UNPROVED

    @property
    def places(self) -> Places:
        assert self.fit
        return self.fit.draft.spline.samples

    def settle(self) -> bool:
        """Whether the line in hand, or else the next that it finds, seems to do."""
        if self.fit:
            former = self.fit.former
            wider = former and former._replace(
                is_free=former.is_free | self._drafts.former(1.0).is_free
            )
            self.fit = self._fitted(self.fit.draft, wider)
        while not (self.fit and self.fit.rank <= (False, self._tolerance)):
            if (start := next(self._untried, None)) is None:
                return False
            fit = self._fitted(*start)
            if fit.rank <= (False, UNPROVED):
                self.fit, self._tolerance = fit, UNPROVED
            self.fit = min(filter(None, (self.fit, fit)), key=lambda one: one.rank)
        return True

    def settle_for_less(self) -> None:
        if start := self._drafts.last_resort():
            self.fit = min(filter(None, (self.fit, self._fitted(*start))), key=lambda one: one.rank)

    def _fitted(self, draft: Draft, former: Former | None) -> Fit:
        draft = refined(self._task, draft, former)
        trial = Trial(self._task, draft.spline, with_slopes=False)
        missed = [
            pin.place
            for pin in draft.pins_on_the_way
            if abs(trial.misses(pin)).max() > PIN_MISS
            or abs(draft.spline.samples - pin.place).min() > self._task.spacing / 2
        ]
        is_drivable = not (len(trial.too_tight()) or missed)
        return Fit(draft, former, trial.worst_shortage(), is_drivable, missed)

    def learn_gaps(self, drives: list[Drive]) -> None:
        """Each point of an obstacle gets the allowance by which the chain was wrong about it."""
        assert self.fit
        task, around = self._task, self._task.around
        within = task.wanted + NEAR
        predicted = least_at_points(Trial(task, self.fit.draft.spline, False).gaps(within), around)
        driven = least_at_points(
            [gaps for one in drives for gaps in self._gaps_in(one, within)], around
        )
        is_known = (
            np.isfinite(predicted) & np.isfinite(driven) & (np.minimum(predicted, driven) > 0)
        )
        around.allowances[is_known] = (predicted[is_known] - driven[is_known]).clip(
            -MOST_ALLOWANCE, MOST_ALLOWANCE
        )
        self._tolerance = PROVED

    def _gaps_in(self, drive: Drive, within: float) -> Iterator[Gaps]:
        log = Log(drive.log.rows[drive.is_settled]) if drive.is_settled.any() else drive.log
        for body in drive.engine.stages[0].bodies:
            facings = np.exp(1j * log["yaw"][:, body])
            for shape in faces(log, body, drive.engine.links[body]):
                middles = on_floor(log, body, [complex(shape.x, shape.y)], shape.height)[:, 0]
                yield gaps_of(
                    middles,
                    facings,
                    complex(shape.length, shape.width) / 2,
                    self._task.around,
                    within,
                )

    def mark(self, place: complex) -> None:
        self._drafts.mark(place)

    def widen_curve(self, fault: Fault) -> bool:
        """Caps the curvature where the train was at a fault; false on a straight."""
        draft, log = self.fit.draft if self.fit else self._drafts.as_it_is, fault.drive.log
        if draft is None:
            return False
        place = complex(log["x"][fault.entries[0], 0], log["y"][fault.entries[0], 0])
        reach, spline = self._task.chain.length + 2 * self._task.spacing, draft.spline
        bends = np.where(
            abs(spline.samples[::SAMPLES][: len(spline.points)] - place) < reach,
            abs(spline.curvatures),
            0,
        )
        if (tightest := float(bends.max())) < STRAIGHT:
            return False
        middle = complex(spline.points[bends.argmax()])
        self._task.caps.append(
            Cap(middle, max(reach, min(math.pi / tightest, 3 * reach)), WIDER * tightest)
        )
        self.mark(middle)
        return True
