"""How a body stands on its wheels when all are down: their shares, and its support polygon."""

from __future__ import annotations

import math
from itertools import combinations, pairwise
from typing import Any

from ..scenario.schema.schedule import initial
from ..scenario.train import GRAVITY
from .links import Link

Fields = dict[str, Any]


def share_on_springs(link: Link, wheels: list[Fields]) -> None:
    """Add each wheel's shares. The supports are symmetric, so x and y separate."""
    springs = [(wheel["stiffness"], wheel["support_x"]) for wheel in wheels]
    springs += [(1.0, 0.0)] if link.rests_on_joint else []
    total = sum(stiffness for stiffness, _ in springs)
    mean_x = sum(stiffness * x for stiffness, x in springs) / total
    spread_x = sum(stiffness * (x - mean_x) ** 2 for stiffness, x in springs)
    spread_y = sum(wheel["stiffness"] * wheel["y"] ** 2 for wheel in wheels)
    for wheel in wheels:
        stiffness, x = wheel["stiffness"], wheel["support_x"] - mean_x
        wheel["share_x"] = 0.0 if link.leans_on_next else stiffness * x / spread_x
        wheel["share_y"] = stiffness * wheel["y"] / spread_y
        wheel["share"] = stiffness / total - wheel["share_x"] * mean_x


def spring_totals(link: Link, wheels: list[Fields]) -> Fields:
    total = sum(wheel["spring"] for wheel in wheels)
    middle = sum(wheel["spring"] * wheel["support_x"] for wheel in wheels) / total
    pitch = sum(wheel["spring"] * (wheel["support_x"] - middle) ** 2 for wheel in wheels)
    return {
        "pitch_stiffness": 0.0 if link.rests_on_joint or link.leans_on_next else pitch,
        "heave_stiffness": total,
        "heave_damping": sum(wheel["damper"] for wheel in wheels),
        "roll_stiffness": sum(wheel["spring"] * wheel["y"] ** 2 for wheel in wheels),
    }


def spring_moments(link: Link, wheels: list[Fields]) -> Fields:
    """Of a body's own wheels, once they have their rest sinks."""
    return {
        "damping_time": link.wheel_damping / link.wheel_stiffness if wheels else 0.0,
        "springs": sum(wheel["spring"] for wheel in wheels),
        "springs_x": sum(wheel["spring"] * wheel["x"] for wheel in wheels),
        "springs_xx": sum(wheel["spring"] * wheel["x"] ** 2 for wheel in wheels),
        "springs_yy": sum(wheel["spring"] * wheel["y"] ** 2 for wheel in wheels),
        "rest_press": sum(wheel["press"] for wheel in wheels),
        "rest_press_x": sum(wheel["press"] * wheel["x"] for wheel in wheels),
        "rest_press_y": sum(wheel["press"] * wheel["y"] for wheel in wheels),
    }


def set_rest_sinks(links: list[Link], bodies: list[Fields], wheels: list[Fields]) -> None:
    """Each body stands level at height 0 with its first mass at its bare `cm`'s x.

    So only what its packages and its `cm`'s y put off that place makes it lean at rest.
    """
    weights = [GRAVITY * sum(initial(part.mass) for part in link.parts) for link in links]
    carried = 0.0
    for index, (link, body) in reversed([*enumerate(zip(links, bodies, strict=True))]):
        if link.is_part_of_next:
            carried = 0.0
            continue
        weight = weights[index] + carried
        moment = weights[index] * (link.cm[0] - link.length) - carried * body["hitch"]
        weight += weights[index - 1] if index and links[index - 1].is_part_of_next else 0.0
        carried = weight if link.rests_on_joint else 0.0
        for wheel in wheels[body["first_support"] : body["end_wheel"]]:
            wheel["press"] = wheel["share"] * weight + wheel["share_x"] * moment
            wheel["load"] = max(wheel["press"], 0.0)
            wheel["rest_sink"] = wheel["press"] / wheel["spring"]
            carried -= wheel["press"] if link.rests_on_joint else 0.0


def support_edges(link: Link, wheels: list[Fields]) -> list[Fields]:
    """Clockwise from the rear left, so the rear edge comes last."""
    left_side = sorted((wheel["support_x"], wheel["y"]) for wheel in wheels[::2])
    if link.leans_on_next:  # it can only tip sideways
        return [{"normal_x": 0, "normal_y": side, "offset": left_side[0][1]} for side in (1, -1)]
    widest_end = max(left_side[0][1], left_side[-1][1])
    left_side[1:-1] = [(x, y) for x, y in left_side[1:-1] if y > widest_end]
    nose = [(0.0, 0.0)] if link.rests_on_joint else []
    clockwise = [*left_side, *nose, *((x, -y) for x, y in reversed(left_side)), left_side[0]]
    edges = []
    for (x, y), (next_x, next_y) in pairwise(clockwise):
        length = math.hypot(next_x - x, next_y - y)
        normal_x, normal_y = (y - next_y) / length, (next_x - x) / length
        offset = (normal_x * (x + next_x) + normal_y * (y + next_y)) / 2
        edges.append({"normal_x": normal_x, "normal_y": normal_y, "offset": offset})
    return edges


def safest_point(edges: list[Fields]) -> Fields:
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
