"""Finds the way through all listed nodes that breaks the fewest restrictions."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, count, pairwise
from typing import NamedTuple

from .loads import Stages
from .rules import Note
from .search import Network
from .steps import Step, node_rules, notes_for, theta_notes
from .turns import Run, ends_clear, run_after, run_along

MOST_LABELS = 150_000
BACKING = 5.0  # times its cost, along an edge that may also be driven forward


class Label(NamedTuple):
    """One way to a node."""

    cost: tuple[int, int, float]  # failures, avoided notes, and the edges' costs
    node: str
    section: int  # how many of the listed nodes lie behind it
    stage: int
    run: Run = Run()
    first: Step | None = None  # on a loop, whose end must lead into it
    step: Step | None = None
    parent: Label | None = None

    def way(self) -> list[Step]:
        steps, label = [], self
        while label.step and label.parent:
            steps.append(label.step)
            label = label.parent
        return steps[::-1]


class FullSearch:
    """A* with labels: of those in one state, each that has more slack than the cheaper ones.

    With a `radius`, only turns that fit are taken; with `is_loop`, that into the next lap too.
    """

    def __init__(
        self,
        network: Network,
        goals: Sequence[Sequence[str]],
        stages: Stages,
        radius: float | None = None,
        is_loop: bool = False,
    ) -> None:
        self.network, self.goals, self.stages = network, goals, stages
        self.radius, self.is_loop = radius, is_loop
        self.places = [[network.nodes[name].position for name in goal] for goal in goals]
        gaps = [min(math.dist(p, q) for p in a for q in b) for a, b in pairwise(self.places)]
        self.beyond = [*accumulate(reversed(gaps), initial=0.0)][::-1]

    def best_way(self) -> list[Step] | None:
        """One that passes all the stops, if there is any."""
        queue: list[tuple[int, int, float, int, Label]] = []
        order, slacks, without_stops = count(), dict[object, float](), None

        def offer(label: Label) -> None:
            failures, avoided, cost = label.cost
            estimate = cost + self._least_left(label)
            heapq.heappush(queue, (failures, avoided, estimate, next(order), label))

        for name in self.goals[0]:
            offer(self._arrived(Label((0, 0, 0.0), name, 0, 0)))
        for _ in range(MOST_LABELS):
            if not queue:
                break
            label = heapq.heappop(queue)[-1]
            state = (label.node, label.section, label.stage, label.run.step, label.first)
            if label.run.slack <= slacks.get(state, -math.inf) + 0.01:
                continue
            slacks[state] = label.run.slack
            if label.section < len(self.goals):
                for onward in self._onward(label):
                    offer(onward)
            elif self._may_end(label):
                if label.stage == self.stages.last:
                    return label.way()
                without_stops = without_stops or label.way()
        return without_stops

    def _least_left(self, label: Label) -> float:
        if label.section == len(self.goals):
            return 0.0
        here = self.network.nodes[label.node].position
        ahead = min(math.dist(here, place) for place in self.places[label.section])
        return self.network.least_rate * (ahead + self.beyond[label.section])

    def _arrived(self, label: Label) -> Label:
        section, node = label.section, self.network.nodes[label.node]
        while section < len(self.goals) and label.node in self.goals[section]:
            section += 1
        stage = self.stages.after_node(label.stage, node.position)
        label = label._replace(section=section, stage=stage)
        if section < len(self.goals) or not (last := label.run.step):
            return label
        rules = node_rules(self.network.graph, label.node, last.vehicle_type)
        return _charged(label, [*theta_notes(rules, [last.facing(-1)])], 0.0)

    def _onward(self, label: Label) -> Iterator[Label]:
        for edge in self.network.exits[label.node]:
            for step in self.network.steps(edge):
                run: Run | None = Run(step) if step.segments else label.run
                if self.radius is not None:
                    is_sound = not step.track.fault and self.network.keeps_floor(edge)
                    run = run_after(label.run, step, self.radius) if is_sound else None
                if run is None:
                    continue
                stages = self.stages.along(label.stage, step)
                first = label.first or (step if self.is_loop else None)
                onward = Label(label.cost, edge.end, label.section, stages[-1], run, first, step)
                cost = self.network.cost(step.track)
                cost *= BACKING if step.is_reverse != step.track.directions[0] else 1.0
                notes = self._notes(label, step, stages)
                yield self._arrived(_charged(onward._replace(parent=label), notes, cost))

    def _notes(self, label: Label, step: Step, stages: range) -> list[Note]:
        graph, load_set = self.network.graph, self.network.request.load_set
        start, end = (
            node_rules(graph, name, step.vehicle_type) for name in (label.node, step.edge.end)
        )
        pairs = [(step.track.rules, stage) for stage in stages]
        pairs += [(rules, stages[-1]) for rules in end]
        pairs += [(rules, stages[0]) for rules in start if not label.step]
        notes = [n for rules, s in pairs for n in notes_for(rules, self.stages.loads[s], load_set)]
        if step.segments:
            arrival = [label.run.step.facing(-1)] if label.run.step else []
            notes += theta_notes(start, [*arrival, step.facing(0)])
        return notes

    def _may_end(self, label: Label) -> bool:
        if self.radius is None:
            return True
        way = label.way()
        if self.is_loop and len({step.is_reverse for step in way}) == 1:
            return run_along(label.run, way, self.radius) is not None
        return ends_clear(label.run, self.radius)


def _charged(label: Label, notes: Sequence[Note], cost: float) -> Label:
    failures, avoided = sum(n.fails for n in notes), sum(n.is_avoided for n in notes)
    return label._replace(
        cost=(label.cost[0] + failures, label.cost[1] + avoided, label.cost[2] + cost)
    )
