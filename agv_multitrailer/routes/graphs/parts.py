"""What the formats of route graph have in common: nodes, edges, and checked JSON values."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

from ...errors import InputError
from ...inputs.fields import Number, refuse, show
from .request import Point as Point
from .rules import Note, Rules

SPEED_LIMIT = Number("m/s", 0.001, 1e9)
NODE_TOLERANCE = 0.05  # m, between the end of an edge's line and its node
ANGLE_TOLERANCE = 0.1  # rad, between a heading that is asked for and the line
ANY_TYPE = ""
NO_TYPE = "\0"  # of an edge that names none, and so is closed to each that is asked for


class Node(NamedTuple):
    position: Point
    floor: str | None
    origin: str | None  # LIF 2: coordinates under different ones are not related
    read_rules: Callable[[], Mapping[str, Rules]]

    @property
    def rules(self) -> Mapping[str, Rules]:
        """By vehicle type."""
        return self.read_rules()


class Track(NamedTuple):
    """How an edge is driven, from its start node to its end node, or why it cannot be."""

    points: tuple[Point, ...]
    speed_limit: float = math.inf
    fault: str = ""
    directions: tuple[bool, ...] = (False,)  # whether the vehicle backs, for each that it may take
    speed_share: float = 1.0  # of the full speed
    rotation_limit: float = math.inf  # rad/s
    cost: float | None = None  # for routing, in place of its length
    rules: Rules = Rules()

    @property
    def length(self) -> float:
        return sum(map(math.dist, self.points, self.points[1:]))


Tracer = Callable[[Point, Point], Track]


@dataclass(frozen=True, eq=False)
class Edge:
    name: str
    start: str
    end: str
    ends: tuple[Point, Point]
    tracers: Mapping[str, Tracer]  # by vehicle type

    @cached_property
    def tracks(self) -> dict[str, Track]:
        """Traced on demand: a plant has many curves, and a route comes near few of them."""
        tracks = {}
        for vehicle_type, trace in self.tracers.items():
            try:
                tracks[vehicle_type] = trace(*self.ends)
            except InputError as error:
                tracks[vehicle_type] = Track(self.ends, fault=str(error))
        return tracks


@dataclass
class RouteGraph:
    floor_key: str  # the format's word for what a node's coordinates refer to
    nodes: dict[str, Node] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    stations: dict[str, list[str]] = field(default_factory=dict)  # each with its nodes
    loose_edges: list[str] = field(default_factory=list)  # why each was left out
    node_types: set[str] = field(default_factory=set)  # the vehicle types that any node names
    is_nav2: bool = False
    has_costs: bool = False

    def add_node(
        self,
        name: str,
        position: Point,
        floor: Any,
        read_rules: Callable[[], Mapping[str, Rules]],
        origin: str | None = None,
    ) -> None:
        """Its rules are read on demand, so that a fault in them matters only near the way."""
        if name in self.nodes:
            raise InputError(f"the node id {show(name)} is repeated; give each node its own")
        where = f"{self.floor_key} of node {show(name)}"
        floor = None if floor in (None, "") else read_id(floor, where)
        self.nodes[name] = Node(position, floor, origin, cache(partial(_or_fault, read_rules)))

    def add_edge(self, name: str, ends: Mapping[str, Any], tracers: Mapping[str, Tracer]) -> None:
        """`ends` holds the ids of the start and end nodes, under the format's keys."""
        try:
            start, end = (self._known_node(value, key) for key, value in ends.items())
        except InputError as error:
            self.loose_edges.append(f"{name} was left out, as its {error}")
            return
        positions = self.nodes[start].position, self.nodes[end].position
        self.edges.append(Edge(name, start, end, positions, tracers))

    def _known_node(self, value: Any, where: str) -> str:
        name = read_id(value, where)
        if name not in self.nodes:
            refuse(where, value, "must be the id of a node")
        return name


def _or_fault(read_rules: Callable[[], Mapping[str, Rules]]) -> Mapping[str, Rules]:
    try:
        return read_rules()
    except InputError as error:
        note = Note("unread_property", f"cannot be read: {error}", "Correct it.", fails=True)
        return {ANY_TYPE: Rules(notes=(note,))}


def heading(start: Point, end: Point) -> float:
    return math.atan2(end[1] - start[1], end[0] - start[0])


def wrapped(angle: float) -> float:
    return math.remainder(angle, math.tau)


def offset_from(point: Point, start: Point, end: Point) -> float:
    """Its distance from a straight piece, positive on the left."""
    seen, piece = complex(*point) - complex(*start), complex(*end) - complex(*start)
    if not piece:
        return abs(seen)
    share = seen / piece
    return math.copysign(abs(seen - min(max(share.real, 0.0), 1.0) * piece), share.imag)


def read_id(value: Any, where: str) -> str:
    if isinstance(value, float) and value.is_integer():  # GIS programs write 3 as 3.0
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int | str) or value == "":
        refuse(where, value, "must be a name or a whole number")
    return normalised(str(value))


def normalised(name: str) -> str:
    """An accented letter has two encodings, which look the same."""
    return unicodedata.normalize("NFC", name)


def read_object(value: Any, where: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        refuse(where, value, "must be an object, in { }")
    return value


def read_list(value: Any, where: str) -> list[Any]:
    if not isinstance(value, list):
        refuse(where, value, "must be a list, in [ ]")
    return value


def optional(group: Mapping[str, Any], key: str, default: Any) -> Any:
    """Exporters write null for what was not set."""
    value = group.get(key)
    return default if value is None else value
