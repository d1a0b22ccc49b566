"""Builds the state of a train at rest, yet to be placed."""

from __future__ import annotations

import math

from ..kernels import row, table
from ..scenario.schema.root import Scenario
from ..scenario.turning import start_yaws
from ..vehicle.build import StartValues
from ..vehicle.model import Model
from ..world.build import surfaces
from ..world.world import World
from .state import (
    BodyState,
    Drive,
    PartState,
    PhysicsState,
    Proximity,
    ShapeState,
    SupportEdge,
    Surface,
    Train,
    WheelState,
)


def build_physics_state(
    scenario: Scenario, model: Model, world: World, start: StartValues
) -> PhysicsState:
    battery, yaws = scenario.battery, start_yaws(scenario)
    body = {**vars(scenario.start), "anchor_yaw": math.inf}
    train = {"charge": battery.charge if battery else 1.0, "steering": yaws[0] - yaws[1]}
    shape = {"clearance": math.inf, "least_clearance": math.inf, "measured_at": -1.0}
    shape["parked_gap"] = math.inf
    near = {"obstacles_due": 0.0 if len(world.obstacles) else math.inf, "exact_within": math.inf}
    return PhysicsState(
        bodies=table(BodyState, [body | {"yaw": yaw} for yaw in yaws]),
        wheels=table(WheelState, [wheel | vars(scenario.tyre) for wheel in start.wheels]),
        drives=table(Drive, [{}] * 2),
        train=row(Train, train),
        parts=table(PartState, start.parts),
        edges=table(SupportEdge, start.edges),
        surfaces=table(Surface, surfaces(scenario.floor)),
        shapes=table(ShapeState, [shape] * len(model.shapes)),
        proximity=row(Proximity, near),
    )
