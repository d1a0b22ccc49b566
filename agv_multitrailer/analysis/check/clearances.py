"""The places where a train comes too near an obstacle."""

from __future__ import annotations

import cmath

import numpy as np
import shapely

from ...scenario.schema.root import Scenario
from ...simulation.log import Log
from ...simulation.rows import Array
from ...vehicle.links import Link
from ...world.occupancy import Grid, occupied_boxes
from ...world.site import read_site
from ..envelope import Places, corners_of, faces, on_floor
from ..findings import FAILURE, WARNING, Finding

SAME_PLACE = 1.0  # m that the pivot runs between two narrow moments of one place
CURVE = 0.1  # rad between a trailer and the drive unit, from which it is cutting a corner
CRAWL_TOLERANCE = 1.05


def clearance_findings(scenario: Scenario, links: list[Link], log: Log) -> list[Finding]:
    least = log["clearance"].min(axis=1)
    narrow = np.flatnonzero(least < max(scenario.safety.clearance, 1e-9))
    if not len(narrow):
        return []
    site = read_site(scenario)
    kinds = {"an obstacle": site.map, "a keep-out zone": site.keep_out}
    obstacles = {name: (grid, occupied_boxes(grid)) for name, grid in kinds.items() if grid}
    places = np.split(narrow, 1 + np.flatnonzero(abs(np.diff(log["station"][narrow])) > SAME_PLACE))
    return [_finding(scenario, links, Log(log.rows[place]), obstacles) for place in places]


def _finding(
    scenario: Scenario, links: list[Link], log: Log, obstacles: dict[str, tuple[Grid, Array]]
) -> Finding:
    """For the tightest moment of these entries; of several contacts, the first."""
    safety = scenario.safety
    entry, body = map(int, np.unravel_index(log["clearance"].argmin(), log["clearance"].shape))
    moment, link, gap = Log(log.rows[[entry]]), links[body], log["clearance"][entry, body]
    pairs = [
        (
            *_nearest(on_floor(moment, body, corners_of(shape), shape.height)[0], grid, boxes),
            what,
            shape.kind,
        )
        for what, (grid, boxes) in obstacles.items()
        for shape in faces(moment, body, link)
        if len(boxes)
    ]
    _, spot, what, part = min(pairs, key=lambda pair: pair[0])
    yaws = moment["yaw"][0]
    beside = ((spot - on_floor(moment, body, [0])[0, 0]) * cmath.exp(-1j * yaws[body])).imag
    side, away = ("left", "right") if beside > 0 else ("right", "left")
    who = {"load": f"A load on {link.unit}", "bar": f"The drawbar of {link.unit}"}.get(
        part, link.unit
    )

    kind, severity = "clearance", FAILURE
    text = (
        f"{who} passes {gap:.2f} m from {what} on its {side}; {safety.clearance:g} m is required."
    )
    cure = f"Move that, or move the line at least {safety.clearance - gap:.2f} m to the {away}."
    if gap <= 0:
        kind, text = "collision", f"{who} hits {what} on its {side}."
        cure = f"Move that, or move the line more than {safety.clearance:g} m to the {away}."
    if moment["t"][0] == 0:
        cure = "The train starts here, straight behind its pivot: move `start` or the route."
    elif body > 1 and (yaws[0] - yaws[body]) * np.sign(beside) > CURVE:
        cure += " The trailers cut this corner: fewer of them, or quad_steer ones, cut it less."
    if gap > 0 and gap >= safety.crawl_clearance:
        if abs(log["speed"][:, 0]).max() <= CRAWL_TOLERANCE * safety.crawl_speed:
            severity = WARNING
            text = f"{who} crawls past {what} on its {side}, {gap:.2f} m from it."
        else:
            cure = f"{cure} Or slow to {safety.crawl_speed:g} m/s, as `speed: {{type: safe}}` does."
    return Finding(
        severity, kind, text, cure, link.unit, float(moment["t"][0]), spot.real, spot.imag
    )


def _nearest(corners: Places, grid: Grid, boxes: Array) -> tuple[float, complex]:
    """The distance from a rectangle to a grid's obstacles, and the nearest point of them."""
    turn, centres = cmath.exp(1j * grid.origin[2]), boxes[:, 0] + 1j * boxes[:, 1]
    offsets = (corners.mean() - centres) / turn
    rough = np.hypot(
        (abs(offsets.real) - boxes[:, 2]).clip(0), (abs(offsets.imag) - boxes[:, 3]).clip(0)
    )
    near = rough <= rough.min() + abs(corners[0] - corners[2]) / 2
    signs = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])
    outlines = centres[near, None] + turn * (
        signs.real * boxes[near, 2:3] + 1j * signs.imag * boxes[near, 3:]
    )
    polygons = shapely.polygons(np.stack([outlines.real, outlines.imag], axis=-1))
    shape = shapely.Polygon(np.column_stack([corners.real, corners.imag]))
    distances = shapely.distance(polygons, shape)
    x, y = shapely.shortest_line(polygons[distances.argmin()], shape).coords[0]
    return float(distances.min()), complex(x, y)
