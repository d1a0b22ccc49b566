"""What a way through a graph is asked for: the places, and the facts of the train."""

from __future__ import annotations

import math
from typing import NamedTuple

Point = tuple[float, float]


class Load(NamedTuple):
    """What a train carries on a part of its way. With neither state, nothing is declared."""

    is_ever_loaded: bool = False
    is_ever_empty: bool = False
    height: float = 0.0  # m, of the train with it


class Visit(NamedTuple):
    """A stop, at any of its places, and the load from then on."""

    places: tuple[Point, ...]
    load: Load


class Train(NamedTuple):
    first_load: Load = Load()
    visits: tuple[Visit, ...] = ()
    full_speed: float = math.inf  # m/s
    least_radius: float = 0.0  # m
    width: float = 0.0  # m


class Request(NamedTuple):
    nodes: tuple[str, ...]
    vehicle_type: str | None = None
    load_set: str | None = None
    corner_radius: float = 0.0
    closed: bool = False
    train: Train = Train()
    by_chords: bool = False  # straight from node to node, as Nav2 drives
