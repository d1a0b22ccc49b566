"""What a graph says about a way, and the line does not obey."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...inputs.fields import show
from ..route import Remark, RouteLeg, Stretch
from .line import returns_reversed, shared_speed
from .loads import NEAR, Stages
from .parts import ANGLE_TOLERANCE, NODE_TOLERANCE, Point, offset_from, wrapped
from .request import Request
from .rules import Note, Rules
from .search import Network
from .steps import Step, node_rules, notes_for, theta_notes
from .turns import CUSP_TOLERANCE, swing

ROUNDING = 0.01  # m by which the line may miss a point that it stands for


class Placed(NamedTuple):
    note: Note
    name: str  # of the node or the edge
    place: Point


def on_edge(note: Note, step: Step) -> Placed:
    (ax, ay), (bx, by) = (step.track.points[(len(step.track.points) - i) // 2] for i in (0, 1))
    return Placed(note, step.edge.name, ((ax + bx) / 2, (ay + by) / 2))


def as_remarks(found: Iterable[Placed]) -> list[Remark]:
    """Each failure has its own; equal warnings share one."""
    groups: dict[object, list[Placed]] = {}
    for one in dict.fromkeys(found):
        groups.setdefault(one if one.note.fails else one.note, []).append(one)
    remarks = []
    for (note, name, place), *others in groups.values():
        more = f" So it is at {len(others)} more on the way." if others else ""
        text = f"{name[0].upper()}{name[1:]} {note.text}.{more}"
        remarks.append(Remark(note.fails, note.kind, text, note.cure, *place))
    return remarks


def restrictions_on(way: Sequence[Step], network: Network, stages: Stages) -> list[Placed]:
    """All that routing weighs, and the notes that come with the nodes and edges."""
    found, load_set = list[Placed](), network.request.load_set
    for index, (step, loads) in enumerate(zip(way, stages.on_way(way), strict=True)):
        for end in (0, -1) if index == 0 else (-1,):
            for rules in _rules_at(network, step, end):
                found += (_on_node(n, step, end) for n in notes_for(rules, loads[end], load_set))
        for load in loads:
            found += (on_edge(n, step) for n in notes_for(step.track.rules, load, load_set))
    moving = [step for step in way if step.segments]
    for before, after in pairwise([None, *moving, None]) if moving else ():
        facings = [one.facing(end) for one, end in ((before, -1), (after, 0)) if one]
        step, end = (after, 0) if after else (moving[-1], -1)
        found += (
            _on_node(n, step, end) for n in theta_notes(_rules_at(network, step, end), facings)
        )
    return found


def other_notes(
    way: Sequence[Step], network: Network, legs: Sequence[RouteLeg]
) -> Iterator[Placed]:
    request, moving = network.request, [step for step in way if step.segments]
    line = [stretch for leg in legs for stretch in leg.route.stretches]
    for step in way:
        edge_rules, is_nav2 = step.track.rules, network.graph.is_nav2
        notes = [*_halts(edge_rules, step.edge.ends, request), *_corridor(step, line, request)]
        notes += _nav2_speed_notes(step, request) if is_nav2 else ()
        yield from (on_edge(note, step) for note in notes)
        for end in (0, -1):
            place, own = step.edge.ends[end], _rules_at(network, step, end)
            notes = [note for rules in own for note in _halts(rules, [place], request)]
            notes += [note for rules in (*own, edge_rules) for note in _misses(rules, place, line)]
            yield from (_on_node(note, step, end) for note in notes)
    is_joined = math.dist(way[0].edge.ends[0], way[-1].edge.ends[1]) <= NODE_TOLERANCE
    laps_on = is_joined and len(legs) == 1 and legs[0].route.is_closed
    for before, after in pairwise(moving + moving[:1] * laps_on):
        yield from (_on_node(note, after, 0) for note in _turn_notes(before, after))
    if request.closed and not is_joined:
        text = "is joined to the first node by a straight line, which is no edge of the graph"
        cure = "List the first node again at the end of `path.nodes`."
        yield _on_node(Note("off_graph", text, cure), way[-1], -1)
    elif returns_reversed(moving) and not request.closed:
        text = "is reached facing the other way, so the route is judged once and not as a loop"
        cure = "For laps, add edges on which the train can turn round here."
        yield _on_node(Note("one_tour", text, cure), way[-1], -1)


def _rules_at(network: Network, step: Step, end: int) -> list[Rules]:
    return node_rules(network.graph, (step.edge.start, step.edge.end)[end], step.vehicle_type)


def _on_node(note: Note, step: Step, end: int) -> Placed:
    return Placed(note, f"node {show((step.edge.start, step.edge.end)[end])}", step.edge.ends[end])


def _halts(rules: Rules, places: Sequence[Point], request: Request) -> Iterator[Note]:
    stops = (place for visit in request.train.visits for place in visit.places)
    if rules.halting_actions and all(math.dist(a, b) > NEAR for a in stops for b in places):
        text = f"requires the action {', '.join(rules.halting_actions)}, for which a vehicle halts"
        yield Note("action", text, "Add a stop there to `stops`, with its `dwell`.")


def _nav2_speed_notes(step: Step, request: Request) -> Iterator[Note]:
    if step.track.speed_limit < min(request.train.full_speed, shared_speed(step, request)):
        text = "has an abs_speed_limit, which is kept here, but not by Nav2's AdjustSpeedLimit"
        yield Note("nav2_speed_limit", text, "Give it a `speed_limit` too, in percent.")
    if step.track.speed_share > 1:
        text = f"has a speed_limit of {100 * step.track.speed_share:g}%, for which Nav2 drives "
        cure = "Lower it to 100, and give the speed that you want as `speed`."
        yield Note("nav2_speed_limit", f"{text}faster than is judged here", cure, fails=True)


def _turn_notes(before: Step, after: Step) -> Iterator[Note]:
    angle = swing(before, after)
    if before.is_reverse != after.is_reverse and angle > CUSP_TOLERANCE:
        text = f"lies between a forward and a reverse edge whose headings differ by {angle:.2f} rad"
        cure = "A train cannot turn on the spot: let the two edges touch at that node."
        yield Note("orientation", text, cure, fails=angle > math.pi / 4)
    side = "CCW" if wrapped(after.facing(0) - before.facing(-1)) > 0 else "CW"
    allowed = {before.track.rules.rotations[1], after.track.rules.rotations[0]}
    if angle > ANGLE_TOLERANCE and allowed - {side, "BOTH"}:
        text = "is a corner at which the layout does not allow that rotation; the line rounds it"
        yield Note("rotation", text, "Draw the curve as a trajectory, or allow the rotation.")


def _misses(rules: Rules, node: Point, line: Sequence[Stretch]) -> Iterator[Note]:
    least, most = rules.deviation
    if least < math.inf and (miss := math.dist(node, _nearest(line, node))) > least + ROUNDING:
        text = f"must be passed within {least:g} m, but the rounded line is {miss:.2f} m from it"
        cure = "Lower `path.corner_radius`, or draw the curve as a trajectory."
        yield Note("deviation", text, cure, fails=miss > most + ROUNDING)


def _corridor(step: Step, line: Sequence[Stretch], request: Request) -> Iterator[Note]:
    if not (corridor := step.track.rules.corridor) or not step.segments:
        return
    half = request.train.width / 2 * corridor.is_for_contour
    # The line is farthest from an edge where it rounds a corner.
    ends = [(step.points[0], step.points[:2]), (step.points[-1], step.points[-2:])]
    if len(step.points) <= 50:
        ends += [(a, [a, b]) for a, b in pairwise(step.points)]
    offsets = [0.0, *(offset_from(_nearest(line, corner), *side) for corner, side in ends)]
    excess = half + max(max(offsets) - corridor.left, -min(offsets) - corridor.right)
    if excess > ROUNDING:
        text = f"has a corridor, which the train leaves by at least {excess:.2f} m"
        yield Note("corridor", text, "Widen it, or lower `path.corner_radius`.", fails=True)
    elif corridor.is_for_contour:
        widths = f"{corridor.left:g} m to the left and {corridor.right:g} m to the right"
        text = f"has a corridor of {widths}; trailers that cut a corner may leave it"
        yield Note("corridor", text, "Compare it with the swept area, or draw it in `keep_out`.")


def _nearest(line: Sequence[Stretch], point: Point) -> Point:
    def on(stretch: Stretch) -> complex:
        origin, ahead = complex(stretch.x, stretch.y), cmath.rect(1, stretch.yaw)
        seen = (complex(*point) - origin) / ahead
        if abs(stretch.turn) < 1e-9:
            return origin + ahead * min(max(seen.real, 0.0), stretch.length)
        radius = stretch.length / stretch.turn
        angle = math.atan2(seen.real / radius, 1 - seen.imag / radius)
        angle = min(max(angle, min(stretch.turn, 0.0)), max(stretch.turn, 0.0))
        return origin + ahead * radius * complex(math.sin(angle), 1 - math.cos(angle))

    nearest = min(map(on, line), key=lambda place: abs(place - complex(*point)))
    return nearest.real, nearest.imag
