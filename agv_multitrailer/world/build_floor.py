"""The rows that describe a scenario's floor."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..physics.ground.friction import UNCHANGED
from ..scenario.relief import strips
from ..scenario.schema.floor import Floor, GridField, RandomField, Zone
from ..scenario.schema.schedule import initial

Fields = dict[str, Any]

SURFACE_VALUES = ("friction", "lateral_friction", "rolling_resistance")
WAVE_COUNT = 6
FAR = 1e12  # m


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


def relief(floor: Floor) -> tuple[list[Fields], NDArray[np.float64]]:
    """The strips, and all their outlines in a row."""
    rows, points = [], list[tuple[float, float]]()
    for feature, right, left, outline in strips(floor):
        row = {"x": feature.at[0], "y": feature.at[1], "right": right, "left": left}
        row |= {"cos_yaw": math.cos(feature.yaw), "sin_yaw": math.sin(feature.yaw)}
        rows.append(row | {"first_point": len(points), "end_point": len(points) + len(outline) + 2})
        points += [(-FAR, outline[0][1]), *outline, (FAR, outline[-1][1])]
    return rows, np.reshape(points, (-1, 2))


def waves(floor: Floor, seed: int) -> list[Fields]:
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


def grid(floor: Floor) -> tuple[list[Fields], Fields]:
    """Its rows, and its part of the model's constants."""
    field = floor.friction_field
    if not isinstance(field, GridField):
        return [], {}
    constants = {"grid_x": field.origin[0], "grid_y": field.origin[1]}
    constants |= {"grid_spacing": field.spacing, "grid_columns": len(field.factors[0])}
    return [{"factor": factor} for row in field.factors for factor in row], constants
