"""Where two trains cannot pass each other, and the width that is missing."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d
from scipy.spatial import cKDTree

from ...scenario.load import on_route
from ...scenario.schema.root import Scenario
from ...scenario.schema.schedule import Safe
from ...scenario.tour.makeup import whole_fleet
from ...scenario.turning import train_length
from ...simulation.rows import Array
from ...world.occupancy import Grid, is_unmapped
from ...world.site import boxes_of, read_site
from ..envelope import Area, Places, box_corners, polygons, swept_area, united, xy
from ..findings import WARNING, Finding
from ..rounding import at_least, at_most
from ..safety.course import course_of
from ..safety.drives import Drive, drive
from ..safety.faults import Entries, runs_of
from ..safety.load_cases import AS_PLANNED, LoadCase
from .full_check import Check
from .listing import Listed
from .tracking import track_along

OPPOSITE = "the opposite direction"
WALKING = 0.5  # m/s; trailers cut corners most when slow
SAME_PLACE, SAME_LINE, FARTHEST = 2.0, 0.15, 12.0  # m
PARALLEL = math.cos(math.radians(30))


class Pinch(NamedTuple):
    """As an entry of summary.json's `passing`, but for its `outline`."""

    other: str
    x: float  # where most is missing
    y: float
    length: float
    missing: float | None  # None where routes cross, or the other train did not get that far
    outline: Places
    finding: Finding


class _Lane:
    """The checked train's cross-sections, at each station."""

    def __init__(self, check: Check) -> None:
        self.course, self.clearance = (
            check.judgement.course,
            check.judgement.scenario.safety.clearance,
        )
        self.samples = samples = self.course.samples
        self.places, self.facings = samples.x + 1j * samples.y, np.exp(1j * samples.yaw)
        self.is_driven = np.isfinite(check.tracking.left + check.tracking.right)
        self.left, self.right = (np.where(self.is_driven, side, 0.0) for side in check.tracking[1:])

    def across(self, right: Array | float, left: Array | float) -> Places:
        offsets = np.column_stack(np.broadcast_arrays(-right, left, self.left)[:2])
        return self.places[:, None] + 1j * self.facings[:, None] * offsets

    def offsets(self, shapes: Area, stations: Entries) -> tuple[Array, Array]:
        """The least and the greatest of each shape's, to the left of its station."""
        points, owners = shapely.get_coordinates(shapes, return_index=True)
        beside = (
            (points @ [1, 1j] - self.places[stations[owners]]) / self.facings[stations[owners]]
        ).imag
        least, most = np.full((2, len(stations)), [[math.inf], [-math.inf]])
        np.minimum.at(least, owners, beside)
        np.maximum.at(most, owners, beside)
        return least, most

    def stretches(self, lacks: NDArray[np.bool_]) -> list[Entries]:
        joined = self.samples.least_around(-lacks.astype(float), SAME_PLACE / 2, SAME_PLACE / 2) < 0
        runs = runs_of(joined)
        if self.samples.is_closed and len(runs) > 1 and joined[0] and joined[-1]:
            runs[0] = np.concatenate([runs.pop(), runs[0]])
        return [
            run[first : last + 1]
            for run in runs
            for first, last in [np.flatnonzero(lacks[run])[[0, -1]]]
        ]

    def pinch(self, other: str, run: Entries, missing: Array | None, text: str, cure: str) -> Pinch:
        worst = run[len(run) // 2] if missing is None else run[missing[run].argmax()]
        x, y, edges = (
            self.places[worst].real,
            self.places[worst].imag,
            self.across(self.right, self.left)[run],
        )
        length, width = (
            len(run) * self.samples.spacing,
            None if missing is None else float(missing[worst]),
        )
        if width is not None:
            text += (
                f" along {at_least(length, 1)} m: up to {at_least(width)} m of width is missing."
            )
        finding = Finding(WARNING, "no_passing", text, cure, x=x, y=y)
        return Pinch(other, x, y, length, width, np.append(edges[:, 0], edges[::-1, 1]), finding)


def with_pinches(
    check: Check, is_two_way: bool, others: list[tuple[str, Scenario]]
) -> tuple[Check, list[Pinch]]:
    """The check with a warning for each, and the pinches. `others` are named."""
    pinches = [*_in_two_way_traffic(check)] if is_two_way else []
    pinches += [pinch for other in others for pinch in _beside_another_route(check, *other)]
    listing = [*check.listing, *(Listed(pinch.finding) for pinch in pinches)]
    return replace(check, listing=listing), pinches


def _in_two_way_traffic(check: Check) -> Iterator[Pinch]:
    """Each train keeps to its side: the aisle must hold both, and three clearances."""
    lane, scenario = _Lane(check), check.judgement.scenario
    straight = check.judgement.drives[0].engine.links[1].footprint()[0].width
    widths = np.maximum([lane.left + lane.right, _opposite_widths(check, lane)], straight)
    sides = _free_sides(lane, scenario, 2 * widths.max() + 3 * lane.clearance)
    free = sides.sum(axis=0)
    needed = _side_by_side(lane, widths, straight, sides, train_length(scenario))
    missing = np.where(lane.is_driven, needed - free, -math.inf)
    for run in lane.stretches(missing > 0):
        worst = run[missing[run].argmax()]
        cure = (
            f"The aisle has {at_most(free[worst])} m of mapped, free floor, and two trains need "
            f"{at_least(needed[worst])} m. Widen it, or let only one train in at a time."
        )
        yield lane.pinch(OPPOSITE, run, missing, "Two of these trains cannot pass each other", cure)


def _side_by_side(
    lane: _Lane, widths: Array, straight: float, sides: Array, length: float
) -> Array:
    """The width that two trains need. In a bend the inner one turns more tightly, so sweeps more.

    On a radius R a train sweeps e = R - sqrt(R² - A) more than on a straight.
    """
    turns = np.angle(lane.facings[1:] / lane.facings[:-1])
    turns[abs(np.diff(lane.places)) > 2 * lane.samples.spacing] = 0  # from one leg to the next
    span = 1 + 2 * round(length / lane.samples.spacing)
    mode = "wrap" if lane.samples.is_closed else "nearest"
    bends = np.pad(uniform_filter1d(turns, span, mode=mode), (0, 1), "edge") / lane.samples.spacing
    radius = 1 / abs(bends).clip(1e-4)
    to_spare = np.where(bends > 0, sides[1] - lane.right, sides[0] - lane.left) - lane.clearance

    def swept(width: Array, inward: Array) -> Array:
        extra = np.minimum(width - straight, radius)
        area, tighter = extra * (2 * radius - extra), (radius - inward).clip(radius / 3, radius)
        return width - extra + area / (tighter + np.sqrt((tighter**2 - area).clip(0)))

    needs = []
    for outer, inner in (widths, widths[::-1]):
        outer = swept(outer, -to_spare)
        needs.append(outer + swept(inner, outer + lane.clearance - to_spare))
    return np.maximum(*needs) + 3 * lane.clearance


def _opposite_widths(check: Check, lane: _Lane) -> Array:
    """At each station. Where the other train does not get to, it is as wide as this one at most."""
    scenario, stations = check.judgement.scenario, lane.samples.stations
    widths, slow = (
        lane.left + lane.right,
        replace(whole_fleet(scenario), speed=WALKING, map=None, keep_out=None, stops=()),
    )
    for leg in check.judgement.run.itinerary.legs:
        own = np.flatnonzero((stations >= leg.first) & (stations <= leg.last))[:: -lane.course.way]
        if leg.is_reverse or len(own) < 2:
            continue
        back = _driven(on_route(slow, [(place.real, place.imag) for place in lane.places[own]]))
        reach = track_along(back.course, back.engine, back.lap)
        along = np.linspace(0, back.course.length, len(own))
        found = (reach.left + reach.right)[back.course.samples.index_of(along)]
        widths[own] = np.where(
            np.isfinite(found), found, widths[own] if back.is_complete else widths.max()
        )
    return widths


def _free_sides(lane: _Lane, scenario: Scenario, enough: float) -> Array:
    """To the left and the right, within the clearance and a unit's length along; inf if enough."""
    site = read_site(scenario)
    boxes = polygons(box_corners(np.concatenate([*map(boxes_of, site)])))
    tree, sides = shapely.STRtree(boxes), []
    for sign in (1, -1):
        rays = lane.across(0.0, sign * enough)
        onward = np.where(
            abs(np.diff(rays[:, :1], axis=0)) < 2 * lane.samples.spacing, rays[1:], rays[:-1]
        )
        strips = shapely.convex_hull(polygons(np.hstack([rays[:-1], onward])))
        stations, near = tree.query(strips, predicate="intersects")
        least, most = lane.offsets(shapely.intersection(strips[stations], boxes[near]), stations)
        free = _mapped_reach(lane, site.map, sign, enough)
        np.minimum.at(free, stations, (least if sign > 0 else -most).clip(0))
        sides.append(lane.samples.least_around(free, *2 * [lane.clearance + SAME_PLACE / 2]))
    return np.array(sides)


def _mapped_reach(lane: _Lane, floor: Grid | None, sign: int, enough: float) -> Array:
    """How far the map goes on to one side; inf if enough, or if the line itself is off the map."""
    reach = np.full(len(lane.places), math.inf)
    if floor is None:
        return reach
    for offset in np.arange(0, enough, floor.resolution)[::-1]:
        places = lane.places + 1j * sign * offset * lane.facings
        is_off = is_unmapped(floor, places.real, places.imag)
        reach[is_off] = offset - floor.resolution if offset else math.inf
    return reach


def _beside_another_route(check: Check, name: str, other: Scenario) -> Iterator[Pinch]:
    """Each train keeps to its own line. One that follows along the same line need not pass."""
    lane, theirs = _Lane(check), _driven(other)
    area = united([swept_area(theirs.engine.links, theirs.lap)])
    clearance = max(lane.clearance, other.safety.clearance)
    sections = _lines(lane.across(lane.right, lane.left))
    gaps = np.where(lane.is_driven, shapely.distance(sections, area), math.inf)
    missing, touching = clearance - gaps, np.flatnonzero(gaps == 0)
    parts, owners = shapely.get_parts(
        shapely.intersection(_lines(lane.across(FARTHEST, FARTHEST))[touching], area),
        return_index=True,
    )
    stations = touching[owners]
    least, most = lane.offsets(parts, stations)
    np.maximum.at(
        missing,
        stations,
        clearance + np.minimum(lane.left[stations] - least, most + lane.right[stations]),
    )
    is_alongside, follows, overlap = _relations(lane, theirs, clearance)
    missing = np.where(follows & lane.is_driven, clearance + overlap, missing)
    for run in lane.stretches(missing > 0):
        if gaps[run].min() == 0 and is_alongside[run][missing[run] > 0].mean() < 0.5:
            text, cure = f"The route crosses or joins {name}.", "Let only one train in at a time."
            yield lane.pinch(name, run, None, text, cure)
        else:
            counted = np.where(is_alongside | (gaps > 0), missing, 0.0)
            cure = "Move the two lines apart by that much, or let only one train in at a time."
            yield lane.pinch(name, run, counted, f"The train cannot pass that of {name}", cure)
    if not theirs.is_complete:
        x, y = (float(theirs.log[axis][-1, 0]) for axis in "xy")
        text = f"The train of {name} gets only this far, so the rest of its route is not compared."
        finding = Finding(
            WARNING, "no_passing", text, "Check that route by itself first.", x=x, y=y
        )
        yield Pinch(name, x, y, 0.0, None, np.zeros(0, complex), finding)


class _Relations(NamedTuple):
    """Of another route, at each station."""

    is_alongside: NDArray[np.bool_]
    follows: NDArray[np.bool_]  # it takes this line in this direction, and does not cross it
    overlap: Array  # with its other passes that run alongside; below 0 for a gap


def _relations(lane: _Lane, other: Drive, clearance: float) -> _Relations:
    samples, sweep = other.course.samples, track_along(other.course, other.engine, other.lap)
    reach = float((lane.left + lane.right).max()) + sweep.width + clearance
    trees = [cKDTree(np.column_stack([one.x, one.y])) for one in (lane.samples, samples)]
    pairs = trees[0].sparse_distance_matrix(trees[1], reach, output_type="ndarray")
    own, theirs = pairs["i"], pairs["j"]
    seen = (samples.x[theirs] + 1j * samples.y[theirs] - lane.places[own]) / lane.facings[own]
    along = np.cos(samples.yaw[theirs] - lane.samples.yaw[own])
    is_abreast, is_parallel = abs(seen.real) <= samples.spacing, abs(along) > PARALLEL
    is_same = (lane.course.way * other.course.way * along > PARALLEL) & (abs(seen.imag) < SAME_LINE)
    crosses = ~is_parallel & (-lane.right[own] < seen.imag) & (seen.imag < lane.left[own])
    is_beside = is_abreast & is_parallel & ~is_same

    def anywhere(holds: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.bincount(own[holds & is_abreast], minlength=len(lane.places)) > 0

    sides = np.array([sweep.left[theirs], sweep.right[theirs]])
    left, right = np.where(along > 0, sides, sides[::-1])
    overlaps = np.minimum(lane.left[own] - seen.imag + right, lane.right[own] + seen.imag + left)
    overlap = np.full(len(lane.places), -math.inf)
    np.maximum.at(overlap, own[is_beside], overlaps[is_beside])
    return _Relations(anywhere(is_beside), anywhere(is_same) & ~anywhere(crosses), overlap)


def _driven(scenario: Scenario) -> Drive:
    if isinstance(scenario.speed, Safe):
        scenario = replace(scenario, speed=min(WALKING, scenario.safety.top_speed))
    return drive(
        LoadCase(AS_PLANNED, replace(scenario, map=None, keep_out=None)), course_of(scenario), None
    )


def _lines(ends: Places) -> Area:
    return shapely.linestrings(xy(ends))
