"""What a controller answers, with and without ROS."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..kernels import kernel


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
    is_velocity: bool  # then the forces are yet to follow from these three
    speed: float
    yaw_rate: float
    rolls_free: bool


@kernel
def delayed(queue: Sequence[CommandRow], command: CommandRow, step: int) -> CommandRow:
    """Put the command into a ring, and give its oldest: that of len(queue) - 1 steps ago."""
    newest = queue[step % len(queue)]
    newest.left, newest.right, newest.brake = command.left, command.right, command.brake
    newest.steering, newest.is_velocity = command.steering, command.is_velocity
    newest.speed, newest.yaw_rate = command.speed, command.yaw_rate
    newest.rolls_free = command.rolls_free
    return queue[(step + 1) % len(queue)]


def command_of(row: CommandRow) -> Command:
    return Command(
        row.left, row.right, row.brake, None if math.isnan(row.steering) else row.steering
    )
