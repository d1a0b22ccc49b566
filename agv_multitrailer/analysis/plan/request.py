"""What is asked of `plan`: a scenario with a route to mend, or with only a goal."""

from __future__ import annotations

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...errors import InputError, error_prefix
from ...inputs.fields import COORDINATE, Group, ListOf, Vector, refuse, to_mapping
from ...scenario.guide_line import build_guide_line, has_legs
from ...scenario.load import as_written, validated
from ...scenario.overrides import apply_overrides
from ...scenario.schema.path import HEADING, RoutePath
from ...scenario.schema.root import Scenario, Start, wanted_speed
from ...scenario.schema.schedule import lowest
from ...scenario.schema.tour import Stop
from ...scenario.tour.halts import itinerary_of
from .bad_floor import Patch
from .task import Pin

GOAL = Vector(optional=1, x=COORDINATE, y=COORDINATE, yaw=HEADING)


@dataclass(frozen=True)
class Request:
    data: dict[str, Any]  # as written, with files and stops spelled out, and with no path
    scenario: Scenario  # with no route, it goes straight to its goal and has no stops
    places: list[Pin]  # with no route: the start, the stops and the goal
    has_route: bool = False  # that can be driven as it is, if only the straight to the goal
    shunned: frozenset[Patch] = frozenset()  # parts of the floor that count as obstacles

    @property
    def is_placed(self) -> bool:
        return _is_placed(self.data)

    def with_keys(self, **keys: Any) -> Scenario:
        return validated(self.data | keys, (), Path())

    def with_trailers(self, count: int) -> Request:
        def cut(data: dict[str, Any]) -> dict[str, Any]:
            data = apply_overrides(data, {"trailers.count": count})
            return data | {"stops": [_without_loads(stop, count) for stop in data.get("stops", [])]}

        data = cut(self.data)
        same = {key: to_mapping(getattr(self.scenario, key)) for key in ("path", "stops")}
        return replace(self, data=data, scenario=validated(cut(data | same), (), Path()))


def read_request(source: str | Mapping[str, Any], overrides: Sequence[str] = ()) -> Request:
    with error_prefix("the scenario" if isinstance(source, Mapping) else source):
        written, folder = as_written(source)
        if not isinstance(written, Mapping):
            refuse("", written, "must be a mapping with keys such as tractor, path, map")
        data = apply_overrides(written, overrides)
        places = _lone_places(data)

        def loaded(keys: dict[str, Any]) -> Scenario:
            return validated(keys, (), folder, str(overrides))

        if places is None:
            scenario = loaded(data)
            _check_route(scenario)
            return Request(_spelled_out(data, scenario), scenario, [], True)
        points = [[pin.place.real, pin.place.imag] for pin in places]
        path = {"type": "waypoints", **(data.get("path") or {}), "points": [points[0], points[-1]]}
        if has_route := "goal" not in data and not data.get("stops"):
            scenario = loaded(data)
        else:
            path["points"] = [points[0], [points[0][0] + 1, points[0][1]]]
            scenario = loaded(
                {k: v for k, v in data.items() if k not in ("goal", "stops")} | {"path": path}
            )
        _check_route(scenario)
        return Request(_spelled_out(data, scenario), scenario, places, has_route)


def _is_placed(data: Mapping[str, Any]) -> bool:
    return isinstance(start := data.get("start"), Mapping) and bool({"x", "y", "yaw"} & {*start})


def _lone_places(data: Mapping[str, Any]) -> list[Pin] | None:
    """Those of a scenario with a `goal`, or with only two waypoints."""
    path, start = data.get("path"), Group(Start).read(data.get("start"), "start")
    first = Pin(complex(start.x, start.y), cmath.rect(1, start.yaw))
    if "goal" in data:
        if path is not None:
            raise InputError(
                "it has both a `path` and a `goal`; keep one, as with `--set path=null`"
            )
        goal = data["goal"]
        if isinstance(goal, Mapping) and goal.keys() <= GOAL.entries.keys():
            goal = [goal.get(name) for name in GOAL.entries if name != "yaw" or name in goal]
        x, y, *yaw = GOAL.read(goal, "goal")
        last = Pin(complex(x, y), cmath.rect(1, yaw[0]) if yaw else None)
        if not _is_placed(data):
            raise InputError("a `goal` needs a `start`, as in `start: {x: 2, y: 3, yaw: 0}`")
    elif isinstance(path, Mapping) and path.get("type") == "waypoints" and not path.get("closed"):
        if not isinstance(points := path.get("points"), list) or len(points) != 2:
            return None
        ends = ListOf(Vector(x=COORDINATE, y=COORDINATE), 2).read(points, "path.points")
        first, last = first if _is_placed(data) else Pin(complex(*ends[0])), Pin(complex(*ends[1]))
    else:
        return None
    stops = ListOf(Group(Stop), 1000).read(data.get("stops", []), "stops")
    for index, stop in enumerate(stops):
        if isinstance(stop.at, str):
            refuse(f"stops[{index}].at", stop.at, "only a `graph` has names, so give [x, y]")
    return [first, *(Pin(complex(*stop.at)) for stop in stops), last]


def _check_route(scenario: Scenario) -> None:
    if build_guide_line(scenario).length == math.inf:
        raise InputError("its line is endless; give a route, or a `start` and a `goal`")
    if lowest(wanted_speed(scenario)) < 0 and not has_legs(scenario):
        raise InputError("`speed` is negative; lines are planned for driving forward")
    if scenario.controller.type == "forces":
        raise InputError("controller.type is forces, which follows no line; leave it out")


def _spelled_out(data: Mapping[str, Any], scenario: Scenario) -> dict[str, Any]:
    """So that it holds in another folder, and with another path."""
    spelled = {key: value for key, value in data.items() if key not in ("path", "goal")}
    spelled |= {
        key: to_mapping(getattr(scenario, key)) for key in ("map", "keep_out") if key in data
    }
    if scenario.floor.relief:
        spelled["floor"] = {**data["floor"], "relief": to_mapping(scenario.floor.relief)}
    if scenario.stop_at_end:
        spelled.pop("duration", None)  # the new line may be longer
    if not isinstance(scenario.path, RoutePath):
        spelled["start"] = to_mapping(scenario.start)
    if scenario.stops:
        plan = itinerary_of(scenario)
        places = {halt.number: list(plan.pose_of(halt)[:2]) for halt in plan.halts}
        spelled["stops"] = [
            {**stop, "at": stop["at"] if isinstance(stop["at"], list) else places[number]}
            for number, stop in enumerate(data["stops"], 1)
        ]
    return spelled


def _without_loads(stop: Mapping[str, Any], count: int) -> dict[str, Any]:
    units = ["tractor", *(f"trailer_{number + 1}" for number in range(count))]
    loads = {unit: mass for unit, mass in (stop.get("load") or {}).items() if unit in units}
    kept = {key: value for key, value in stop.items() if key != "load"}
    return kept | {"load": loads} if loads else kept
