"""The route through chosen nodes of a Nav2 route graph or a LIF layout."""

from __future__ import annotations

import difflib
import json
import re
from collections.abc import Collection, Sequence
from itertools import groupby, islice, pairwise
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...inputs.fields import show
from ...inputs.files import read_text
from ..route import MAX_WAYPOINTS, Waypoint
from .lif import read_lif
from .nav2 import read_nav2
from .parts import ANY_TYPE, Edge, Point, RouteGraph, normalised
from .search import Network

MAX_FILE_BYTES = 50_000_000
NAMES_LISTED = 8
USUAL_FAULTS = {
    "```": "remove the Markdown fence",
    ",?(//|/\\*|#)": "remove the comment",
    ",[]}]": "remove the comma before the closing bracket",
}


def shortest_route(
    path: Path, nodes: Sequence[str], vehicle_type: str | None
) -> list[tuple[list[Waypoint], bool]]:
    """The shortest way through `nodes` in order, in legs of one direction each; true is reverse.

    Messages leave naming the file to the caller.
    """
    graph = _graph_in(path)
    nodes = [normalised(name) for name in nodes]
    vehicle_type = vehicle_type and normalised(vehicle_type)
    for name in nodes:
        if name not in graph.nodes:
            raise InputError(f"it has no node {show(name)}; {_suggest(name, graph.nodes)}")
    types = _vehicle_types(graph.edges)
    if vehicle_type is not None and types and vehicle_type not in types:
        raise InputError(
            f"it has no vehicle type {show(vehicle_type)}; {_suggest(vehicle_type, types)}"
        )
    network = Network(graph, vehicle_type)
    way: list[Edge] = []
    for start, goal in pairwise(nodes):
        leg = network.shortest_way(start, goal)
        if leg is None:
            raise InputError(_explain_no_way(graph, network, start, goal))
        way += leg
        _check_size(len(way))
    _check_one_floor(graph, way)
    if vehicle_type is None:
        _check_types_agree(way)
    moving = [edge for edge in way if (t := network.tracks(edge)[0]).length or t.fault] or way
    legs = groupby(moving, lambda edge: network.tracks(edge)[0].is_reverse)
    return [(_waypoints(network, [*edges]), is_reverse) for is_reverse, edges in legs] or [
        (_waypoints(network, []), False)
    ]


def named_places(path: Path, name: str) -> list[Point]:
    """Of a node, or of a station's nodes."""
    graph, name = _graph_in(path), normalised(name)
    nodes = [name] if name in graph.nodes else graph.stations.get(name)
    if nodes is None:
        cure = _suggest(name, [*graph.stations, *graph.nodes])
        raise InputError(f"the graph has no node or station {show(name)}; {cure}")
    return [graph.nodes[node].position for node in nodes if node in graph.nodes]


def _graph_in(path: Path) -> RouteGraph:
    try:
        return _read_graph(_parse(read_text(path, MAX_FILE_BYTES)))
    except RecursionError:
        raise InputError("it is nested too deeply to be a route graph; export it again") from None


def _parse(text: str) -> Any:
    if not text.strip():
        raise InputError("it is empty; give a Nav2 route graph (GeoJSON) or a LIF layout")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        start = len(text[: error.pos].rstrip().removesuffix(","))
        rest = "".join(text[start : error.pos + 200].split())
        cure = next((c for sign, c in USUAL_FAULTS.items() if re.match(sign, rest)), "correct it")
        raise InputError(
            f"line {error.lineno}, column {error.colno}: not valid JSON "
            f"({error.msg.removesuffix(' at')}); {cure} there, or export it again"
        ) from None
    except ValueError:
        raise InputError("it holds a number with thousands of digits; export it again") from None


def _read_graph(document: Any) -> RouteGraph:
    if isinstance(document, dict) and "layouts" in document:
        graph = read_lif(document)
    elif isinstance(document, dict) and "features" in document:
        graph = read_nav2(document)
    else:
        raise InputError(
            "it is not a route graph; give Nav2 GeoJSON, which has `features` at the top, "
            "or a LIF layout, which has `layouts`"
        )
    if not graph.nodes:
        raise InputError("it has no nodes; export the graph with both its nodes and its edges")
    return graph


def _vehicle_types(edges: list[Edge]) -> list[str]:
    return sorted({name for edge in edges for name in edge.tracers} - {ANY_TYPE})


def _listed(names: Collection[str]) -> str:
    rest = len(names) - NAMES_LISTED
    first = ", ".join(map(show, islice(names, NAMES_LISTED)))
    return f"{first} and {rest} more" if rest > 0 else first


def _suggest(word: str, names: Collection[str]) -> str:
    by_lower = {name.lower()[:100]: name for name in names}
    close = difflib.get_close_matches(word.lower()[:100], by_lower, n=1, cutoff=0.7)
    if close and not word.isdigit():  # a number that looks similar is no nearer on the floor
        return f"did you mean {show(by_lower[close[0]])}?"
    return f"use one of {_listed(names)}"


def _explain_no_way(graph: RouteGraph, network: Network, start: str, goal: str) -> str:
    problem = f"no way leads from node {show(start)} to node {show(goal)}"
    if Network(graph, None).connects(start, goal):
        return (
            f"{problem} for the vehicle type {show(network.vehicle_type)}, as edges on the way "
            "have no entry for it; add the entries, or change path.vehicle_type"
        )
    cure = "add an edge, or list other nodes"
    if network.connects(goal, start):
        problem += ", only in the reverse direction, as edges are one-way"
        cure = "add edges in this direction, or reverse the nodes"
    note = f" ({graph.loose_edges[0]})" if graph.loose_edges else ""
    return f"{problem}; {cure}{note}"


def _check_size(points: int) -> None:
    if points > MAX_WAYPOINTS:
        raise InputError(f"the way has more than {MAX_WAYPOINTS} points; list a shorter one")


def _check_one_floor(graph: RouteGraph, way: list[Edge]) -> None:
    floors = [(name, graph.nodes[name].floor) for edge in way for name in (edge.start, edge.end)]
    stated = [(name, floor) for name, floor in floors if floor is not None]
    for (name, floor), (next_name, next_floor) in pairwise(stated):
        if floor != next_floor:
            raise InputError(
                f"the way changes floor, from {graph.floor_key} {show(floor)} at node {show(name)} "
                f"to {show(next_floor)} at node {show(next_name)}; list nodes that keep it on one"
            )


def _check_types_agree(way: list[Edge]) -> None:
    edges = [edge for edge in dict.fromkeys(way) if edge.tracers.keys() - {ANY_TYPE}]
    types = _vehicle_types(edges)
    cure = f"set path.vehicle_type to one of {_listed(types)}"
    for edge in edges:
        if len(set(edge.tracks.values())) > 1:
            raise InputError(f"{edge.name} differs between vehicle types; {cure}")
    if edges and not set(types).intersection(*(edge.tracers for edge in edges)):
        raise InputError(f"no vehicle type may use every edge of the shortest way; {cure}")


def _waypoints(network: Network, way: list[Edge]) -> list[Waypoint]:
    waypoints = []
    for edge in way:
        track = network.tracks(edge)[0]
        if track.fault:
            raise InputError(
                f"{edge.name}, from node {show(edge.start)} to {show(edge.end)}: {track.fault}"
            )
        waypoints += [Waypoint(*a, track.speed_limit) for a, b in pairwise(track.points) if a != b]
        _check_size(len(waypoints) + 1)
    if not waypoints:
        raise InputError("the way has no length; list at least two nodes at different places")
    return [*waypoints, Waypoint(*way[-1].ends[1])]
