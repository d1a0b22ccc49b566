"""The values that move a verdict, and which of them are only our defaults."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any, NamedTuple

from ..inputs.fields import Number, OneOf, to_mapping
from ..scenario.defaults.controller import tuned_controller
from ..scenario.defaults.root import filled_floor
from ..scenario.defaults.vehicle import filled_tractor, filled_trailer
from ..scenario.schema.root import Scenario
from ..scenario.schema.schedule import highest
from ..scenario.schema.vehicle import Chassis, Package, Tractor
from ..scenario.tour.makeup import all_trailers, heaviest_loads

CONTROLLER_KEYS = (
    *("type", "steering", "feed_forward"),
    *("max_acceleration", "max_deceleration", "max_force", "preview_time"),
)
LISTED_ELSEWHERE = ("zones", "relief", "wheels", "count")
NOT_IN_CONTROL = ("odom", "pose", "imu", "lidars")  # sensors that no shipped controller reads
SECURED = "secured"  # stands for a package's missing `deck_friction`

Refill = Callable[[Any], Any]  # fills in a group's derived keys


class Setting(NamedTuple):
    key: str
    value: Any  # as in a scenario file, or SECURED
    unit: str
    is_assumed: bool  # it is the default; a summary.json cannot tell if it was written out


def settings_of(scenario: Scenario) -> list[Setting]:
    def controller(given: Any) -> Any:
        return tuned_controller(replace(scenario, controller=given))

    groups: list[tuple[str, Any, Refill]] = [
        ("floor", scenario.floor, filled_floor),
        ("tyre", scenario.tyre, _as_given),
        ("tractor", scenario.tractor, _without_makers_figures),
        *(
            (f"trailers[{i}]", t, filled_trailer)
            for i, t in enumerate(scenario.trailers)
            if t.count
        ),
        *(
            (f"parked[{i}].trailer", p.trailer, filled_trailer)
            for i, p in enumerate(scenario.parked)
        ),
        ("sensors", scenario.sensors, _as_given),
        ("safety", scenario.safety, lambda s: replace(s, crawl_clearance=s.clearance)),
    ]
    found = [setting for group in groups for setting in _settings(*group)]
    found.append(Setting("command_delay", scenario.command_delay, "s", not scenario.command_delay))
    return [*found, *_settings("controller", scenario.controller, controller, CONTROLLER_KEYS)]


def assumed_drive(scenario: Scenario) -> str:
    """A sentence to add to a cure, or nothing if both the drive and the brakes were given."""
    names = {"max_force": "drive", "brake_force": "brakes"}
    sheet = {"max_force": "peak_drawbar_pull", "brake_force": "braking_deceleration"}
    drive, refill = (
        scenario.tractor.drive_unit,
        _part(scenario.tractor, "drive_unit", _without_makers_figures),
    )
    assumed = [s.key[1:] for s in _settings("", drive, refill, tuple(names)) if s.is_assumed]
    if not assumed:
        return ""
    values = " and ".join(
        f"the {names[key]} ({getattr(drive, key):.0f} N a side)" for key in assumed
    )
    keys = " and ".join(f"`{sheet[key]}`" for key in assumed)
    own = " and ".join(f"`{key}`" for key in assumed)
    where = f"{keys} in `tractor.data_sheet`, or {own} in `tractor.drive_unit`"
    return f" We have assumed {values}: give {where}."


def units_with_secured_load(scenario: Scenario) -> list[str]:
    units = _laden_units(scenario).items()
    return [name for name, unit in units if any(p.deck_friction is None for p in unit.packages)]


def units_with_default_shape(scenario: Scenario) -> list[str]:
    """Those with a package of the default size and position, as a stop's load on a bare unit is."""

    def has_one(unit: Chassis, refill: Refill) -> bool:
        return any(
            one.size == Package.size
            and one.position == _package(unit, index, refill)(_with(one, "position", None)).position
            for index, one in enumerate(unit.packages)
        )

    return [
        name
        for name, unit in _laden_units(scenario).items()
        if has_one(unit, filled_tractor if name == "tractor" else filled_trailer)
    ]


def _laden_units(scenario: Scenario) -> dict[str, Chassis]:
    units: dict[str, Chassis] = {"tractor": scenario.tractor}
    units |= {f"trailer_{n}": one for n, one in enumerate(all_trailers(scenario), 1)}
    loads = heaviest_loads(scenario)
    return {
        name: unit
        for name, unit in units.items()
        if loads.get(name) or any(highest(package.mass) for package in unit.packages)
    }


def _settings(
    path: str, group: Any, refill: Refill, only: tuple[str, ...] = ()
) -> Iterator[Setting]:
    for field in fields(group):
        name, value, kind = field.name, getattr(group, field.name), field.metadata["kind"]
        if (
            value is None
            or name in LISTED_ELSEWHERE + NOT_IN_CONTROL
            or (only and name not in only)
        ):
            continue
        if name == "packages":
            for index, package in enumerate(value):
                inner = _package(group, index, refill)
                yield from _settings(f"{path}.packages[{index}]", package, inner)
                if package.deck_friction is None:
                    yield Setting(f"{path}.packages[{index}].deck_friction", SECURED, "", True)
        elif is_dataclass(value) and not isinstance(kind, OneOf):
            yield from _settings(f"{path}.{name}", value, _part(group, name, refill))
        else:
            default = field.default
            if field.metadata["derived"]:
                default = getattr(refill(_with(group, name, None)), name)
            number = getattr(kind, "constant", None) or kind
            unit = number.unit if isinstance(number, Number) else ""
            yield Setting(f"{path}.{name}", to_mapping(value), unit, value == default)


def _part(group: Any, name: str, refill: Refill) -> Refill:
    return lambda part: getattr(refill(_with(group, name, part)), name) or part


def _package(unit: Any, index: int, refill: Refill) -> Refill:
    before, after = unit.packages[:index], unit.packages[index + 1 :]
    return lambda one: refill(replace(unit, packages=(*before, one, *after))).packages[index]


def _with(group: Any, name: str, value: Any) -> Any:
    return replace(group, **{name: value})


def _as_given(group: Any) -> Any:
    return group


def _without_makers_figures(tractor: Tractor) -> Tractor:
    """What follows from a data sheet or a motor is not assumed."""
    bare = replace(tractor, data_sheet=None, drive_unit=replace(tractor.drive_unit, motor=None))
    return replace(filled_tractor(bare), data_sheet=filled_tractor(tractor).data_sheet)
