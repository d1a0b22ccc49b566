"""Reads the GeoJSON route graphs of Nav2's route server."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

from ....inputs.fields import COORDINATE, Flag, Number, refuse, show
from ..parts import (
    ANY_TYPE,
    NODE_TOLERANCE,
    SPEED_LIMIT,
    Point,
    RouteGraph,
    Track,
    optional,
    read_id,
    read_list,
    read_object,
)
from ..rules import Note, Rules, unknown_keys

OTHER_GEOMETRIES = ("MultiPoint", "Polygon", "MultiPolygon", "GeometryCollection")
COST = Number("", 1e-9, 1e300)
PERCENT = Number("%", 0, 1e9)
LABELS = {"fid", "name", "class", "description"}
NODE_KEYS = {*LABELS, "id", "frame", "metadata", "operations"}
EDGE_KEYS = {*NODE_KEYS, "startid", "endid", "cost", "overridable"}
EDGE_METADATA = {*LABELS, "speed_limit", "abs_speed_limit", "penalty", "abs_time_taken"}


def read_nav2(document: dict[str, Any]) -> RouteGraph:
    graph = RouteGraph(floor_key="frame", is_nav2=True)
    lines = []
    for index, feature in enumerate(read_list(document["features"], "features")):
        where = f"features[{index}]"
        feature = read_object(feature, where)
        geometry = read_object(optional(feature, "geometry", {}), f"{where}.geometry")
        properties = read_object(optional(feature, "properties", {}), f"{where}.properties")
        kind = geometry.get("type")
        if kind == "Point":
            name = read_id(properties.get("id"), f"{where}.properties.id")
            position = _read_point(geometry.get("coordinates"), f"node {show(name)}: coordinates")
            graph.add_node(
                name, position, properties.get("frame"), partial(_node_rules, properties)
            )
        elif kind in ("LineString", "MultiLineString"):
            lines.append((where, properties, geometry))
        elif geometry and kind not in OTHER_GEOMETRIES:  # skipping it could change the route
            refuse(f"{where}.geometry.type", kind, "must be Point, LineString or MultiLineString")
    for where, properties, geometry in lines:
        # Edge ids only serve as names here: Nav2's own graphs repeat some.
        name = f"edge {show(properties['id'])}" if "id" in properties else f"the edge {where}"
        ends = {key: properties.get(key) for key in ("startid", "endid")}
        graph.add_edge(name, ends, {ANY_TYPE: partial(_trace, properties, geometry)})
        metadata = properties.get("metadata")
        has_share = isinstance(metadata, dict) and metadata.get("speed_limit") is not None
        graph.has_costs |= has_share or properties.get("overridable") is False
    return graph


def _read_point(value: Any, where: str) -> Point:
    if not isinstance(value, list) or len(value) < 2:
        refuse(where, value, "must be a list [x, y]")
    return COORDINATE.read(value[0], f"{where}[0]"), COORDINATE.read(value[1], f"{where}[1]")


def _trace(properties: dict[str, Any], geometry: dict[str, Any], start: Point, end: Point) -> Track:
    parts = _read_parts(optional(geometry, "coordinates", []))
    bends = _bends(parts, start, end) or _bends(parts, end, start)[::-1]
    metadata = _metadata(properties)
    notes = [*_notes(properties, EDGE_KEYS, EDGE_METADATA)]
    cost, percent = None, metadata.get("speed_limit")
    if percent is not None:
        percent = PERCENT.read(percent, "metadata.speed_limit")
    if not Flag().read(optional(properties, "overridable", True), "overridable"):
        cost = COST.read(properties.get("cost"), "cost, which `overridable: false` needs,")
    elif percent:
        cost = math.dist(start, end) / percent  # so does DistanceScorer, with 1 for no limit
    elif percent == 0:
        text = "has a speed_limit of 0, which means none; but Nav2's DistanceScorer never takes it"
        notes.append(Note("nav2_way", text, "Remove that speed_limit."))
    return Track(
        (start, *bends, end),
        _speed_limit(metadata),
        speed_share=(percent or 100) / 100,
        cost=cost,
        rules=Rules(notes=tuple(notes)),
    )


def _metadata(properties: dict[str, Any]) -> dict[str, Any]:
    return read_object(optional(properties, "metadata", {}), "metadata")


def _node_rules(properties: dict[str, Any]) -> dict[str, Rules]:
    notes = [*_notes(properties, NODE_KEYS, LABELS)]
    if (frame := properties.get("frame")) not in (None, "", "map"):
        text = f"is in the frame {show(frame)}, which Nav2 transforms; here it counts as `map`"
        notes.append(Note("nav2_frame", text, "If they differ, give its place in `map`."))
    return {ANY_TYPE: Rules(notes=tuple(notes))}


def _notes(properties: dict[str, Any], keys: set[str], metadata_keys: set[str]) -> Iterator[Note]:
    metadata = _metadata(properties)
    yield from unknown_keys(properties, keys)
    yield from unknown_keys(metadata, metadata_keys)
    if "penalty" in metadata_keys and metadata.get("penalty"):
        text = "has a penalty, for which Nav2 may take another way if it uses PenaltyScorer"
        yield Note("nav2_way", text, "If it does, list the nodes of that way in `path.nodes`.")
    if operations := properties.get("operations"):
        for one in operations.values() if isinstance(operations, dict) else _listed(operations):
            name = show(one.get("type") if isinstance(one, dict) else one)
            text = f"has the operation {name}, which is not simulated"
            yield Note("action", text, "If the train halts for it, add a stop to `stops`.")


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _read_parts(coordinates: Any) -> list[list[Point]]:
    """Goes by the nesting, since in Nav2's own graphs it does not always match the type."""
    entries = read_list(coordinates, "coordinates")
    is_one_line = any(isinstance(e, list) and e and not isinstance(e[0], list) for e in entries)
    parts = []
    for index, line in enumerate([entries] if is_one_line else entries):
        where = "coordinates" if is_one_line else f"coordinates[{index}]"
        points = enumerate(read_list(line, where))
        parts.append([_read_point(point, f"{where}[{i}]") for i, point in points])
    return [part for part in parts if part]


def _bends(parts: list[list[Point]], start: Point, end: Point) -> list[Point]:
    """The points between the nodes, or none unless the parts lead from one to the other."""
    points = [start]
    for part in parts:
        if math.dist(part[-1], points[-1]) < math.dist(part[0], points[-1]):
            part = part[::-1]
        if math.dist(part[0], points[-1]) > NODE_TOLERANCE:
            return []
        points += part[1:]
    return points[1:-1] if math.dist(points[-1], end) <= NODE_TOLERANCE else []


def _speed_limit(metadata: dict[str, Any]) -> float:
    where = "metadata.abs_speed_limit"
    speed = Number("m/s", -1e9, 1e9).read(optional(metadata, "abs_speed_limit", 0), where)
    return SPEED_LIMIT.read(speed, where) if speed > 0 else math.inf  # to Nav2, 0 means none
