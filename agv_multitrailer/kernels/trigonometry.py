"""Sine and arctangent for what runs in every step, within a few roundings of the true values.

The C library's read the processor's rounding mode, which waits for all arithmetic before it.
"""

from __future__ import annotations

import math

from .compiler import kernel

# π in two parts, of which the first has so few bits that its whole multiples are exact.
PI_HIGH = math.floor(math.pi * 2**24) / 2**24
PI_LOW = math.pi - PI_HIGH + math.sin(math.pi)
LARGEST_ANGLE = 1e8  # rad
SINE_TERMS = tuple((-1) ** (n // 2) / math.factorial(n) for n in range(21, 1, -2))
TURNS = tuple((0.5**n, math.atan(0.5**n)) for n in range(1, 5))  # each with its tangent first
TANGENT_TERMS = tuple((-1) ** (n // 2) / n for n in range(13, 1, -2))


@kernel
def sine(angle: float) -> float:
    """Taylor's series about the nearest multiple of π."""
    if not abs(angle) < LARGEST_ANGLE:
        return math.sin(angle)
    half_turns = math.floor(angle * (1.0 / math.pi) + 0.5)
    rest = angle - half_turns * PI_HIGH - half_turns * PI_LOW
    return _odd_series(-rest if half_turns & 1 else rest, SINE_TERMS)


@kernel
def arctangent(y: float, x: float) -> float:
    """atan2: turn the point toward an axis by known angles (CORDIC); a series gives the rest."""
    if not 0.0 < abs(x) + abs(y) < 1e300:
        return math.atan2(y, x)
    less, more, angle = min(abs(x), abs(y)), max(abs(x), abs(y)), 0.0
    for tangent, turn in TURNS:
        if less > tangent * more:
            less, more, angle = less - tangent * more, more + tangent * less, angle + turn
    angle += _odd_series(less / more, TANGENT_TERMS)
    angle = 0.5 * math.pi - angle if abs(y) > abs(x) else angle
    return math.copysign(math.pi - angle if x < 0.0 else angle, y)


@kernel
def _odd_series(value: float, terms: tuple[float, ...]) -> float:
    """value + Σ term valueⁿ, for n = ..., 7, 5, 3."""
    square, total = value * value, 0.0
    for term in terms:
        total = total * square + term
    return value + value * square * total
