"""A train's limits as a table for the terminal."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import groupby
from typing import Any

from ..analysis.rounding import at_least, at_most
from .failure_text import failure_text
from .text import aligned

TITLES = {"skid": "skids", "capsize": "tips", "load_shift": "loses a package"}
CAUSES = {
    "stop": "emergency stop",
    "drive": "normal driving",
    "snaking": "snaking",
    "skid": "skid on a steady curve",
    "capsize": "tipping on a steady curve",
    "load_shift": "losing a package on a steady curve",
    "undrivable": "it cannot drive this curve at all",
    "search": "the end of the search",
}
NO_LIMIT = "no limit found"

Entry = Mapping[str, Any]


def limits_text(limits: Entry) -> str:
    usable = [
        [
            "radius",
            "USABLE",
            "limited by",
            "stops, 90° corner",
            "stops, worst bend",
            "what fails above that",
        ]
    ]
    for entry, stop in zip(limits["usable"], limits["stops"], strict=True):
        radius = "straight" if entry["radius"] is None else f"{entry['radius']:g} m"
        usable.append([radius, usable_text(entry), _cause(entry), *_stop_cells(stop)])
    steady = [["radius", *TITLES.values()]]
    for radius, group in groupby(limits["curves"], key=lambda entry: entry["radius"]):
        steady.append([f"{radius:g} m", *map(_cell, group)])
    floor, has_relief = limits["floor"], bool(limits["scenario"]["floor"].get("relief"))
    return "\n".join(
        [
            "The most to put in `speed:`, in m/s. USABLE is the lowest of all the limits here.",
            "Under `stops` is the highest speed at which it can drive a corner and stop in it.",
            "",
            *aligned(usable),
            "",
            *straight_lines(limits),
            "",
            "Do not drive at the speeds below: they leave out entering the curve, and stopping.",
            "Pivot's speed in m/s on a steady curve, the unit concerned, and [the paper's formula]",
            "",
            *aligned(steady),
            "",
            f"snaking, on a straight: {_snaking(limits['snaking'])}",
            f"tightest curve: {_tightest(limits['tightest_curve'])}",
            f"most trailers it can start: {_most(limits['most_trailers'])}",
            "",
            f"Loads tried: {'; '.join(limits['set_ups'])}.",
            f"Floor, the scenario's worst: friction {floor['friction']:.3g} along and "
            f"{floor['lateral_friction']:.3g} across, rolling {floor['rolling_resistance']:.3g}.",
            *["Its ramps and bumps are left out, and may need less speed."] * has_relief,
            "On steady curves, packages count as unsecured, by default on friction "
            f"{limits['deck_friction']:g}.",
            "In all other trials, a package with no `deck_friction` is taken to be secured.",
            "These are limits, not recommended speeds: they include no safety margin.",
            "Each is for one corner alone. Judge a route with `check`.",
        ]
    )


def straight_lines(limits: Entry) -> list[str]:
    """On a straight the limit can be far above any speed for a plant."""
    usable, distance = limits["usable"][0], limits["stops"][0].get("stopping_distance")
    lines = [f"On a straight, the limit is {_speed(usable)} m/s."]
    if usable["limited_by"] == "search":
        tried = f"nothing failed up to {usable['speed']:g} m/s, where the search ends"
        lines = [f"On a straight, {tried}. This is not a recommended speed."]
    if distance:
        lines.append(f"An emergency stop from that speed takes up to {at_least(distance, 1)} m.")
    return lines


def usable_text(usable: Entry) -> str:
    return NO_LIMIT if usable["limited_by"] == "search" else _speed(usable)


def _speed(entry: Entry) -> str:
    return at_most(max(entry["speed"], 0))


def _cause(usable: Entry) -> str:
    cause = CAUSES[usable["limited_by"]]
    return cause if usable["speed"] else f"no speed is usable: {cause}"


def _stop_cells(stop: Entry) -> list[str]:
    square = "" if stop["right_angle"] is None else at_most(stop["right_angle"])
    if stop["failure"] is None:
        passed = f"no failure up to {_speed(stop)}"
        return [square and passed, passed, ""]
    if stop["failure"] == "undrivable":
        return ["-", "-", ""]
    details = ", ".join(filter(None, (stop["turn"], stop["failed_load"])))
    return [square, _speed(stop), f"{failure_text(stop)} ({details})"]


def _cell(entry: Entry) -> str:
    if entry["event"] == entry["kind"]:
        found = f"{_speed(entry)} {entry['unit']}"
    elif entry["event"] == "undrivable":
        found = "-"
    elif entry["event"]:
        found = f"after {entry['event']}"
    else:
        found = f"above {_speed(entry)}"
    return f"{found} [{entry['formula']:.2f}]"


def _snaking(snaking: Entry) -> str:
    if snaking["speed"] is None:
        return f"none up to {snaking['searched_to']:g} m/s"
    return f"from {_speed(snaking)} m/s; {snaking['unit']} swings most widely"


def _tightest(tightest: Entry) -> str:
    if tightest["radius"] is None:
        return "none; the train cannot keep moving on any curve"
    radius = f"radius {at_least(tightest['radius'])} m at very low speed"
    if tightest["radius"] > 1.02 * tightest["geometric"]:
        geometric = at_least(tightest["geometric"])
        return f"{radius}, limited by grip or force; its geometry would allow {geometric} m"
    unit = tightest["unit"]
    fate = "the steering is at its limit" if unit == "tractor" else f"{unit} jackknifes"
    return f"{radius}; below it {fate}"


def _most(most: Entry) -> str:
    if most["count"] is None:
        return f"none; the tractor alone fails, limited by {most['limited_by']}"
    if most["limited_by"] is None:
        return f"{most['count']} or more"
    return f"{most['count']} (repeating its last one), limited by {most['limited_by']}"
