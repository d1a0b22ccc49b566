"""Curves and the boundaries of hatches as lists of x, y and bulge."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from ezdxf.entities.boundary_paths import ArcEdge, EllipseEdge, LineEdge, PolylinePath
from ezdxf.math import BSpline, arc_angle_span_deg, fit_points_to_cad_cv

from .edges import Edges, check_count, numbered

Vertex = tuple[float, float, float]  # the bulge is that of the edge that begins here
Run = list[Vertex]

MOST_REFINEMENTS = 12
TEXT_BOX = 8  # the flag of an island that keeps a hatch off a text
FULL_TURN_ROUNDING = 1e-3  # rad; a file with four decimals has 6.2832 for a full turn


def _turn(first: float, last: float) -> float:
    """Anticlockwise, in radians. Some programs write a full turn as from 0 to 0."""
    if first == last == 0 or abs(abs(last - first) - math.tau) < FULL_TURN_ROUNDING:
        return math.tau
    return math.radians(arc_angle_span_deg(math.degrees(first), math.degrees(last)))


def arc_run(x: float, y: float, radius: float, first: float, last: float) -> Run:
    """Anticlockwise between two angles in degrees. In halves, as no bulge gives a full circle."""
    start = math.radians(first)
    half = _turn(start, math.radians(last)) / 2
    bulge, radius = math.tan(half / 4), abs(radius)
    return [
        (x + radius * math.cos(angle), y + radius * math.sin(angle), bulge)
        for angle in (start, start + half, start + 2 * half)
    ]


def ellipse_points(ellipse: Any, tolerance: float) -> list[Vertex]:
    """x, y and z along one of ezdxf's `ConstructionEllipse`."""
    centre, major, minor = ellipse.center, ellipse.major_axis, ellipse.minor_axis
    span = _turn(ellipse.start_param, ellipse.end_param)
    radius = max(major.magnitude, minor.magnitude)
    count = max(4, math.ceil(span * math.sqrt(radius / (8 * tolerance))))
    check_count(count)
    angles = (ellipse.start_param + span * step / count for step in range(count + 1))
    return [(centre + major * math.cos(angle) + minor * math.sin(angle)).xyz for angle in angles]


def closed_spline_through(points: Sequence[Vertex]) -> BSpline:
    """A periodic cubic, with chord lengths as its parameter. ezdxf would leave it open."""
    from scipy import interpolate

    ring = np.array([point for point, _ in groupby(map(tuple, [*points, points[0]]))])
    places = np.append(0, np.linalg.norm(np.diff(ring, axis=0), axis=1).cumsum())
    curve = interpolate.make_interp_spline(places, ring, bc_type="periodic")
    return BSpline(curve.c.tolist(), 4, curve.t.tolist())


def spline_points(spline: BSpline, tolerance: float) -> list[Vertex]:
    """x, y and z. A knot may be a corner, so each is among the points."""
    from scipy import interpolate  # slow to import, but faster than ezdxf from then on

    controls = np.array([(*point.xyz, 1.0) for point in spline.control_points])
    weights = np.reshape(spline.weights() or 1.0, (-1, 1))
    curve = interpolate.BSpline(spline.knots(), controls * weights, spline.degree)

    def points_at(places: Edges) -> Edges:
        weighted = curve(places)
        return weighted[:, :3] / weighted[:, 3:]

    places = np.unique(spline.knots()[spline.degree : spline.count + 1])
    counts = np.full(len(places) - 1, 4 if spline.degree > 1 else 1)
    for _ in range(MOST_REFINEMENTS):
        check_count(counts.sum())
        span, number = numbered(counts.astype(np.intp))
        places = np.append(places[span] + np.diff(places)[span] * number / counts[span], places[-1])
        points, strays = points_at(places), np.zeros(len(span))
        for share in (1 / 3, 2 / 3):  # the middle of an S lies on its chord
            on_chord = points[:-1] + share * np.diff(points, axis=0)
            offsets = points_at(places[:-1] + share * np.diff(places)) - on_chord
            strays = np.maximum(strays, 9 / 8 * np.sqrt((offsets**2).sum(axis=1)))  # a parabola's
        if not strays.max() > tolerance:
            break
        counts = np.where(strays > tolerance, np.ceil(1.15 * np.sqrt(strays / tolerance)), 1)
    return points.tolist()


def reversed_run(run: Run) -> Run:
    bulges = [-vertex[2] for vertex in run[-2::-1]]
    return [(x, y, bulge) for (x, y, _), bulge in zip(run[::-1], [*bulges, 0.0], strict=True)]


def hatch_rings(hatch: Any, tolerance: float) -> Iterator[tuple[Run, bool]]:
    """Each with whether it has chords in place of curves."""
    for path in hatch.paths:
        if path.path_type_flags & TEXT_BOX and len(hatch.paths) > 1:
            continue
        if isinstance(path, PolylinePath):
            yield [*path.vertices], False
        else:
            has_chords = not all(isinstance(edge, LineEdge | ArcEdge) for edge in path.edges)
            runs = [_edge_run(edge, tolerance) for edge in path.edges]
            yield from ((ring, has_chords) for ring in _joined(runs, tolerance))


def _edge_run(edge: Any, tolerance: float) -> Run:
    if isinstance(edge, LineEdge):
        return [(edge.start[0], edge.start[1], 0.0), (edge.end[0], edge.end[1], 0.0)]
    if isinstance(edge, ArcEdge):
        run = arc_run(edge.center[0], edge.center[1], edge.radius, edge.start_angle, edge.end_angle)
        return [*run[:2], (*run[2][:2], 0.0)]
    if isinstance(edge, EllipseEdge):
        ellipse = edge.construction_tool()
        if _turn(math.radians(edge.start_angle), math.radians(edge.end_angle)) == math.tau:
            ellipse.end_param = ellipse.start_param + math.tau
        points = ellipse_points(ellipse, tolerance)
    elif len(edge.control_points):
        knots, weights = edge.knot_values or None, edge.weights or None
        spline = BSpline(edge.control_points, edge.degree + 1, knots, weights)
        points = spline_points(spline, tolerance)
    elif edge.periodic:
        spline = closed_spline_through([(x, y, 0.0) for x, y in edge.fit_points])
        points = spline_points(spline, tolerance)
    else:
        ends = [edge.start_tangent, edge.end_tangent]
        spline = fit_points_to_cad_cv(edge.fit_points, ends if all(ends) else None)
        points = spline_points(spline, tolerance)
    return [(x, y, 0.0) for x, y, _ in points]


def _joined(runs: list[Run], tolerance: float) -> Iterator[Run]:
    """Programs differ in the order and the direction in which they write a boundary's edges."""

    def gap(vertex: Vertex, run: Run) -> float:
        return min(math.dist(vertex[:2], run[0][:2]), math.dist(vertex[:2], run[-1][:2]))

    while runs:
        ring = runs.pop(0)
        if runs and gap(ring[0], runs[0]) < gap(ring[-1], runs[0]):
            ring = reversed_run(ring)
        while runs:
            end, index = ring[-1], 0
            if gap(end, runs[0]) > tolerance:
                gaps = [gap(end, run) for run in runs]
                if math.dist(end[:2], ring[0][:2]) < min(gaps):
                    break
                index = gaps.index(min(gaps))
            run = runs.pop(index)
            is_forward = math.dist(end[:2], run[0][:2]) <= math.dist(end[:2], run[-1][:2])
            ring += run if is_forward else reversed_run(run)
        yield ring
