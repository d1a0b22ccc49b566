"""Finds where a rough route is not smooth. Each break is the index of the first point after it."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from .curves import (
    Values,
    best_line,
    crossing,
    curvatures_of,
    distances_to,
    runs_of,
    stations_of,
    turns_of,
)
from .fit import Fit
from .samples import Samples

CUSP = math.radians(110)
SLIGHTEST, SHARPEST = math.radians(2), math.radians(165)  # for two lines to have a clear crossing
BLUNT = 3.0  # standard deviations
CHANCE = 9.0  # of chi-squared: by so much a curve may fit the points of a corner better


def cusps(samples: Samples) -> Iterator[int]:
    """Where it turns back, or nearly: smoothing would cut off the tip."""
    means = samples.means()
    turns, starts = abs(turns_of(means)), np.searchsorted(samples.clusters, range(len(means) + 1))
    for tip in (np.flatnonzero(turns > CUSP) + 1).tolist():
        outward = sum(leg / abs(leg) for leg in means[tip] - means[[tip - 1, tip + 1]])
        first, end = starts[tip], starts[tip + 1]
        split = first + 1 + int(np.argmax((samples.places[first:end] / outward).real))
        first, end = starts[max(0, tip - 3)], starts[min(len(means), tip + 4)]
        corner = _corner(samples.part(first, end), math.inf, CUSP / 2)
        yield int(split if corner is None else first + corner)


def corners(samples: Samples, fit: Fit, radius: float) -> Iterator[int]:
    """Bends of about `radius` or less whose points fit two straights as well as the bend."""
    curvatures, stations = curvatures_of(fit.nodes), stations_of(fit.nodes)[1:-1]
    runs = sorted(run for side in (1, -1) for run in runs_of(side * curvatures * radius > 0.8))
    if not runs:
        return
    along, errors = np.maximum.accumulate(fit.along), samples.weights() * fit.misses**2
    peaks = np.array([np.average(stations[a:b], weights=curvatures[a:b] ** 2) for a, b in runs])
    node_turns = turns_of(fit.nodes)
    turns = np.array([abs(node_turns[a:b].sum()) for a, b in runs])
    step = float(np.median(abs(np.diff(samples.means()))))
    margin = max(1.0, 3.2 * step, 25 * float(np.median(samples.deviations)))
    is_explained = np.zeros(len(runs), bool)
    for index in np.argsort(-turns):  # the slighter bends may be the fit's overshoot at a corner
        start, end = runs[index]
        for reach in () if is_explained[index] else (margin, margin / 2, margin / 4):
            window = [stations[start] - reach, stations[end - 1] + reach]
            first, last = np.searchsorted(along, window).tolist()
            inside = slice(*np.searchsorted(peaks, window))
            if last - first < 5:
                break
            most_error = errors[first:last].sum() + CHANCE + 3 * min(3, len(peaks[inside]))
            if split := _corner(samples.part(first, last), most_error, turns[index] / 2):
                is_explained[inside] = True
                yield first + split
                break


def _corner(samples: Samples, most_error: float, least_turn: float) -> int | None:
    places, weights = samples.places - samples.places[0], samples.weights()
    if len(places) < 4:
        return None
    before, after = _line_errors(places, weights), _line_errors(places[::-1], weights[::-1])[::-1]
    split = 2 + int(np.argmin(before[1:-2] + after[2:-1]))
    one, heading = best_line(places[:split], weights[:split])
    other, next_heading = best_line(places[split:], weights[split:])
    if not max(SLIGHTEST, least_turn) < abs(np.angle(next_heading / heading)) < SHARPEST:
        return None
    vertex, far = crossing(one, heading, other, next_heading), 2 * abs(places).max()
    misses = np.minimum(
        distances_to(places, vertex - far * heading, vertex),
        distances_to(places, vertex, vertex + far * next_heading),
    )
    tolerance = samples.bound() * samples.deviations
    # Two straights also fit the legs of a U-turn, but cross far from any point.
    gap = abs(places[split] - places[split - 1])
    is_reached = abs(places - vertex).min() < gap + 2 * tolerance.max()
    fits = np.all(misses < tolerance) and np.sum(weights * misses**2) < most_error
    if not (is_reached and fits):
        return None
    is_after = np.arange(len(places)) >= split
    local = (places - vertex) / np.where(is_after, next_heading, heading)
    inward = local.imag * np.sign((next_heading / heading).imag)
    is_blunt = most_error < math.inf and _tip_is_missing(local.real, inward, is_after, weights)
    return None if is_blunt else split


def _tip_is_missing(along: Values, inward: Values, is_after: np.ndarray, weights: Values) -> bool:
    """Whether an arc between the two straights, at any of several sizes, is clearly better."""
    lines = np.array([is_after, ~is_after, along * is_after, along * ~is_after], float).T
    sizes = abs(along).max() * np.array([0.15, 0.25, 0.4, 0.6, 0.9])
    offsets = np.column_stack([inward, (1 - abs(along)[:, None] / sizes).clip(0) ** 2])
    lines, offsets = (values * np.sqrt(weights)[:, None] for values in (lines, offsets))
    misses, *arcs = (offsets - lines @ np.linalg.lstsq(lines, offsets, rcond=None)[0]).T
    return any(arc @ misses > BLUNT * np.linalg.norm(arc) + 1e-6 for arc in arcs)


def _line_errors(places: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weighted squared distances from the best line through the first 1, 2, 3... places."""
    total, moment = np.cumsum(weights), np.cumsum(weights * places)
    spread = np.cumsum(weights * abs(places) ** 2) - abs(moment) ** 2 / total
    return np.asarray(spread - abs(np.cumsum(weights * places**2) - moment**2 / total)) / 2
