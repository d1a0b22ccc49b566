"""Turns a run's events into findings."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ..physics.events import WARNINGS, Event
from ..simulation.log import Log
from ..vehicle.links import Link
from .findings import FAILURE, WARNING, Finding

SAME_TROUBLE = 5.0  # s; events of one kind that follow each other sooner are one finding
SLOWER = "Drive slower here (`speed: {type: safe}` does)"

# What happens to the unit, and the cure.
MEANINGS = {
    "capsize": ("tips over", f"{SLOWER}, lower its load, or widen the curve."),
    "jackknife": ("jackknifes", "Widen the curve, shorten the train, or use quad_steer trailers."),
    "collision": (
        "touches another unit",
        "Widen the curve, lengthen the drawbar, or keep loads within the deck.",
    ),
    "skid": ("skids", f"{SLOWER}, widen the curve, or improve the floor's grip."),
    "guide_lost": ("loses the guide line", f"{SLOWER}, or widen the curve."),
    "blocked": (
        "is stopped by an edge that its wheel cannot climb",
        "Level the floor, or fit larger wheels.",
    ),
    "battery_empty": ("empties its battery", "Charge it first, or fit a larger one."),
    "jolt": (
        "is jolted harder than the model can follow",
        f"{SLOWER}; until then its margins here are too kind.",
    ),
    "side_lift": (
        "lifts all the wheels of one side or end",
        f"{SLOWER}, lower its load, or widen the curve.",
    ),
    "load_shift": ("sheds a load", f"{SLOWER}, or secure the load."),
    "wheel_lift": ("lifts a wheel", f"{SLOWER}, or lower and centre its load."),
    "wheel_spin": ("spins a drive wheel", "Put more weight on the drive wheels, or pull less."),
}


def place_of(links: list[Link], log: Log, unit: str, time: float) -> tuple[float, float]:
    body = [link.name for link in links].index(unit)
    x, y = (float(np.interp(time, log["t"], log[axis][:, body])) for axis in "xy")
    return x, y


def event_findings(links: list[Link], log: Log, events: Iterable[Event]) -> list[Finding]:
    """Collisions with obstacles are left to the clearances, which know more of them."""
    findings, latest = [], dict[str, float]()
    for event in events:
        if event.kind == "collision" and _touches_obstacle(links, log, event):
            continue
        is_repeat = event.t - latest.get(event.kind, -np.inf) < SAME_TROUBLE
        latest[event.kind] = event.t
        if is_repeat:
            continue
        what, cure = MEANINGS[event.kind]
        if event.t == 0 and event.kind == "guide_lost":
            what, cure = "does not start on the guide line", "Move `start`, or leave it out."
        severity = WARNING if event.kind in WARNINGS else FAILURE
        place = place_of(links, log, event.unit, event.t)
        findings.append(
            Finding(
                severity, event.kind, f"{event.unit} {what}.", cure, event.unit, event.t, *place
            )
        )
    return findings


def _touches_obstacle(links: list[Link], log: Log, event: Event) -> bool:
    entry = min(int(np.searchsorted(log["t"], event.t - 1e-9)), len(log) - 1)
    return bool(log["clearance"][entry, [link.unit == event.unit for link in links]].min() <= 0)
