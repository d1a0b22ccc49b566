"""The route of a scenario's train through a graph."""

from __future__ import annotations

from pathlib import Path

from ..routes.graphs.request import Request
from ..routes.graphs.shortest_route import shortest_route
from ..routes.route import RouteLeg
from .schema.path import GraphPath, check_closed


def graph_legs(path: GraphPath) -> tuple[RouteLeg, ...]:
    request = Request(**{name: getattr(path, name) for name in Request._fields})
    legs = shortest_route(Path(path.file), request)
    check_closed(path, len(legs))
    return tuple(legs)
