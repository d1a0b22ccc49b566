"""What is true of one unit now."""

from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class UnitState:
    """One unit now, without noise. The fields are those of its columns in the trace."""

    x: float
    y: float
    yaw: float
    speed: float
    lateral_speed: float
    yaw_rate: float
    z: float = 0.0
    roll: float = 0.0
    pitch: float = 0.0
    mass: float = math.nan
    skid_margin: float = math.nan
    capsize_margin: float = math.nan
    # With no columns: how fast it rises, rolls and pitches.
    vertical_speed: float = 0.0
    roll_rate: float = 0.0
    pitch_rate: float = 0.0
