"""Builds the model's and the state's tables from a layout."""

from __future__ import annotations

import math
from itertools import combinations, pairwise
from typing import Any

from ..kernels import table
from ..scenario import train
from ..scenario.keys import Scenario
from ..scenario.schedule_keys import initial
from . import build_floor
from .layout import Link
from .model import Body, Constants, Edge, GridPoint, Model, Wave, Wheel
from .state import BodyState, BodyWork, Part, State, Surface, WheelState, WheelWork

Fields = dict[str, Any]


def build_model(scenario: Scenario, links: list[Link]) -> Model:
    bodies: list[Fields] = []
    wheels: list[Fields] = []
    edges: list[Fields] = []
    parts = 0
    for index, link in enumerate(links):
        polygon = _support_edges(link)
        body = {**vars(link), "hitch": link.length + link.hitch_offset, **_safest_point(polygon)}
        body |= {"first_wheel": len(wheels), "first_edge": len(edges), "first_part": parts}
        wheels += [{"body": index, **wheel} for wheel in _wheels(link)]
        edges += polygon[:-1] if link.is_held_down else polygon
        parts += len(link.parts)
        bodies.append(body | {"end_wheel": len(wheels), "end_edge": len(edges), "end_part": parts})
    grid, constants = build_floor.grid(scenario.floor)
    axes = ("gravity_x", "gravity_y", "gravity_z")
    constants |= dict(zip(axes, train.gravity_on_floor(scenario), strict=True)) | vars(
        scenario.tyre
    )
    return Model(
        table(Body, bodies),
        table(Wheel, wheels),
        table(Edge, edges),
        table(Wave, build_floor.waves(scenario.floor, scenario.seed)),
        table(GridPoint, grid),
        table(Constants, [constants]),
    )


def build_state(scenario: Scenario, links: list[Link]) -> State:
    """A straight train at rest, yet to be placed and weighed."""
    wheels = [
        {
            name: initial(axle.wheel_radius if v is None else v)
            for name, v in vars(link.condition(wheel)).items()
        }
        for link in links
        for wheel, axle, _ in link.wheels()
    ]
    parts = [{"body": index, **part} for index, link in enumerate(links) for part in _parts(link)]
    return State(
        table(
            BodyState, [{**vars(scenario.start), "yaw": yaw} for yaw in train.start_yaws(scenario)]
        ),
        table(WheelState, wheels),
        table(Part, parts),
        table(Surface, build_floor.surfaces(scenario.floor)),
        table(BodyWork, [{}] * len(links)),
        table(WheelWork, [{}] * len(wheels)),
    )


def _parts(link: Link) -> list[Fields]:
    rows = []
    for part in link.parts:
        (x, y, z), (length, width, height) = part.position, part.size
        row = {"mass": initial(part.mass), "x": x - link.length, "y": y, "z": z}
        row["inertia_per_mass"] = (length**2 + width**2) / 12
        if part.deck_friction is not None:
            row |= {"is_loose": True, "deck_friction": part.deck_friction}
            row |= {"steadiness_x": length / height, "steadiness_y": width / height}
        rows.append(row)
    rows[0]["inertia_per_mass"] = link.inertia / link.mass
    return rows


def _wheels(link: Link) -> list[Fields]:
    """With their shares on equal springs. The supports are symmetric, so x and y separate."""
    wheels = [{**vars(axle), "x": axle.x - link.length, "y": y} for _, axle, y in link.wheels()]
    along = [wheel["x"] for wheel in wheels] + ([0.0] if link.rests_on_joint else [])
    mean_x = sum(along) / len(along)
    spread_x = sum((x - mean_x) ** 2 for x in along)
    spread_y = sum(wheel["y"] ** 2 for wheel in wheels)
    for wheel in wheels:
        wheel["share_x"] = 0.0 if link.leans_on_next else (wheel["x"] - mean_x) / spread_x
        wheel["share_y"] = wheel["y"] / spread_y
        wheel["share"] = 1 / len(along) - wheel["share_x"] * mean_x
    return wheels


def _support_edges(link: Link) -> list[Fields]:
    """The rear edge comes last."""
    left_side = sorted((axle.x - link.length, axle.track / 2) for axle in link.axles)
    if link.leans_on_next:  # it can only tip sideways
        return [{"normal_x": 0, "normal_y": side, "offset": left_side[0][1]} for side in (1, -1)]
    nose = [(0.0, 0.0)] if link.rests_on_joint else []
    clockwise = [*left_side, *nose, *((x, -y) for x, y in reversed(left_side)), left_side[0]]
    edges = []
    for (x, y), (next_x, next_y) in pairwise(clockwise):
        length = math.hypot(next_x - x, next_y - y)
        normal_x, normal_y = (y - next_y) / length, (next_x - x) / length
        offset = (normal_x * (x + next_x) + normal_y * (y + next_y)) / 2
        edges.append({"normal_x": normal_x, "normal_y": normal_y, "offset": offset})
    return edges


def _safest_point(edges: list[Fields]) -> Fields:
    """The centre of the largest circle in the polygon, which is equally far from two edges."""
    crossings = [
        (a["offset"] - b["offset"]) / (a["normal_x"] - b["normal_x"])
        for a, b in combinations(edges, 2)
        if a["normal_x"] * b["normal_x"] < 0
    ]
    distance, x = max(
        (min(edge["offset"] - edge["normal_x"] * x for edge in edges), x)
        for x in crossings or [0.0]
    )
    return {"safest_x": x, "safest_distance": distance}
