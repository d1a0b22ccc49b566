"""Draws the floor's zones, friction field and relief."""

from __future__ import annotations

import functools
import math
from itertools import pairwise

from ...report import colours
from ...scenario.guide_line import Pose
from ...scenario.relief import strip_edges, strips
from ...scenario.schema.floor import Zone
from ...scenario.schema.schedule import initial
from ...simulation.readout.view import RunView
from ..bus import Bus, Message
from ..conventions import set_rotation
from .sheet import MarkerSheet

TILES = 400  # about, over the line's surroundings
TWO_TRIANGLES = ((0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1))
SURROUNDINGS = 3.0  # m
THICKNESS = 0.002  # m


class FloorMarkers:
    def __init__(self, bus: Bus, run: RunView, sheet: MarkerSheet, guide_line: list[Pose]) -> None:
        self._msg, self._run, self._sheet = bus.msg, run, sheet
        zones = run.scenario.floor.zones
        self._zones = [
            self._draw_zone(zone, index / len(zones)) for index, zone in enumerate(zones)
        ]
        if run.scenario.floor.friction_field:
            self._draw_field(guide_line)
        if run.scenario.floor.relief:
            self._draw_relief()

    def update(self) -> None:
        """Zones show the values they have now."""
        for (along, across, rolling), (patch, label) in zip(
            self._run.zone_values(), self._zones, strict=True
        ):
            values = {
                "friction": along,
                "lateral": None if across == along else across,
                "rolling": rolling,
            }
            label.text = "\n".join(f"{k}={v:.3g}" for k, v in values.items() if v is not None)
            patch.color = self._sheet.rgba(
                colours.of_friction(1.0 if across is None else across), 0.8
            )

    def _draw_zone(self, zone: Zone, layer: float) -> tuple[Message, Message]:
        frame, across = self._sheet.floor_frame, 2 * (zone.radius or 0.0)
        lift = self._run.floor_height(*zone.center)
        shape = self._msg.Marker.CUBE if zone.size else self._msg.Marker.CYLINDER
        size, depth = (*(zone.size or (across, across)), THICKNESS), 0.01 * (layer - 1) - THICKNESS
        patch = self._sheet.add(
            "floor_zones", frame, shape, colours.SLIPPERY, size, (*zone.center, depth + lift)
        )
        set_rotation(patch.pose.orientation, zone.yaw)
        above = *zone.center, 0.3 + lift
        return patch, self._sheet.add_text("floor_zones", frame, colours.WHEEL, 0.3, above)

    def _draw_relief(self) -> None:
        """Each strip's outline along its edges, and a rung across it at each corner."""
        shape, height = self._msg.Marker.LINE_LIST, self._run.floor_height
        lines = self._sheet.add(
            "floor_relief", self._sheet.floor_frame, shape, colours.RELIEF, (0.02, 0, 0)
        )
        for strip in strips(self._run.scenario.floor):
            left, right = strip_edges(strip)
            for x, y in (
                end
                for pair in (*pairwise(left), *pairwise(right), *zip(left, right, strict=True))
                for end in pair
            ):
                lines.points.append(self._msg.Point(x=x, y=y, z=height(x, y)))

    def _draw_field(self, guide_line: list[Pose]) -> None:
        xs, ys, _ = zip(*guide_line, strict=True)
        left, bottom = min(xs) - SURROUNDINGS, min(ys) - SURROUNDINGS
        width, height = max(xs) + SURROUNDINGS - left, max(ys) + SURROUNDINGS - bottom
        tile = max(math.sqrt(width * height / TILES), max(width, height) / TILES)
        # Triangles, as RViz darkens the tops of cubes.
        frame, shape = self._sheet.floor_frame, self._msg.Marker.TRIANGLE_LIST
        tiles = self._sheet.add(
            "floor_field", frame, shape, (1.0, 1.0, 1.0), (1, 1, 1), (0, 0, -0.02)
        )
        friction = initial(self._run.scenario.floor.friction)

        @functools.cache
        def corner(column: int, row: int) -> tuple[Message, Message]:
            x, y = left + column * tile, bottom + row * tile
            colour = colours.pale(colours.of_friction(self._run.friction_factor(x, y) * friction))
            return self._msg.Point(x=x, y=y, z=self._run.floor_height(x, y)), self._sheet.rgba(
                colour
            )

        for row in range(math.ceil(height / tile)):
            for column in range(math.ceil(width / tile)):
                for right, up in TWO_TRIANGLES:
                    point, colour = corner(column + right, row + up)
                    tiles.points.append(point)
                    tiles.colors.append(colour)
