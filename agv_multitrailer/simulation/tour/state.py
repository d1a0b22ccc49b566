"""How far a run has come on its tour. Like the rest of a `State`, it never changes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from ...scenario.tour.makeup import Makeup
from ..driving.mission import Mission
from ..tables import Setup
from .stage import Consist, LastSeen

NEVER = 2**62  # as a step


class Visit(NamedTuple):
    """As in summary.json's `stops`."""

    stop: int | None  # among `stops`, from 1; None at the mere end of a leg
    leg: int  # from 1
    x: float  # of the guided point
    y: float
    arrived: float
    left: float | None
    overshoot: float  # along the line
    offset: float  # of the line, to the left of it
    heading_error: float | None  # in reverse
    is_reverse: bool
    energy: float  # J that the drive has taken since the start
    charge: float | None
    problem: str | None = None


class StageStart(NamedTuple):
    """What holds for the log's entries of one `stage`."""

    makeup: Makeup
    bodies: list[int]
    leg: int


@dataclass(frozen=True, eq=False)
class Tour:
    consist: Consist
    setup: Setup
    mission: Mission
    leg: int = 0
    halt: int = 0  # the next, or that at which it stands; it counts on round a loop
    leaves_at: int | None = None  # the step, while it stands at that halt
    stood_at: tuple[float, float] = (0.0, 0.0)  # the pivot, on arrival there
    coming: Makeup | None = None  # once trailers have been drawn in
    seen: LastSeen | None = None  # None while the train is the whole fleet, and always has been
    visits: tuple[Visit, ...] = ()
    stages: tuple[StageStart, ...] = ()
    payloads: tuple[tuple[str, float], ...] = ()  # from `set_payload`
    rest_margins: tuple[float, ...] = ()  # against a capsize, of each body of the fleet
    stored_energy: tuple[float, float] = (0.0, 0.0)  # at the start, plus what changes have brought
