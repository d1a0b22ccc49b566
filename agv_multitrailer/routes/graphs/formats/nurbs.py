"""Turns a NURBS curve into a line of points."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ....errors import InputError
from ....inputs.fields import show
from ..parts import Point

TOLERANCE = 0.0005  # m, between the curve and the line
MAX_POINTS = 50_000

Weighted = tuple[float, float, float]  # x and y times the weight, and the weight


def sample_nurbs(
    degree: int, knots: Sequence[float], points: Sequence[Point], weights: Sequence[float]
) -> list[Point]:
    """The weights must be above 0."""
    _check(degree, knots, len(points))
    controls = [(x * w, y * w, w) for (x, y), w in zip(points, weights, strict=True)]
    line: list[Point] = []
    for span in range(degree, len(points)):
        if knots[span] == knots[span + 1]:
            continue
        bezier = _bezier(
            controls[span - degree : span + 1], knots[span - degree + 1 : span + degree + 1]
        )
        if not line:
            line.append(_point(bezier[0]))
        elif math.dist(line[-1], _point(bezier[0])) > TOLERANCE:
            raise InputError(f"it jumps at the knot {show(knots[span])}, which repeats too often")
        for point in _flatten(bezier):
            line.append(point)
            if len(line) > MAX_POINTS:
                raise InputError(f"following it takes more than {MAX_POINTS} points, the limit")
    return line


def _check(degree: int, knots: Sequence[float], count: int) -> None:
    if count <= degree:
        raise InputError(
            f"degree {degree} needs at least {degree + 1} control points, and it has {count}"
        )
    if len(knots) != count + degree + 1:
        raise InputError(
            f"{count} control points of degree {degree} need {count + degree + 1} knots, "
            f"and it has {len(knots)}"
        )
    for before, after in pairwise(knots):
        if after < before:
            raise InputError(f"its knots fall from {show(before)} to {show(after)}")
    if knots[degree] == knots[count]:
        raise InputError(f"its knots span nothing, from {show(knots[degree])} to the same")


def _bezier(controls: list[Weighted], knots: Sequence[float]) -> list[Weighted]:
    """One span's Bezier points: de Boor's scheme, fed each mixture of the span's two ends."""
    # scipy's BSpline and its knot insertion round in another way, and rounding decides between
    # ways of equal length: on grids of curved edges they changed up to 44% and 23% of the routes.
    degree = len(controls) - 1
    low, high = knots[degree - 1], knots[degree]
    bezier = []
    for highs in range(degree + 1):
        row = controls
        for level, u in enumerate([high] * highs + [low] * (degree - highs)):
            row = [
                _mix(a, b, (u - knots[level + i]) / (knots[degree + i] - knots[level + i]))
                for i, (a, b) in enumerate(pairwise(row))
            ]
        bezier.append(row[0])
    return bezier


def _flatten(bezier: list[Weighted]) -> Iterator[Point]:
    """Halve it until the control points hug each chord, as the curve lies within their hull."""
    pieces = [bezier]
    while pieces:
        row = pieces.pop()
        first, *inner, last = map(_point, row)
        if all(_distance_to_chord(point, first, last) <= TOLERANCE for point in inner):
            yield last
            continue
        early, late = [], []
        while row:
            early.append(row[0])
            late.append(row[-1])
            row = [_mix(a, b, 0.5) for a, b in pairwise(row)]
        pieces += [late[::-1], early]


def _mix(a: Weighted, b: Weighted, share: float) -> Weighted:
    rest = 1 - share
    return rest * a[0] + share * b[0], rest * a[1] + share * b[1], rest * a[2] + share * b[2]


def _point(weighted: Weighted) -> Point:
    return weighted[0] / weighted[2], weighted[1] / weighted[2]


def _distance_to_chord(point: Point, start: Point, end: Point) -> float:
    x, y = point[0] - start[0], point[1] - start[1]
    dx, dy = end[0] - start[0], end[1] - start[1]
    share = min(1.0, max(0.0, (x * dx + y * dy) / (dx * dx + dy * dy or 1)))
    return math.hypot(x - share * dx, y - share * dy)
