"""The route of a scenario's train through a graph."""

from __future__ import annotations

from pathlib import Path

from ..routes.graphs.shortest_route import shortest_route
from ..routes.rounding.corners import round_corners
from ..routes.route import RouteLeg
from .schema.path import GraphPath, check_closed


def graph_legs(path: GraphPath) -> tuple[RouteLeg, ...]:
    legs = shortest_route(Path(path.file), path.nodes, path.vehicle_type)
    check_closed(path, len(legs))
    return tuple(
        RouteLeg(round_corners(points, path.corner_radius, path.closed), is_reverse)
        for points, is_reverse in legs
    )
