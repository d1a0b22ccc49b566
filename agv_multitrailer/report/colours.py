"""The colours of plots and markers, as red, green and blue from 0 to 1."""

from __future__ import annotations

import colorsys

Colour = tuple[float, float, float]

GUIDE: Colour = (0.45, 0.45, 0.45)
WHEEL: Colour = (0.1, 0.1, 0.1)
PACKAGE: Colour = (0.72, 0.6, 0.44)
LOAD: Colour = (0.4, 0.2, 0.6)
PREDICTED_ENVELOPE: Colour = (0.1, 0.15, 0.45)  # beside alarms, so not warm
STOP: Colour = (0.0, 0.55, 0.55)
FIELD: Colour = (0.1, 0.45, 0.85)
OBSTACLE: Colour = (0.25, 0.27, 0.32)
KEEP_OUT: Colour = (0.9, 0.45, 0.45)
RELIEF: Colour = (0.5, 0.35, 0.2)
SLIPPERY: Colour = (0.2, 0.7, 1.0)
GRIPPY: Colour = (0.55, 0.45, 0.3)
ALARMS: dict[str, Colour] = {
    "capsize": (1.0, 0.05, 0.05),
    "jackknife": (1.0, 0.1, 0.8),
    "collision": (0.75, 0.0, 0.25),
    "skid": (1.0, 0.5, 0.0),
    "guide_lost": (0.65, 0.3, 1.0),
    **dict.fromkeys(("hitch_limit", "coupling_failed", "missed_stop"), (0.85, 0.1, 0.6)),
    "blocked": (0.65, 0.3, 1.0),
    "battery_empty": (0.65, 0.3, 1.0),
    "side_lift": (1.0, 0.3, 0.3),
    **dict.fromkeys(("jolt", "load_shift", "wheel_lift", "wheel_spin"), (0.62, 0.68, 0.0)),
}


def of_units(count: int) -> list[Colour]:
    """From blue at the front to green at the rear; warm colours are kept for alarms."""
    shares = (index / max(1, count - 1) for index in range(count))
    return [colorsys.hsv_to_rgb(0.64 - 0.34 * share, 0.75, 0.8 - 0.1 * share) for share in shares]


def of_friction(friction: float) -> Colour:
    """From icy blue at 0 to brown at 1."""
    share = min(friction, 1.0)
    red, green, blue = (a + (b - a) * share for a, b in zip(SLIPPERY, GRIPPY, strict=True))
    return red, green, blue


def pale(colour: Colour) -> Colour:
    """For a background, on which lines and text must show."""
    red, green, blue = (0.4 + 0.6 * part for part in colour)
    return red, green, blue
