"""The envelope that a train will sweep, at once and before it drives."""

from __future__ import annotations

import math
from dataclasses import replace

from ..extras import missing_extra
from ..scenario.guide_line import build_guide_line, has_legs
from ..scenario.schema.root import MAX_STEPS, Scenario, wanted_speed
from ..scenario.schema.schedule import only_reverses
from ..scenario.tour.makeup import whole_fleet
from ..scenario.tour.stretches import couples
from ..simulation.engine import Engine
from ..simulation.rows import Array

STEP, SPEED = 0.1, 1.0  # s, m/s
LONGEST = 2000.0  # m


def predicted_envelope(scenario: Scenario) -> list[Array]:
    """Its rings, by the kinematic model; none for an endless line, or without shapely."""
    length, speed = build_guide_line(scenario).length, wanted_speed(scenario)
    if length == math.inf or missing_extra("shapely", "the envelope"):
        return []
    if has_legs(scenario) or couples(scenario):  # that model can neither back up nor couple
        return []
    from .envelope import rings_of, swept_area

    kinematic = replace(
        whole_fleet(replace(scenario, parked=())),
        model="kinematic",
        step=STEP,
        speed=-SPEED if only_reverses(speed) else SPEED,
        duration=10 * min(length, LONGEST) / SPEED,  # leaves time for the route's own limits
        stop_at_end=True,
        stop_on=("jackknife", "guide_lost"),
        record_every=MAX_STEPS,
        controller=replace(scenario.controller, max_deceleration=100.0),
        stops=(),
        map=None,
        keep_out=None,
    )
    engine = Engine(kinematic, keep_trace=False)
    engine.drive_to_end(lambda: engine.distance > LONGEST)
    return rings_of(swept_area(engine.links, engine.log.beginning()))
