"""The keys that describe a tour's stops, and the trailers that stand parked."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ...inputs.fields import COORDINATE, Group, Named, Number, key
from .path import HEADING, PLACE, NodeName, Pair
from .vehicle import MAX_TRAILERS, Trailer

TOLERANCE = 0.05  # m


class PlaceOrName:
    def read(self, value: Any, where: str) -> Pair | str:
        kind: Any = PLACE if isinstance(value, list | tuple) else NodeName()
        return kind.read(value, where)

    def describe(self) -> str:
        return "[x, y], or a name"


class TrailerCount(Number):
    def read(self, value: Any, where: str) -> float:
        return super().read(int(value) if isinstance(value, bool) else value, where)


TRAILERS = TrailerCount("", 0, MAX_TRAILERS, whole=True)


@dataclass(frozen=True)
class Stop:
    at: Pair | str = key(
        PlaceOrName(), "The pivot's place (in reverse, the last unit's), or a node or station"
    )
    leg: int | None = key(
        Number("", 1, 200, whole=True), "Counted from 1, where several legs pass there", None
    )
    dwell: float = key(Number("s", 0, 1e7), "How long the train stands", 0.0)
    load: dict[str, float] | None = key(
        Named(Number("kg", 0, 1e6), MAX_TRAILERS + 1),
        "All that each unit carries from then on",
        None,
    )
    charge: float = key(Number("W", 0, 1e7), "Into the battery, during the dwell", 0.0)
    drop: int = key(TRAILERS, "So many of the last trailers stay behind", 0)
    pick_up: int = key(TRAILERS, "So many parked trailers are coupled", 0)
    tolerance: float = key(
        Number("m", 0.001, 0.5), "Of the train's place, and from its pin to an eye", TOLERANCE
    )


@dataclass(frozen=True)
class Parked:
    x: float = key(COORDINATE, "Of its frame")
    y: float = key(COORDINATE, "Of its frame")
    yaw: float = key(HEADING, "Toward its eye", 0.0)
    trailer: Trailer = key(Group(Trailer), "With a `count`, more stand straight behind", Trailer())
