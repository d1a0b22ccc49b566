"""A rough route's points, grouped into clusters that are large enough to show its direction."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .curves import Indices, Places, Values
from .noise import Noise

REACH = 6.0  # standard deviations from a cluster's mean
DENSE, LEAST_LEEWAY = 0.4, 0.3  # m between points; and a share
SHORTEST_SPAN = 0.05  # m; errors of points nearer than this are never taken as independent


class Samples(NamedTuple):
    places: Places
    deviations: Values
    shares: Values  # of one independent measurement
    clusters: Indices
    is_grid: bool

    def bound(self) -> float:
        """So many standard deviations no point's error exceeds."""
        return 3.5 if self.is_grid else 4.5

    def leeway(self) -> Values | float:
        """The share of that bound by which the line may miss each point."""
        if self.is_grid or len(self.places) < 2:
            return 1.0
        steps = np.pad(abs(np.diff(self.places)), 1, "edge")
        return (DENSE / np.minimum(steps[1:], steps[:-1]).clip(DENSE)).clip(LEAST_LEEWAY)

    def part(self, start: int, end: int) -> Samples:
        cut = slice(start, end)
        clusters = self.clusters[cut] - self.clusters[start]
        return Samples(
            self.places[cut], self.deviations[cut], self.shares[cut], clusters, self.is_grid
        )

    def weights(self) -> Values:
        return self.shares / self.deviations**2

    def means(self) -> Places:
        return _means(self.places, self.clusters)


def samples_of(places: Places, noise: Noise) -> Samples:
    reaches = noise.deviations * (1.0 if noise.is_grid else REACH)
    if noise.is_grid:  # a planner's start and goal may lie anywhere in their cells
        reaches[[1, -1]] *= 3.5
    clusters = _clusters(places.tolist(), reaches.tolist())
    counts, gaps = np.bincount(clusters), abs(np.diff(_means(places, clusters)))
    lengths = (np.append(gaps, gaps[-1:]) + np.append(gaps[:1], gaps)) / 2 if len(gaps) else 1.0
    shares = np.minimum(1, lengths / max(noise.span, SHORTEST_SPAN) / counts)[clusters]
    return Samples(places, noise.deviations, shares, clusters, noise.is_grid)


def ends_of(samples: Samples) -> tuple[complex, complex]:
    """The first and the last place; of a standstill there, its middle."""
    counts, ends = np.bincount(samples.clusters), []
    drift = np.median(samples.deviations)
    for places, count in ((samples.places, counts[0]), (samples.places[::-1], counts[-1])):
        standing = places[: max(1, count - int(1.5 * np.median(counts)))]
        while abs(_median(standing) - _median(standing[: len(standing) // 4 + 1])) > drift:
            standing = standing[: len(standing) // 2]
        ends.append(_median(standing))
    return ends[0], ends[1]


def _median(places: Places) -> complex:
    return complex(np.median(places.real), np.median(places.imag))


def _means(places: Places, clusters: Indices) -> Places:
    sums = np.bincount(clusters, places.real) + 1j * np.bincount(clusters, places.imag)
    return np.asarray(sums / np.bincount(clusters), complex)


def _clusters(places: list[complex], reaches: list[float]) -> Indices:
    means, counts = [places[0]], [0]
    for place, following, reach in zip(places, [*places[1:], places[-1]], reaches, strict=True):
        gap = abs(place - means[-1])
        if gap < reach or (gap < 1.5 * reach and abs(following - means[-1]) < reach):
            counts[-1] += 1
            means[-1] += (place - means[-1]) / counts[-1]
        else:
            means.append(place)
            counts.append(1)
        # A standstill may have been begun anew from a stray point.
        while len(means) > 1 and abs(means[-1] - means[-2]) < 0.7 * reach:
            mean, count = means.pop(), counts.pop()
            counts[-1] += count
            means[-1] += (mean - means[-1]) * count / counts[-1]
    return np.repeat(np.arange(len(counts)), counts)
