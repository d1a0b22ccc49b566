"""Hybrid A* for the whole train: a node holds the angle of every joint.

Nodes that share a cell, a heading and, roughly, the train's bend count as one. The most promising
few hundred are expanded at once, as arrays. A node waits longer the more there are near it already,
so a gap that only looks like a way does not use up the search.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...simulation.rows import Array
from ..envelope import Places
from .geometry.chain import Poses
from .geometry.gaps import Indices
from .geometry.ways import Ways
from .task import Task

TURNS = np.array([0, 0.15, -0.15, 0.4, -0.4, 0.7, -0.7, 1, -1])  # of the curvature's cap
BATCH, MOST_CELLS, TABLE = 250, 4_000_000, 2**23 - 15  # nodes; numbers kept; slots of the hash
PATIENCE = 20  # batches that reach no further target, after which the last stages go first
GREED = 1.25  # on the estimate of what is left
CROWDING, CROWD_CELL, CROWD_HEADING = 0.12, 1.2, 0.8  # a cost for each node there; strides; rad
TURNING, STEERING, SHORT = 0.25, 0.8, 8.0  # costs; a metre of line costs 1
HEADING_CELL, BEND_CELL, HEADING_MISS = 0.15, 0.35, 0.2  # rad
_MIXERS = np.array(
    [1, 8191, 131071 * 67, 524287 * 4099, 2147483647 * 13, 99194853094755497 // 2**20]
)


class Target(NamedTuple):
    place: complex
    within: float
    facing: complex | None = None


class Found(NamedTuple):
    line: Places
    arrivals: list[int]  # its index at each target


class _Nodes(NamedTuple):
    joints: Places
    facings: Places
    heading: Places  # of the line
    turn: Array
    target: Indices
    cost: Array
    parent: Indices

    def pick(self, which: Indices) -> _Nodes:
        return _Nodes(*(part[which] for part in self))  # type: ignore[arg-type]


def _sharing(estimates: Array, stages: Indices) -> Array:
    """With the best of the last two stages put first, since no estimate knows of turning round."""
    ranks = estimates.copy()
    for stage, share in ((stages.max(), BATCH // 2), (stages.max() - 1, BATCH // 4)):
        if len(own := np.flatnonzero(stages == stage)) > share:
            own = own[np.argpartition(estimates[own], share)[:share]]
        ranks[own] = -np.inf
    return ranks


class Search:
    """No unit may come nearer to an obstacle than `least`."""

    def __init__(
        self, task: Task, targets: list[Target], least: float, former: Places | None
    ) -> None:
        self._task, self._least, self._stride = task, least, 1.3 * task.spacing
        bodies, places, radii = zip(*task.chain.discs(), strict=True)
        self._discs = np.array(bodies), np.array(places), np.array(radii)
        self._ways = Ways(task.around, task.half_aisle, former)
        self._places = np.array([target.place for target in targets])
        self._within = np.array([target.within for target in targets])
        self._facings = np.array([target.facing or 0j for target in targets])
        self._left = np.array([self._ways.costs_to(t.place, t.within) for t in targets])
        for index in reversed(range(len(targets) - 1)):
            self._left[index] += self._left[index + 1, self._ways.node_of(self._places[index])]

    def room(self, poses: Poses) -> Array:
        bodies, places, radii = self._discs
        discs = poses.joints[:, bodies] + poses.facings[:, bodies] * places
        return (self._task.around.distance_at(discs) - radii).min(axis=1)

    def room_at(self, start: complex, facings: Places) -> Array:
        return self.room(self._task.chain.standing(start, facings))

    def run(self, start: complex, facings: Places, budget: int) -> Found | None:
        """From the pivot at `start`, with any of these headings."""
        chain, zeros = self._task.chain, np.zeros(len(facings))
        poses = chain.standing(start, facings)
        lacking = (self._task.wanted - self.room(poses)).clip(0)
        new = _Nodes(
            *poses, facings, zeros, zeros.astype(int), 10 * SHORT * lacking, zeros.astype(int) - 1
        )
        new = new.pick(np.flatnonzero((self.room(poses) >= self._least) | (len(facings) == 1)))
        size = min(len(TURNS) * budget, MOST_CELLS // len(chain.arms))
        nodes = _Nodes(*(np.empty((size, *part.shape[1:]), part.dtype) for part in new))  # type: ignore[arg-type]
        least_costs, count = np.full(TABLE, np.inf, np.float32), 0
        waiting, estimates, crowds = np.zeros(0, int), np.zeros(0), np.zeros(TABLE, np.int32)
        farthest = stalled = 0
        while stalled < budget // BATCH:
            if (is_done := new.target == len(self._places)).any():
                return self._traced(
                    nodes, new, int(np.where(is_done, new.cost, np.inf).argmin()), start
                )
            order = np.argsort(new.cost)
            keys, firsts = np.unique(self._keys(new)[order], return_index=True)
            is_better = new.cost[order[firsts]] < least_costs[keys] - 0.05 * self._stride
            new = new.pick(order[firsts][is_better][: size - count])
            least_costs[self._keys(new)] = new.cost
            for kept, part in zip(nodes, new, strict=True):
                kept[count : count + len(part)] = part
            left = self._left[new.target, self._ways.node_of(new.joints[:, 1])]
            waiting = np.append(waiting, count + np.flatnonzero(left < np.inf))
            np.add.at(crowds, regions := self._regions(new), 1)
            estimate = new.cost + GREED * left + CROWDING * self._stride * crowds[regions]
            estimates = np.append(estimates, estimate[left < np.inf])
            count += len(left)
            if not len(waiting):
                break
            stages = nodes.target[waiting]
            stalled = 0 if stages.max() > farthest else stalled + 1
            farthest = max(farthest, stages.max())
            ranks = _sharing(estimates, stages) if stalled > PATIENCE else estimates
            order = np.argpartition(ranks, min(BATCH, len(waiting) - 1))
            chosen, waiting, estimates = (
                waiting[order[:BATCH]],
                waiting[order[BATCH:]],
                estimates[order[BATCH:]],
            )
            is_best = nodes.cost[chosen] <= least_costs[self._keys(nodes.pick(chosen))] + 1e-3
            new = self._children(nodes, chosen[is_best])
        return None

    def _keys(self, nodes: _Nodes) -> Indices:
        place, facings = nodes.joints[:, 0] / (0.4 * self._stride), nodes.facings
        bends = [
            np.angle(facings[:, i] / nodes.heading) / BEND_CELL for i in (facings.shape[1] // 2, -1)
        ]
        cells = [
            place.real,
            place.imag,
            np.angle(nodes.heading) / HEADING_CELL,
            *bends,
            nodes.target,
        ]
        return _MIXERS @ np.rint(cells).astype(np.int64) % TABLE

    def _regions(self, nodes: _Nodes) -> Indices:
        place = nodes.joints[:, 0] / (CROWD_CELL * self._stride)
        cells = [place.real, place.imag, np.angle(nodes.heading) / CROWD_HEADING, nodes.target]
        return _MIXERS[:4] @ np.rint(cells).astype(np.int64) % TABLE

    def _children(self, nodes: _Nodes, parents: Indices) -> _Nodes:
        task, half = self._task, self._stride / 2
        parents, turn = np.repeat(parents, len(TURNS)), np.tile(TURNS, len(parents))
        node = nodes.pick(parents)
        swing = np.exp(0.5j * half * turn * task.curvature_caps(node.joints[:, 0]))
        poses, heading, target = Poses(node.joints, node.facings), node.heading, node.target
        room = np.full(len(parents), math.inf)
        for _ in range(2):
            poses = task.chain.step(poses, poses.joints[:, 0] + half * heading * swing)
            heading, room = heading * swing**2, np.minimum(room, self.room(poses))
            target = target + self._arrives(poses.joints[:, 1], heading, target)
        toll = self._ways.toll_at(poses.joints[:, 0]) + TURNING * abs(turn)
        toll += SHORT * (task.wanted - room).clip(0)
        cost = node.cost + self._stride * toll + STEERING * task.spacing * abs(turn - node.turn)
        is_sound = (room >= self._least) & (abs(poses.angles) <= task.chain.limits).all(axis=1)
        return _Nodes(*poses, heading, turn, target, cost, parents).pick(np.flatnonzero(is_sound))

    def _arrives(self, pivots: Places, headings: Places, targets: Indices) -> Indices:
        index = targets.clip(max=len(self._places) - 1)
        is_along = abs(np.angle(headings * self._facings[index].conj() + 0.0)) <= HEADING_MISS
        is_along |= self._facings[index] == 0
        is_near = abs(pivots - self._places[index]) <= self._within[index]
        return (is_near & is_along & (targets == index)).astype(np.intp)

    def _traced(self, nodes: _Nodes, new: _Nodes, last: int, start: complex) -> Found:
        places, targets, node = [new.joints[last, 0]], [new.target[last]], new.parent[last]
        while node >= 0:
            places.append(nodes.joints[node, 0])
            targets.append(nodes.target[node])
            node = nodes.parent[node]
        arrivals = 1 + np.searchsorted(targets[::-1], np.arange(len(self._places)), side="right")
        return Found(np.array([start, *places[::-1]]), arrivals.tolist())
