"""How a long job tells its caller which share of it is done."""

from __future__ import annotations

from collections.abc import Callable

Tick = Callable[[float], None]  # takes that share, from 0 to 1


def ignore(_: float) -> None:
    pass


def part_of(tick: Tick, first: float, last: float) -> Tick:
    """For a part of the job, which lasts from the share `first` to `last`."""
    return lambda share: tick(first + (last - first) * min(max(share, 0.0), 1.0))
