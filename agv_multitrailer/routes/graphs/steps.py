"""An edge as one vehicle type drives it, and the restrictions that a train would break there."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ...inputs.fields import show
from .parts import ANGLE_TOLERANCE, ANY_TYPE, Edge, Point, RouteGraph, Track, heading, wrapped
from .request import Load
from .rules import Note, Rules

OTHER_WAY = "List nodes that lead another way"


@dataclass(frozen=True, eq=False)
class Step:
    edge: Edge
    vehicle_type: str
    track: Track
    is_reverse: bool

    @cached_property
    def points(self) -> list[Point]:
        first = self.track.points[0]
        return [first, *(b for a, b in pairwise(self.track.points) if math.dist(a, b) > 1e-6)]

    @cached_property
    def segments(self) -> list[tuple[float, float]]:
        """The length and the heading of each."""
        return [(math.dist(a, b), heading(a, b)) for a, b in pairwise(self.points)]

    def facing(self, end: int) -> float:
        """The vehicle's heading at its start (0) or its end (-1)."""
        return self.segments[end][1] + math.pi * self.is_reverse


def node_rules(graph: RouteGraph, name: str, vehicle_type: str) -> list[Rules]:
    """A type that no node names gets the rules of every type."""
    rules = graph.nodes[name].rules
    if vehicle_type in rules:
        return [rules[vehicle_type]]
    if vehicle_type in graph.node_types and rules and ANY_TYPE not in rules:
        text = f"is closed to the vehicle type {show(vehicle_type)}"
        cure = f"{OTHER_WAY}, or give the node an entry for that type."
        return [Rules(notes=(Note("closed_node", text, cure, fails=True),))]
    return [*rules.values()]


def notes_for(rules: Rules, load: Load, load_set: str | None) -> Iterator[Note]:
    yield from rules.notes
    if load.height > rules.max_height + 1e-9:
        text = f"allows a height of {rules.max_height:g} m, but the train has {load.height:.3g} m"
        yield Note("height", text, f"{OTHER_WAY}, or lower the load.", fails=True)
    unloaded, loaded, sets = rules.loads
    kind, cure = "load_restriction", f"{OTHER_WAY}, or change the load."
    if load.is_ever_loaded and not loaded:
        yield Note(kind, "is closed to loaded vehicles, and the train is loaded", cure, fails=True)
    elif not unloaded and (load.is_ever_empty or not loaded):
        yield Note(kind, "is closed to unloaded vehicles, and the train is empty", cure, fails=True)
    elif not (unloaded or load.is_ever_loaded):
        text = "is only for loaded vehicles, and the train has no packages"
        yield Note(kind, text, "Give its loads as `packages`.", is_avoided=True)
    if load.is_ever_loaded and loaded and sets and load_set not in sets:
        text = f"is only for the load sets {', '.join(map(show, sets[:8]))}"
        if load_set is None:
            yield Note(kind, text, "Name the train's in `path.load_set`.")
        else:
            yield Note(kind, f"{text}, not for {show(load_set)}", cure, fails=True)


def theta_notes(rules: Sequence[Rules], facings: Sequence[float]) -> Iterator[Note]:
    """On a rounded corner the train takes every heading between its arrival and its departure."""
    for theta in (one.theta for one in rules if one.theta is not None and facings):
        half_turn = wrapped(facings[-1] - facings[0]) / 2
        facing = wrapped(facings[0] + half_turn)
        if abs(wrapped(theta - facing)) > abs(half_turn) + ANGLE_TOLERANCE:
            text = f"asks for a heading of {theta:.4g} rad, but the train has {facing:.3g} rad"
            cure = f"A train cannot turn on the spot. {OTHER_WAY}, or correct its `theta`."
            yield Note("orientation", text, cure, fails=True)
