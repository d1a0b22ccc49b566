"""Finds the cheapest way between two nodes of a route graph."""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from itertools import count

from .parts import ANY_TYPE, Edge, RouteGraph, Track
from .request import Request
from .steps import Step

FAULT_PENALTY = 1e-6  # m, so that a sound edge wins a tie with a faulty one


class Network:
    """The edges that are open to a vehicle type, or all of them if none is given."""

    def __init__(self, graph: RouteGraph, request: Request) -> None:
        self.graph, self.nodes, self.request = graph, graph.nodes, request
        self.vehicle_type = vehicle_type = request.vehicle_type
        self.exits: dict[str, list[Edge]] = defaultdict(list)
        self._steps: dict[Edge, list[Step]] = {}
        for edge in graph.edges:
            if vehicle_type is None or {vehicle_type, ANY_TYPE} & edge.tracers.keys():
                self.exits[edge.start].append(edge)
        # The least cost of a metre, so that no estimate is too high.
        edges = [edge for edge in graph.edges if graph.has_costs and math.dist(*edge.ends)]
        self.least_rate = min([1.0, *(self._cost(edge) / math.dist(*edge.ends) for edge in edges)])

    def steps(self, edge: Edge) -> list[Step]:
        """For each vehicle type that counts, and each direction that it may face."""
        if edge not in self._steps:
            tracks = edge.tracks
            if self.vehicle_type is not None and self.vehicle_type in tracks:
                tracks = {self.vehicle_type: tracks[self.vehicle_type]}
            if self.request.by_chords:
                tracks = {name: track._replace(points=edge.ends) for name, track in tracks.items()}
            self._steps[edge] = [
                Step(edge, name, track, is_reverse)
                for name, track in tracks.items()
                for is_reverse in track.directions
            ]
        return self._steps[edge]

    def cost(self, track: Track) -> float:
        """In a graph that has costs, Nav2's; in any other, the length as drawn."""
        if track.cost is not None:
            return track.cost
        chord = math.dist(track.points[0], track.points[-1])
        return (chord if self.graph.has_costs else track.length) + FAULT_PENALTY * bool(track.fault)

    def keeps_floor(self, edge: Edge) -> bool:
        start, end = self.nodes[edge.start], self.nodes[edge.end]
        return start.origin == end.origin and len({start.floor, end.floor} - {None}) < 2

    def shortest_way(self, start: str, goal: str) -> list[Step] | None:
        """A*, in which an edge counts as straight until its turn comes, and only then is traced."""
        # networkx.astar_path breaks ties in another way: on grids it changed 2 to 10% of routes.
        target = self.nodes[goal].position
        arrivals: dict[str, Edge | None] = {start: None}
        queue: list[tuple[float, int, float, Edge, bool]] = []
        order = count()

        def offer(edge: Edge, before: float, *, is_traced: bool) -> None:
            length = self._cost(edge) if is_traced else self.least_rate * math.dist(*edge.ends)
            estimate = before + length + self.least_rate * math.dist(edge.ends[1], target)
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
            way.append(self.steps(arrival)[0])
            node = arrival.start
        return way[::-1]

    def connects(self, start: str, goal: str) -> bool:
        import networkx

        links = {name: [edge.end for edge in self.exits[name]] for name in self.nodes}
        return networkx.has_path(networkx.DiGraph(links), start, goal)

    def _cost(self, edge: Edge) -> float:
        return min(self.cost(step.track) for step in self.steps(edge))
