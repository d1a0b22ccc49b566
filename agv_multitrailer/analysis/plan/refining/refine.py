"""Moves a line sideways until the whole train clears: sequential linear programming.

All costs are sums of sizes, so most of them end at exactly 0: the curvature stays constant between
a few transitions, and a line that is mended stays where it was wherever it can.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from ....simulation.rows import Array
from ...envelope import Places, xy
from ..geometry.spline import SAMPLES, Spline, through, unit
from ..task import Pin, Task
from .penalties import Penalty, best_step
from .trial import Trial

MOST_ROUNDS, SETTLED, LEAST_TRUST = 30, 0.002, 0.002  # a share of the cost, and m
FINE_TRUST = 0.03  # m; smaller steps are only taken if a few of them would win the clearance
# Costs. A square metre between the new line and the old costs 1.
LACKING, WANTING, MISSING, FOLDING, SHARP = 2000.0, 150.0, 6000.0, 3000.0, 3000.0
BENDING, TURNING, TIGHT, LONG = 5.0, 1.0, 5.0, 1.5
UNEVEN = 0.12  # of the points' spacing, from which they are spread out anew
STEEPEST_TRANSITION = 0.7  # of the curvature's cap, from one point to the next


class Draft(NamedTuple):
    """A loop's ends are its first pin, which it passes like any other."""

    spline: Spline
    first: Pin
    last: Pin
    stops: list[Pin]

    @property
    def pins_on_the_way(self) -> list[Pin]:
        return [*self.stops, *[self.first] * self.spline.is_closed]


class Former(NamedTuple):
    """The line to stay near, and where on it a change is allowed."""

    places: Places
    is_free: NDArray[np.bool_]


def refined(task: Task, draft: Draft, former: Former | None) -> Draft:
    spacing, trust = task.spacing, 0.8 * task.spacing
    draft = _with_ends(draft)
    penalties = _penalties(task, draft, former, trust)
    for _ in range(MOST_ROUNDS):
        spline, cost = draft.spline, _cost(penalties)
        if trust < FINE_TRUST and not 0 < penalties[0].values.max(initial=0) < 5 * FINE_TRUST:
            break
        moves, predicted = best_step(penalties, trust * _may_move(draft, former))
        if cost - predicted <= SETTLED * min(cost, 50.0) or trust < LEAST_TRUST:
            break
        moved = _carried(draft, Spline(spline.points + moves * spline.normals, spline.is_closed))
        after = _penalties(task, moved, former, trust)
        share = (cost - _cost(after)) / (cost - predicted)
        if share > 0:
            draft, penalties = moved, after
        trust = (
            min(1.5 * trust, spacing)
            if share > 0.6
            else min(trust, abs(moves).max()) * (0.7 if share > 0.1 else 0.35)
        )
        if (
            abs(abs(np.diff(draft.spline.points)) / spacing - 1).max()
            > UNEVEN + spacing / draft.spline.stations[-1] * 2
        ):
            draft = _with_ends(
                _carried(draft, through(draft.spline.samples, spacing, spline.is_closed))
            )
            trust = max(trust, 0.1 * spacing, 2 * FINE_TRUST)
            penalties = _penalties(task, draft, former, trust)
    return draft


def _cost(penalties: list[Penalty]) -> float:
    return sum(penalty.cost for penalty in penalties)


def _carried(draft: Draft, spline: Spline) -> Draft:
    """With the stops' stations on the new spline."""
    scale = spline.stations[-1] / draft.spline.stations[-1]
    stops = [
        stop._replace(station=spline.stations[spline.nearest(stop.place, scale * stop.station)])
        for stop in draft.stops
    ]
    return draft._replace(spline=spline, stops=stops)


def _with_ends(draft: Draft) -> Draft:
    """Exactly on its pins: the two points at each end give the place and the heading."""
    if draft.spline.is_closed:
        return draft
    points = draft.spline.points.copy()
    for (place, facing, _), end, inward in ((draft.first, 0, 1), (draft.last, -1, -1)):
        fading = np.linspace(1, 0, min(8, len(points)))
        points[end::inward][: len(fading)] += (place - points[end]) * fading
        if facing:
            points[end + inward] = place + inward * facing * abs(points[end + inward] - place)
    return draft._replace(spline=Spline(points, False))


def _may_move(draft: Draft, former: Former | None) -> Array:
    points = draft.spline.points
    may = np.ones(len(points))
    if former:
        away, nearest = cKDTree(xy(former.places)).query(xy(points))
        may = np.maximum(former.is_free[nearest], away > 0.1)
    if not draft.spline.is_closed:
        may[: 2 if draft.first.facing else 1] = may[-2 if draft.last.facing else -1 :] = 0
    return may


def _penalties(task: Task, draft: Draft, former: Former | None, trust: float) -> list[Penalty]:
    """The first is for the clearance that is lacking."""
    trial, spacing = Trial(task, draft.spline), task.spacing
    near = trial.nearness(
        task.wanted + 0.1 + min(trust, 0.3), max(task.chain.length / 2, 4 * spacing)
    )
    caps = task.curvature_caps(draft.spline.points)
    bends, changes = (
        trial.at_knots(trial.curvatures, 1.0),
        trial.at_knots(np.diff(trial.curvatures), 1.0),
    )
    steepest = STEEPEST_TRANSITION * caps[: len(changes.values)]
    penalties = [
        near._replace(values=near.values + task.required, weight=LACKING),
        near._replace(values=near.values + task.wanted, weight=WANTING),
        trial.folding(FOLDING * spacing),
        bends._replace(weight=SHARP * spacing).both_ways(caps),
        bends._replace(weight=TIGHT * spacing).both_ways(task.easy_curvature),
        bends._replace(weight=TURNING * spacing).both_ways(),
        changes._replace(weight=BENDING).both_ways(),
        changes._replace(weight=SHARP * spacing / 10).both_ways(steepest),
        *(trial.missing(pin, MISSING) for pin in draft.pins_on_the_way),
    ]
    if former is None:
        return [*penalties, trial.at_knots(trial.lengths, LONG)]
    places = former.places
    nearest = cKDTree(xy(places)).query(xy(draft.spline.samples[::SAMPLES]))[1]
    beside = trial.beside(places[nearest], unit(np.gradient(places))[nearest])
    return [*penalties, trial.at_knots(beside, spacing).both_ways()]
