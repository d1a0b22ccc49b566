"""Numbers as text, rounded to the safe side."""

from __future__ import annotations

import math

NOISE = 1e-6  # of the last digit: 0.29 must not become 0.28 for being 0.28999…


def at_most(value: float, decimals: int = 2) -> str:
    """For what is allowed or is there: a speed limit, a clearance, a margin."""
    return f"{math.floor(value * 10**decimals + NOISE) / 10**decimals:.{decimals}f}"


def at_least(value: float, decimals: int = 2) -> str:
    """For what is needed: a width, a stopping distance, a time."""
    return f"{math.ceil(value * 10**decimals - NOISE) / 10**decimals:.{decimals}f}"
