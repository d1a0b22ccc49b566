"""Polylines as arrays of complex numbers, x + iy."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

Places = NDArray[np.complex128]
Values = NDArray[np.float64]
Indices = NDArray[np.intp]


def stations_of(nodes: Places) -> Values:
    return np.concatenate([[0.0], np.cumsum(abs(np.diff(nodes)))])


def turns_of(nodes: Places) -> Values:
    """At each inner node, to the left."""
    legs = np.diff(nodes)
    return np.angle(legs[1:] * legs[:-1].conj())


def curvatures_of(nodes: Places) -> Values:
    lengths = abs(np.diff(nodes))
    return 2 * turns_of(nodes) / (lengths[1:] + lengths[:-1])


def legs_at(stations: Values, along: Values) -> Indices:
    return np.clip(np.searchsorted(stations, along, "right") - 1, 0, len(stations) - 2)


def distances_to(places: Places, start: Places | complex, end: Places | complex) -> Values:
    """From each place to its line segment."""
    leg = end - start
    share = ((places - start) * np.conj(leg)).real / np.maximum(np.abs(leg) ** 2, 1e-18)
    return abs(places - start - np.clip(share, 0, 1) * leg)


def best_line(places: Places, weights: Values) -> tuple[complex, complex]:
    """Total least squares: a place on the line, and its direction from the first to the last."""
    middle = complex(np.average(places, weights=weights))
    direction = complex(np.exp(0.5j * np.angle(np.sum(weights * (places - middle) ** 2))))
    return middle, direction if ((places[-1] - places[0]) / direction).real >= 0 else -direction


def crossing(one: complex, heading: complex, other: complex, other_heading: complex) -> complex:
    """Of two lines that are not parallel."""
    return one + heading * ((other - one) / other_heading).imag / (heading / other_heading).imag


def runs_of(is_in: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """Each run's first index, and that after its last."""
    edges = np.flatnonzero(np.diff(is_in, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
