"""Finds the obstacle of a narrow place, and how far the line must move to clear it."""

from __future__ import annotations

import cmath
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from ...scenario.schema.root import Scenario
from ...simulation.log import Log
from ...simulation.rows import Array
from ...world.occupancy import Grid, occupied_boxes
from ...world.site import read_site
from ..cures import has_other_than_quad_steer
from ..envelope import Area, Places, corners_of, faces, on_floor, polygons
from ..findings import Finding
from ..rounding import at_least, at_most
from ..safety.faults import Fault
from ..safety.narrow_places import CONTACT

CURVE = 0.1  # rad between a trailer and the drive unit, from which it is cutting a corner
MOST_POSES = 60  # of one contact, at which its depth is measured
SIDES = {1: "left", -1: "right"}
CORNERS = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])


class Nearest(NamedTuple):
    gap: float
    spot: complex
    what: str
    part: str


class Obstacles:
    def __init__(self, scenario: Scenario) -> None:
        site, self._scenario = read_site(scenario), scenario
        kinds = {"an obstacle": site.map, "a keep-out zone": site.keep_out}
        self._boxes = {name: (grid, occupied_boxes(grid)) for name, grid in kinds.items() if grid}

    def finding(self, place: list[Fault]) -> Finding:
        """For the faults of one place, of which the first is told."""
        fault, safety = place[0], self._scenario.safety
        moment, body = Log(fault.drive.log.rows[fault.entries[:1]]), fault.body
        nearest, unit, yaws = self._nearest(moment, fault), fault.finding.unit, moment["yaw"][0]
        beside = (nearest.spot - on_floor(moment, body, [0])[0, 0]) * cmath.exp(-1j * yaws[body])
        side, gap = 1 if beside.imag > 0 else -1, float(moment["clearance"][0, body])
        who = {"load": f"A load on {unit}", "bar": f"The drawbar of {unit}"}.get(nearest.part, unit)
        if fault.family == CONTACT:
            depths = np.max([self._depths(contact, nearest.what) for contact in place], axis=0)
            side = (
                side
                if np.isclose(depths[0], depths[1], atol=1e-3)
                else 1
                if depths[0] < depths[1]
                else -1
            )
            text = f"{who} hits {nearest.what} on its {SIDES[side]}"
            gap = -float(depths.min())
            text += f"; the train overlaps it by {at_least(-gap)} m." if gap > -np.inf else "."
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
        return replace(
            fault.finding, text=text, cure=cure, x=nearest.spot.real, y=nearest.spot.imag
        )

    def _nearest(self, moment: Log, fault: Fault) -> Nearest:
        found = []
        for shape in faces(moment, fault.body, fault.drive.engine.links[fault.body]):
            corners = on_floor(moment, fault.body, corners_of(shape), shape.height)[0]
            for what, (grid, boxes) in self._boxes.items():
                if len(boxes):
                    near, outline = _boxes_near(corners, grid, boxes), polygons(corners)
                    gaps = shapely.distance(near, outline)
                    x, y = shapely.shortest_line(near[gaps.argmin()], outline).coords[0]
                    found.append(Nearest(float(gaps.min()), complex(x, y), what, shape.kind))
        return min(found, key=lambda nearest: nearest.gap)

    def _depths(self, contact: Fault, what: str) -> Array:
        """How far obstacles reach into the body from its left and its right; inf if through."""
        entries, body = np.sort(contact.entries), contact.body
        log = Log(contact.drive.log.rows[entries[:: 1 + len(entries) // MOST_POSES]])
        depths = np.zeros(2)
        for shape in faces(log, body, contact.drive.engine.links[body]):
            if shape.kind == "bar":
                continue
            for corners in on_floor(log, body, corners_of(shape), shape.height):
                inside = shapely.intersection(
                    _boxes_near(corners, *self._boxes[what]), polygons(corners)
                )
                if len(points := shapely.get_coordinates(inside) @ [1, 1j]):
                    from_right = ((points - corners[3]) / (corners[0] - corners[3])).real
                    shares = np.array([1 - from_right.min(), from_right.max()])
                    depths = np.maximum(
                        depths, np.where(shares > 0.999, np.inf, shares * shape.width)
                    )
        return depths


def _boxes_near(corners: Places, grid: Grid, boxes: Array) -> Area:
    """As polygons: those that touch a rectangle, or may be the nearest to it."""
    turn, centres = cmath.exp(1j * grid.origin[2]), boxes[:, 0] + 1j * boxes[:, 1]
    offsets = (corners.mean() - centres) / turn
    rough = np.hypot(
        (abs(offsets.real) - boxes[:, 2]).clip(0), (abs(offsets.imag) - boxes[:, 3]).clip(0)
    )
    near = rough <= rough.min() + abs(corners[0] - corners[2]) / 2
    sizes = CORNERS.real * boxes[near, 2:3] + 1j * CORNERS.imag * boxes[near, 3:]
    return polygons(centres[near, None] + turn * sizes)
