"""What a controller answers, with and without ROS."""

from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Command:
    """Forces of the two drive wheels at the floor in N, and the brakes from 0 to 1."""

    left: float
    right: float
    brake: float = 0.0
    steering: float | None = None
    """For a steered tractor: the angle in rad, to the left. None keeps the last one."""


@dataclass(frozen=True)
class VelocityCommand:
    """The tractor's speed in m/s and its turn rate in rad/s, to the left, as on `cmd_vel`."""

    speed: float
    yaw_rate: float = 0.0


class CommandRow:
    """A `Command` as kernels exchange it."""

    left: float
    right: float
    brake: float
    steering: float  # NaN keeps the last


def command_of(row: CommandRow) -> Command:
    return Command(
        row.left, row.right, row.brake, None if math.isnan(row.steering) else row.steering
    )
