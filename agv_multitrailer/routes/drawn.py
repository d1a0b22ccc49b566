"""A route from a layer of a drawing. Its arcs and curves stay as they are drawn."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..errors import InputError
from ..inputs.dxf.document import Document
from ..inputs.dxf.edges import BULGE, CHORD, OWNER, Edges, ends_of, has_flag, split_arcs
from ..inputs.dxf.geometry import Selection, read_geometry
from .chain import EXACT, chain_of, reversed_edges
from .rounding.corners import round_drawn
from .rounding.rough import follow_points
from .route import MAX_WAYPOINTS, Route, Waypoint

CURVE_STEP = 0.1  # m between the short arcs that stand for a spline
CORNER = 0.05  # rad; a smaller kink comes from rounding or imprecise drawing

Span = tuple[complex, complex, float]  # start, end and bulge


def drawn_route(
    document: Document, layer: str, units: str | None, flip: bool, radius: float, closed: bool
) -> Route:
    geometry = read_geometry(document, Selection((layer,), (), units, is_route=True))
    edges, is_loop = chain_of(geometry.edges, geometry.units)
    spans = [*_spans(reversed_edges(edges) if flip else edges)]
    if len(spans) > MAX_WAYPOINTS:
        raise InputError(f"the route has more than {MAX_WAYPOINTS:,} segments; simplify it")
    spans = _without_gaps(spans, is_loop)
    if not any(bulge for *_, bulge in spans):
        places = [spans[0][0], *(end for _, end, _ in spans)]
        return follow_points(_waypoints(places), radius, closed or is_loop)
    spans = [*_cut_at_corners(spans, is_loop, radius)]
    places, radii = [spans[0][0]], {}
    for span, following, kink in zip(
        spans, [*spans[1:], spans[0]], _kinks(spans, is_loop), strict=True
    ):
        start, end, bulge = span
        if bulge:
            places.append(start + (end - start) / 2 * complex(1, -math.tan(2 * math.atan(bulge))))
            radii[places[-1].real, places[-1].imag] = _radius(span)
        if (bulge or following[2]) and kink < CORNER:  # no wider than the arc that it is part of
            radii[end.real, end.imag] = min(radius, _radius(span), _radius(following))
        places.append(end)
    return round_drawn(_waypoints(places), radii, radius, closed or is_loop)


def _waypoints(places: list[complex]) -> list[Waypoint]:
    return [Waypoint(place.real, place.imag) for place in places]


def _radius(span: Span) -> float:
    start, end, bulge = span
    return abs(end - start) * (1 + bulge**2) / (4 * abs(bulge)) if bulge else math.inf


def _without_gaps(spans: list[Span], is_loop: bool) -> list[Span]:
    """Where a straight line meets an arc, it is the line that gives way."""
    joints = [
        after[0] if after[2] and not before[2] else before[1]
        for before, after in pairwise([spans[-1], *spans, spans[0]])
    ]
    if not is_loop:
        joints[0], joints[-1] = spans[0][0], spans[-1][1]
    joined = zip(pairwise(joints), spans, strict=True)
    return [(start, end, span[2]) for (start, end), span in joined if start != end]


def _kinks(spans: list[Span], is_loop: bool) -> list[float]:
    """The angle by which the heading jumps at the end of each."""
    kinks = []
    for (a, b, bulge), (c, d, next_bulge) in pairwise([*spans, spans[0]]):
        jump = cmath.phase((d - c) / (b - a)) - 2 * (math.atan(bulge) + math.atan(next_bulge))
        kinks.append(abs(math.remainder(jump, math.tau)))
    return kinks if is_loop else [*kinks[:-1], 0.0]


def _cut_at_corners(spans: list[Span], is_loop: bool, radius: float) -> Iterator[Span]:
    """Rounding a corner changes the arc beside it, so that must be a short one."""
    kinks = _kinks(spans, is_loop)
    for index, (start, end, bulge) in enumerate(spans):
        half, cuts = 2 * math.atan(bulge), [0.0, 1.0]
        for side, kink in enumerate((kinks[index - 1], kinks[index])):
            if bulge and kink > 1e-4:
                needed = max(3 * radius * math.tan(kink / 2), CURVE_STEP)
                share = needed / (2 * abs(half) * _radius((start, end, bulge)))
                cut = 1 - share if side else share
                cuts[-1:-1] = [cut] if cuts[-2] + 0.001 < cut < 0.999 else []
        inner = [
            start
            + (end - start) * cmath.rect(math.sin(cut * half) / math.sin(half), (cut - 1) * half)
            for cut in cuts[1:-1]
        ]
        for (a, b), (first, last) in zip(
            pairwise([start, *inner, end]), pairwise(cuts), strict=True
        ):
            yield a, b, math.tan((last - first) * half / 2)


def _spans(edges: Edges) -> Iterator[Span]:
    """Straight lines, and arcs of at most 90°."""
    edges = split_arcs(edges, math.inf)
    starts, ends = ends_of(edges)
    bulges = np.where(abs(edges[:, BULGE] * (ends - starts)) > EXACT / 10, edges[:, BULGE], 0.0)
    curves = np.where(has_flag(edges, CHORD), edges[:, OWNER], -1)
    # A corner in a spline ends a run of chords.
    is_corner = abs(np.angle((ends - starts)[1:] / (ends - starts)[:-1])) > CORNER
    cuts = np.flatnonzero((np.diff(curves) != 0) | (is_corner & (curves[1:] >= 0))) + 1
    for first, last in pairwise([0, *cuts, len(edges)]):
        if curves[first] < 0 or last - first < 3:
            run = slice(first, last)
            yield from zip(starts[run].tolist(), ends[run].tolist(), bulges[run], strict=True)
        else:
            yield from _arcs_along(np.append(starts[first], ends[first:last]))


def _arcs_along(points: np.ndarray) -> Iterator[Span]:
    """Tangent arcs in the corners of a polygon with equal sides, whose vertices are on a curve."""
    stations = np.append(0, np.cumsum(abs(np.diff(points))))
    count = max(4, math.ceil(stations[-1] / CURVE_STEP))
    vertices = np.interp(np.linspace(0, stations[-1], count + 1), stations, points).tolist()
    reach = min(abs(b - a) for a, b in pairwise(vertices)) / 2
    place = vertices[0]
    for before, vertex, after in zip(vertices, vertices[1:], vertices[2:], strict=False):
        back, ahead = cmath.phase(before - vertex), cmath.phase(after - vertex)
        start, end = vertex + cmath.rect(reach, back), vertex + cmath.rect(reach, ahead)
        if abs(start - place) > CURVE_STEP / 100:
            yield place, start, 0.0
        turn = cmath.phase((after - vertex) / (vertex - before))
        yield start, end, math.tan(turn / 4) if abs(turn) > 1e-9 else 0.0
        place = end
    yield place, vertices[-1], 0.0
