"""Follows a rough route as the curve that it stands for, and a clean one as it is."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from ..route import Remark, Route, Waypoint
from .corners import FITTED_TIGHT_SHARE, round_corners, round_fitted
from .simplify import SAME_PLACE

FEWEST_STEPS, LONGEST_STEP = 6, 1.5  # so many steps shorter than this, in m, may be rough
SLIGHT = 0.03  # m


def follow_points(points: Sequence[Waypoint], radius: float, closed: bool) -> Route:
    steps = (math.dist(one[:2], other[:2]) for one, other in pairwise(points))
    if radius == 0 or sum(SAME_PLACE < step < LONGEST_STEP for step in steps) < FEWEST_STEPS:
        return round_corners(points, radius, closed)
    readings = _readings(points, radius, closed)
    route = next(readings)
    # Points that may be meant are smoothed only if that rids the line of most of its tight bends,
    # and only slightly for the sake of one or two.
    wiggles = _wiggles(route, radius)
    for other in readings if wiggles else ():
        if 3 * _wiggles(other, radius) <= wiggles and (wiggles > 2 or other.moved < SLIGHT):
            return other
    return route


def _readings(points: Sequence[Waypoint], radius: float, closed: bool) -> Iterator[Route]:
    """The line for the noise that is certain, which may be none; then for more noise."""
    import numpy as np

    from ..smoothing.noise import noise_levels

    x, y, limits = np.array(points, dtype=float).T
    firsts = np.flatnonzero(np.append(True, np.hypot(np.diff(x), np.diff(y)) >= SAME_PLACE))
    places, limits = (x + 1j * y)[firsts], np.minimum.reduceat(limits, firsts)
    levels = list(noise_levels(places))
    if not (levels and levels[0].is_certain):
        yield round_corners(points, radius, closed)
    for noise in levels:
        from ..smoothing.kinks import without_kinks
        from ..smoothing.smooth import smoothed

        if (line := smoothed(places, limits, noise, radius, closed)) is None:
            yield round_corners(points, radius, closed)
            continue
        route = round_fitted(line.points, radius, line.is_closed)
        if noise.is_grid and route.tight_corners:
            cell = 4 * float(noise.deviations[0])
            eased, moved = without_kinks(line.points, route.tight_corners, radius, cell)
            route = round_fitted(eased, radius, line.is_closed)
            line = line._replace(moved=line.moved + moved)
        remarks = (*route.remarks, *([_left_out(line.lost)] if line.lost else []), *line.dropouts)
        yield route._replace(
            remarks=remarks, moved=max(line.moved, route.moved), scatter=line.moved
        )


def _wiggles(route: Route, radius: float) -> int:
    """Bends that are too tight, to the left and to the right in turn."""
    least = FITTED_TIGHT_SHARE * radius
    tight = (one for one in route.stretches if one.length < least * abs(one.turn))
    return len(list(groupby(one.turn > 0 for one in tight)))


def _left_out(point: Waypoint) -> Remark:
    text = "The smoothed line leaves out the way to this point, which is too long to be noise."
    cure = "Delete the point if it is wrong; or lead a loop through it, or add a reverse leg."
    return Remark(True, "skipped", text, cure, point.x, point.y)
