"""Fits a line of straights and arcs to rough points, by iteratively reweighted least squares.

The line is a polygon of short legs whose nodes move sideways, to minimise

    sum(weight * miss^2) + KNOT_COST * sum(log(change of curvature^2) + log(curvature^2) * share)

The logarithm costs about the same for a large change as for a small one, so few changes remain
(an adaptive ridge). Weights rise wherever the line misses the points by more than their noise.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.linalg import solveh_banded
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, uniform_filter1d

from .curves import Indices, Places, Values, best_line, curvatures_of, legs_at, stations_of
from .samples import Samples

KNOT_COST = 3.0
CONVEX_ROUNDS, ROUNDS = 8, 26  # the first use absolute values, which have no local minima
ROW_BOUND = 2.3  # standard deviations, of which a cell has four
USUAL_CHANGE = 0.1  # 1/m
STIFFEST = 1e11  # times the points' weight; more is lost in rounding errors


class Fit(NamedTuple):
    nodes: Places
    along: Values  # each point's station
    misses: Values  # m to the left of the line


def fit_line(samples: Samples, spacing: float) -> Fit:
    if straight := _straight(samples, spacing):
        return straight
    nodes, along = _first_guess(samples, spacing)
    weights, boosts = samples.weights(), np.ones(len(along))
    longest_steps = 1.3 * abs(np.diff(samples.places)) + 4 * spacing + 6 * samples.deviations[1:]
    for round_ in range(ROUNDS):
        latest, legs, shares = _projected(nodes, along, samples.places)
        # At a sharp corner, the line may swing out into a loop that passes no point.
        if round_ and np.any(np.diff(latest.along) > longest_steps):
            break
        fit = latest
        if round_ > 1:
            is_missed = maximum_filter1d(_is_missed(samples, fit.misses), 5)
            boosts[is_missed] = np.minimum(3 * boosts[is_missed], 1e3)
        penalties = _penalties(nodes, round_)
        moves = _sideways(nodes, legs, shares, fit.misses, weights * boosts, penalties)
        lefts = 1j * np.exp(1j * np.angle(np.gradient(nodes)))
        moved = nodes + lefts * moves.clip(-2 * spacing, 2 * spacing)
        along = np.interp(fit.along, stations_of(nodes), stations_of(moved))
        lengths = abs(np.diff(moved))
        is_even = lengths.max() < 2 * lengths.min()
        nodes, along = (moved, along) if is_even else _spaced(moved, along, spacing)
    return fit


def _straight(samples: Samples, spacing: float) -> Fit | None:
    middle, direction = best_line(samples.places, samples.weights())
    local = (samples.places - middle) / direction
    along = local.real - local.real.min()
    if samples.clusters[-1] > 1 and (
        _is_missed(samples, local.imag).any()
        or np.any(np.diff((samples.means() / direction).real) < 0)
    ):
        return None
    ends = local.real.min() + np.array([0, max(along.max(), 1e-4)])
    return Fit(*_spaced(middle + direction * ends, along, spacing), local.imag)


def _is_missed(samples: Samples, misses: Values) -> np.ndarray:
    """Where one point, or the mean of its neighbours, is farther off than the noise explains."""
    errors, totals = misses / samples.deviations, np.cumsum(samples.shares)
    # A sparse log cannot tell a dodge from noise, and its noise hardly bends the line.
    is_missed = abs(errors) > samples.bound() * samples.leeway()
    sums, counts = np.append(0, np.cumsum(errors * samples.shares)), np.append(0, totals)
    if samples.is_grid:  # its errors do not average out, but the line must not leave a row of cells
        is_missed |= abs(uniform_filter1d(errors, 4)) > ROW_BOUND
    else:
        for reach in (2, 8):
            first, end = np.searchsorted(totals, [totals - reach, totals + reach])
            is_missed |= (sums[end] - sums[first]) ** 2 > 4.5**2 * (counts[end] - counts[first])
    return is_missed


def _first_guess(samples: Samples, spacing: float) -> tuple[Places, Values]:
    means = samples.means()
    first, last = (end / abs(end) for end in (means[0] - means[1], means[-1] - means[-2]))
    before = max(0.0, ((samples.places[0] - means[0]) / first).real) + spacing / 4
    beyond = max(0.0, ((samples.places[-1] - means[-1]) / last).real) + spacing / 4
    outline = np.concatenate([[means[0] + before * first], means, [means[-1] + beyond * last]])
    nodes, along = _spaced(outline, stations_of(outline)[1:-1], spacing)
    blur = max(0.7, 4 * float(np.median(samples.deviations)) / spacing)
    pad = int(4 * blur) + 1
    padded = np.pad(nodes, pad, "reflect", reflect_type="odd")
    blurred = gaussian_filter1d(padded, blur)[pad:-pad]
    along = np.interp(along, stations_of(nodes), stations_of(blurred))
    return _spaced(blurred, along[samples.clusters], spacing)


def _spaced(nodes: Places, along: Values, spacing: float) -> tuple[Places, Values]:
    """With legs of like length, and the stations `along` moved to suit."""
    stations = stations_of(nodes)
    even = np.linspace(0, stations[-1], max(5, round(stations[-1] / spacing) + 1))
    spaced = np.interp(even, stations, nodes)
    return spaced, np.interp(along, even, stations_of(spaced))


def _projected(nodes: Places, along: Values, places: Places) -> tuple[Fit, Indices, Values]:
    """Each point's foot near its last one, also as a leg and a share of that."""
    stations, steps = stations_of(nodes), np.diff(nodes)
    for _ in range(2):
        legs = legs_at(stations, along)
        local, lengths = (places - nodes[legs]) / steps[legs], abs(steps[legs])
        along = stations[legs] + local.real * lengths
    shares, bends = local.real.clip(0, 1), np.pad(curvatures_of(nodes), 1, "edge")
    sag = (bends[legs] + bends[legs + 1]) / 4 * shares * (1 - shares) * lengths**2
    return Fit(nodes, along, local.imag * lengths + sag), legs, shares


def _penalties(nodes: Places, round_: int) -> tuple[Values, Values]:
    """The weights of the squared curvatures, and of their squared changes."""
    curvatures = curvatures_of(nodes)
    changes = np.diff(curvatures)
    if round_ == 0:
        return np.zeros(len(curvatures)), np.full(len(changes), 100 / USUAL_CHANGE**2)
    if round_ < CONVEX_ROUNDS:
        return np.zeros(len(curvatures)), KNOT_COST / USUAL_CHANGE / (abs(changes) + 1e-6)
    share = 0.05 * abs(nodes[1] - nodes[0])
    return share * KNOT_COST / (curvatures**2 + 1e-12), KNOT_COST / (changes**2 + 1e-14)


def _sideways(
    nodes: Places,
    legs: Indices,
    shares: Values,
    misses: Values,
    weights: Values,
    penalties: tuple[Values, Values],
) -> Values:
    """One Gauss-Newton step: how far each node moves to the left."""
    count, lengths, curvatures = len(nodes), abs(np.diff(nodes)), curvatures_of(nodes)
    bands, pulls = np.zeros((4, count)), np.zeros(count)
    for offset, share in enumerate((1 - shares, shares)):
        bands[0] += np.bincount(legs + offset, weights * share**2, count)
        pulls += np.bincount(legs + offset, weights * share * misses, count)
    bands[1] = np.bincount(legs, weights * shares * (1 - shares), count)
    usual = float(np.median(weights)) * len(weights) / count
    bands[0] += 1e-3 * usual  # holds nodes that have no point near
    behind, ahead = (
        2 / side / (lengths[1:] + lengths[:-1]) for side in (lengths[:-1], lengths[1:])
    )
    bend = np.array([behind, -behind - ahead, ahead])
    change = np.zeros((4, count - 3))
    change[1:] = bend[:, 1:]
    change[:-1] -= bend[:, :-1]
    most = STIFFEST * usual * lengths.mean() ** 4
    terms = (bend, curvatures, penalties[0]), (change, np.diff(curvatures), penalties[1])
    for slopes, values, penalty in terms:
        weighted = slopes * np.minimum(penalty, most)
        for row, own in enumerate(weighted):
            pulls[row : row + len(values)] -= own * values
            bands[: len(slopes) - row, row : row + len(values)] += own * slopes[row:]
    return np.asarray(solveh_banded(bands, pulls, lower=True, check_finite=False))
