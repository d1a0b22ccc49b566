"""Reads track layouts in the VDMA's Layout Interchange Format (LIF), versions 1 and 2."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import accumulate
from typing import Any

from ....errors import InputError
from ....inputs.fields import COORDINATE, Number, show
from ..parts import (
    ANY_TYPE,
    NO_TYPE,
    NODE_TOLERANCE,
    SPEED_LIMIT,
    Point,
    RouteGraph,
    Tracer,
    Track,
    optional,
    read_id,
    read_list,
    read_object,
)
from ..rules import Note, Rules, unknown_keys
from . import lif_rules
from .lif_rules import EDGE_ENTRIES, NODE_ENTRIES, entries_by_type, lowest, read_rules
from .nurbs import sample_nurbs

DEGREE = Number("", 1, 15, whole=True)
ROTATION_SPEED = Number("rad/s", 0, 1e300)
KNOT = Number("", -1e12, 1e12)
WEIGHT = Number("", 1e-6, 1e6)
FILE_KEYS = {"$schema", "metaInformation", "origins", "layouts"}
ORIGIN_KEYS = {"originId", "originName", "originDescription", "originDescriptor", "layouts"}
LAYOUT_KEYS = {
    *("layoutId", "layoutName", "layoutVersion", "layoutLevelId"),
    *("layoutDescription", "layoutDescriptor", "nodes", "edges", "stations"),
}
NODE_KEYS = {
    *("nodeId", "nodeName", "nodeDescription", "nodeDescriptor", "mapId", "nodePosition"),
    *NODE_ENTRIES,
}
EDGE_KEYS = {
    *("edgeId", "edgeName", "edgeDescription", "edgeDescriptor", "startNodeId", "endNodeId"),
    *EDGE_ENTRIES,
}


def read_lif(document: dict[str, Any]) -> RouteGraph:
    graph = RouteGraph(floor_key="mapId")
    for where, origin, node in _in_all_layouts(document, "nodes"):
        name = read_id(node.get("nodeId"), f"{where}.nodeId")
        position = _read_point(node.get("nodePosition"), f"node {show(name)}: nodePosition")
        graph.add_node(name, position, node.get("mapId"), partial(_node_rules, node), origin)
        with suppress(InputError):  # its rules tell of it
            graph.node_types.update(name for name, _ in entries_by_type(node, NODE_ENTRIES))
    edges = list(_in_all_layouts(document, "edges"))
    uses = Counter(repr(edge.get("edgeId")) for *_, edge in edges)
    shared_notes = tuple(_notes_on_all_edges(document))
    for where, _, edge in edges:
        edge_id = edge.get("edgeId")
        name = f"the edge {where}" if edge_id is None else f"edge {show(edge_id)}"
        tracers = _tracers(edge, shared_notes)
        if edge_id is not None and uses[repr(edge_id)] > 1:
            tracers = dict.fromkeys(tracers, _faulty("its id is repeated; give each edge its own"))
        graph.add_edge(name, {key: edge.get(key) for key in ("startNodeId", "endNodeId")}, tracers)
    for *_, layout in _layouts(document):
        stations = layout.get("stations")
        for station in stations if isinstance(stations, list) else ():
            with suppress(InputError):  # a faulty one matters only if a stop names it
                _add_station(graph, read_object(station, "a station"))
    return graph


def _add_station(graph: RouteGraph, station: dict[str, Any]) -> None:
    nodes = [read_id(node, "") for node in read_list(station.get("interactionNodeIds"), "")]
    for key in ("stationId", "stationName"):
        graph.stations.setdefault(read_id(station.get(key), key), nodes)


def _layouts(document: dict[str, Any]) -> Iterator[tuple[str, str | None, dict[str, Any]]]:
    """Each with its place in the file and its origin."""
    owners: list[tuple[str, str | None, Any]] = [("", None, document)]
    for number, entry in enumerate(read_list(optional(document, "origins", []), "origins")):
        where = f"origins[{number}]"
        name = read_id(optional(read_object(entry, where), "originId", where), f"{where}.originId")
        owners.append((f"{where}.", name, entry))
    for prefix, origin, owner in owners:
        layouts = read_list(optional(owner, "layouts", []), f"{prefix}layouts")
        for number, layout in enumerate(layouts):
            where = f"{prefix}layouts[{number}]"
            yield where, origin, read_object(layout, where)


def _in_all_layouts(
    document: dict[str, Any], key: str
) -> Iterator[tuple[str, str | None, dict[str, Any]]]:
    for place, origin, layout in _layouts(document):
        where = f"{place}.{key}"
        for index, entry in enumerate(read_list(optional(layout, key, []), where)):
            yield f"{where}[{index}]", origin, read_object(entry, f"{where}[{index}]")


def _notes_on_all_edges(document: dict[str, Any]) -> Iterator[Note]:
    """Additions to the format, such as zones, may hold anywhere."""
    groups = [(document, FILE_KEYS), *((one, LAYOUT_KEYS) for *_, one in _layouts(document))]
    groups += [(origin, ORIGIN_KEYS) for origin in optional(document, "origins", [])]
    for note in dict.fromkeys(note for group in groups for note in unknown_keys(*group)):
        yield note._replace(text=f"is in a file that {note.text}")


def _node_rules(node: dict[str, Any]) -> dict[str, Rules]:
    notes = (*unknown_keys(node, NODE_KEYS), *unknown_keys(node["nodePosition"], ("x", "y", "z")))
    entries = entries_by_type(node, NODE_ENTRIES)
    rules = {name: read_rules(entry, lif_rules.NODE_ENTRY_KEYS, notes) for name, entry in entries}
    return rules or {ANY_TYPE: Rules(notes=notes)}


def _read_point(value: Any, where: str) -> Point:
    point = read_object(value, where)
    x, y = (COORDINATE.read(point.get(axis), f"{where}.{axis}") for axis in "xy")
    return x, y


def _faulty(fault: str) -> Tracer:
    return lambda start, end: Track((start, end), fault=fault)


def _tracers(edge: dict[str, Any], shared_notes: tuple[Note, ...]) -> dict[str, Tracer]:
    tracers: dict[str, Tracer] = {}
    notes = (*shared_notes, *unknown_keys(edge, EDGE_KEYS))
    try:
        for name, entry in entries_by_type(edge, EDGE_ENTRIES):
            repeated = f"the vehicle type {show(name)} is repeated in it; keep one entry"
            tracers[name] = _faulty(repeated) if name in tracers else partial(_trace, entry, notes)
    except InputError as error:
        return {ANY_TYPE: _faulty(str(error))}
    return tracers or {NO_TYPE: partial(_trace, {}, notes)}


def _trace(entry: dict[str, Any], notes: tuple[Note, ...], start: Point, end: Point) -> Track:
    speed_limit = lowest(entry, lif_rules.SPEED, SPEED_LIMIT)
    points = _points(entry.get("trajectory"), start, end)
    directions, impossible = lif_rules.read_directions(entry, points)
    return Track(
        points,
        speed_limit,
        directions=directions,
        rotation_limit=lowest(entry, lif_rules.ROTATION_SPEED, ROTATION_SPEED),
        rules=read_rules(entry, lif_rules.EDGE_ENTRY_KEYS, [*notes, *impossible]),
    )


def _points(trajectory: Any, start: Point, end: Point) -> tuple[Point, ...]:
    if trajectory is None:
        return start, end
    curve = _read_curve(read_object(trajectory, "trajectory"))
    if max(math.dist(curve[-1], start), math.dist(curve[0], end)) <= NODE_TOLERANCE and (
        math.dist(curve[0], start) > NODE_TOLERANCE
    ):
        curve.reverse()  # one curve, copied to the edges of both directions
    misses = math.dist(curve[0], start), math.dist(curve[-1], end)
    if max(misses) > NODE_TOLERANCE:
        raise InputError(
            f"its trajectory misses its own nodes: it starts at {_place(curve[0])}, "
            f"{misses[0]:.2f} m from the start node at {_place(start)}, and ends at "
            f"{_place(curve[-1])}, {misses[1]:.2f} m from the end node at {_place(end)}; give the "
            "control points in the map's coordinates, from node to node, or remove the trajectory"
        )
    return _snapped_to_nodes(curve, start, end)


def _read_curve(trajectory: dict[str, Any]) -> list[Point]:
    degree = int(DEGREE.read(optional(trajectory, "degree", 1), "trajectory.degree"))
    where = "trajectory.knotVector"
    entries = enumerate(read_list(trajectory.get("knotVector"), where))
    knots = [KNOT.read(knot, f"{where}[{index}]") for index, knot in entries]
    where = "trajectory.controlPoints"
    points, weights = [], []
    for index, point in enumerate(read_list(trajectory.get("controlPoints"), where)):
        points.append(_read_point(point, f"{where}[{index}]"))
        weights.append(WEIGHT.read(optional(point, "weight", 1), f"{where}[{index}].weight"))
    try:
        return sample_nurbs(degree, knots, points, weights)
    except InputError as error:
        raise InputError(
            f"its trajectory is not a usable NURBS: {error}; mend it, or remove it to go straight"
        ) from None


def _snapped_to_nodes(curve: list[Point], start: Point, end: Point) -> tuple[Point, ...]:
    """Spread a near miss of the nodes along the curve; moving just its ends would leave kinks."""
    distances = list(accumulate(map(math.dist, curve, curve[1:])))
    inner = []
    for point, distance in zip(curve[1:-1], distances, strict=False):
        share = distance / (distances[-1] or 1)
        x, y = (
            point[i] + (1 - share) * (start[i] - curve[0][i]) + share * (end[i] - curve[-1][i])
            for i in (0, 1)
        )
        inner.append((x, y))
    return (start, *inner, end)


def _place(point: Point) -> str:
    return f"({point[0]:.6g}, {point[1]:.6g})"
