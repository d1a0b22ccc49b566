"""A tour's stops and cycle, for the reports and the terminal."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from ..analysis.rounding import at_least, at_most
from .page.contents import Figure, Table
from .text import visit_name

MOST_ROWS = 100
NEAR = 1.5  # m from its start, within which a tour has come back


def stops_table(summary: Mapping[str, Any]) -> list[Table]:
    """None, or one."""
    rows = [
        [
            visit_name(visit),
            f"({visit['x']:.2f}, {visit['y']:.2f})",
            f"{visit['arrived']:.1f}",
            "" if visit["left"] is None else f"{visit['left']:.1f}",
            *(f"{round(1000 * visit[name]) + 0}" for name in ("overshoot", "offset")),
            "" if (angle := visit["heading_error"]) is None else f"{math.degrees(angle):.2f}",
        ]
        for visit in summary.get("stops", [])[:MOST_ROWS]
    ]
    headings = [
        "Halt",
        "Place",
        "Arrives [s]",
        "Leaves [s]",
        "Too far [mm]",
        "Beside [mm]",
        "Angle error [°]",
    ]
    return [Table("Stops", headings, rows)] if rows else []


def cycle_figures(summary: Mapping[str, Any]) -> list[Figure]:
    if not (tour := summary.get("tour")):
        return []
    parts = ", ".join(
        f"{tour[n]:.1f} s {n}" for n in ("forward", "reversing", "standing") if tour[n]
    )
    rest = f"a rest of {at_least(tour['rest'], 0)} s" if tour["rest"] else "no pause"
    shift = f"in {summary['scenario']['shift']:g} h, with {rest} between tours"
    shift += f"; the {tour['gap']:.0f} m back to the start are not counted" * (tour["gap"] > NEAR)
    figures = [
        Figure("Cycle time", f"{at_least(tour['cycle_time'], 1)} s", parts),
        Figure("Tours per shift", str(tour["tours_per_shift"]), shift),
    ]
    if charge := tour["charge"]:
        note = (
            f"at least {at_most(100 * charge['least'], 0)}%; a tour uses {charge['used_wh']:.3g} Wh"
        )
        note += f" and is offered {charge['offered_wh']:.3g} Wh" * bool(charge["offered_wh"])
        figures.append(
            Figure("Charge after a shift", f"{at_most(100 * charge['final'], 0)}%", note)
        )
    return figures
