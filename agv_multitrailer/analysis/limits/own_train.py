"""A scenario's train as `check` drives it, ready to be put on another course."""

from __future__ import annotations

from itertools import product
from typing import Any, NamedTuple

from ...inputs.fields import to_mapping
from ...scenario.defaults.controller import without_derived
from ...scenario.load import load_without_warnings
from ...scenario.schema.floor import GridField, RandomField
from ...scenario.schema.root import Scenario
from ...scenario.schema.schedule import highest, lowest
from ...scenario.train import with_payload
from ..safety.load_cases import AS_PLANNED, LoadCase, declared_loads
from ..safety.steady_trains import sides, worst_floor
from .trials import Data

KEPT = ("tractor", "trailers", "battery", "tyre", "sensors", "command_delay", "safety", "seed")
GRIPS = ("friction", "lateral_friction")


class SetUp(NamedTuple):
    """One of the conditions under which a course must be passed."""

    name: str
    data: Data
    load: int  # which of `_loads`

    def on(self, keys: Data) -> LoadCase:
        """With these keys of a scenario; those of `floor` and `data_sheet` are merged."""
        data = {**self.data, **keys, "floor": self.data["floor"] | keys.get("floor", {})}
        if (sheet := data.pop("data_sheet", None)) is not None:
            tractor = data["tractor"]
            data["tractor"] = tractor | {"data_sheet": tractor["data_sheet"] | sheet}
        return LoadCase(self.name, _loads(data)[self.load].scenario)


def set_ups(scenario: Scenario) -> list[SetUp]:
    """Each declared load, on level floors at the extremes of the scenario's. The fullest first."""
    whole, (controller, has_gains) = to_mapping(scenario), _given_controller(scenario)
    data = {name: whole[name] for name in KEPT if name in whole} | {"controller": controller}
    # The step is also the control period, and gains that are given belong to theirs.
    steps = {"": scenario.step if has_gains else Scenario.step}
    if scenario.step > steps[""]:
        steps[f"step {scenario.step:g} s"] = scenario.step
    found = []
    for (surface, floor), (period, step) in product(_floors(scenario).items(), steps.items()):
        keys = data | {"floor": floor, "step": step}
        for number, load in enumerate(_loads(keys)):
            found.append(SetUp(", ".join(filter(None, (load.name, surface, period))), keys, number))
    return found


def turns(scenario: Scenario) -> tuple[int, ...]:
    """Left alone if the train is symmetric."""
    units: tuple[Any, ...] = (scenario.tractor, scenario.tractor.drive_unit, *scenario.trailers)
    return (1, -1) if any(unit.wheels for unit in units) else sides(to_mapping(scenario))


def _loads(data: Data) -> list[LoadCase]:
    """The times in a table of loads mean nothing on another course, so only its extremes count."""
    scenario = load_without_warnings(data)
    varies = with_payload(scenario, lowest) != with_payload(scenario, highest)
    return [load for load in declared_loads(scenario) if not (varies and AS_PLANNED in load.name)]


def _floors(scenario: Scenario) -> dict[str, dict[str, Any]]:
    """Good grip brakes harder and tips sooner, and a smooth floor helps less in a stop."""
    floor, worst = scenario.floor, worst_floor(scenario.floor)
    field, factor, surfaces = floor.friction_field, 1.0, (floor, *floor.zones)
    if isinstance(field, GridField):
        factor = max(map(max, field.factors))
    elif isinstance(field, RandomField):
        factor = 1 + field.amplitude

    def values(name: str) -> list[Any]:
        return [getattr(each, name) for each in surfaces if getattr(each, name) is not None]

    best = {name: min(3.0, factor * max(map(highest, values(name)))) for name in GRIPS}
    smooth = {"rolling_resistance": min(map(lowest, values("rolling_resistance")))}
    worst["slope"] = [0, 0]
    grips = {"": {}} if worst | best == worst else {"least grip": {}, "most grip": best}
    drags = {"": {}} if worst | smooth == worst else {"": {}, "least rolling resistance": smooth}
    return {
        ", ".join(filter(None, (grip, drag))): worst | grips[grip] | drags[drag]
        for grip, drag in product(grips, drags)
    }


def _given_controller(scenario: Scenario) -> tuple[dict[str, Any], bool]:
    """Without what is derived, as that follows the speed and floor; and whether it has gains."""
    if scenario.controller.type == "forces":
        return {}, False
    keys = to_mapping(without_derived(scenario))
    return keys, bool(keys["speed_pid"] or keys["guide_pid"])
