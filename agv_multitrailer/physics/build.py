"""Builds the model's and the state's tables from a layout."""

from __future__ import annotations

import math
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from ..kernels import table
from ..scenario import train
from ..scenario.keys import Scenario
from .layout import Link
from .model import Body, Constants, Edge, Model, Wheel
from .state import BodyState, BodyWork, State, WheelState, WheelWork

Fields = dict[str, Any]


def build_model(scenario: Scenario, links: list[Link]) -> Model:
    bodies: list[Fields] = []
    wheels: list[Fields] = []
    edges: list[Fields] = []
    for index, link in enumerate(links):
        body = {**vars(link), "hitch": link.length + link.hitch_offset}
        body |= {"first_wheel": len(wheels), "first_edge": len(edges)}
        own_edges = _support_edges(link)
        wheels += [{"body": index, **wheel} for wheel in _wheels(link)]
        edges += own_edges
        body |= {"end_wheel": len(wheels), "end_edge": len(edges), **_safest_point(own_edges)}
        bodies.append(body)
    axes = ("gravity_x", "gravity_y", "gravity_z")
    constants = dict(zip(axes, train.gravity_on_floor(scenario), strict=True)) | vars(scenario.tyre)
    return Model(
        table(Body, bodies), table(Wheel, wheels), table(Edge, edges), table(Constants, [constants])
    )


def build_state(scenario: Scenario, links: list[Link]) -> State:
    """A straight train at rest; `step.stand` places and weighs it."""
    bodies = [{**vars(scenario.start), **_mass_properties(link)} for link in links]
    wheels = [
        {**vars(scenario.floor), "radius": axle.wheel_radius}
        for link in links
        for _, axle, _ in link.wheels()
    ]
    return State(
        table(BodyState, bodies),
        table(WheelState, wheels),
        table(BodyWork, [{}] * len(bodies)),
        table(WheelWork, [{}] * len(wheels)),
    )


def _mass_properties(link: Link) -> Fields:
    masses = np.array([link.mass, *(package.mass for package in link.packages)])
    places = np.array([link.cm, *(package.position for package in link.packages)])
    centre = masses @ places / masses.sum()
    x, y, z = (places - centre).T
    own_inertia = sum(p.mass * (p.size[0] ** 2 + p.size[1] ** 2) / 12 for p in link.packages)
    return {
        "mass": masses.sum(),
        "cm_x": centre[0] - link.length,
        "cm_y": centre[1],
        "cm_z": centre[2],
        "inertia": link.inertia + own_inertia + masses @ (x * x + y * y),
        "product_xz": masses @ (x * z),
        "product_yz": masses @ (y * z),
    }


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
