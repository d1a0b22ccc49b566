"""A 2D lidar: level beams that meet the map's obstacles and the train's other units."""

from __future__ import annotations

import math

import numpy as np

from ..scenario.schema.root import Scenario
from ..vehicle.links import Link
from ..world.obstacles import Array
from ..world.rays import cast_rays
from .channels import LIDAR
from .reading import Scan

FULL_TURN = 6.28  # rad, as people round it


class Scanner:
    def __init__(self, scenario: Scenario, links: list[Link], index: int, walls: Array) -> None:
        lidar = self._lidar = scenario.sensors.lidars[index]
        self._stream, self._step = [scenario.seed, LIDAR + index], scenario.step
        self._walls, self._body = walls, [link.name for link in links].index(lidar.unit)
        self._targets = _targets(links, self._body, lidar.position[2])
        is_full = lidar.fov >= FULL_TURN  # then the last beam is not the first again
        self._spacing = math.tau / lidar.beams if is_full else lidar.fov / (lidar.beams - 1)
        self._first = -math.pi if is_full else -lidar.fov / 2
        self._last: tuple[object, Scan] | None = None

    def scan(self, step: int, poses: list[list[float]], part_masses: list[float]) -> Scan:
        """From the x, y and yaw of each unit at that step."""
        given = step, poses, [mass > 0 for mass in part_masses]
        if self._last is None or self._last[0] != given:
            ranges = self._ranges(step, np.reshape(poses, (-1, 3)), np.array(part_masses))
            scan = Scan(step * self._step, self._first, self._spacing, tuple(ranges.tolist()))
            self._last = given, scan
        return self._last[1]

    def _ranges(self, step: int, poses: Array, part_masses: Array) -> Array:
        lidar, (body, part) = self._lidar, self._targets[:, :2].T.astype(int)
        places, turns = poses[:, 0] + 1j * poses[:, 1], np.exp(1j * poses[:, 2])
        x, y, half_length, half_width = self._targets[:, 2:].T
        middles = places[body] + turns[body] * (x + 1j * y)
        units = np.column_stack(
            [middles.real, middles.imag, half_length, half_width, poses[body, 2]]
        )
        origin = places[self._body] + turns[self._body] * complex(*lidar.position[:2])
        ranges = cast_rays(
            np.concatenate([self._walls, units[(part < 0) | (part_masses[part] > 0)]]),
            origin.real,
            origin.imag,
            poses[self._body, 2] + lidar.yaw + self._first,
            self._spacing,
            lidar.beams,
            lidar.max_range + 10 * lidar.noise,
        )
        if lidar.noise:
            draws = np.random.RandomState([*self._stream, step]).standard_normal(lidar.beams)
            ranges += lidar.noise * draws
        # As REP 117 has it.
        ranges[ranges > lidar.max_range] = math.inf
        ranges[ranges < lidar.min_range] = -math.inf
        return ranges


def _targets(links: list[Link], carrier: int, height: float) -> Array:
    """What crosses the beams' plane: body, part (-1 for the body itself), x, y and half sizes."""
    own, rows, first_part = (0, 1) if carrier < 2 else (carrier,), [], 0
    for body, link in enumerate(links):
        if body not in own and not link.is_drawbar:
            outline = link.footprint()[0]
            if height <= outline.height:
                rows.append((body, -1, outline.x, outline.y, outline.length / 2, outline.width / 2))
            for part, package in enumerate(link.parts[1:], first_part + 1):
                (x, y, z), (length, width, tall) = package.position, package.size
                if abs(height - z) <= tall / 2:
                    rows.append((body, part, x, y, length / 2, width / 2))
        first_part += len(link.parts)
    return np.reshape(np.array(rows, float), (-1, 6))
