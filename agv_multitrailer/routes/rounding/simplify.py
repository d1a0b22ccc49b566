"""Reduces a route's points to the vertices that shape it. Places are complex numbers, x + iy."""

from __future__ import annotations

import cmath
import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

SAME_PLACE = 1e-6  # m
CHUNK = 64  # points; Douglas-Peucker alone takes quadratic time on a route of many laps
EVENING_PASSES = 12


@dataclass(frozen=True)
class Polyline:
    """A polygon. If it is closed, its last vertex is its first again, one lap later."""

    vertices: list[complex]
    stations: list[float]  # m along the user's points
    is_closed: bool

    def corners(self) -> range:
        return range(0 if self.is_closed else 1, len(self.vertices) - 1)

    def legs_at(self, corner: int) -> tuple[complex, complex]:
        here = self.vertices[corner]
        return here - self.vertices[corner - 1 if corner else -2], self.vertices[corner + 1] - here


def is_gentle(before: complex, after: complex, tolerance: float) -> bool:
    """Whether the vertex between two legs is a sample of a curve rather than a corner."""
    turn = abs(cmath.phase(after / before))
    return min(abs(before), abs(after)) / 2 * math.tan(turn / 4) < allowed_stray(tolerance)


def allowed_stray(tolerance: float) -> float:
    """How far the arc at a gentle vertex may pass from it."""
    return 0.008 + tolerance


def simplify(given: Polyline, tolerance: float) -> Polyline:
    places, stations = given.vertices, given.stations
    kept = _without_needless(places, _douglas_peucker(places, tolerance), tolerance)
    _move_joints_onto_straights(given, kept, tolerance)
    outline = Polyline([places[i] for i in kept], [stations[i] for i in kept], given.is_closed)
    if given.is_closed and len(kept) > 3:
        seam = places[kept[-2] : -1] + places[: kept[1] + 1]
        if _worst_point(seam, 0, len(seam) - 1, tolerance) is None:
            del outline.vertices[0], outline.stations[0]
            outline.vertices[-1] = outline.vertices[0]
            outline.stations[-1] += outline.stations[0]
    _even_out_curves(outline, tolerance)
    return outline


def _worst_point(places: Sequence[complex], first: int, last: int, tolerance: float) -> int | None:
    """The point that departs most from the chord, or None if all lie along it."""
    if last - first < 2:
        return None
    origin = places[first]
    chord = places[last] - origin
    if abs(chord) < SAME_PLACE:
        return max(range(first + 1, last), key=lambda i: abs(places[i] - origin))
    onto_chord = abs(chord) / chord
    worst, largest = None, tolerance
    foremost, advance = None, 0.0
    turned_back, retreat = None, 2 * tolerance
    for index in range(first + 1, last + 1):
        local = (places[index] - origin) * onto_chord
        if abs(local.imag) > largest:
            worst, largest = index, abs(local.imag)
        # A route that doubles back stays on its chord.
        if local.real > advance:
            foremost, advance = index, local.real
        elif advance - local.real > retreat:
            turned_back, retreat = foremost or index, advance - local.real
    return worst or turned_back


def _douglas_peucker(places: Sequence[complex], tolerance: float) -> list[int]:
    kept, last = [0], len(places) - 1
    while kept[-1] < last:
        start = kept[-1]
        ends = [min(last, _straight_until(places, start, tolerance) + CHUNK)]
        while ends:
            worst = _worst_point(places, kept[-1], ends[-1], tolerance)
            if worst is None:
                kept.append(ends.pop())
            else:
                ends.append(worst)
        if kept[-1] < last and kept[-2] > start:
            kept.pop()  # the end of a chunk is no corner
    return kept


def _straight_until(places: Sequence[complex], start: int, tolerance: float) -> int:
    """Within a chunk of where the straight from `start` ends, by doubling and then halving."""
    end, step, is_growing = start, CHUNK, True
    while step >= CHUNK:
        if end + step < len(places) and _worst_point(places, start, end + step, tolerance) is None:
            end += step
        else:
            is_growing = False
        step = step * 2 if is_growing else step // 2
    return end


def _without_needless(places: Sequence[complex], kept: list[int], tolerance: float) -> list[int]:
    """Douglas-Peucker may split in mid-leg, where a leg is parallel to the chord."""
    needed = kept[:1]
    for index, following in pairwise(kept[1:]):
        before, after = places[index] - places[needed[-1]], places[following] - places[index]
        # Rounded coordinates jitter by up to 1.4 cm about a chord between two of them.
        short, long = sorted((abs(before), abs(after)))
        is_on_sampled_straight = long > 200 * tolerance and following - needed[-1] > 8
        is_jitter = short < 20 * tolerance or is_on_sampled_straight
        if _worst_point(places, needed[-1], following, tolerance * (1.5 if is_jitter else 1)):
            needed.append(index)
    return [*needed, kept[-1]]


def _move_joints_onto_straights(given: Polyline, kept: list[int], tolerance: float) -> None:
    """A straight's last vertex may lie inside the curve that follows, which would tighten it."""
    places, stations = given.vertices, given.stations
    for position in range(1, len(kept) - 1):
        first, joint, last = kept[position - 1 : position + 2]
        before, after = places[joint] - places[first], places[last] - places[joint]
        short, long = sorted((abs(before), abs(after)))
        if long < 3 * short or not is_gentle(before, after, tolerance):
            continue
        for share in (1, 0.75, 0.5, 0.25):
            if abs(before) > abs(after):
                moved = bisect_left(stations, stations[joint] - share * short, first + 1, joint)
            else:
                moved = bisect_right(stations, stations[joint] + share * short, joint, last) - 1
            if not (
                _worst_point(places, first, moved, 1.5 * tolerance)
                or _worst_point(places, moved, last, 1.5 * tolerance)
            ):
                kept[position] = moved
                break


def _even_out_curves(outline: Polyline, tolerance: float) -> None:
    """Slide a curve's vertices along it: only legs of like length give arcs of like radius."""
    vertices, stations = outline.vertices, outline.stations
    lap, count = stations[-1] - stations[0], len(vertices) - 1
    sharp = {i for i in outline.corners() if not is_gentle(*outline.legs_at(i), tolerance)}
    free = [i for i in outline.corners() if sharp.isdisjoint(((i - 1) % count, i, (i + 1) % count))]
    pending = set(free)
    for _ in range(EVENING_PASSES):
        for index in filter(pending.__contains__, free):
            pending.remove(index)
            before, after = outline.legs_at(index)
            short, long = sorted((abs(before), abs(after)))
            is_beside_straight = long > max(4 * short, 1.0)
            if long < 1.005 * short or is_beside_straight:
                continue
            turn = cmath.phase(after / before)
            bulge_of_long_leg = abs(turn) * long**2 / (4 * (short + long))
            if bulge_of_long_leg > 2 * tolerance or abs(turn) > math.pi / 4:
                continue
            pending.update(((index - 1) % count, (index + 1) % count))
            # To the middle of the arc through this vertex and its neighbours.
            vertices[index] += (before + after) / 2 * complex(1, -math.tan(turn / 2)) - before
            previous = stations[index - 1] if index else stations[-2] - lap
            stations[index] = (previous + stations[index + 1]) / 2
            if index == 0:
                vertices[-1], stations[-1] = vertices[0], stations[0] + lap
