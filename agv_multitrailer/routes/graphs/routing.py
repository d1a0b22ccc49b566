"""Chooses a train's way: the shortest, unless it breaks a restriction or turns too tightly."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...inputs.fields import show
from ..rounding.corners import TIGHT_SHARE
from .full_search import FullSearch
from .line import legs_along, speed_limit
from .loads import Stages
from .parts import NODE_TOLERANCE, offset_from
from .remarks import Placed, on_edge, restrictions_on
from .rules import Note
from .search import Network
from .steps import Step
from .turns import Run, run_along


class Router:
    def __init__(self, network: Network, goals: Sequence[Sequence[str]], stages: Stages) -> None:
        self.network, self.goals, self.stages = network, goals, stages
        self.request = request = network.request
        self.radius = min(request.corner_radius, request.train.least_radius)

    def breaches(self, way: Sequence[Step]) -> tuple[int, int]:
        notes = [one.note for one in set(restrictions_on(way, self.network, self.stages))]
        return sum(note.fails for note in notes), sum(note.is_avoided for note in notes)

    def permitted(self, way: list[Step]) -> list[Step]:
        if any(self.breaches(way)):
            return FullSearch(self.network, self.goals, self.stages).best_way() or way
        return way

    def drivable(self, way: list[Step]) -> list[Step]:
        """`way` itself, unless a turn does not fit and another way breaks no more rules."""
        if self._fits(way):
            return way
        is_loop = way[0].edge.start == way[-1].edge.end
        for as_loop in (True, False) if is_loop else (False,):
            other = FullSearch(self.network, self.goals, self.stages, self.radius, as_loop)
            found = other.best_way()
            if found and self._fits(found) and self.breaches(found)[0] <= self.breaches(way)[0]:
                return found
        return way

    def _fits(self, way: Sequence[Step]) -> bool:
        routes = [leg.route for leg in legs_along(way, self.request)]
        is_wide = all(
            c.radius >= TIGHT_SHARE * self.radius for r in routes for c in r.tight_corners
        )
        skips = any(remark.kind == "skipped" for route in routes for remark in route.remarks)
        return is_wide and not skips and run_along(Run(), way, 0.0) is not None

    def slowest(self, way: Sequence[Step]) -> tuple[list[Step], list[Placed]]:
        """Of edges along one line that are as open as each other, a fleet may be sent on any."""
        way, notes = [*way], []
        for index, step in enumerate(way):
            if not (twins := [*self._twins(step)]):
                continue
            most = self.breaches(way)
            twins = [
                t for t in twins if self.breaches([*way[:index], t, *way[index + 1 :]]) <= most
            ]
            ranked = sorted([step, *twins], key=self._limits)
            way[index], fastest = ranked[0], ranked[-1]
            if self._limits(fastest) > self._limits(ranked[0]):
                text = f"is judged, and not {fastest.edge.name}, which is parallel and faster"
                cure = "If the train uses that one, set `path.load_set` or remove the slower."
                notes.append(on_edge(Note("parallel_edges", text, cure), ranked[0]))
        return way, notes

    def _limits(self, step: Step) -> tuple[float, float]:
        return speed_limit(step, self.request), step.track.rotation_limit

    def _twins(self, step: Step) -> Iterator[Step]:
        for edge in self.network.exits[step.edge.start]:
            if edge.end == step.edge.end and edge is not step.edge:
                for other in self.network.steps(edge):
                    is_alike = other.is_reverse == step.is_reverse and not other.track.fault
                    is_open = step.vehicle_type == other.vehicle_type
                    if is_alike and is_open and _is_along(step, other) and _is_along(other, step):
                        yield other


def detour_note(shortest: Sequence[Step], way: Sequence[Step]) -> Placed:
    """Nav2's route server knows nothing of turns."""
    fork = next((a for a, b in zip(shortest, way, strict=False) if a is not b), shortest[-1])
    nodes = ", ".join([way[0].edge.start, *(step.edge.end for step in way)])
    text = "is where Nav2 leaves this route, for a shorter way on which the train cannot turn"
    cure = f"Send Nav2 through these nodes, one by one: {nodes}."
    return Placed(Note("nav2_way", text, cure), f"node {show(fork.edge.start)}", fork.edge.ends[0])


def bend_notes(way: Sequence[Step]) -> Iterator[Placed]:
    for step in way:
        stray = max(abs(offset_from(point, *step.edge.ends)) for point in step.track.points)
        if stray > 0.01:
            text = "is drawn with a bend, but Nav2 drives straight from node to node"
            yield on_edge(Note("bent_edge", text, "Put a node at each bend."), step)


def _is_along(step: Step, other: Step) -> bool:
    lines = [*pairwise(other.points)]
    return all(
        min((abs(offset_from(point, *line)) for line in lines), default=math.inf) <= NODE_TOLERANCE
        for point in step.points[:: 1 + len(step.points) // 10]
    )
