"""Values over time, as tables that a kernel can read."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..kernels import kernel, table
from ..scenario.schedule_keys import Schedule, Sine, Table


class Signal:
    """A line through points, plus a sine."""

    first_point: int
    end_point: int
    amplitude: float
    angular_rate: float
    phase: float


class Point:
    time: float
    value: float


class Signals(NamedTuple):
    signals: Sequence[Signal]
    points: Sequence[Point]


def build_signals(schedules: Iterable[Schedule]) -> Signals:
    signals, points = [], list[tuple[float, float]]()
    for schedule in schedules:
        signal: dict[str, float] = {"first_point": len(points)}
        if isinstance(schedule, Table):
            points += schedule.points
        elif isinstance(schedule, Sine):
            points.append((0.0, schedule.mean))
            signal |= {"amplitude": schedule.amplitude, "phase": schedule.phase}
            signal["angular_rate"] = math.tau / schedule.period
        else:
            points.append((0.0, schedule))
        signals.append({**signal, "end_point": len(points)})
    rows = [{"time": time, "value": value} for time, value in points]
    return Signals(table(Signal, signals), table(Point, rows))


@kernel
def value_at(signals: Signals, index: int, time: float) -> float:
    signal, points = signals.signals[index], signals.points
    low, high = signal.first_point, signal.end_point
    while high - low > 1:
        middle = (low + high) // 2
        # The allowance keeps a jump on its step when that step's time rounds just below it.
        low, high = (middle, high) if points[middle].time <= time + 1e-9 else (low, middle)
    before = points[low]
    value = before.value
    if high < signal.end_point and time > before.time:
        after = points[high]
        value += (after.value - value) * (time - before.time) / (after.time - before.time)
    if signal.amplitude != 0.0:
        value += signal.amplitude * math.sin(signal.angular_rate * time + signal.phase)
    return value
