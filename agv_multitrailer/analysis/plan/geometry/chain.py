"""The train as a kinematic chain behind its guide sensor. Places are complex numbers, x + iy."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
import shapely

from ....scenario import turning
from ....scenario.schema.root import Scenario
from ....scenario.train import GRAVITY
from ....simulation.rows import Array
from ....vehicle.layout import lay_out
from ...envelope import CORNERS, Places, polygons

STEERING_SHARE, HITCH_SHARE, TOUCHING_SHARE = 0.92, 0.8, 0.9  # of each limit, for the planner


class Poses(NamedTuple):
    """Of each body along the last axis: its front joint, and its heading as a unit number."""

    joints: Places
    facings: Places

    @property
    def angles(self) -> Array:
        return np.angle(self.facings[..., :-1] * self.facings[..., 1:].conj())


class Chain:
    """Each body trails its joint on a tractrix. Slip shortens its arm L to L - k2 v² / g."""

    def __init__(self, scenario: Scenario, speed: float) -> None:
        links, chain = lay_out(scenario), turning.chain_links(scenario)
        self.offset, self.length = scenario.sensors.guide_offset, turning.train_length(scenario)
        arms = np.array([self.offset, *(link.to_joint for link in chain)])
        self.arms = np.maximum(arms - scenario.tyre.lateral_slip * speed**2 / GRAVITY, arms / 2)
        self.spans = arms + np.array([0.0, *(link.to_next_joint for link in chain)])
        frames = [self.offset, *(link.length for link in links[1:])]
        shapes = [(b, shape) for b, link in enumerate(links) for shape in link.footprint()]
        self.bodies = np.array([body for body, _ in shapes])
        self.middles = np.array([complex(s.x - frames[body], s.y) for body, s in shapes])
        self.halves = np.array([complex(s.length, s.width) / 2 for _, s in shapes])
        self.is_solid = np.array([shape.kind != "bar" for _, shape in shapes])
        self.behind = (np.cumsum(self.spans) - self.spans)[self.bodies] - self.middles.real
        shares = [STEERING_SHARE, *[HITCH_SHARE] * (len(chain) - 1)]
        self.limits = np.array([link.largest_angle for link in chain]).clip(max=2.0) * shares
        self._keep_units_apart(
            [link.unit if body else "tractor" for body, link in enumerate(links)]
        )

    @property
    def half_width(self) -> float:
        return float((abs(self.middles.imag) + self.halves.imag).max())

    @property
    def nose(self) -> float:
        """How far the train reaches ahead of its pivot."""
        middles = self.rectangles(self.standing(0j, np.array([1 + 0j])))[0]
        return float((middles.real + self.halves.real).max())

    def standing(self, pivot: complex, facings: Places) -> Poses:
        behind = np.cumsum(self.spans) - self.spans - self.offset
        joints = pivot - behind * facings[..., None]
        return Poses(joints, np.broadcast_to(facings[..., None], joints.shape))

    def follow(self, sensors: Places, facing: Places) -> Poses:
        """From standing straight, with the sensor at each place along the last axis in turn."""
        joints, facings = [sensors], list[Places]()
        for arm, span in zip(self.arms, self.spans, strict=True):
            facings.append(_trail(joints[-1], facing, arm) if arm else facings[-1])
            joints.append(joints[-1] - span * facings[-1])
        return Poses(np.stack(joints[:-1], axis=-1), np.stack(facings, axis=-1))

    def step(self, poses: Poses, sensors: Places) -> Poses:
        joints, facings = np.empty_like(poses.joints), np.empty_like(poses.joints)
        for body, (arm, span) in enumerate(zip(self.arms, self.spans, strict=True)):
            if arm:
                pull, was = _pull(sensors - poses.joints[:, body], arm), poses.facings[:, body]
                facing = (was + pull) / (1 + pull.conj() * was)
            joints[:, body], facings[:, body] = sensors, facing
            sensors = sensors - span * facing
        return Poses(joints, facings)

    def rectangles(self, poses: Poses) -> tuple[Places, Places]:
        """The middle and the heading of each shape."""
        facings = poses.facings[..., self.bodies]
        return poses.joints[..., self.bodies] + facings * self.middles, facings

    def discs(self) -> Iterator[tuple[int, complex, float]]:
        """Body, place and radius of discs that fill the shapes, and of points at their corners."""
        for shape in np.flatnonzero(self.is_solid):
            body, middle, half = self.bodies[shape], self.middles[shape], self.halves[shape]
            radius = min(half.real, half.imag)
            reach = half - complex(radius, radius)
            for share in np.linspace(-1, 1, 1 + min(math.ceil(2.5 * abs(reach) / radius), 12)):
                yield body, middle + share * reach, radius
            if radius > 0.3 * self.half_width:
                yield from ((body, middle + corner, 0.0) for corner in _corners(half))

    def _keep_units_apart(self, units: list[str]) -> None:
        """Lowers the limits to where neighbours touch, as the train drives into a spiral."""
        stride = (self.length + 1) / 60
        headings = np.cumsum(np.linspace(0, 1, 400) ** 2 * stride / max(self.offset, stride * 2))
        poses = self.follow(np.cumsum(stride * np.exp(1j * headings)), np.array(1 + 0j))
        angles, (middles, facings) = abs(poses.angles), self.rectangles(poses)
        order, solid = [*dict.fromkeys(units)], np.flatnonzero(self.is_solid)
        outlines = {
            s: polygons(middles[:, s, None] + facings[:, s, None] * _corners(self.halves[s]))
            for s in solid
        }
        for one, other in combinations(solid, 2):
            ahead, behind = self.bodies[one], self.bodies[other]
            if order.index(units[behind]) - order.index(units[ahead]) != 1:
                continue
            first = int(shapely.intersects(outlines[one], outlines[other]).argmax())
            joints = slice(ahead, behind)
            if first and (angles[first, joints] < self.limits[joints] / TOUCHING_SHARE).all():
                self.limits[joints] = (TOUCHING_SHARE * angles[first - 1, joints]).clip(0.05)


def _corners(half: complex) -> Places:
    return CORNERS.real * half.real + 1j * CORNERS.imag * half.imag


def _pull(moves: Places, arm: float) -> Places:
    """A joint's move by s in the direction m turns the heading u to (u + p) / (1 + p* u).

    This is p = m tanh(s / 2L).
    """
    sizes = abs(moves) + 1e-12
    return moves * (np.tanh(sizes / (2 * arm)) / sizes)


def _trail(joints: Places, facing: Places, arm: float) -> Places:
    """Those Möbius maps, (a u + b) / (b* u + a*), are composed by a prefix scan."""
    moves = np.diff(joints, axis=-1, prepend=joints[..., :1])
    a, b, reach = np.ones_like(moves), _pull(moves, arm), 1
    while reach < moves.shape[-1]:
        late, early = np.s_[..., reach:], np.s_[..., :-reach]
        a[late], b[late] = (
            a[late] * a[early] + b[late] * b[early].conj(),
            a[late] * b[early] + b[late] * a[early].conj(),
        )
        a, b, reach = a / abs(a), b / abs(a), 2 * reach
    top = a * facing[..., None] + b
    return top / top.conj() / facing[..., None]
