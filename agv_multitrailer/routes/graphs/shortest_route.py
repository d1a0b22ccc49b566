"""The route through chosen nodes of a Nav2 route graph or a LIF layout."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path

from ...errors import InputError
from ...inputs.fields import show
from ..route import RouteLeg
from .formats.document import graph_in
from .full_search import FullSearch
from .line import check_size, legs_along
from .loads import Stages
from .parts import ANY_TYPE, NO_TYPE, Edge, Point, RouteGraph, normalised
from .remarks import Placed, as_remarks, other_notes, restrictions_on
from .request import Request, Train
from .routing import Router, bend_notes, detour_note
from .rules import Rules
from .search import Network
from .steps import Step

NAMES_LISTED = 8


def shortest_route(path: Path, request: Request) -> list[RouteLeg]:
    """The best way through the nodes in order, in legs of one direction each.

    Messages leave naming the file to the caller.
    """
    graph = graph_in(path)
    goals = [_nodes_named(graph, normalised(name)) for name in request.nodes]
    vehicle_type, load_set = (n and normalised(n) for n in (request.vehicle_type, request.load_set))
    request = request._replace(vehicle_type=vehicle_type, load_set=load_set)
    types = _vehicle_types(graph.edges)
    if vehicle_type is not None and types and vehicle_type not in types:
        raise InputError(
            f"it has no vehicle type {show(vehicle_type)}; {_suggest(vehicle_type, types)}"
        )
    network = Network(graph, request)
    shortest = _shortest_way(network, goals)
    end = graph.nodes[shortest[-1].edge.end].position if shortest else (0.0, 0.0)
    stages = Stages(request.train, end, shortest, request.corner_radius)
    router = Router(network, goals, stages)
    way = router.permitted(shortest)
    _check_one_floor(graph, way)
    _check_types_agree(router, way)
    way = router.drivable(way)
    way, notes = (
        (way, [*_nav2_notes(router, shortest, way)]) if graph.is_nav2 else router.slowest(way)
    )
    _check_types_agree(router, way)
    first, *rest = legs = legs_along(way, request)
    for version in _for_each_type(network, way):
        notes += [*restrictions_on(version, network, stages), *other_notes(version, network, legs)]
    remarks = (*first.route.remarks, *as_remarks(notes))
    return [first._replace(route=first.route._replace(remarks=remarks)), *rest]


def named_places(path: Path, name: str) -> list[Point]:
    """Of a node, or of a station's nodes."""
    graph, name = graph_in(path), normalised(name)
    nodes = [name] if name in graph.nodes else graph.stations.get(name)
    if nodes is None:
        cure = _suggest(name, [*graph.stations, *graph.nodes])
        raise InputError(f"the graph has no node or station {show(name)}; {cure}")
    return [graph.nodes[node].position for node in nodes if node in graph.nodes]


def is_nav2_graph(path: Path) -> bool:
    return graph_in(path).is_nav2


def _nodes_named(graph: RouteGraph, name: str) -> list[str]:
    named = [name] if name in graph.nodes else graph.stations.get(name, [])
    if nodes := [node for node in named if node in graph.nodes]:
        return nodes
    if name in graph.stations:
        raise InputError(f"the station {show(name)} has no node; correct its interactionNodeIds")
    cure = _suggest(name, [*graph.nodes, *graph.stations])
    raise InputError(f"it has no node {show(name)}; {cure}")


def _shortest_way(network: Network, goals: Sequence[Sequence[str]]) -> list[Step]:
    if any(len(goal) > 1 for goal in goals):
        no_stops = Stages(Train(), (0.0, 0.0), [], 0.0)
        if found := FullSearch(network, goals, no_stops).best_way():
            return found
    way: list[Step] = []
    for (start, *_), (goal, *_) in pairwise(goals):
        section = network.shortest_way(start, goal)
        if section is None:
            raise InputError(_explain_no_way(network.graph, network, start, goal))
        way += section
        check_size(len(way))
    return way


def _nav2_notes(router: Router, shortest: list[Step], way: list[Step]) -> Iterator[Placed]:
    if [step.edge for step in way] != [step.edge for step in shortest]:
        yield detour_note(shortest, way)
    network = router.network
    by_chords = Network(network.graph, network.request._replace(by_chords=True))
    own = [network.steps(step.edge)[0] for step in _shortest_way(by_chords, router.goals)]
    yield from bend_notes([*way, *own])


def _for_each_type(network: Network, way: Sequence[Step]) -> Iterator[list[Step]]:
    """The way as each vehicle type drives it; another's entry serves where it has none."""
    for name in dict.fromkeys(one.vehicle_type for step in way for one in network.steps(step.edge)):
        if name in (ANY_TYPE, NO_TYPE) and _vehicle_types([step.edge for step in way]):
            continue
        if all(step.edge.tracers.keys() & {name, ANY_TYPE, NO_TYPE} for step in way):
            yield [_as_type(network, step, name) for step in way]


def _as_type(network: Network, step: Step, name: str) -> Step:
    own = (one for one in network.steps(step.edge) if one.vehicle_type == name)
    return next((one for one in own if one.is_reverse == step.is_reverse), step)


def _vehicle_types(edges: list[Edge]) -> list[str]:
    return sorted({name for edge in edges for name in edge.tracers} - {ANY_TYPE, NO_TYPE})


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
    if Network(graph, Request(())).connects(start, goal):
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


def _check_one_floor(graph: RouteGraph, way: Sequence[Step]) -> None:
    names = [name for step in way for name in (step.edge.start, step.edge.end)]
    for key, part in ((graph.floor_key, "floor"), ("originId", "origin")):
        floors = [(name, getattr(graph.nodes[name], part)) for name in names]
        stated = [(name, floor) for name, floor in floors if floor is not None]
        for (name, floor), (next_name, next_floor) in pairwise(stated):
            if floor != next_floor:
                raise InputError(
                    f"the way changes floor, from {key} {show(floor)} at node {show(name)} to "
                    f"{show(next_floor)} at node {show(next_name)}; list nodes that keep it on one"
                )


def _check_types_agree(router: Router, way: Sequence[Step]) -> None:
    if router.request.vehicle_type is not None:
        return
    edges = [edge for edge in dict.fromkeys(step.edge for step in way) if _vehicle_types([edge])]
    types = _vehicle_types(edges)
    cure = f"set path.vehicle_type to one of {_listed(types)}"
    for edge in edges:
        if len({track._replace(rules=Rules()) for track in edge.tracks.values()}) > 1:
            raise InputError(f"{edge.name} differs between vehicle types; {cure}")
    if edges and not set(types).intersection(*(edge.tracers for edge in edges)):
        raise InputError(f"no vehicle type may use every edge of the shortest way; {cure}")
    if len({router.breaches(one)[0] for one in _for_each_type(router.network, way)}) > 1:
        raise InputError(f"the restrictions on the way differ between vehicle types; {cure}")
