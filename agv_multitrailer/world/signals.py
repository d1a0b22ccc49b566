"""Values over time, as tables that a kernel can read."""

from __future__ import annotations

import math
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..kernels import Tables, kernel, table, table_of
from ..kernels.trigonometry import sine
from ..scenario.schema.root import Scenario
from ..scenario.schema.schedule import MAX_PULSES, Pulses, Schedule, Sine, Table

ALLOWANCE = 1e-9  # s; keeps a jump on its step when that step's time rounds just below it


class Signal:
    """A line through points plus a sine; or, with a period, pulses of those points' values."""

    first_point: int
    end_point: int
    amplitude: float
    angular_rate: float
    phase: float
    pulse_period: float
    start: float
    duty: float
    base: float


class Point:
    time: float
    value: float


@dataclass(frozen=True)
class Signals(Tables):
    signals: Sequence[Signal]
    points: Sequence[Point]


def build_signals(schedules: Iterable[tuple[str, Schedule]], scenario: Scenario) -> Signals:
    """Each has a name, which with the seed settles its random pulses."""
    signals, points = [], list[tuple[float, float]]()
    for name, schedule in schedules:
        signal: dict[str, float] = {"first_point": len(points)}
        if isinstance(schedule, Table):
            points += schedule.points
        elif isinstance(schedule, Sine):
            points.append((0.0, schedule.mean))
            signal |= {**vars(schedule), "angular_rate": math.tau / schedule.period}
        elif isinstance(schedule, Pulses):
            points += [(0.0, value) for value in schedule.values or _draw(schedule, name, scenario)]
            signal |= {**vars(schedule), "pulse_period": schedule.period}
        else:
            points.append((0.0, schedule))
        signals.append({**signal, "end_point": len(points)})
    return Signals(table(Signal, signals), table_of(Point, np.reshape(points, (-1, 2))))


def _draw(pulses: Pulses, name: str, scenario: Scenario) -> list[float]:
    count = min(MAX_PULSES, 2 + int(scenario.duration / pulses.period))
    low, high = pulses.between or (0.0, 0.0)
    generator = np.random.RandomState([scenario.seed, zlib.crc32(name.encode()), 1])
    return (low + (high - low) * generator.rand(count)).tolist()


@kernel
def value_at(signals: Signals, index: int, time: float) -> float:
    """Linear interpolation between the points, plus A sin(ω t + φ); or the pulse at this time."""
    signal, points = signals.signals[index], signals.points
    low, high = signal.first_point, signal.end_point
    if signal.pulse_period > 0.0:
        periods = (time + ALLOWANCE - signal.start) / signal.pulse_period
        if periods < 0.0 or periods - int(periods) >= signal.duty:
            return signal.base
        return points[low + int(periods) % (high - low)].value
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if points[middle].time <= time + ALLOWANCE else (low, middle)
    before = points[low]
    value = before.value
    if high < signal.end_point and time > before.time:
        after = points[high]
        value += (after.value - value) * (time - before.time) / (after.time - before.time)
    if signal.amplitude != 0.0:
        value += signal.amplitude * sine(signal.angular_rate * time + signal.phase)
    return value
