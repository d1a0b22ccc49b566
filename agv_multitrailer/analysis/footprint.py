"""The outline of the whole train at one instant."""

from __future__ import annotations

import numpy as np
import shapely

from ..simulation.readout.view import UnitState
from ..simulation.rows import Array
from ..vehicle.links import BAR_WIDTH, Link
from .envelope import TOLERANCE, corners_of, polygons, xy


class Footprint:
    def __init__(self, links: list[Link]) -> None:
        shapes = [
            (body, corners_of(shape))
            for body, link in enumerate(links)
            for shape in link.footprint()
            if shape.kind != "bar"
        ]
        self._bodies = [body for body, _ in shapes]
        self._corners = np.array([corners for _, corners in shapes])
        self._joints = np.array([(link.length, -link.hitch_offset) for link in links])

    def outline(self, units: list[UnitState], seen_from: UnitState | None = None) -> Array:
        """Rows of x and y, anticlockwise: in the map, or in a unit's frame. Holes are filled."""
        places = np.array([[complex(unit.x, unit.y)] for unit in units])
        turns = np.exp([[1j * unit.yaw] for unit in units])
        if seen_from:
            back = np.exp(-1j * seen_from.yaw)
            places, turns = (places - complex(seen_from.x, seen_from.y)) * back, turns * back
        bodies = polygons(places[self._bodies] + turns[self._bodies] * self._corners)
        # One bar through all joints keeps it in one piece, even with slack in the hitches.
        joints = (places + turns * self._joints).ravel()
        bar = shapely.LineString(xy(joints))
        whole = shapely.union_all([*bodies, bar.buffer(BAR_WIDTH / 2, quad_segs=1)])
        if not isinstance(whole, shapely.Polygon):  # a load that hangs clear of its deck
            whole = whole.convex_hull
        ring = shapely.Polygon(whole.exterior).simplify(TOLERANCE).exterior
        return shapely.get_coordinates(ring if ring.is_ccw else ring.reverse())[:-1]
