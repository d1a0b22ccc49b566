"""How far a scenario's line is from the rough points that it was made from."""

from __future__ import annotations

from .files import route_of
from .schema.path import RoutePath
from .schema.root import Scenario


def line_moved(scenario: Scenario) -> float:
    """In metres; 0 unless the route was smoothed."""
    return route_of(scenario.path).moved if isinstance(scenario.path, RoutePath) else 0.0
