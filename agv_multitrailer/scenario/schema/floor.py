"""The keys that describe the floor."""

from __future__ import annotations

from dataclasses import dataclass

from ...inputs.fields import Group, ListOf, Number, OneOf, Vector, key, type_key
from .path import HEADING, PLACE, Pair
from .relief import RELIEF, Relief
from .schedule import OverTime, Schedule

FRICTION = OverTime(Number("", 0, 3))
ROLLING_RESISTANCE = OverTime(Number("", 0, 1))
GRADIENT = Number("m/m", -2, 2)
SPAN = Number("m", 0.001, 1e7)


@dataclass(frozen=True, kw_only=True)
class Zone:
    center: Pair = key(PLACE, "Its middle")
    size: Pair | None = key(Vector(length=SPAN, width=SPAN), "Makes it a rectangle", None)
    yaw: float = key(HEADING, "Direction of the rectangle's length", 0.0)
    radius: float | None = key(SPAN, "In place of `size`: makes it a circle", None)
    blend: float = key(
        Number("m", 0, 1e4), "Outside it, its values fade smoothly over this distance", 0.0
    )
    friction: Schedule | None = key(
        FRICTION, "Inside it", derived="tan(friction_angle), or the floor's"
    )
    lateral_friction: Schedule | None = key(FRICTION, "The same", derived="its friction")
    rolling_resistance: Schedule | None = key(
        ROLLING_RESISTANCE, "The same; in soft ground, with sinkage", None
    )
    friction_angle: float | None = key(
        Number("rad", 0, 1.2),
        "Makes it [soft ground](terrain.md#soft-ground); dry sand has 0.61",
        None,
    )
    cohesion: float = key(Number("Pa", 0, 1e7), "Of soft ground", derived="0")
    shear_modulus: float = key(
        Number("m", 1e-4, 1), "Janosi's K: the shear that gives 63% of its strength", derived="0.02"
    )


@dataclass(frozen=True, kw_only=True)
class GridField:
    type: str = type_key("grid")
    factors: tuple[tuple[float, ...], ...] = key(
        ListOf(ListOf(Number("", 0, 3), 1000), 1000),
        "Rows along x, the lowest y first; bilinear between them and level beyond",
    )
    origin: Pair = key(PLACE, "Place of the first factor", (0.0, 0.0))
    spacing: float = key(SPAN, "Between neighbouring factors", 1.0)


@dataclass(frozen=True)
class RandomField:
    type: str = type_key("random")
    amplitude: float = key(
        Number("", 0, 1), "The factor stays this close to 1; its deviation is 0.29 of this", 0.5
    )
    wavelength: float = key(SPAN, "Typical length of its six waves, drawn from `seed`", 10.0)


@dataclass(frozen=True)
class Floor:
    friction: Schedule = key(FRICTION, "Coefficient of friction along a wheel", 0.7)
    lateral_friction: Schedule = key(FRICTION, "The same across it", derived="friction")
    rolling_resistance: Schedule = key(ROLLING_RESISTANCE, "Resisting force over load", 0.015)
    slope: Pair = key(
        Vector(x=GRADIENT, y=GRADIENT), "Rise per metre of the whole floor", (0.0, 0.0)
    )
    zones: tuple[Zone, ...] = key(
        ListOf(Group(Zone), 1000), "Places with other values; a later one lies on top", ()
    )
    friction_field: GridField | RandomField | None = key(
        OneOf(GridField, RandomField), "A smooth factor on both frictions, zones included", None
    )
    relief: tuple[Relief, ...] = key(
        ListOf(RELIEF, 1000), "[Ramps, bumps and the like](terrain.md); their heights add up", ()
    )
