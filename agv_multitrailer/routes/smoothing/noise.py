"""Measures how far a route's points scatter about the curve that they stand for.

The measure is the change of three-point curvature, divided by its gain for sideways noise. It is
zero on straights and arcs at any spacing; noise makes it change sign at most points.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .curves import Places, Values, runs_of, turns_of
from .lattice import staircase_cell

LEAST, MOST = 0.0005, 0.08  # m: a standard deviation that counts as noise
WINDOW = 20  # steps
LONGEST_STEP = 1.5  # m; points farther apart are waypoints
LONGEST_STRIDE = 0.8  # m over which correlated noise is looked for
WIDESPREAD = 0.3  # of the route's length


class Noise(NamedTuple):
    deviations: Values  # m: each point's standard deviation
    span: float  # m along the route over which the errors are alike
    is_certain: bool  # otherwise the points may be meant as they are
    is_grid: bool = False


class _Scatter(NamedTuple):
    """As seen between points that are a number of steps apart."""

    local: Values  # at each point; 0 where it is not like noise
    typical: float  # 0 unless it is widespread
    step: float  # m


def noise_levels(places: Places) -> Iterator[Noise]:
    """What the noise may be, the least first. No two places in a row are the same."""
    if cell := staircase_cell(places):
        yield Noise(np.full(len(places), 0.25 * cell), max(0.5, cell), True, is_grid=True)
        return
    rounding = next((q for q in (0.01, 0.001) if _is_rounded(places, q)), 0.0)
    floor = max(LEAST, 0.3 * rounding)
    scatters, jitter = list(_scatters(places)), _jitter(places)
    if not scatters:
        scatters = [_Scatter(np.zeros(len(places)), 0.0, 0.0)]
    is_jittery = np.mean(jitter > 0) > 0.8
    typical, span = _plateau(scatters[0].typical or is_jittery * float(np.median(jitter)), scatters)
    is_noisy = scatters[0].typical > max(floor, 0.9 * rounding) or is_jittery
    local = np.maximum(jitter, scatters[0].local)
    if is_noisy or jitter.any():
        level = max(floor, typical)
        yield Noise(np.where(local > 2 * level, local, level), span, True)
    if (most := max(typical, *(one.typical for one in scatters))) > floor:
        yield Noise(np.maximum(local, 1.5 * most), 1.0, False)
    elif scatters[0].local.max() > 2 * floor:
        yield Noise(np.maximum(1.3 * local, floor), 0.5, False)


def _is_rounded(places: Places, quantum: float) -> bool:
    return bool(np.all(abs(places / quantum - np.round(places / quantum)) < 1e-5))


def _plateau(deviation: float, scatters: list[_Scatter]) -> tuple[float, float]:
    """Correlated noise shows in full only between points far apart. Gives it, and its span."""
    finest = deviation
    for scatter in scatters[1:]:
        if scatter.typical == 0 and deviation == finest:
            continue
        if not 1.05 * deviation < scatter.typical < 2.5 * deviation:  # a shape grows faster
            break
        deviation = scatter.typical
    if deviation <= 1.3 * finest:
        return (finest + deviation) / 2, 0.0
    span = next(one.step for one in scatters if one.typical > 0.75 * deviation)
    return deviation * (1.25 if span > LONGEST_STRIDE / 4 else 1), span * (
        1 + (deviation > 1.6 * finest)
    )


def _scatters(places: Places) -> Iterator[_Scatter]:
    stride = 1
    while len(places) >= 11 * stride:
        scatter = _scatter(places, stride)
        if stride > 1 and scatter.step > LONGEST_STRIDE:
            return
        yield scatter
        stride *= 2


def _scatter(places: Places, stride: int) -> _Scatter:
    changes, steps = _curvature_changes(places, stride)
    size = min(WINDOW * stride, len(changes))
    starts = np.arange(0, len(changes), size // 2).clip(max=len(changes) - size)
    windows = np.unique(starts)[:, None] + np.arange(size)
    values, step = changes[windows], np.median(steps[windows], axis=1)
    deviation = np.median(abs(values), axis=1) / 0.6745
    flips = np.mean(values[:, stride:] * values[:, :-stride] < 0, axis=1)
    is_noise = (flips > 0.55) & (deviation < np.minimum(1.5 * MOST, step / 2))
    is_noise &= (step < LONGEST_STEP) & ~(_is_wave(values, stride) & (step > 0.2))
    # By distance, so that a long standstill does not outvote the drive.
    covered = np.minimum(abs(places[windows[:, -1]] - places[windows[:, 0]]), WINDOW * step)
    typical = 0.0
    if covered[is_noise].sum() > WIDESPREAD * covered.sum():
        typical = _weighted_median(deviation[is_noise], covered[is_noise])
    local = np.zeros(len(places))
    if stride == 1:
        for start, found in zip(windows[is_noise, 0], deviation[is_noise], strict=True):
            near = local[max(0, start - size) : start + 2 * size]
            np.maximum(near, found, out=near)
    return _Scatter(local, typical, _weighted_median(step, covered))


def _curvature_changes(places: Places, stride: int) -> tuple[Values, Values]:
    """In metres of noise, for each four points; and the length of their middle step."""
    legs = places[stride:] - places[:-stride]
    lengths = np.maximum(abs(legs), 1e-9)
    turns = (legs[stride:] * legs[:-stride].conj()).imag / (lengths[stride:] * lengths[:-stride])
    curvatures = turns / np.maximum(abs(legs[stride:] + legs[:-stride]), 1e-9)
    a, b, c = lengths[: -2 * stride], lengths[stride:-stride], lengths[2 * stride :]
    gains = (1 / a / (a + b), (1 / a + 1 / (b + c)) / b, (1 / c + 1 / (a + b)) / b, 1 / c / (b + c))
    return (curvatures[stride:] - curvatures[:-stride]) / np.linalg.norm(gains, axis=0), b


def _is_wave(values: Values, stride: int) -> np.ndarray:
    """In a slalom, each value is a fixed share of the sum of its neighbours."""
    middle, around = values[:, stride:-stride], values[:, 2 * stride :] + values[:, : -2 * stride]
    share = np.median(around / np.where(middle == 0, 1, middle), axis=1, keepdims=True)
    unexplained = np.median(abs(around - share * middle), axis=1)
    return np.asarray(unexplained < 0.12 * np.median(abs(middle), axis=1))


def _weighted_median(values: Values, weights: Values) -> float:
    order = np.argsort(values)
    totals = np.cumsum(weights[order])
    return float(values[order][np.searchsorted(totals, totals[-1] / 2)])


def _jitter(places: Places) -> Values:
    """The noise where it exceeds the steps, as at a standstill: there they go to and fro."""
    lengths = abs(np.diff(places))
    shorter, longer = np.minimum(lengths[1:], lengths[:-1]), np.maximum(lengths[1:], lengths[:-1])
    turns_back = abs(turns_of(places)) > 1.7
    is_short = turns_back & (longer < 4 * MOST)
    in_company = np.convolve(is_short, np.ones(9))[4:-4] >= 3
    is_jitter = (is_short & in_company) | (turns_back & (shorter < 0.0095))
    jitter = np.zeros(len(places))
    for start, end in runs_of(np.convolve(is_jitter, np.ones(13))[6:-6] > 0):
        found = start + np.flatnonzero(is_jitter[start:end])
        deviation = float(np.sqrt(np.mean(shorter[found] ** 2))) / 1.6
        spread = float(np.std(places[found + 1])) / np.sqrt(2)
        if spread < MOST:  # a standstill, where the place may also drift
            deviation = max(deviation, spread)
        jitter[max(0, found[0] - 3) : found[-1] + 6] = min(deviation, MOST)
    return jitter
