"""The one way to write a value over time: a number, a table, a sine or a train of pulses."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from ...errors import InputError
from ...inputs.fields import ListOf, Number, OneOf, Points, Vector, key, refuse, type_key

TIME = Number("s", 0, 1e9)
PERIOD = Number("s", 0.001, 1e9)
VALUE = Number("", -1e9, 1e9)
MAX_POINTS = 100_000
MAX_PULSES = 10_000


@dataclass(frozen=True, kw_only=True)
class Table:
    type: str = type_key("table")
    points: tuple[tuple[float, float], ...] = key(
        Points(Vector(t=TIME, value=VALUE), MAX_POINTS),
        "Linear between points and level beyond them; two points at one time make a jump",
    )

    def extremes(self) -> dict[str, float]:
        return {f"points[{index}][1]": value for index, (_, value) in enumerate(self.points)}

    def initial(self) -> float:
        return next((v for t, v in reversed(self.points) if t == 0), self.points[0][1])


@dataclass(frozen=True)
class Sine:
    type: str = type_key("sine")
    mean: float = key(VALUE, "mean + amplitude sin(2π t / period + phase)", 0.5)
    amplitude: float = key(VALUE, "Half the swing", 0.5)
    period: float = key(PERIOD, "Time for one swing", 20.0)
    phase: float = key(Number("rad", -7, 7), "Phase at t = 0", 0.0)

    def extremes(self) -> dict[str, float]:
        return {
            "mean - amplitude": self.mean - self.amplitude,
            "mean + amplitude": self.mean + self.amplitude,
        }

    def initial(self) -> float:
        return self.mean + self.amplitude * math.sin(self.phase)


@dataclass(frozen=True)
class Pulses:
    type: str = type_key("pulses")
    values: tuple[float, ...] | None = key(
        ListOf(VALUE, MAX_PULSES), "The value during each pulse in turn, repeating", None
    )
    between: tuple[float, float] | None = key(
        Vector(low=VALUE, high=VALUE), "In place of `values`: drawn evenly, from `seed`", None
    )
    base: float = key(VALUE, "The value between pulses", 0.0)
    start: float = key(TIME, "When the first pulse begins", 0.0)
    period: float = key(PERIOD, "From the beginning of one pulse to that of the next", 20.0)
    duty: float = key(Number("", 0, 1), "The part of a period that a pulse lasts", 0.5)

    def extremes(self) -> dict[str, float]:
        name = "values" if self.values else "between"
        heights = {f"{name}[{index}]": value for index, value in enumerate(getattr(self, name))}
        return heights if self.duty == 1 and self.start == 0 else {"base": self.base, **heights}

    def initial(self) -> float:
        """For random pulses, the mean."""
        if self.start > 0 or self.duty == 0:
            return self.base
        return self.values[0] if self.values else sum(self.between or ()) / 2


@dataclass(frozen=True)
class Safe:
    """For the speed alone: the fastest that the `safety` keys allow, place by place."""

    type: str = type_key("safe")

    def extremes(self) -> dict[str, float]:
        return {}


Schedule = float | Table | Sine | Pulses


def initial(schedule: Schedule) -> float:
    return schedule if isinstance(schedule, float) else schedule.initial()


def lowest(schedule: Schedule) -> float:
    return schedule if isinstance(schedule, float) else min(schedule.extremes().values())


def highest(schedule: Schedule) -> float:
    return schedule if isinstance(schedule, float) else max(schedule.extremes().values())


def largest_size(schedule: Schedule) -> float:
    return max(-lowest(schedule), highest(schedule))


class OverTime(OneOf):
    """A schedule that stays within the range of `quantity`."""

    def __init__(self, quantity: Number, *further_forms: type) -> None:
        super().__init__(Table, Sine, Pulses, *further_forms, constant=quantity)
        self.quantity = quantity

    def read(self, value: Any, where: str) -> Schedule:
        if isinstance(value, list):
            refuse(where, value, "write a number, or {type: table, points: [[t, value], ...]}")
        schedule = super().read(value, where)
        if isinstance(schedule, Pulses) and bool(schedule.values) == bool(schedule.between):
            raise InputError(
                f"{where} needs one of `values: [a, b, ...]` and `between: [low, high]`"
            )
        if not isinstance(schedule, float):
            for name, extreme in schedule.extremes().items():
                self.quantity.read(extreme, f"{where}.{name}")
        return schedule

    def describe(self) -> str:
        return f"{self.quantity.describe()}, [over time](scenario.md#values-over-time)"


def only_reverses(speed: Schedule) -> bool:
    return lowest(speed) < 0 >= highest(speed)
