"""The gaps between a train's shapes and the points of obstacles, all along a line."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from ....simulation.rows import Array
from ...envelope import Places, xy
from .spline import SAMPLES, stations_of, unit
from .surroundings import Surroundings

Indices = NDArray[np.intp]


class Gaps(NamedTuple):
    """Of one shape, to each point near it: the least in each run of SAMPLES poses."""

    pose: Indices
    point: Indices
    size: Array  # below 0 if the point is inside the shape, or beyond it
    normal: Places  # the shape widens the gap by moving against this
    quarter: Indices  # of the shape: 0 to 3


class Way(NamedTuple):
    """The guide sensor's places, the one of the shape's first pose, and how far behind it is."""

    places: Places
    first: int
    behind: float


def gaps_of(
    middles: Places,
    facings: Places,
    half: complex,
    around: Surroundings,
    within: float,
    way: Way | None = None,
) -> Gaps:
    """With a `way`, a point must stay on that side of the shape on which the line leaves it."""
    runs = np.minimum(
        np.arange(0, len(middles), SAMPLES)[:, None] + np.arange(SAMPLES), len(middles) - 1
    )
    centres = middles[runs].mean(axis=1)
    radius = abs(half) + within + abs(middles[runs] - centres[:, None]).max()
    pairs = cKDTree(xy(centres)).sparse_distance_matrix(around.tree, radius, output_type="ndarray")
    poses, point = runs[pairs["i"]], pairs["j"]
    seen = (around.points[point, None] - middles[poses]) * facings[poses].conj()
    along, across = (abs(seen.real) - half.real).clip(0), abs(seen.imag) - half.imag
    sides = np.sign(seen.imag)
    if way:
        owed = _sides(way, around.points[point], poses[:, 1])[:, None]
        across = np.where((along == 0) & (owed != sides), -abs(seen.imag) - half.imag, across)
        sides = np.where(along == 0, owed, sides)
    sizes = np.where(along > 0, np.hypot(along, across.clip(0)), across)
    pick = np.arange(len(point)), sizes.argmin(axis=1)
    along, across, side, ahead = along[pick], across[pick], sides[pick], seen[pick].real
    local = np.sign(ahead) * along + 1j * side * np.where(along > 0, across.clip(0), 1)
    normal, quarter = unit(local) * facings[poses[pick]], 2 * (side > 0) + (ahead > 0)
    found = Gaps(poses[pick], point, sizes[pick], normal, quarter)
    return Gaps(*(part[found.size < within] for part in found))  # type: ignore[arg-type]


def _sides(way: Way, points: Places, poses: Indices) -> Array:
    """Each point is held against its own stretch of the line, which runs on beyond its ends."""
    places, stations = way.places, stations_of(way.places)
    keep = np.flatnonzero(np.diff(stations, prepend=-1) > 1e-6)
    guess, places, stations = stations[way.first + poses] - way.behind, places[keep], stations[keep]
    backward = unit(np.gradient(places)).conj()
    for _ in range(3):
        index = np.searchsorted(stations, guess).clip(max=len(stations) - 1)
        seen = (points - places[index]) * backward[index]
        guess = stations[index] + seen.real
    return np.where(seen.imag > 0, 1.0, -1.0)


def joined(found: list[Gaps]) -> Gaps:
    return Gaps(*map(np.concatenate, zip(*found, strict=True)))


def least_at_points(found: list[Gaps], around: Surroundings) -> Array:
    least, gaps = np.full(len(around.points), np.inf), joined(found)
    np.minimum.at(least, gaps.point, gaps.size)
    return least
