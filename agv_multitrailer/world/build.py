"""Builds the world's tables from a scenario."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kernels import row, table, table_of
from ..scenario import train
from ..scenario.relief import strips
from ..scenario.schema.floor import Floor, GridField, RandomField, Zone
from ..scenario.schema.root import Scenario
from ..scenario.schema.schedule import initial
from .site import obstacles_of, read_site
from .world import (
    UNCHANGED,
    FloorConstants,
    GridPoint,
    OutlinePoint,
    SurfaceArea,
    TerrainStrip,
    Wave,
    World,
)

Fields = dict[str, Any]

SURFACE_VALUES = ("friction", "lateral_friction", "rolling_resistance")
WAVE_COUNT = 6
FAR = 1e12  # m


def build_world(scenario: Scenario) -> World:
    floor = scenario.floor
    (points, constants), (rows, outlines) = _grid(floor), _relief(floor)
    constants |= gravity(scenario) | {
        "is_uniform": not (floor.zones or floor.friction_field),
        "has_soil": any(zone.friction_angle is not None for zone in floor.zones),
    }
    return World(
        floor=row(FloorConstants, constants),
        surfaces=table(SurfaceArea, surfaces(floor)),
        waves=table(Wave, _waves(floor, scenario.seed)),
        grid=table(GridPoint, points),
        strips=table(TerrainStrip, rows),
        outlines=table_of(OutlinePoint, outlines),
        obstacles=obstacles_of(read_site(scenario)),
    )


def gravity(scenario: Scenario) -> Fields:
    names = ("gravity_x", "gravity_y", "gravity_z")
    return dict(zip(names, train.gravity_on_floor(scenario), strict=True))


def surfaces(floor: Floor) -> list[Fields]:
    """The floor itself, then its zones."""
    return [_values(floor), *(_values(zone) | _shape(zone) for zone in floor.zones)]


def _values(surface: Floor | Zone) -> Fields:
    given = {name: getattr(surface, name) for name in SURFACE_VALUES}
    soil = UNCHANGED if surface.friction is None else 0.0  # a zone with a friction alone is hard
    return {
        name: UNCHANGED if value is None else initial(value) for name, value in given.items()
    } | {name: getattr(surface, name, None) or soil for name in ("cohesion", "shear_modulus")}


def _shape(zone: Zone) -> Fields:
    """A circle is a rectangle of no size, widened by its radius."""
    length, width = zone.size or (0.0, 0.0)
    return {
        "x": zone.center[0],
        "y": zone.center[1],
        "cos_yaw": math.cos(zone.yaw),
        "sin_yaw": math.sin(zone.yaw),
        "half_length": length / 2,
        "half_width": width / 2,
        "radius": zone.radius or 0.0,
        "blend": zone.blend,
    }


def _relief(floor: Floor) -> tuple[list[Fields], NDArray[np.float64]]:
    """The strips, and all their outlines in a row."""
    rows, points = [], list[tuple[float, float]]()
    for feature, right, left, outline in strips(floor):
        strip = {"x": feature.at[0], "y": feature.at[1], "right": right, "left": left}
        strip |= {"cos_yaw": math.cos(feature.yaw), "sin_yaw": math.sin(feature.yaw)}
        rows.append(
            strip | {"first_point": len(points), "end_point": len(points) + len(outline) + 2}
        )
        points += [(-FAR, outline[0][1]), *outline, (FAR, outline[-1][1])]
    return rows, np.reshape(points, (-1, 2))


def _waves(floor: Floor, seed: int) -> list[Fields]:
    field = floor.friction_field
    if not isinstance(field, RandomField):
        return []
    rows = []
    for index, (turn, stretch, phase) in enumerate(np.random.RandomState(seed).rand(WAVE_COUNT, 3)):
        direction = math.pi * (index + turn) / WAVE_COUNT
        rate = math.tau / field.wavelength * 2 ** (stretch - 0.5)
        rows.append(
            {
                "amplitude": field.amplitude / WAVE_COUNT,
                "rate_x": rate * math.cos(direction),
                "rate_y": rate * math.sin(direction),
                "phase": math.tau * phase,
            }
        )
    return rows


def _grid(floor: Floor) -> tuple[list[Fields], Fields]:
    """Its rows, and its part of the floor's constants."""
    field = floor.friction_field
    if not isinstance(field, GridField):
        return [], {}
    constants = {"grid_x": field.origin[0], "grid_y": field.origin[1]}
    constants |= {"grid_spacing": field.spacing, "grid_columns": len(field.factors[0])}
    return [{"factor": factor} for line in field.factors for factor in line], constants
