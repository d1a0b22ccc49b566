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

Span = tuple[complex, complex, float]  # start, end and bulge


def drawn_route(
    document: Document, layer: str, units: str | None, flip: bool, radius: float, closed: bool
) -> Route:
    geometry = read_geometry(document, Selection((layer,), (), units, is_route=True))
    edges, is_loop = chain_of(geometry.edges, geometry.units)
    spans = [*_spans(reversed_edges(edges) if flip else edges)]
    if len(spans) > MAX_WAYPOINTS:
        raise InputError(f"the route has more than {MAX_WAYPOINTS:,} segments; simplify it")
    places, radii = [spans[0][0]], {}
    for (start, end, bulge), (next_start, _, next_bulge) in pairwise([*spans, spans[0]]):
        if bulge:
            half = 2 * math.atan(bulge)
            corner = start + (end - start) / 2 * complex(1, -math.tan(half))
            radii[corner.real, corner.imag] = abs(end - start) / (2 * abs(math.sin(half)))
            places.append(corner)
        # Across a small gap it is the straight line that gives way.
        places.append(next_start if next_bulge and not bulge else end)
    places[-1] = places[-1] if is_loop else spans[-1][1]
    places[0] = places[-1] if is_loop else places[0]
    points = [Waypoint(place.real, place.imag) for place in places]
    if radii:
        return round_drawn(points, radii, radius, closed or is_loop)
    return follow_points(points, radius, closed or is_loop)


def _spans(edges: Edges) -> Iterator[Span]:
    """Straight lines, and arcs of at most 90°."""
    edges = split_arcs(edges, math.inf)
    starts, ends = ends_of(edges)
    bulges = np.where(abs(edges[:, BULGE] * (ends - starts)) > EXACT / 10, edges[:, BULGE], 0.0)
    curves = np.where(has_flag(edges, CHORD), edges[:, OWNER], -1)
    # A corner in a spline ends a run of chords.
    is_corner = abs(np.angle((ends - starts)[1:] / (ends - starts)[:-1])) > 0.05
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
