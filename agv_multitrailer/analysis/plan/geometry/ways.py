"""The ways of a disc across the floor: what is left to drive at least, and the narrowest gap."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree

from ....simulation.rows import Array
from ...envelope import Places, xy
from .gaps import Indices
from .surroundings import Surroundings

MOST_NODES, FINEST = 120_000, 0.2  # and m
NEIGHBOURS = ((0, 1), (1, 0), (1, 1), (1, -1))
STRAYING, FARTHEST = 0.6, 3.0  # the cost of each metre away from a former line, up to so many


class Opening(NamedTuple):
    width: float
    place: complex


class Ways:
    """On a coarse grid, for a disc of this radius. A former line is cheaper to stay near."""

    def __init__(self, around: Surroundings, radius: float, former: Places | None = None) -> None:
        field, self._around = around.distances, around
        finest = min(FINEST, max(radius, 0) / 2) / around.cell
        self._stride = stride = max(math.ceil(math.sqrt(field.size / MOST_NODES)), int(finest), 1)
        room = ndimage.maximum_filter(field, stride)[::stride, ::stride]
        self.places = around.place_of(*stride * np.indices(room.shape)).ravel()
        self._shape, self._tolls = room.shape, np.ones(room.size)
        if former is not None:
            away = cKDTree(xy(former)).query(xy(self.places), distance_upper_bound=FARTHEST)[0]
            self._tolls += STRAYING * away.clip(max=FARTHEST)
        nodes = np.pad(
            np.where(room >= radius, np.arange(room.size).reshape(room.shape), -1),
            1,
            constant_values=-1,
        )
        starts, ends, lengths = [], [], []
        for shift in NEIGHBOURS:
            others = np.roll(nodes, shift, axis=(0, 1))
            is_open = (nodes >= 0) & (others >= 0)
            starts.append(nodes[is_open])
            ends.append(others[is_open])
            lengths.append(math.hypot(*shift) * stride * around.cell * self._tolls[starts[-1]])
        edges = np.concatenate(lengths), (np.concatenate(starts), np.concatenate(ends))
        self._graph = sparse.csr_matrix(edges, (room.size, room.size))
        away, nearest = ndimage.distance_transform_edt(room < radius, return_indices=True)
        self._nearest = np.ravel_multi_index(nearest, room.shape, mode="clip").ravel()
        self._away = stride * around.cell * away.ravel()

    def node_of(self, places: Places) -> Indices:
        cells = [
            (index + self._stride // 2) // self._stride for index in self._around.cell_of(places)
        ]
        return np.ravel_multi_index(cells, self._shape, mode="clip")

    def toll_at(self, places: Places) -> Array:
        return self._tolls[self.node_of(places)]

    def costs_to(self, goal: complex, within: float) -> Array:
        """From each node, by the nearest where the disc fits; inf where no way leads there."""
        away = abs(self.places - goal)
        sources = np.unique(self._nearest[away <= max(within, away.min())])
        costs = dijkstra(self._graph, directed=False, indices=sources, min_only=True)
        return costs[self._nearest] + self._away

    def way(self, start: complex, goal: complex) -> Places | None:
        node, last = (int(self.node_of(np.array(place))) for place in (start, goal))
        onward = dijkstra(self._graph, directed=False, indices=last, return_predecessors=True)[1]
        nodes = [node]
        while nodes[-1] != last and nodes[-1] >= 0:
            nodes.append(onward[nodes[-1]])
        return None if nodes[-1] < 0 else np.array([start, *self.places[nodes[1:-1]], goal])


def narrowest_opening(
    around: Surroundings, start: complex, goal: complex, enough: float
) -> Opening:
    """Of the widest way between two places, if it has less than `enough` to either side."""
    field, ends = around.distances, around.cell_of(np.array([start, goal]))

    def parts(room: float) -> tuple[Array, int, int]:
        labels = ndimage.label(field >= room, np.ones((3, 3)))[0]
        return labels, *labels[ends]

    def is_open(room: float) -> bool:
        _, here, there = parts(room)
        return here == there != 0

    if is_open(enough):
        return Opening(math.inf, start)
    if (rooms := field[ends]).min() < enough and rooms.min() > -enough:
        return Opening(2 * max(float(rooms.min()), 0.0), (start, goal)[rooms.argmin()])
    low, high = 0.0, enough
    while high - low > around.cell / 4:
        middle = (low + high) / 2
        low, high = (middle, high) if is_open(middle) else (low, middle)
    labels, here, there = parts(high)
    if not (here and there):
        return Opening(2 * low, goal if here else start)
    way = Ways(around, low).way(start, goal) if low else None
    if way is None:  # walled in: where its room comes nearest to the goal
        way = around.place_of(*np.nonzero(labels == here))
        return Opening(0.0, complex(way[abs(way - goal).argmin()]))
    return Opening(2 * low, complex(way[around.distance_at(way).argmin()]))
