"""The `guidance` message: named numbers that a reading has on a tour, and in reverse."""

from __future__ import annotations

from collections.abc import Iterable

from ..control.reverse_build import regulates_reverse
from ..scenario.schema.root import Scenario
from ..scenario.tour.halts import is_tour
from ..sensors.tail import Guidance

NUMBERS = ("direction", "distance_to_stop", "yaw", "steering_slope")
FLAGS = ("is_reversing", "must_stop")
LOAD, PLANNED = "load.", "planned."


def has_guidance(scenario: Scenario) -> bool:
    return is_tour(scenario) or regulates_reverse(scenario)


def _entries(joints: list[str]) -> list[tuple[str, float]]:
    """The name and sign of each entry of the state z, given the names in `joint_states`."""
    return [
        ("tail_error", -1.0),
        ("tail_heading", -1.0),
        *((n, 1.0) for n in (*joints[1:], joints[0])),
    ]


def as_numbers(
    guidance: Guidance, joints: list[str], loads: Iterable[tuple[str, float]]
) -> dict[str, float]:
    numbers = {name: float(getattr(guidance.row, name)) for name in NUMBERS + FLAGS}
    for index, (name, sign) in enumerate(_entries(joints) if guidance.row.is_reversing else ()):
        numbers[name] = sign * guidance.measured[index]
        numbers[PLANNED + name] = sign * guidance.wanted[index]
    return numbers | {LOAD + unit: mass for unit, mass in loads}


def read_numbers(numbers: dict[str, float], joints: list[str], guidance: Guidance) -> None:
    for name in NUMBERS + FLAGS:
        setattr(guidance.row, name, bool(numbers[name]) if name in FLAGS else numbers[name])
    for index, (name, sign) in enumerate(_entries(joints) if guidance.row.is_reversing else ()):
        guidance.measured[index] = sign * numbers[name]
        guidance.wanted[index] = sign * numbers[PLANNED + name]
