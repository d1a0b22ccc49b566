"""Turns rough points into close points on a smooth line, with its corners and reversals sharp."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.ndimage import median_filter

from ..route import Remark, Waypoint
from .breaks import SHARPEST, SLIGHTEST, corners, cusps
from .curves import Places, Values, crossing, distances_to, legs_at, stations_of, turns_of
from .dropouts import LONGEST_DROPOUT, dropouts
from .fit import Fit, fit_line
from .noise import LONGEST_STEP, Noise
from .samples import REACH, Samples, ends_of, samples_of

SPACING = 0.125  # m between nodes
MOST_NODES = 200_000
EXACT = 0.001  # m of noise; among points with less, a gap is no dropout
OVERLAP = 30.0  # m by which a loop is continued at both ends, so that it has no seam


class Smoothed(NamedTuple):
    points: list[Waypoint]
    is_closed: bool
    moved: float
    lost: Waypoint | None  # a given point that is beside or behind the line by more than noise
    dropouts: tuple[Remark, ...]


def smoothed(
    places: Places, limits: Values, noise: Noise, radius: float, closed: bool
) -> Smoothed | None:
    """None if all the points are one standstill."""
    origin = complex(places[0])
    samples = samples_of(places - origin, noise)
    if samples.clusters[-1] == 0:
        return None
    is_log = noise.is_certain and not noise.is_grid and np.median(noise.deviations) > EXACT
    gaps = tuple(dropouts(samples.means() + origin)) if is_log else ()
    start, goal = ends_of(samples)
    meeting = (1 if noise.is_grid else 5.5) * noise.deviations[[0, -1]].max()
    closed = closed or (abs(goal - start) < meeting and samples.clusters[-1] > 8)
    count, stations = len(places), stations_of(samples.means())[samples.clusters]
    before = np.flatnonzero(closed & (stations >= stations[-1] - OVERLAP))
    order = np.concatenate([before, range(count), np.flatnonzero(closed & (stations <= OVERLAP))])
    filled, sources, own = _without_gaps(samples.places[order], noise.deviations[order], noise)
    order, own = order[sources], own[len(before) :]
    samples = samples_of(filled, noise._replace(deviations=noise.deviations[order]))
    nodes, along = _line(samples, radius)
    misses = _distances(nodes, along[own[:count]], samples.places[own[:count]])
    lost = _lost(places, along[own[:count]], misses, noise)
    node_limits = _limits(stations_of(nodes), along, limits[order])
    first, last = along[own[0]], along[own[count] if closed else -1]
    first = _station_near(nodes, first, start)
    last = _station_near(nodes, last, start if closed else goal)
    if closed:
        first, last = (_corner_near(nodes, end, 2 * SPACING + meeting) for end in (first, last))
    if last <= first:
        return None
    nodes, kept = _between(nodes, first, last)
    if closed:
        nodes -= (nodes[-1] - nodes[0]) * stations_of(nodes) / (last - first)
    nodes += origin
    points = list(
        map(Waypoint, nodes.real.tolist(), nodes.imag.tolist(), node_limits[kept].tolist())
    )
    return Smoothed(points, bool(closed), float(misses.max()), lost, gaps)


def _lost(places: Places, along: Values, misses: Values, noise: Noise) -> Waypoint | None:
    steady = median_filter(along, 3, mode="nearest")
    retreats = np.maximum.accumulate(steady) - steady
    allowed = noise.deviations * (4.8 if noise.is_grid else 1.5 * REACH)  # on a grid, 1.2 cells
    excess = np.maximum(misses, retreats) / np.maximum(allowed, 0.1 if noise.is_grid else 0.05)
    worst = complex(places[excess.argmax()])
    return Waypoint(worst.real, worst.imag) if excess.max() > 1 else None


def _without_gaps(
    places: Places, deviations: Values, noise: Noise
) -> tuple[Places, np.ndarray, np.ndarray]:
    """With points along long legs; each one's given point, and each given point's new index."""
    steps = np.append(np.diff(places), 0)
    longest = np.where(deviations > EXACT, LONGEST_DROPOUT, LONGEST_STEP)
    spacing = max(2 * SPACING, abs(steps).sum() / MOST_NODES)
    is_leg = abs(steps) > (5 * deviations if noise.is_grid else longest) + deviations
    counts = np.where(is_leg, np.ceil(abs(steps) / spacing), 1).astype(int)
    sources, own = np.repeat(np.arange(len(places)), counts), np.cumsum(counts) - counts
    shares = (np.arange(len(sources)) - own[sources]) / counts[sources]
    return places[sources] + shares * steps[sources], sources, own


def _line(samples: Samples, radius: float) -> tuple[Places, Values]:
    """Its nodes, and each point's station."""
    length = stations_of(samples.means())[-1]
    deviation = float(np.median(samples.deviations))
    spacing = max(SPACING, length / MOST_NODES, 2 * deviation)
    parts = _split(samples, cusps(samples))
    fits = [fit for part in parts for fit in _fits(part, spacing, radius, searches=4)]
    return _joined(_without_chamfers(fits, spacing + 6 * deviation))


def _fits(samples: Samples, spacing: float, radius: float, searches: int) -> list[Fit]:
    """One for each leg between sharp corners."""
    fit = fit_line(samples, spacing)
    legs = _split(samples, corners(samples, fit, radius) if searches else ())
    if len(legs) == 1:
        return [fit]
    return [one for leg in legs for one in _fits(leg, spacing, radius, searches - 1)]


def _split(samples: Samples, breaks: Iterable[int]) -> list[Samples]:
    edges = [0]
    for index in sorted(breaks):
        if index > edges[-1]:
            edges.append(index)
    return [samples.part(*pair) for pair in pairwise([*edges, len(samples.places)])]


def _without_chamfers(fits: list[Fit], longest: float) -> list[Fit]:
    """A corner that was found twice leaves a stub between its legs."""
    kept = fits[:1]
    for fit, following in pairwise(fits[1:]):
        before = kept[-1]
        if stations_of(fit.nodes)[-1] < longest and _crossing(before, following) is not None:
            beyond = np.full(len(fit.along), np.inf)
            kept[-1] = before._replace(along=np.append(before.along, beyond))
        else:
            kept.append(fit)
    return kept + fits[1:][-1:]


def _joined(fits: list[Fit]) -> tuple[Places, Values]:
    joints = [_crossing(one, other) or complex(one.nodes[-1]) for one, other in pairwise(fits)]
    pieces, along, station = [], [], 0.0
    ends = [complex(fits[0].nodes[0]), *joints, complex(fits[-1].nodes[-1])]
    for fit, (start, end) in zip(fits, pairwise(ends), strict=True):
        stations = stations_of(fit.nodes)
        first, last = (
            _station_near(fit.nodes, 0, start),
            _station_near(fit.nodes, stations[-1], end),
        )
        inner = fit.nodes[1:-1][(stations[1:-1] > first + 0.02) & (stations[1:-1] < last - 0.02)]
        pieces += [np.array([start]), inner]
        length = stations_of(np.concatenate([[start], inner, [end]]))[-1]
        along.append(station + (fit.along - first).clip(0, length))
        station += length
    nodes = np.concatenate([*pieces, ends[-1:]])
    return nodes[np.append(True, abs(np.diff(nodes)) > 0)], np.concatenate(along)


def _crossing(before: Fit, after: Fit) -> complex | None:
    """Where the tangents at their ends meet, if that is near."""
    end, start = complex(before.nodes[-1]), complex(after.nodes[0])
    heading, next_heading = end - before.nodes[-2], after.nodes[1] - start
    if SLIGHTEST < abs(np.angle(next_heading / heading)) < SHARPEST:
        vertex = crossing(end, heading, start, next_heading)
        noise = max(abs(before.misses).max(), abs(after.misses).max())
        if min(abs(vertex - end), abs(vertex - start)) < abs(start - end) + 4 * noise + SPACING:
            return complex(vertex)
    return None


def _station_near(nodes: Places, station: float, place: complex) -> float:
    """Of a place's foot, which may lie beyond either end."""
    stations = stations_of(nodes)
    leg = int(legs_at(stations, np.array(station)))
    step = nodes[leg + 1] - nodes[leg]
    return float(stations[leg] + ((place - nodes[leg]) / step).real * abs(step))


def _corner_near(nodes: Places, station: float, reach: float) -> float:
    """A loop that is cut near a corner is cut at it, or both ends might hold that corner."""
    stations = stations_of(nodes)[1:-1]
    turns = abs(turns_of(nodes)) * (abs(stations - station) < reach)
    return float(stations[turns.argmax()]) if turns.max() > 0.2 else station


def _between(nodes: Places, first: float, last: float) -> tuple[Places, np.ndarray]:
    """The line between two stations, and the leg that each of its nodes begins."""
    stations = stations_of(nodes)
    wanted = np.concatenate([[first], stations[(stations > first) & (stations < last)], [last]])
    legs = legs_at(stations, wanted)
    steps = nodes[legs + 1] - nodes[legs]
    return nodes[legs] + (wanted - stations[legs]) * steps / abs(steps), legs


def _distances(nodes: Places, along: Values, places: Places) -> Values:
    """From the line near each point's own station, and not from another branch."""
    legs = legs_at(stations_of(nodes), along)
    near = [(legs + shift).clip(0, len(nodes) - 2) for shift in range(-3, 4)]
    return np.min([distances_to(places, nodes[leg], nodes[leg + 1]) for leg in near], axis=0)


def _limits(stations: Values, along: Values, limits: Values) -> Values:
    """For each leg, the lowest of all the given steps that touch it."""
    covering = np.searchsorted(np.maximum.accumulate(along), stations[:-1], "right") - 1
    lowest, legs = limits[covering.clip(0)], legs_at(stations, along)
    for ends in (legs[:-1], legs[1:]):
        np.minimum.at(lowest, ends, limits[:-1])
    return lowest
