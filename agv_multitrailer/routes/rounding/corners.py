"""Turns a route's points into straight lines and tangent arcs."""

from __future__ import annotations

import cmath
import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ...errors import InputError
from ..route import Remark, Route, Stretch, TightCorner, Waypoint
from .radii import largest_radii
from .reversals import cut_off, reversals
from .simplify import SAME_PLACE, Polyline, allowed_stray, is_gentle, simplify

CLOSING_GAP = 0.001  # m
REVERSAL = math.radians(175)  # beyond this an arc would take over 20 radii from each leg
TIGHT_SHARE = 0.98
FITTED_TIGHT_SHARE = 0.9  # a fitted radius is less exact than a given one
SHARP = math.radians(121)  # beyond this an arc passes more than its radius from the vertex
LONGEST_TIP = 0.3  # m that an arc may cut off a sharp corner
SLIVER = 1e-7  # m; what rounding errors leave of a leg that is used up


class _Corner(NamedTuple):
    turn: float = 0.0
    radius: float = 0.0
    setback: float = 0.0  # from the vertex to either end of the arc
    is_drawn: bool = False  # the arc is the user's own, and the vertex is not


class _Piece(NamedTuple):
    """A stretch, with the stations along the user's points that it stands for."""

    stretch: Stretch
    start: float
    end: float


def round_corners(points: Sequence[Waypoint], radius: float, closed: bool) -> Route:
    points, closed = _without_repeats(points, closed)
    if radius == 0:
        stretches = _unwrapped(_plain_legs(points))
        return Route(stretches, closed, (), reversals(stretches, closed))
    is_coarse = all(abs(math.remainder(value, 0.01)) < 1e-8 for p in points for value in p[:2])
    tolerance, given = 0.01 if is_coarse else 0.002, _polyline(points, closed)
    outline = simplify(given, tolerance)
    return _route(points, given, outline, _fit_corners(outline, radius, tolerance), radius)


def round_fitted(points: Sequence[Waypoint], radius: float, closed: bool) -> Route:
    """For a smoothed line. Its straights may be long, slight arcs, and a loop may begin on one."""
    points, closed = _without_repeats(points, closed)
    given = _polyline(points, closed)
    outline = simplify(given, 0.002)
    corners = _fit_corners(outline, radius, 0.002)
    route = _route(points, given, outline, corners, radius, widest_corner=1.01 * radius)
    tight = (one for one in route.tight_corners if one.radius < FITTED_TIGHT_SHARE * radius)
    return route._replace(tight_corners=tuple(tight), moved=max(map(_tip_length, corners)))


def round_drawn(
    points: Sequence[Waypoint],
    radii: Mapping[tuple[float, float], float],
    radius: float,
    closed: bool,
) -> Route:
    """No point is dropped. Those in `radii` are where the tangents of a drawn arc meet."""
    points, closed = _without_repeats(points, closed)
    outline = _polyline(points, closed)
    drawn = [radii.get(point[:2]) for point in points]
    route = _route(points, outline, outline, _fit_corners(outline, radius, 0.002, drawn), radius)
    tight = [c for c in route.tight_corners if c.radius < TIGHT_SHARE * radii.get(c[:2], radius)]
    return route._replace(tight_corners=tuple(tight))


def _polyline(points: Sequence[Waypoint], closed: bool) -> Polyline:
    places = [complex(point.x, point.y) for point in points]
    stations = list(accumulate((abs(b - a) for a, b in pairwise(places)), initial=0.0))
    return Polyline(places, stations, closed)


def _route(
    points: Sequence[Waypoint],
    given: Polyline,
    outline: Polyline,
    corners: Sequence[_Corner],
    radius: float,
    widest_corner: float = math.inf,
) -> Route:
    pieces = list(_pieces(outline, corners))
    if given.is_closed:
        pieces = _from_first_point(pieces, given.stations[-1], widest_corner)
    stretches = _with_speed_limits(pieces, points, given.stations, given.is_closed)
    line, tight = _unwrapped(stretches), _tight_corners(outline, corners, radius)
    remarks = (*reversals(line, given.is_closed), *_cut_off_tips(outline, corners))
    return Route(line, given.is_closed, tight, remarks)


def _cut_off_tips(outline: Polyline, corners: Sequence[_Corner]) -> Iterator[Remark]:
    for vertex, corner in zip(outline.vertices, corners, strict=False):
        is_sharp = abs(corner.turn) > SHARP and not corner.is_drawn
        if is_sharp and _tip_length(corner) > LONGEST_TIP:
            yield cut_off(vertex, corner.turn, _tip_length(corner))


def _tip_length(corner: _Corner) -> float:
    """From the vertex to the middle of its arc."""
    return corner.setback * math.tan(abs(corner.turn) / 4)


def _without_repeats(points: Sequence[Waypoint], closed: bool) -> tuple[list[Waypoint], bool]:
    """The points, with the first again at the end if the route is closed, and whether it is."""
    kept: list[Waypoint] = []
    for point in points:
        if kept and math.dist(point[:2], kept[-1][:2]) < SAME_PLACE:
            kept[-1] = kept[-1]._replace(speed_limit=point.speed_limit)
        else:
            kept.append(point)
    if len(kept) < 2:
        raise InputError("a route needs at least two different points; add where it should end")
    end = len(kept)
    while end > 2 and math.dist(kept[end - 1][:2], kept[0][:2]) <= CLOSING_GAP + SLIVER:
        end -= 1
    if closed or (end < len(kept) and len({point[:2] for point in kept[:end]}) >= 3):
        return [*kept[:end], kept[0]], True
    return kept, False


def _plain_legs(points: Sequence[Waypoint]) -> Iterator[Stretch]:
    for start, end in pairwise(points):
        length, yaw = cmath.polar(complex(end.x - start.x, end.y - start.y))
        yield Stretch(start.x, start.y, yaw, length, 0.0, start.speed_limit)


def _fit_corners(
    outline: Polyline, radius: float, tolerance: float, drawn: Sequence[float | None] = ()
) -> list[_Corner]:
    """One per leg, at its start. That of an open route's first leg serves for its end too."""
    lengths = [abs(b - a) for a, b in pairwise(outline.vertices)]
    turns, needs, wanted = [0.0] * len(lengths), [0.0] * len(lengths), [radius] * len(lengths)
    for index in outline.corners():
        before, after = outline.legs_at(index)
        turn = turns[index] = cmath.phase(after / before)
        if 1e-12 < abs(turn) < REVERSAL:
            needs[index] = math.tan(abs(turn) / 2)
            if drawn and (own := drawn[index]):
                wanted[index] = own
            elif radius and is_gentle(before, after, tolerance):
                stray_per_radius = needs[index] * math.tan(abs(turn) / 4)
                wanted[index] = max(radius, allowed_stray(tolerance) / stray_per_radius)
    fitted = zip(turns, largest_radii(lengths, needs, wanted), needs, strict=True)
    return [
        _Corner(turn, fit, fit * need, bool(drawn and drawn[index]))
        for index, (turn, fit, need) in enumerate(fitted)
    ]


def _pieces(outline: Polyline, corners: Sequence[_Corner]) -> Iterator[_Piece]:
    """Each leg's straight part and the arc at its end."""
    for index, (behind, ahead) in enumerate(pairwise([*corners, corners[0]])):
        origin, vertex = outline.vertices[index : index + 2]
        length, yaw = cmath.polar(vertex - origin)
        start, end = outline.stations[index : index + 2]
        straight = length - behind.setback - ahead.setback
        if straight > SLIVER:
            place = origin + cmath.rect(behind.setback, yaw)
            line = Stretch(place.real, place.imag, yaw, straight, 0.0)
            scale = (end - start) / length
            yield _Piece(line, start + behind.setback * scale, end - ahead.setback * scale)
        if ahead.setback > 0:
            place = vertex - cmath.rect(ahead.setback, yaw)
            arc = Stretch(place.real, place.imag, yaw, ahead.radius * abs(ahead.turn), ahead.turn)
            yield _Piece(arc, end - ahead.setback, end + ahead.setback)


def _part(piece: _Piece, start: float, end: float) -> _Piece:
    if (start, end) == (piece.start, piece.end):
        return piece
    x, y, yaw, length, turn, _ = piece.stretch
    skipped = (start - piece.start) / (piece.end - piece.start)
    share = (end - start) / (piece.end - piece.start)
    chord = 2 * length / turn * math.sin(skipped * turn / 2) if turn else skipped * length
    place = complex(x, y) + cmath.rect(chord, yaw + skipped * turn / 2)
    part = Stretch(place.real, place.imag, yaw + skipped * turn, share * length, share * turn)
    return _Piece(part, start, end)


def _from_first_point(pieces: list[_Piece], lap: float, widest_corner: float) -> list[_Piece]:
    """Begin a closed route at the user's first point, or after the arc that cuts it off."""
    seam = 0.0 if pieces[0].start < -SAME_PLACE else lap
    ended = sum(piece.end <= seam + SAME_PLACE for piece in pieces)
    head, tail = pieces[ended:], pieces[:ended]
    if head and head[0].start < seam - SAME_PLACE:
        across = head.pop(0)
        if across.stretch.turn and across.stretch.length < widest_corner * abs(across.stretch.turn):
            tail.append(across)
        else:
            head.insert(0, _part(across, seam, across.end))
            tail.append(_part(across, across.start, seam))
    return head + tail


def _with_speed_limits(
    pieces: Sequence[_Piece], points: Sequence[Waypoint], stations: Sequence[float], closed: bool
) -> Iterator[Stretch]:
    starts = [
        index
        for index in range(len(points) - 1)
        if index == 0 or points[index].speed_limit != points[index - 1].speed_limit
    ]
    laps = (-1, 0, 1) if closed else (0,)  # pieces reach across a closed route's first point
    limits = [points[index].speed_limit for index in starts] * len(laps)
    changes = [stations[index] + lap * stations[-1] for lap in laps for index in starts]
    for piece in pieces:
        first = bisect_right(changes, piece.start + SAME_PLACE)
        last = bisect_left(changes, piece.end - SAME_PLACE)
        if first >= last:
            yield Stretch(*piece.stretch[:5], limits[first - 1])
            continue
        cuts = [changes[i] for i in range(first, last) if limits[i] != limits[i - 1]]
        for start, end in pairwise([piece.start, *cuts, piece.end]):
            limit = limits[bisect_right(changes, (start + end) / 2) - 1]
            yield Stretch(*_part(piece, start, end).stretch[:5], limit)


def _unwrapped(stretches: Iterator[Stretch]) -> tuple[Stretch, ...]:
    result = [next(stretches)]
    for stretch in stretches:
        windings = round((result[-1].yaw + result[-1].turn - stretch.yaw) / math.tau)
        x, y, yaw, length, turn, limit = stretch
        result.append(Stretch(x, y, yaw + windings * math.tau, length, turn, limit))
    return tuple(result)


def _tight_corners(
    outline: Polyline, corners: Sequence[_Corner], radius: float
) -> tuple[TightCorner, ...]:
    """The tightest of each run of tight arcs that are less than `radius` apart."""
    runs: list[list[TightCorner]] = []
    first_start, last_end = math.inf, -math.inf
    for index in outline.corners():
        corner, place, station = corners[index], outline.vertices[index], outline.stations[index]
        if abs(corner.turn) > 1e-9 and corner.radius < TIGHT_SHARE * radius:
            if station - corner.setback - last_end > radius:
                runs.append([])
            runs[-1].append(TightCorner(place.real, place.imag, corner.radius))
            first_start = min(first_start, station - corner.setback)
            last_end = station + corner.setback
    lap = outline.stations[-1] - outline.stations[0]
    if outline.is_closed and len(runs) > 1 and first_start + lap - last_end <= radius:
        runs[0].extend(runs.pop())
    return tuple(min(run, key=lambda tight: tight.radius) for run in runs)
