"""What a graph says about a node or an edge, beyond its shape and its speed."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from ...inputs.fields import show


class Note(NamedTuple):
    """A finding that lacks its place. The name of a node or an edge goes before its text."""

    kind: str
    text: str
    cure: str
    fails: bool = False
    is_avoided: bool = False  # routing prefers a way without it; so it does for all that fail


class LoadRestriction(NamedTuple):
    unloaded: bool = True
    loaded: bool = True
    load_sets: tuple[str, ...] = ()  # none means all


class Corridor(NamedTuple):
    left: float
    right: float
    is_for_contour: bool


class Rules(NamedTuple):
    loads: LoadRestriction = LoadRestriction()
    max_height: float = math.inf
    halting_actions: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    # Of a node:
    theta: float | None = None
    deviation: tuple[float, float] = (math.inf, math.inf)  # m allowed in all directions; in some
    # Of an edge:
    corridor: Corridor | None = None
    rotations: tuple[str, str] = ("BOTH", "BOTH")  # allowed at its start and its end


def unknown_keys(group: Mapping[str, Any], known: Collection[str]) -> Iterator[Note]:
    for key, value in group.items():
        if key not in known and value not in (None, "", [], {}):
            cure = "Check whether it matters to this train."
            yield Note("unread_property", f"has the property {show(key)}, which is not read", cure)
