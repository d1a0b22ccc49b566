"""Reads track layouts in the VDMA's Layout Interchange Format (LIF)."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import accumulate
from typing import Any

from ...errors import InputError
from ...inputs.fields import COORDINATE, Number, show
from .nurbs import sample_nurbs
from .parts import (
    ANY_TYPE,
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

DEGREE = Number("", 1, 15, whole=True)
ORIENTATION = Number("rad", -1e3, 1e3)
KNOT = Number("", -1e12, 1e12)
WEIGHT = Number("", 1e-6, 1e6)


def read_lif(document: dict[str, Any]) -> RouteGraph:
    graph = RouteGraph(floor_key="mapId")
    for where, node in _in_all_layouts(document, "nodes"):
        name = read_id(node.get("nodeId"), f"{where}.nodeId")
        position = _read_point(node.get("nodePosition"), f"node {show(name)}: nodePosition")
        graph.add_node(name, position, node.get("mapId"))
    edges = list(_in_all_layouts(document, "edges"))
    uses = Counter(repr(edge.get("edgeId")) for _, edge in edges)
    for where, edge in edges:
        edge_id = edge.get("edgeId")
        name = f"the edge {where}" if edge_id is None else f"edge {show(edge_id)}"
        tracers = _tracers(edge)
        if edge_id is not None and uses[repr(edge_id)] > 1:
            tracers = dict.fromkeys(tracers, _faulty("its id is repeated; give each edge its own"))
        graph.add_edge(name, {key: edge.get(key) for key in ("startNodeId", "endNodeId")}, tracers)
    for layout in document["layouts"]:
        stations = layout.get("stations")
        for station in stations if isinstance(stations, list) else ():
            with suppress(InputError):  # a faulty one matters only if a stop names it
                _add_station(graph, read_object(station, "a station"))
    return graph


def _add_station(graph: RouteGraph, station: dict[str, Any]) -> None:
    nodes = [read_id(node, "") for node in read_list(station.get("interactionNodeIds"), "")]
    for key in ("stationId", "stationName"):
        graph.stations.setdefault(read_id(station.get(key), key), nodes)


def _in_all_layouts(document: dict[str, Any], key: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for number, layout in enumerate(read_list(document["layouts"], "layouts")):
        layout = read_object(layout, f"layouts[{number}]")
        where = f"layouts[{number}].{key}"
        for index, entry in enumerate(read_list(optional(layout, key, []), where)):
            yield f"{where}[{index}]", read_object(entry, f"{where}[{index}]")


def _read_point(value: Any, where: str) -> Point:
    point = read_object(value, where)
    x, y = (COORDINATE.read(point.get(axis), f"{where}.{axis}") for axis in "xy")
    return x, y


def _faulty(fault: str) -> Tracer:
    return lambda start, end: Track((start, end), fault=fault)


def _tracers(edge: dict[str, Any]) -> dict[str, Tracer]:
    key = "vehicleTypeEdgeProperties"
    tracers: dict[str, Tracer] = {}
    try:
        for index, entry in enumerate(read_list(optional(edge, key, []), key)):
            where = f"{key}[{index}]"
            name = read_id(read_object(entry, where).get("vehicleTypeId"), f"{where}.vehicleTypeId")
            repeated = f"the vehicle type {show(name)} is repeated in it; keep one entry"
            tracers[name] = _faulty(repeated) if name in tracers else partial(_trace, entry)
    except InputError as error:
        return {ANY_TYPE: _faulty(str(error))}
    return tracers


def _trace(properties: dict[str, Any], start: Point, end: Point) -> Track:
    speed, trajectory = properties.get("maxSpeed"), properties.get("trajectory")
    speed_limit = math.inf if speed is None else SPEED_LIMIT.read(speed, "maxSpeed")
    if trajectory is None:
        return Track((start, end), speed_limit, is_reverse=_backs(properties, start, end))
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
    points = _snapped_to_nodes(curve, start, end)
    return Track(points, speed_limit, is_reverse=_backs(properties, *points[:2]))


def _backs(properties: dict[str, Any], start: Point, toward: Point) -> bool:
    """Whether the vehicle faces away from where the edge sets out to."""
    if (orientation := properties.get("vehicleOrientation")) is None:
        return False
    angle = ORIENTATION.read(orientation, "vehicleOrientation")
    if properties.get("orientationType") == "GLOBAL":
        angle -= math.atan2(toward[1] - start[1], toward[0] - start[0])
    return math.cos(angle) < -math.cos(math.pi / 4)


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
