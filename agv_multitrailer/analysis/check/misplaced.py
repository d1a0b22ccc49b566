"""What lies far from the route. In other coordinates or units, it would never be met."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator

import numpy as np

from ...scenario.guide_line import build_guide_line, guide_line_poses
from ...scenario.relief import strips
from ...scenario.schema.root import Scenario
from ...world.occupancy import Grid
from ...world.site import read_site
from ..findings import FAILURE, WARNING, Finding

FARTHEST = 50.0  # m; a map may show only a few obstacles beside the route
CURE = "Give both in the same coordinates and units."

Span = tuple[float, float]


def misplaced_findings(scenario: Scenario) -> Iterator[Finding]:
    site, route = read_site(scenario), _Route(scenario)
    if site.map and (far := route.far_from_grid(site.map)):
        (gap, place), middle = far, _middle(site.map)
        text = f"The route is {gap:.0f} m from the map, so its clearance is not checked."
        cure = f"{CURE} The map's middle is at ({middle.real:.1f}, {middle.imag:.1f}) m."
        yield Finding(FAILURE, "off_map", text, cure, x=place.real, y=place.imag)
    if build_guide_line(scenario).length == math.inf:
        return
    parts = {"keep_out": site.keep_out and route.far_from_grid(site.keep_out)}
    for index, zone in enumerate(scenario.floor.zones):
        halves = [zone.radius or 0.0] * 2 if zone.size is None else [s / 2 for s in zone.size]
        along, across = ((-half - zone.blend, half + zone.blend) for half in halves)
        parts[f"floor.zones[{index}]"] = route.far_from(zone.center, zone.yaw, along, across)
    for feature, _, _, outline in strips(scenario.floor):
        along, half = (outline[0][0], outline[-1][0]), (feature.width or math.inf) / 2
        name = f"floor.relief[{scenario.floor.relief.index(feature)}]"
        parts[name] = route.far_from(feature.at, feature.yaw, along, (-half, half))
    if unmet := {name: far for name, far in parts.items() if far}:
        name, (gap, place) = max(unmet.items(), key=lambda part: part[1][0])
        text = f"`{name}` is {gap:.0f} m from the route, so the train never meets it."
        text += f" Nor does it meet {len(unmet) - 1} more." * (len(unmet) > 1)
        yield Finding(WARNING, "never_met", text, CURE, x=place.real, y=place.imag)


class _Route:
    def __init__(self, scenario: Scenario) -> None:
        self._places = np.array(guide_line_poses(scenario))[:, :2] @ [1, 1j]

    def far_from(
        self, origin: tuple[float, ...], yaw: float, along: Span, across: Span
    ) -> tuple[float, complex] | None:
        """The gap to a rectangle, and the route's nearest place; None if it is near."""
        seen = (self._places - complex(*origin)) * cmath.exp(-1j * yaw)
        gaps = np.hypot(seen.real - seen.real.clip(*along), seen.imag - seen.imag.clip(*across))
        # Between two poses of a long straight, the line may come nearer than at either.
        if gaps.min() <= FARTHEST + abs(np.diff(self._places)).max() / 2:
            return None
        return float(gaps.min()), complex(self._places[gaps.argmin()])

    def far_from_grid(self, grid: Grid) -> tuple[float, complex] | None:
        height, width = (cells * grid.resolution for cells in grid.cells.shape)
        return self.far_from(grid.origin[:2], grid.origin[2], (0, width), (0, height))


def _middle(grid: Grid) -> complex:
    half = complex(*grid.cells.shape[::-1]) * grid.resolution / 2
    return complex(*grid.origin[:2]) + half * cmath.exp(1j * grid.origin[2])
