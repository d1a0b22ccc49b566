"""Emergency stops from all along a drive: no drive force, and all brakes on."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from ...kernels import column, remembered
from ...physics.events import EVENT_KINDS
from ...physics.misalignment import ASKEW, set_askew
from ...scenario import train
from ...scenario.schema.root import MAX_STEPS, Scenario
from ...scenario.schema.schedule import highest
from ...simulation import loop
from ...simulation.engine import RUNNING, Engine
from ...simulation.log import Array

SPACING = 1.0  # m between the places tried
LONGEST_STOP = 60.0  # s
STEPS_PER_LOOK = 25
STILL = 1e-5  # m/s and rad/s
FULL_BRAKES = (0.0, 0.0, 1.0, math.nan)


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

    `speeds` are as for `Engine`. The engine is that of the heaviest drive.
    """
    given = replace(scenario, model="multibody", record_every=MAX_STEPS)
    loaded = train.with_payload(given, highest)
    engine = Engine(loaded, keep_trace=False, speeds=speeds)
    stops = _stops_along(engine)
    if loaded != given:
        stops += _stops_along(Engine(given, keep_trace=False, speeds=speeds))
    engine.finish()
    return stops, engine


def _stops_along(engine: Engine) -> list[Stop]:
    stops: list[Stop] = []
    while engine.outcome == RUNNING:
        place = engine.run.distance + SPACING
        while engine.outcome == RUNNING and engine.run.distance < place:
            engine.drive_on(place)
        if engine.outcome == RUNNING or engine.run.distance < SPACING:
            stops.append(_try_stop(engine, ASKEW if len(stops) % 2 else -ASKEW))
    return stops


def _try_stop(engine: Engine, askew: float) -> Stop:
    """Brake to a standstill, then put everything back as it was."""
    plant, run, pen = engine.plant, engine.run, engine.plant.logbook.pen[0]
    world, bodies, start = plant.world, plant.state.bodies, engine.units()[0]
    restore = remembered(
        *(*plant.state, plant.run, plant.reading, plant.odometer, plant.watches, plant.sensor.bar),
        *(world.sweep, world.shapes, plant.logbook.pen, plant.logbook.extremes),
    )
    first_step, run.distance, run.max_hitch_angle = int(run.step), 0.0, 0.0
    pen.moved_due = pen.time_due = math.inf
    set_askew(plant.model, plant.state, askew)
    world.sweep[0].moved += ASKEW * world.sweep[0].length
    world.sweep[0].units_due = 0.0
    is_moving = True
    while is_moving and (run.step - first_step) * run.dt < LONGEST_STOP:
        run.has_news = run.stops_at_end = False
        loop.drive(plant, engine.controller, STEPS_PER_LOOK, math.inf, FULL_BRAKES)
        rates = (bodies[0].velocity_x, bodies[0].velocity_y, *column(bodies, "yaw_rate"))
        is_moving = max(map(abs, rates)) > STILL
    troubles: dict[str, str] = {}
    for index, is_new in enumerate(column(plant.watches, "is_new")):
        if is_new:
            body, kind = divmod(index, len(EVENT_KINDS))
            troubles.setdefault(EVENT_KINDS[kind], engine.links[body].unit)
    distance = math.inf if is_moving else float(run.distance)
    stop = Stop(
        engine.time, start.x, start.y, start.speed, distance, float(run.max_hitch_angle), troubles
    )
    restore()
    return stop
