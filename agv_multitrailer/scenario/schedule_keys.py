"""The one way to write a value over time: a number, a table or a sine."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .fields import Number, OneOf, Points, Vector, key, refuse, type_key

TIME = Number("s", 0, 1e9)
VALUE = Number("", -1e9, 1e9)
MAX_POINTS = 100_000


@dataclass(frozen=True, kw_only=True)
class Table:
    type: str = type_key("table")
    points: tuple[tuple[float, float], ...] = key(
        Points(Vector(t=TIME, value=VALUE), MAX_POINTS),
        "Linear between points and level beyond them; two points at one time make a jump",
    )

    def extremes(self) -> dict[str, float]:
        return {f"points[{index}][1]": value for index, (_, value) in enumerate(self.points)}


@dataclass(frozen=True)
class Sine:
    type: str = type_key("sine")
    mean: float = key(VALUE, "mean + amplitude sin(2π t / period + phase)", 0.5)
    amplitude: float = key(VALUE, "Half the swing", 0.5)
    period: float = key(Number("s", 0.001, 1e9), "Time for one swing", 20.0)
    phase: float = key(Number("rad", -7, 7), "Phase at t = 0", 0.0)

    def extremes(self) -> dict[str, float]:
        return {
            "mean - amplitude": self.mean - self.amplitude,
            "mean + amplitude": self.mean + self.amplitude,
        }


Schedule = float | Table | Sine


def largest_size(schedule: Schedule) -> float:
    values = [schedule] if isinstance(schedule, float) else schedule.extremes().values()
    return max(map(abs, values))


class OverTime(OneOf):
    """A schedule that stays within the range of `quantity`."""

    def __init__(self, quantity: Number) -> None:
        super().__init__(Table, Sine, constant=quantity)
        self.quantity = quantity

    def read(self, value: Any, where: str) -> Schedule:
        if isinstance(value, list):
            refuse(where, value, "write a number, or {type: table, points: [[t, value], ...]}")
        schedule = super().read(value, where)
        if not isinstance(schedule, float):
            for name, extreme in schedule.extremes().items():
                self.quantity.read(extreme, f"{where}.{name}")
        return schedule
