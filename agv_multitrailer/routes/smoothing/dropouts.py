"""Remarks on the gaps in a log, where the line is a guess."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator

import numpy as np

from ..route import Remark
from .curves import Places, stations_of

SHORTEST_DROPOUT = 2.0  # m, and 2.5 usual steps
LONGEST_DROPOUT = 4.0  # m that a curve bridges; a longer gap is a straight leg
HEADING_BASE = 1.0  # m
WIDEST_BRIDGED, WIDEST_STRAIGHT = 1.0, 0.3  # m by which the way may have left the gap's chord
CURE = "Log this part again, or add points along the way that was driven."


def dropouts(places: Places) -> Iterator[Remark]:
    """`places` have no standstills. Long legs before or after the log are waypoints."""
    steps, stations = abs(np.diff(places)), stations_of(places)
    is_long = steps > max(SHORTEST_DROPOUT, 2.5 * float(np.median(steps)))
    logged = np.flatnonzero(~is_long)
    for gap in (logged[0] + np.flatnonzero(is_long[logged[0] : logged[-1]])).tolist():
        start, end = places[gap : gap + 2].tolist()
        around = stations[gap : gap + 2] + np.array([-HEADING_BASE, HEADING_BASE])
        before, after = np.interp(around, stations, places).tolist()
        width = _triangle_height(end - start, start - before, after - end)
        fails = width > (WIDEST_STRAIGHT if steps[gap] > LONGEST_DROPOUT else WIDEST_BRIDGED)
        text = f"The log has no points for {steps[gap]:.1f} m here"
        text += ", in a bend, so the way is not known." if fails else "; the line bridges the gap."
        middle = (start + end) / 2
        kind = "skipped" if fails else "dropout"
        yield Remark(bool(fails), kind, text, CURE, middle.real, middle.imag)


def _triangle_height(chord: complex, *headings: complex) -> float:
    """Of the triangle of a chord and the tangents at its ends, which holds any simple bend."""
    angles = (min(max(abs(cmath.phase(one / chord)), 1e-9), math.pi / 2.01) for one in headings)
    return abs(chord) / sum(1 / math.tan(angle) for angle in angles)
