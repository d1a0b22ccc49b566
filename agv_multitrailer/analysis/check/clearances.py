"""Finds the obstacle of a narrow place, and how far the line must move to clear it."""

from __future__ import annotations

import cmath
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from ...inputs.fields import show
from ...scenario.schema.root import Scenario
from ...simulation.log import Log
from ...simulation.rows import Array
from ...simulation.tour.coupling import parked_boxes
from ...world.drawing import DrawnMap
from ...world.site import boxes_of, read_site
from ..cures import has_other_than_quad_steer
from ..envelope import Area, Places, box_corners, corners_of, faces, on_floor, polygons
from ..findings import Finding
from ..rounding import at_least, at_most
from ..safety.drives import Drive
from ..safety.faults import Fault
from ..safety.narrow_places import CONTACT
from .tracking import abreast, track_along

CURVE = 0.1  # rad between a trailer and the drive unit, from which it is cutting a corner
MOST_POSES = 60  # of one contact, at which its depth is measured
ACROSS = 0.01  # m from the far edge of the swept band
SIDES = {1: "left", -1: "right"}


class Nearest(NamedTuple):
    gap: float
    spot: complex
    what: str
    part: str
    box: int


class Obstacles:
    def __init__(self, scenario: Scenario) -> None:
        site, self._scenario = read_site(scenario), scenario
        kinds = {"an obstacle": site.map, "a keep-out zone": site.keep_out}
        self._fixed = {name: boxes_of(grid) for name, grid in kinds.items() if grid}
        self._drawn = {name: grid for name, grid in kinds.items() if isinstance(grid, DrawnMap)}
        self._reaches: dict[Drive, Array] = {}  # to the left and the right, at each station

    def finding(self, place: list[Fault]) -> Finding:
        """For the faults of one place, of which the first is told."""
        fault, safety = place[0], self._scenario.safety
        moment, body = Log(fault.drive.log.rows[fault.entries[:1]]), fault.body
        nearest, unit, yaws = self._nearest(moment, fault), fault.finding.unit, moment["yaw"][0]
        beside = (nearest.spot - on_floor(moment, body, [0])[0, 0]) * cmath.exp(-1j * yaws[body])
        side, gap = 1 if beside.imag > 0 else -1, float(moment["clearance"][0, body])
        who = {"load": f"A load on {unit}", "bar": f"The drawbar of {unit}"}.get(nearest.part, unit)
        if fault.family == CONTACT:
            depth, side = self._overlap(place, nearest.what, side)
            text, gap = f"{who} hits {nearest.what} on its {SIDES[side]}", -depth
            text += (
                f"; the train overlaps it by {at_least(depth)} m." if 0 < depth < np.inf else "."
            )
        else:
            text = f"{who} passes {at_most(gap)} m from {nearest.what} on its {SIDES[side]}"
            text += f"; {safety.clearance:g} m is required."
        cure = "It is right across the train's way: move that, or lead the route round it."
        if gap > -np.inf:
            shift = at_least(safety.clearance - gap)
            cure = f"Move that, or move the line at least {shift} m to the {SIDES[-side]}."
        if moment["t"][0] == 0:
            cure = "The train starts here, straight behind its pivot: move `start` or the route."
        elif body > 1 and (yaws[0] - yaws[body]) * side > CURVE:
            others = ", or quad_steer ones," * has_other_than_quad_steer(self._scenario)
            cure += f" The trailers cut this corner: fewer of them{others} cut it less."
        if not fault.fails and fault.drive.is_settled[fault.entries[0]]:
            text = (
                f"{who} crawls past {nearest.what} on its {SIDES[side]}, {at_most(gap)} m from it."
            )
        elif not fault.fails:
            text += " That is only as it sets out."
        elif gap > 0 and gap >= safety.crawl_clearance:
            cure += f" Or slow to {safety.crawl_speed:g} m/s, as `speed: {{type: safe}}` does."
        if drawn := self._drawn.get(nearest.what):
            text += f" It is on the layer {show(drawn.layer_names[drawn.box_layers[nearest.box]])}."
        return replace(
            fault.finding, text=text, cure=cure, x=nearest.spot.real, y=nearest.spot.imag
        )

    def _boxes(self, drive: Drive, moment: Log) -> dict[str, Array]:
        run = drive.engine
        coupled = run.stages[int(moment["stage"][0])].bodies
        parked = [body for body in range(len(run.links)) if body not in coupled]
        poses = np.column_stack([moment[name][0] for name in ("x", "y", "yaw")])
        return self._fixed | {"a parked trailer": parked_boxes(run.links, parked, poses)}

    def _nearest(self, moment: Log, fault: Fault) -> Nearest:
        found = []
        for shape in faces(moment, fault.body, fault.drive.engine.links[fault.body]):
            corners = on_floor(moment, fault.body, corners_of(shape), shape.height)[0]
            for what, boxes in self._boxes(fault.drive, moment).items():
                if len(boxes):
                    indices, outline = _indices_near(corners, boxes), polygons(corners)
                    near = polygons(box_corners(boxes[indices]))
                    gaps = shapely.distance(near, outline)
                    x, y = shapely.shortest_line(near[gaps.argmin()], outline).coords[0]
                    box = int(indices[gaps.argmin()])
                    found.append(Nearest(float(gaps.min()), complex(x, y), what, shape.kind, box))
        return min(found, key=lambda nearest: nearest.gap)

    def _overlap(self, place: list[Fault], what: str, side: int) -> tuple[float, int]:
        """How deep obstacles lie in the band that the train sweeps, and from which side.

        The depth is inf if they lie right across it. `side` settles a tie.
        """
        depths = np.zeros(2)
        for contact in place:
            drive, samples = contact.drive, contact.drive.course.samples
            if drive not in self._reaches:
                tracking = track_along(drive.course, drive.engine, drive.log)
                self._reaches[drive] = -np.array(
                    [samples.least_around(-reach, 0.1, 0.1) for reach in tracking[1:]]
                )
            for entry, points in self._touched(contact, what):
                station = drive.log["station"][entry]
                backs = samples.is_reverse[samples.index_of(station)]
                guess = station + drive.behind[contact.body] * (-1 if backs else 1)
                stations, offsets = abreast(samples, points, np.full(len(points), guess))
                reaches = self._reaches[drive][:, samples.index_of(stations)]
                found = reaches + np.array([-offsets, offsets])
                found[(found[::-1] < ACROSS) & np.isfinite(found)] = np.inf
                depths = np.maximum(depths, found.max(axis=1))
        if not np.isclose(depths[0], depths[1], atol=1e-3):
            side = 1 if depths[0] < depths[1] else -1
        return float(depths.min()), side

    def _touched(self, contact: Fault, what: str) -> Iterator[tuple[int, Places]]:
        """For entries of a contact, the corners of what lies within the body."""
        entries, body = np.sort(contact.entries), contact.body
        entries = entries[:: 1 + len(entries) // MOST_POSES]
        log = Log(contact.drive.log.rows[entries])
        for shape in faces(log, body, contact.drive.engine.links[body]):
            poses = on_floor(log, body, corners_of(shape), shape.height)
            for entry, corners in zip(entries, poses, strict=True):
                near = _boxes_near(
                    corners, self._boxes(contact.drive, Log(contact.drive.log.rows[[entry]]))[what]
                )
                points = shapely.get_coordinates(shapely.intersection(near, polygons(corners)))
                if len(points):
                    yield entry, points @ [1, 1j]


def _boxes_near(corners: Places, boxes: Array) -> Area:
    return polygons(box_corners(boxes[_indices_near(corners, boxes)])) if len(boxes) else []


def _indices_near(corners: Places, boxes: Array) -> NDArray[np.intp]:
    """Of the boxes that touch a rectangle, or may be the nearest to it."""
    turn, centres = np.exp(1j * boxes[:, 4]), boxes[:, 0] + 1j * boxes[:, 1]
    offsets = (corners.mean() - centres) / turn
    rough = np.hypot(
        (abs(offsets.real) - boxes[:, 2]).clip(0), (abs(offsets.imag) - boxes[:, 3]).clip(0)
    )
    return np.flatnonzero(rough <= rough.min() + abs(corners[0] - corners[2]) / 2)
