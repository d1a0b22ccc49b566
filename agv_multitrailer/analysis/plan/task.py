"""What one forward leg of a plan must do."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...simulation.rows import Array
from ..envelope import Places
from .geometry.chain import Chain
from .geometry.surroundings import Surroundings


class Pin(NamedTuple):
    """A place that the line must pass, and its heading there as a unit number, if that is kept."""

    place: complex
    facing: complex | None = None
    station: float = 0.0  # roughly, on the line in hand


class Cap(NamedTuple):
    """Around a place where a curve has proved too tight."""

    place: complex
    reach: float
    curvature: float


@dataclass(frozen=True, eq=False)
class Task:
    chain: Chain
    around: Surroundings
    required: float  # m of clearance
    wanted: float  # where there is room
    spacing: float  # of a spline's points
    easy_curvature: float
    most_curvature: float
    is_bound_by_speed: bool  # that curvature is
    caps: list[Cap] = field(default_factory=list)

    @property
    def half_aisle(self) -> float:
        """Of the narrowest that may do, on a grid."""
        return self.chain.half_width + self.required - self.around.cell

    def openings(self, pins: list[Pin]) -> list[tuple[complex, complex]]:
        """Pairs of places that an aisle must join. A train may end with its nose at a wall."""
        places, cell = [pin.place for pin in pins], self.around.cell
        room = float(self.around.distance_at(np.array(places[-1], complex)))
        if self.chain.nose + self.required - cell <= room < self.half_aisle:
            ring: Places = np.exp(2j * np.pi * np.arange(36) / 36).astype(complex)
            behind: Places = places[-1] + (self.half_aisle - room + 3 * cell) * ring
            places[-1] = complex(behind[self.around.distance_at(behind).argmax()])
        return [*pairwise(places)]

    def curvature_caps(self, places: Places) -> Array:
        caps = np.full(places.shape, self.most_curvature)
        for place, reach, curvature in self.caps:
            caps = np.where(abs(places - place) < reach, caps.clip(max=curvature), caps)
        return caps
