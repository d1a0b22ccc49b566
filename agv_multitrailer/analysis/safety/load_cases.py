"""The loads that a train is judged with."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

from ...scenario import train
from ...scenario.guide_line import has_legs
from ...scenario.schema.floor import Floor, GridField, RandomField
from ...scenario.schema.root import Scenario, wanted_speed
from ...scenario.schema.schedule import Schedule, highest, lowest
from ...scenario.schema.vehicle import Chassis, WheelCondition
from ...scenario.tour.makeup import heaviest_loads, parked_one_by_one, whole_fleet

AS_PLANNED = "as planned"
EVERY_MIX = 3  # units whose load varies, up to which all mixes of full and empty are tried
MOST_OF_A_KIND = 4  # mixes, beyond that
NOISY_REPEATS = 2
PART_LOADS = {"a third full": 1 / 3, "two thirds full": 2 / 3}
LAST_PIECE = 1e-4  # of a loose package: next to nothing, but it can still be shed

Pick = Callable[[Schedule], float]


class LoadCase(NamedTuple):
    name: str
    scenario: Scenario


def declared_loads(scenario: Scenario) -> list[LoadCase]:
    """The scenario as it is, and each of `held_loads`; with noisy sensors, under several seeds."""
    cases = [LoadCase(AS_PLANNED, scenario)]
    held = held_loads(scenario)
    cases += [load for load in held if load.scenario != _unit_by_unit(scenario)]
    # A long step damps rocking away. It is also the control period, so both are tried.
    if scenario.step > Scenario.step:
        cases += [LoadCase(f"{n}, finer step", replace(one, step=Scenario.step)) for n, one in held]
    if scenario.sensors.disturb_control or (
        scenario.sensors.disturb_reversing and _backs(scenario)
    ):
        cases += [LoadCase(f"{AS_PLANNED}, other noise", scenario)] * NOISY_REPEATS
    return [
        LoadCase(name, replace(case, seed=(case.seed + number) % 2**32))
        for number, (name, case) in enumerate(cases)
    ]


def _backs(scenario: Scenario) -> bool:
    return has_legs(scenario) or lowest(wanted_speed(scenario)) < 0


def with_other_noise(load: LoadCase, count: int) -> Iterator[LoadCase]:
    for number in range(1, count + 1):
        seed = (load.scenario.seed + 1000 * number) % 2**32
        yield LoadCase(f"{load.name}, seed {seed}", replace(load.scenario, seed=seed))


def unchanging(loads: list[LoadCase]) -> list[LoadCase]:
    """Of `declared_loads`, those in which nothing varies over time. They bound the others."""
    return [load for load in loads if not load.name.startswith(AS_PLANNED)] or loads[:1]


def held_loads(scenario: Scenario) -> list[LoadCase]:
    """What varies may be at either extreme anywhere, each unit by itself. The fullest is first."""
    scenario = _unit_by_unit(scenario)
    units = _units(scenario)
    varying = [i for i, unit in enumerate(units) if _held(unit, lowest) != _held(unit, highest)]
    slippery = replace(scenario, floor=_worst_over_time(scenario.floor, lowest))
    cases = [_mix(slippery, empty, lowest) for empty in _mixes(varying)]
    cases += _lopsided(slippery)
    cases += _part_loaded(slippery) if varying else []
    if (dragging := _worst_over_time(scenario.floor, highest)) != slippery.floor:
        full = replace(cases[0].scenario, floor=dragging)
        cases.append(LoadCase("full, most rolling resistance", full))
    if (worn := _with_worst_wheels(cases[0].scenario)) != cases[0].scenario:
        cases.append(LoadCase("full, worst wheels", worn))
    if slippery.floor == scenario.floor:
        return cases
    cases = [LoadCase(f"{name}, least grip", case) for name, case in cases]
    # Locked wheels then brake hardest, which tips carts and sheds loads.
    if (gripping := _worst_over_time(scenario.floor, lowest, highest)) != slippery.floor:
        for empty in dict.fromkeys([(), tuple(varying)]):
            name, case = _mix(replace(scenario, floor=gripping), empty, lowest)
            cases.append(LoadCase(f"{name}, most grip", case))
    return cases


def other_loads(scenario: Scenario) -> list[LoadCase]:
    """Loads that the scenario does not declare, but that any train with packages can have."""
    declared = [case.scenario for case in held_loads(scenario)]
    laden = _laden(declared[0], _units(declared[0]))
    towed = [index for index in laden if index]
    mixes = dict.fromkeys(map(tuple, (laden, towed[:1], towed[: len(towed) // 2], towed[:-1])))
    cases = [_mix(_never_loaded(declared[0], mix), mix, lambda _: 0.0) for mix in mixes if mix]
    return [case for case in cases if case.scenario not in declared]


def _laden(scenario: Scenario, units: list[Chassis]) -> list[int]:
    """Those that carry something from the start, or from a stop on."""
    loads = heaviest_loads(scenario)
    return [
        index
        for index, (name, unit) in enumerate(zip(_names(scenario), units, strict=True))
        if loads.get(name) or any(package.mass for package in unit.packages)
    ]


def _never_loaded(scenario: Scenario, units: Collection[int]) -> Scenario:
    names = {name for index, name in enumerate(_names(scenario)) if index in units}
    stops = [
        replace(stop, load=stop.load and {n: kg * (n not in names) for n, kg in stop.load.items()})
        for stop in scenario.stops
    ]
    return replace(scenario, stops=tuple(stops))


def _mixes(varying: list[int]) -> list[tuple[int, ...]]:
    """Which units are empty. A light unit ahead of heavy ones is pushed round soonest."""
    count = len(varying)
    if count <= EVERY_MIX:
        return [mix for size in range(count + 1) for mix in combinations(varying, size)]
    singles = [(index,) for index in (*varying[:MOST_OF_A_KIND], varying[-1])]
    sizes = {round(2 + (count - 3) * n / (MOST_OF_A_KIND - 1)) for n in range(MOST_OF_A_KIND)}
    fronts = [tuple(varying[:size]) for size in sorted(sizes)]
    others = [tuple(varying[1:-1]), tuple(varying[count // 2 :]), tuple(varying)]
    return [*dict.fromkeys([(), *singles, *fronts, *others])]


def _mix(scenario: Scenario, empty: Collection[int], least: Pick) -> LoadCase:
    units = [_held(u, least if i in empty else highest) for i, u in enumerate(_units(scenario))]
    word = "light" if any(p.mass for i in empty for p in units[i].packages) else "empty"
    name = "full" if not empty else word
    if empty and {*_laden(scenario, units)} - {*empty}:
        name = f"{_named(scenario, sorted(empty))} {word}"
    if least is lowest:
        units = [*map(_with_last_pieces, units, _units(scenario))]
    return LoadCase(name, _with_units(scenario, units))


def _with_last_pieces(held: Chassis, declared: Chassis) -> Chassis:
    """A nearly empty cart is jolted hardest, so a loose package never quite goes."""
    packages = [
        p if p.mass or p.deck_friction is None else replace(p, mass=LAST_PIECE * highest(own.mass))
        for p, own in zip(held.packages, declared.packages, strict=True)
    ]
    return replace(held, packages=tuple(packages))


def _names(scenario: Scenario) -> list[str]:
    """Of `_units`."""
    return train.unit_names(whole_fleet(scenario))[1:]


def _named(scenario: Scenario, indices: list[int]) -> str:
    names = [_names(scenario)[index] for index in indices]
    is_run = len(names) > 2 and indices[-1] - indices[0] == len(names) - 1
    return f"{names[0]} to {names[-1]}" if is_run else " and ".join(names)


def _part_loaded(scenario: Scenario) -> Iterator[LoadCase]:
    """The extremes are not always the worst: a load moves a cart's weight between its wheels."""
    for name, share in PART_LOADS.items():
        units = [_held(unit, partial(_between, share)) for unit in _units(scenario)]
        yield LoadCase(name, _with_units(scenario, units))


def _between(share: float, mass: Schedule) -> float:
    return lowest(mass) + share * (highest(mass) - lowest(mass))


def _lopsided(scenario: Scenario) -> Iterator[LoadCase]:
    """Of several packages that vary on one deck, those on one side of the rest may be all there."""
    for axis, words in enumerate((("front", "rear"), ("left", "right"), ("upper", "lower"))):
        for sign, word in zip((1, -1), words, strict=True):
            units = [_one_sided(unit, axis, sign) for unit in _units(scenario)]
            if units != [_held(unit, highest) for unit in _units(scenario)] and word != "lower":
                yield LoadCase(f"only the {word} packages", _with_units(scenario, units))


def _one_sided(unit: Chassis, axis: int, sign: int) -> Chassis:
    places = [sign * p.position[axis] for p in unit.packages if lowest(p.mass) < highest(p.mass)]
    middle = (min(places, default=0) + max(places, default=0)) / 2
    packages = [
        replace(p, mass=(highest if sign * p.position[axis] >= middle else lowest)(p.mass))
        for p in unit.packages
    ]
    return replace(unit, packages=tuple(packages))


def _held(unit: Chassis, pick: Pick) -> Chassis:
    return replace(unit, packages=tuple(replace(p, mass=pick(p.mass)) for p in unit.packages))


def _with_worst_wheels(scenario: Scenario) -> Scenario:
    """Of those whose wear or axle friction changes over time."""

    def worst(wheel: WheelCondition) -> WheelCondition:
        radius = wheel.radius and lowest(wheel.radius)
        return WheelCondition(radius, highest(wheel.dry_friction), highest(wheel.viscous_friction))

    def worn(part: Any) -> Any:
        return replace(part, wheels=part.wheels and {n: worst(w) for n, w in part.wheels.items()})

    tractor = replace(scenario.tractor, drive_unit=worn(scenario.tractor.drive_unit))
    return _with_units(scenario, [*map(worn, (tractor, *_units(scenario)[1:]))])


def _units(scenario: Scenario) -> list[Chassis]:
    return [scenario.tractor, *scenario.trailers, *(one.trailer for one in scenario.parked)]


def _with_units(scenario: Scenario, units: list[Any]) -> Scenario:
    towed = 1 + len(scenario.trailers)
    pairs = zip(scenario.parked, units[towed:], strict=True)
    parked = tuple(replace(one, trailer=trailer) for one, trailer in pairs)
    return replace(scenario, tractor=units[0], trailers=tuple(units[1:towed]), parked=parked)


def _unit_by_unit(scenario: Scenario) -> Scenario:
    trailers = tuple(replace(trailer, count=1) for trailer in train.each_trailer(scenario))
    return replace(scenario, trailers=trailers, parked=parked_one_by_one(scenario))


def _worst_over_time(floor: Floor, rolling: Pick, grip: Pick = lowest) -> Floor:
    """A random field's extremes may lie anywhere, under another seed."""

    def held(surface: Any) -> Any:
        picks = {"friction": grip, "lateral_friction": grip, "rolling_resistance": rolling}
        given = {name: getattr(surface, name) for name in picks}
        return replace(surface, **{n: picks[n](v) for n, v in given.items() if v is not None})

    field = floor.friction_field
    if isinstance(field, RandomField):
        field = GridField(factors=((1 + field.amplitude * (1 if grip is highest else -1),),))
    return replace(held(floor), zones=tuple(map(held, floor.zones)), friction_field=field)
