"""Writes the values that change over time into the state: payloads, the floor, and wheels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..kernels import Tables, kernel, table
from ..physics.drivetrain.energy import LEAST_RADIUS
from ..physics.ground.friction import sample_floor
from ..physics.ground.terrain import SHAKE_TIME
from ..physics.payload import update_mass_properties
from ..physics.state import PhysicsState
from ..scenario.schema.floor import Floor, Zone
from ..scenario.schema.root import Scenario
from ..scenario.schema.schedule import Schedule
from ..vehicle.links import Link
from ..vehicle.model import Model
from ..world.signals import Signals, build_signals, value_at
from ..world.world import World

MASS, FRICTION, LATERAL_FRICTION, ROLLING_RESISTANCE, RADIUS, DRY_FRICTION, VISCOUS_FRICTION = (
    range(7)
)
SUDDEN_UNLOADING = 0.1  # of a unit's mass in one step; it then hops on its springs, as on a bump


class Target:
    """Where the signal of the same index goes: a quantity in a row of parts, surfaces or wheels."""

    quantity: int
    row: int


@dataclass(frozen=True)
class Disturbances(Tables):
    signals: Signals
    targets: Sequence[Target]


def build_disturbances(scenario: Scenario, links: list[Link]) -> Disturbances:
    """Constants are in the state already, and cost nothing here."""
    varying = [
        (name, schedule, {"quantity": quantity, "row": row})
        for name, schedule, quantity, row in _schedules(scenario, links)
        if schedule is not None and not isinstance(schedule, float)
    ]
    signals = build_signals([(name, schedule) for name, schedule, _ in varying], scenario)
    return Disturbances(signals, table(Target, [target for _, _, target in varying]))


def _schedules(
    scenario: Scenario, links: list[Link]
) -> Iterator[tuple[str, Schedule | None, int, int]]:
    surfaces: list[Floor | Zone] = [scenario.floor, *scenario.floor.zones]
    for row, surface in enumerate(surfaces):
        # Under one name, the two frictions draw the same random pulses.
        yield f"surface {row} friction", surface.friction, FRICTION, row
        yield f"surface {row} friction", surface.lateral_friction, LATERAL_FRICTION, row
        yield f"surface {row} rolling", surface.rolling_resistance, ROLLING_RESISTANCE, row
    parts = [(link.name, *numbered) for link in links for numbered in enumerate(link.parts)]
    for row, (unit, number, part) in enumerate(parts):
        yield f"{unit} part {number}", part.mass, MASS, row
    wheels = [(link, name) for link in links for name, _, _ in link.wheels()]
    for row, (link, name) in enumerate(wheels):
        wheel, label = link.condition(name), f"{link.name} {name}"
        yield f"{label} radius", wheel.radius, RADIUS, row
        yield f"{label} dry", wheel.dry_friction, DRY_FRICTION, row
        yield f"{label} viscous", wheel.viscous_friction, VISCOUS_FRICTION, row


@kernel
def disturb(
    disturbances: Disturbances, model: Model, world: World, state: PhysicsState, time: float
) -> None:
    """Write each signal's value at this time to its target, and update what depends on it."""
    floor_varies = not world.floor.is_uniform
    for index in range(len(disturbances.targets)):
        quantity, row = disturbances.targets[index].quantity, disturbances.targets[index].row
        value = value_at(disturbances.signals, index, time)
        floor_varies |= FRICTION <= quantity <= ROLLING_RESISTANCE
        if quantity == FRICTION:
            state.surfaces[row].friction = value
        elif quantity == LATERAL_FRICTION:
            state.surfaces[row].lateral_friction = value
        elif quantity == ROLLING_RESISTANCE:
            state.surfaces[row].rolling_resistance = value
        elif quantity == RADIUS:
            state.wheels[row].radius = max(value - state.wheels[row].worn, LEAST_RADIUS)
        elif quantity == DRY_FRICTION:
            state.wheels[row].dry_friction = value
        elif quantity == VISCOUS_FRICTION:
            state.wheels[row].viscous_friction = value
        elif state.parts[row].mass != value:
            body = state.bodies[model.parts[row].body]
            if state.parts[row].mass - value > SUDDEN_UNLOADING * body.mass:
                state.train.shaken_for = SHAKE_TIME
            state.parts[row].mass = value
            update_mass_properties(model, state, model.parts[row].body)
    if floor_varies:
        sample_floor(model, world, state)
