"""Follows a train's stops, and so its load, along a way."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .parts import Point, offset_from
from .request import Load, Train
from .steps import Step

NEAR = 0.5  # m from a stop's place to the line


class Stages:
    """A stage is the number of stops that lie behind the train."""

    def __init__(self, train: Train, end: Point, way: Sequence[Step], radius: float) -> None:
        visits = [*train.visits]
        while visits and any(math.dist(place, end) <= NEAR for place in visits[-1].places):
            visits.pop()  # it is made at the way's end, even if the way begins there too
        self.last, self._visits = len(visits), visits
        self.loads: list[Load] = [train.first_load, *(visit.load for visit in visits)]
        # A stop on a rounded corner lies off the edges.
        misses = [min((_miss(v.places, step) for step in way), default=0.0) for v in visits]
        self._reaches = [max(NEAR, miss + 0.01) if miss < radius else NEAR for miss in misses]

    def after_node(self, stage: int, node: Point) -> int:
        while stage < self.last and self._is_at(stage, node):
            stage += 1
        return stage

    def along(self, stage: int, step: Step) -> range:
        """Those that the train has on the edge, which it enters in `stage`."""
        last = stage
        while last < self.last and not any(self._is_at(last, end) for end in step.edge.ends):
            if _miss(self._visits[last].places, step) > self._reaches[last]:
                break
            last += 1
        return range(stage, last + 1)

    def on_way(self, way: Sequence[Step]) -> Iterator[list[Load]]:
        """The loads on each step."""
        stage = 0
        for step in way:
            stages = self.along(self.after_node(stage, step.edge.ends[0]), step)
            yield [self.loads[stage] for stage in stages]
            stage = stages[-1]

    def _is_at(self, stage: int, node: Point) -> bool:
        return any(math.dist(place, node) <= NEAR for place in self._visits[stage].places)


def _miss(places: Sequence[Point], step: Step) -> float:
    lines = [*pairwise(step.points)]
    return min((abs(offset_from(p, *line)) for p in places for line in lines), default=math.inf)
