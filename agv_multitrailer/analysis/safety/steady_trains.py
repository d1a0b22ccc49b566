"""Turns a scenario into the steady conditions under which its limits are sought."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...inputs.fields import to_mapping
from ...scenario.schema.floor import Floor, GridField, RandomField
from ...scenario.schema.root import Scenario
from ...scenario.schema.schedule import Schedule, highest, lowest
from ..limits.trials import Data
from .load_cases import LoadCase, held_loads


def worst_floor(floor: Floor) -> dict[str, Any]:
    """The least friction and the most resistance of any place and time, everywhere."""
    field, factor = floor.friction_field, 1.0
    if isinstance(field, GridField):
        factor = min(map(min, field.factors))
    elif isinstance(field, RandomField):
        factor = 1 - field.amplitude

    def extreme(name: str, pick: Callable[[Schedule], float]) -> list[float]:
        values = (getattr(surface, name) for surface in (floor, *floor.zones))
        return [pick(value) for value in values if value is not None]

    return {
        "friction": min(3.0, factor * min(extreme("friction", lowest))),
        "lateral_friction": min(3.0, factor * min(extreme("lateral_friction", lowest))),
        "rolling_resistance": max(extreme("rolling_resistance", highest)),
        "slope": list(floor.slope),
    }


def steady_trains(scenario: Scenario, loads: list[LoadCase] | None = None) -> list[Data]:
    """The train with sound wheels on the worst floor, with each declared load; fullest first."""
    trains: list[list[dict[str, Any]]] = []
    for load in loads or held_loads(scenario):
        if (units := _units(load.scenario)) not in trains:
            trains.append(units)
    sensors = {name: getattr(scenario.sensors, name) for name in ("guide_offset", "guide_width")}
    for name in ("guide", "encoders"):  # a dropout is noise, but the gains allow for it
        sensors[name] = to_mapping(getattr(scenario.sensors, name))
    shared = {
        "command_delay": scenario.command_delay,
        "tyre": to_mapping(scenario.tyre) | {"wear_rate": 0.0},
        "floor": worst_floor(scenario.floor),
        "sensors": sensors,
        "safety": to_mapping(scenario.safety),
        **({"battery": to_mapping(scenario.battery)} if scenario.battery else {}),
    }
    return [{**shared, "tractor": units[0], "trailers": units[1:]} for units in trains]


def _units(scenario: Scenario) -> list[dict[str, Any]]:
    tractor, *trailers = map(to_mapping, (scenario.tractor, *scenario.trailers))
    for part in (tractor, tractor["drive_unit"], *trailers):
        part.pop("wheels", None)
    return [tractor, *trailers]


def unsecured(data: Data, deck_friction: float) -> Data:
    """With every package loose. A train that has none gets a token one on each deck."""
    units = [data["tractor"], *data["trailers"]]
    is_laden = any(package["mass"] > 0 for unit in units for package in unit["packages"])
    token = [{"mass": 0.001, "size": [0.4, 0.4, 0.1]}]
    tractor, *trailers = (
        unit
        | {
            "packages": [
                {"deck_friction": deck_friction} | p
                for p in (unit["packages"] if is_laden else token)
            ]
        }
        for unit in units
    )
    return {**data, "tractor": tractor, "trailers": trailers}


def without_stretch(data: Data) -> Data:
    """With rigid hitches. Springs and slack shape how a train starts, not what it keeps up."""
    elastic = ("hitch_stiffness", "hitch_damping", "hitch_slack")
    trailers = [{k: v for k, v in unit.items() if k not in elastic} for unit in data["trailers"]]
    return {**data, "trailers": trailers}


def sides(data: Data) -> tuple[int, ...]:
    """The turns worth trying: left alone if the train is symmetric."""
    units = [data["tractor"], *data["trailers"]]
    offsets = [u["cm"][1] for u in units] + [p["position"][1] for u in units for p in u["packages"]]
    return (1, -1) if any(offsets) else (1,)
