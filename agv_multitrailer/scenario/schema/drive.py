"""The keys that describe motors, the battery and the steering servo."""

from __future__ import annotations

from dataclasses import dataclass

from ...inputs.fields import Number, key

VOLTAGE = Number("V", 0.1, 1e4)


@dataclass(frozen=True)
class Motor:
    resistance: float = key(Number("Ω", 1e-4, 1e4), "Of its winding", 0.25)
    inductance: float = key(Number("H", 0, 100), "Of its winding", 0.0005)
    torque_constant: float = key(Number("N·m/A", 1e-4, 1e3), "Also its volts per rad/s", 0.08)
    gear: float = key(Number("", 0.01, 1e4), "Turns of the motor for one of the wheel", 15.0)
    max_current: float = key(Number("A", 0.01, 1e5), "That its driver asks for", 35.0)
    max_voltage: float = key(VOLTAGE, "That its driver can give; a battery may give less", 48.0)


@dataclass(frozen=True)
class Battery:
    capacity: float = key(Number("Wh", 1e-3, 1e8), "From full to empty", 2000.0)
    charge: float = key(Number("", 0, 1), "At the start", 1.0)
    full_voltage: float = key(VOLTAGE, "With no load", 52.0)
    empty_voltage: float = key(VOLTAGE, "The same; linear in between", derived="0.85 full_voltage")
    resistance: float = key(Number("Ω", 0, 100), "Internal", 0.02)
    idle_power: float = key(Number("W", 0, 1e6), "Taken by all but the drive", 0.0)


@dataclass(frozen=True)
class Servo:
    lag: float = key(Number("s", 0, 10), "Time constant", 0.05)
    max_rate: float = key(Number("rad/s", 0.01, 100), "Of the steering angle", 2.0)
