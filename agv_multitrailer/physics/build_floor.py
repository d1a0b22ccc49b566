"""The rows that describe a scenario's floor."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..scenario.floor_keys import Floor, GridField, RandomField, Zone
from ..scenario.schedule_keys import initial
from .floor import UNCHANGED

Fields = dict[str, Any]

SURFACE_VALUES = ("friction", "lateral_friction", "rolling_resistance")
WAVE_COUNT = 6


def surfaces(floor: Floor) -> list[Fields]:
    """The floor itself, then its zones."""
    return [_values(floor), *(_values(zone) | _shape(zone) for zone in floor.zones)]


def _values(surface: Floor | Zone) -> Fields:
    given = {name: getattr(surface, name) for name in SURFACE_VALUES}
    return {name: UNCHANGED if value is None else initial(value) for name, value in given.items()}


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
