"""Emergency stops from all along a drive: no drive force, and all brakes on."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ...physics.misalignment import MISALIGNMENT
from ...scenario import train
from ...scenario.schema.root import MAX_STEPS, Scenario
from ...scenario.schema.schedule import highest
from ...simulation.engine import Engine
from ...simulation.rows import Array
from ...simulation.view import RUNNING

SPACING = 1.0  # m between the places tried
LONGEST_STOP = 60.0  # s


@dataclass(frozen=True)
class Stop:
    """From the moment `t` and the pivot's place (x, y)."""

    t: float
    x: float
    y: float
    speed: float
    distance: float  # of the pivot; inf if it does not stop
    hitch_angle: float  # the largest on the way
    troubles: dict[str, str]  # each kind of event that the stop brings on, and on which unit


def emergency_stops(scenario: Scenario, speeds: Array | None) -> tuple[list[Stop], Engine]:
    """With every package at its heaviest, and as loaded: a light unit is pushed round sooner.

    `speeds` are the limits along the path. The engine is that of the heaviest drive.
    """
    given = replace(scenario, model="multibody", record_every=MAX_STEPS)
    loaded = train.with_payload(given, highest)
    engine = Engine(loaded, speeds, keep_trace=False)
    stops = _stops_along(engine)
    if loaded != given:
        stops += _stops_along(Engine(given, speeds, keep_trace=False))
    engine.finish()
    return stops, engine


def _stops_along(engine: Engine) -> list[Stop]:
    stops: list[Stop] = []
    while engine.outcome == RUNNING:
        place = engine.distance + SPACING
        while engine.outcome == RUNNING and engine.distance < place:
            engine.drive_on(place)
        if engine.outcome == RUNNING or engine.distance < SPACING:
            stops.append(_try_stop(engine, MISALIGNMENT if len(stops) % 2 else -MISALIGNMENT))
    return stops


def _try_stop(engine: Engine, misalignment: float) -> Stop:
    """Brake to a standstill, then put everything back as it was."""
    state, pivot, known = engine.get_state(), engine.units()[0], len(engine.events)
    engine.misalign_trailers(misalignment)
    distance, hitch_angle = engine.brake_to_rest(LONGEST_STOP)
    troubles: dict[str, str] = {}
    for link in engine.links:
        for event in engine.events[known:]:
            if event.unit == link.name:
                troubles.setdefault(event.kind, link.unit)
    engine.set_state(state)
    return Stop(state.time, pivot.x, pivot.y, pivot.speed, distance, hitch_angle, troubles)
