"""Rounds the kinks of a grid planner's path that have no straight legs beside them.

A planner turns by 45° wherever two ways cost the same. Each node near such a kink moves inward
while its curvature exceeds the wanted one (a curve-shortening flow), which ends in tangent arcs.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..route import TightCorner, Waypoint
from .breaks import CUSP
from .curves import Places, curvatures_of, legs_at, runs_of, stations_of, turns_of

KINK = 0.4  # of the wanted radius; a wider bend is taken as meant
FARTHEST = 0.1  # of the wanted radius; a corner of 45° needs 0.082
ROUNDS = 1500


def without_kinks(
    points: Sequence[Waypoint], corners: Sequence[TightCorner], radius: float, cell: float
) -> tuple[list[Waypoint], float]:
    """The points, and the farthest that one has moved."""
    x, y, limits = np.array(points).T
    nodes, is_near, moved = x + 1j * y, np.zeros(len(points), bool), 0.0
    stations, farthest = stations_of(nodes), FARTHEST * radius + cell / 2
    kinks = 1 + np.flatnonzero(abs(curvatures_of(nodes)) * KINK * radius > 1)
    for corner in corners:  # each is only the tightest of its neighbours
        for kink in stations[kinks[abs(nodes[kinks] - complex(corner.x, corner.y)) < 2 * radius]]:
            is_near |= abs(stations - kink) < 1.2 * radius
    for start, end in runs_of(is_near):
        own = stations[start:end]
        if len(own) < 5 or abs(turns_of(nodes[start:end])).max() > CUSP:
            continue
        even = np.linspace(own[0], own[-1], len(own))
        before = np.interp(even, own, nodes[start:end])
        after = _relaxed(before, radius, farthest)
        if (move := float(abs(after - before).max())) < farthest:
            nodes[start:end], moved = after, max(moved, move)
            legs = (start + legs_at(own, even)).tolist()
            limits[start : end - 1] = [
                limits[first : last + 1].min() for first, last in pairwise(legs)
            ]
    return list(map(Waypoint, nodes.real.tolist(), nodes.imag.tolist(), limits.tolist())), moved


def _relaxed(given: Places, radius: float, farthest: float) -> Places:
    nodes = given.copy()
    for _ in range(ROUNDS):
        if abs(nodes - given).max() > farthest:
            break
        curvatures = curvatures_of(nodes)
        excess = curvatures - curvatures.clip(-0.95 / radius, 0.95 / radius)
        if abs(excess).max() < 0.02 / radius:
            break
        chords, lengths = nodes[2:] - nodes[:-2], abs(np.diff(nodes))
        nodes[1:-1] += 0.4j * excess * lengths[1:] * lengths[:-1] * chords / abs(chords)
    return nodes
