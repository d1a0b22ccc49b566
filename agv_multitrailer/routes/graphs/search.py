"""Finds the shortest way between two nodes of a route graph."""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from itertools import count

from .parts import ANY_TYPE, Edge, RouteGraph, Track

FAULT_PENALTY = 1e-6  # m, so that a sound edge wins a tie with a faulty one


class Network:
    """The edges that are open to a vehicle type, or all of them if none is given."""

    def __init__(self, graph: RouteGraph, vehicle_type: str | None) -> None:
        self.nodes = graph.nodes
        self.vehicle_type = vehicle_type
        self.exits: dict[str, list[Edge]] = defaultdict(list)
        for edge in graph.edges:
            if vehicle_type is None or {vehicle_type, ANY_TYPE} & edge.tracers.keys():
                self.exits[edge.start].append(edge)

    def tracks(self, edge: Edge) -> list[Track]:
        if self.vehicle_type in edge.tracks:
            return [edge.tracks[self.vehicle_type]]
        return list(edge.tracks.values()) or [Track(edge.ends)]

    def shortest_way(self, start: str, goal: str) -> list[Edge] | None:
        """A*, in which an edge counts as straight until its turn comes, and only then is traced."""
        # networkx.astar_path breaks ties in another way: on grids it changed 2 to 10% of routes.
        target = self.nodes[goal].position
        arrivals: dict[str, Edge | None] = {start: None}
        queue: list[tuple[float, int, float, Edge, bool]] = []
        order = count()

        def offer(edge: Edge, before: float, *, is_traced: bool) -> None:
            length = self._length(edge) if is_traced else math.dist(*edge.ends)
            estimate = before + length + math.dist(edge.ends[1], target)
            distance = before + length if is_traced else before
            heapq.heappush(queue, (estimate, next(order), distance, edge, is_traced))

        for edge in self.exits[start]:
            offer(edge, 0.0, is_traced=False)
        while queue and goal not in arrivals:
            _, _, distance, edge, is_traced = heapq.heappop(queue)
            if edge.end in arrivals:
                continue
            if not is_traced:
                offer(edge, distance, is_traced=True)
                continue
            arrivals[edge.end] = edge
            for onward in self.exits[edge.end]:
                offer(onward, distance, is_traced=False)
        if goal not in arrivals:
            return None
        way, node = [], goal
        while arrival := arrivals[node]:
            way.append(arrival)
            node = arrival.start
        return way[::-1]

    def connects(self, start: str, goal: str) -> bool:
        import networkx

        links = {name: [edge.end for edge in self.exits[name]] for name in self.nodes}
        return networkx.has_path(networkx.DiGraph(links), start, goal)

    def _length(self, edge: Edge) -> float:
        return min(track.length + FAULT_PENALTY * bool(track.fault) for track in self.tracks(edge))
