"""The chain driven along a spline, with the slope of each result by each point's sideways move."""

from __future__ import annotations

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ....simulation.rows import Array
from ...envelope import Places
from ..geometry.gaps import Gaps, Indices, Way, gaps_of, joined
from ..geometry.spline import SAMPLES, Spline, curvatures, extended, sampled, stations_of, unit
from ..task import Pin, Task
from .penalties import Penalty

NUDGE = 1e-5  # m
MEMORY = 2.5  # train lengths, after which a change of the line no longer shows


class Shortage(NamedTuple):
    size: float  # m of clearance; below 0 if there is some to spare
    place: complex  # on the obstacle


class Trial:
    """A loop is unrolled, from some way before its first point.

    Row 0 of each result is the spline's own. Row k has every `colours`-th point nudged, so one
    drive gives many slopes: finite differences with column colouring.
    """

    def __init__(self, task: Task, spline: Spline, with_slopes: bool = True) -> None:
        self.task, self.spline, chain, count = task, spline, task.chain, len(spline.points)
        memory = math.ceil(MEMORY * (chain.length + chain.offset) / task.spacing) + 4
        self._first = memory * spline.is_closed
        self._sources = np.arange(-self._first, count + 3 * spline.is_closed) % count
        self.colours = min(memory, len(self._sources))
        rows = np.arange(-1, self.colours if with_slopes else 0)[:, None]
        nudges = NUDGE * (np.arange(len(self._sources)) % self.colours == rows)
        self._points = spline.points[self._sources] + nudges * spline.normals[self._sources]
        self._samples = sampled(self._points)
        self._sensors = self._sensor_places()
        self.poses = chain.follow(self._sensors, unit(self._points[:, 1] - self._points[:, 0]))
        last = SAMPLES * (self._first + count) if spline.is_closed else None
        self._counted = slice(SAMPLES * self._first, last)
        self.knots = self._first + np.arange(count)

    def _sensor_places(self) -> Places:
        """The sensor is ahead of the pivot, which goes from the first point to the last."""
        points, offset = self._points, self.task.chain.offset
        first = points[:, :1] + offset * unit(points[:, 1:2] - points[:, :1])
        beyond = offset * unit(points[:, -1:] - points[:, -2:-1]) * [0.5, 1]
        sensors = np.where(stations_of(self._samples[0]) <= offset, first, self._samples)
        return np.hstack([sensors, points[:, -1:] + beyond])

    def penalty(self, results: Array, samples: Indices, groups: Indices, weight: float) -> Penalty:
        """Of results that depend on the line only up to about these samples."""
        last = np.minimum(samples // SAMPLES + 2, len(self._sources) - 1)[:, None]
        nudged = last - (last - np.arange(self.colours)) % self.colours
        slopes = np.where(nudged >= 0, (results[1:] - results[0]).T / NUDGE, 0.0)
        return Penalty(results[0], slopes, self._sources[nudged.clip(0)], groups, weight)

    def at_knots(self, results: Array, weight: float) -> Penalty:
        """`results` has one for each unrolled point."""
        knots = self.knots[self.knots < results.shape[1]]
        return self.penalty(results[:, knots], SAMPLES * knots, knots, weight)

    @cached_property
    def curvatures(self) -> Array:
        return curvatures(extended(self._points))

    @property
    def lengths(self) -> Array:
        return abs(np.diff(self._points))

    def beside(self, places: Places, facings: Places) -> Array:
        """How far the line is to the left of a pose for each of the spline's points."""
        on_line = self._samples[:, ::SAMPLES]
        return ((on_line - places[self._sources]) * facings[self._sources].conj()).imag

    def _sample_at(self, pin: Pin) -> int:
        nearest = self.spline.nearest(pin.place, pin.station)
        return SAMPLES * self._first + min(nearest, len(self.spline.samples) - 2)

    def misses(self, pin: Pin) -> Array:
        """Of its place; and of any heading, as the miss after a metre."""
        index = self._sample_at(pin)
        facings = unit(self._samples[:, index + 1] - self._samples[:, max(index - 1, 0)])
        beside = ((self._samples[:, index] - pin.place) * facings.conj()).imag
        return np.column_stack([beside, np.angle(facings / pin.facing)] if pin.facing else [beside])

    def missing(self, pin: Pin, weight: float) -> Penalty:
        rows = np.arange((misses := self.misses(pin)).shape[1])
        return self.penalty(misses, self._sample_at(pin) + 1 + 0 * rows, rows, weight).both_ways()

    def folding(self, weight: float) -> Penalty:
        """By how much the joints exceed their limits."""
        samples = np.arange(self._sensors.shape[1])[self._counted][::SAMPLES]
        excess = abs(self.poses.angles[:, samples]) - self.task.chain.limits
        worst = excess[:, np.arange(len(samples)), excess[0].argmax(axis=1)]
        return self.penalty(worst, samples, samples, weight)

    @cached_property
    def _rectangles(self) -> tuple[Places, Places]:
        return self.task.chain.rectangles(self.poses)

    def gaps(self, within: float) -> list[Gaps]:
        """Of each shape. Their poses count along the unrolled line."""
        chain, counted, (middles, facings) = self.task.chain, self._counted, self._rectangles
        found = []
        for shape, (half, behind) in enumerate(zip(chain.halves, chain.behind, strict=True)):
            poses = middles[0, counted, shape], facings[0, counted, shape]
            way = Way(self._sensors[0], counted.start, behind)
            gaps = gaps_of(*poses, half, self.task.around, within, way)
            found.append(gaps._replace(pose=gaps.pose + counted.start))
        return found

    def nearness(self, within: float, zone: float) -> Penalty:
        """Less the gaps: the least of each quarter of a shape, between two points of the line.

        Those at one place, `zone` metres long, are one group.
        """
        task, (middles, facings), parts = self.task, self._rectangles, []
        for shape, gaps in enumerate(self.gaps(within)):
            sizes = gaps.size - task.around.allowances[gaps.point]
            order = np.argsort(sizes)
            keys = 4 * (gaps.pose // SAMPLES) + gaps.quarter
            kept = order[np.unique(keys[order], return_index=True)[1]]
            pose, points = gaps.pose[kept], task.around.points[gaps.point[kept]]
            middle, facing = middles[:, pose, shape], facings[:, pose, shape]
            touched = points - gaps.size[kept] * gaps.normal[kept]
            moves = middle + (touched - middle[0]) * facing / facing[0] - touched
            station = pose * task.spacing / SAMPLES + task.chain.length - task.chain.behind[shape]
            results = (moves * gaps.normal[kept].conj()).real - sizes[kept]
            parts.append((results, pose, (station // zone + 1).astype(int).clip(0)))
        results, poses, zones = (np.concatenate(part, axis=-1) for part in zip(*parts, strict=True))
        return self.penalty(results, poses, zones, 1.0)

    def shortages(self) -> tuple[Array, Indices, Places]:
        """Each lack of clearance: its size, its sample of the spline, and its place."""
        task, found = self.task, self.gaps(self.task.required + 0.3)
        pose, point, size, _, _ = joined(found)
        sizes = task.required - size + task.around.allowances[point]
        samples = np.minimum(pose - self._counted.start, len(self.spline.samples) - 1)
        return sizes[sizes > 0], samples[sizes > 0], task.around.points[point][sizes > 0]

    def worst_shortage(self) -> Shortage:
        sizes, _, places = self.shortages()
        if not len(sizes):
            return Shortage(0.0, self.spline.points[0])
        return Shortage(float(sizes.max()), complex(places[sizes.argmax()]))

    def too_tight(self) -> Indices:
        """The samples of the spline at which it bends or folds the train too much."""
        points = self.spline.points
        bends = abs(self.spline.curvatures) > 1.05 * self.task.curvature_caps(points)
        angles = abs(self.poses.angles[0, SAMPLES * self.knots])
        return SAMPLES * np.flatnonzero(
            bends | (angles > 1.05 * self.task.chain.limits).any(axis=1)
        )
