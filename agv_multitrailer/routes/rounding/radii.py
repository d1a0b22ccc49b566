"""Shares the legs of a polygon between the arcs at its corners."""

from __future__ import annotations

import heapq
from collections.abc import Sequence


def largest_radii(
    leg_lengths: Sequence[float], needs: Sequence[float], wanted: Sequence[float]
) -> list[float]:
    """Let all radii grow together, each until it is as wanted or one of its legs is used up.

    Leg i runs from corner i to the next, and the last leg to corner 0. A corner's need is the
    length that it takes from each of its legs per metre of radius.
    """
    count = len(leg_lengths)
    radii = [0.0] * count
    is_growing = [need > 0 for need in needs]

    def room_on_leg(corner: int, leg: int, other: int) -> float:
        if is_growing[other]:
            return leg_lengths[leg] / (needs[corner] + needs[other])
        return max(0.0, leg_lengths[leg] - needs[other] * radii[other]) / needs[corner]

    def limit(corner: int) -> float:
        behind = room_on_leg(corner, corner - 1, corner - 1)
        return min(wanted[corner], behind, room_on_leg(corner, corner, (corner + 1) % count))

    queue = [(limit(corner), corner) for corner in range(count) if is_growing[corner]]
    heapq.heapify(queue)
    while queue:
        radius, corner = heapq.heappop(queue)
        present_limit = limit(corner)
        if present_limit > radius:  # a neighbour has stopped short of its share
            heapq.heappush(queue, (present_limit, corner))
        else:
            radii[corner], is_growing[corner] = present_limit, False
    return radii
