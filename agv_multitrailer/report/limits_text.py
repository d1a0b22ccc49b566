"""A train's limits as a table for the terminal."""

from __future__ import annotations

import math
from collections.abc import Mapping
from itertools import groupby
from typing import Any

from .text import aligned

TITLES = {"skid": "skids", "capsize": "tips", "load_shift": "sheds a package"}

Entry = Mapping[str, Any]


def limits_text(limits: Entry) -> str:
    rows = [["radius", *TITLES.values(), "first"]]
    for radius, group in groupby(limits["curves"], key=lambda entry: entry["radius"]):
        entries = list(group)
        rows.append([f"{radius:g} m", *map(_cell, entries), _first(entries, limits["snaking"])])
    floor = limits["floor"]
    return "\n".join(
        [
            "Pivot's speed in m/s on a steady curve, the unit concerned, and [the paper's formula]",
            "",
            *aligned(rows),
            "",
            f"snaking, on a straight: {_snaking(limits['snaking'])}",
            f"tightest curve: {_tightest(limits['tightest_curve'])}",
            f"most trailers it can start: {_most(limits['most_trailers'])}",
            "",
            f"Floor, the scenario's worst: friction {floor['friction']:.3g} along and "
            f"{floor['lateral_friction']:.3g} across, rolling {floor['rolling_resistance']:.3g}.",
            f"Packages count as unsecured, by default on friction {limits['deck_friction']:g}.",
            "These are limits with no margin. Entering a curve or braking in it lowers them.",
        ]
    )


def _speed(entry: Entry) -> str:
    return f"{math.floor(100 * max(entry['speed'], 0)) / 100:.2f}"  # never rounded up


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


def _first(entries: list[Entry], snaking: Entry) -> str:
    sway = [] if snaking["speed"] is None else [{**snaking, "event": "snaking"}]
    first = min([*entries, *sway], key=lambda entry: entry["speed"])
    if first["event"] == "undrivable":
        return "it cannot drive this curve at all"
    return f"{_speed(first)} {first['event']}" if first["event"] else f"none up to {_speed(first)}"


def _tightest(tightest: Entry) -> str:
    if tightest["radius"] is None:
        return "none; the train cannot keep moving on any curve"
    radius = f"radius {math.ceil(100 * tightest['radius']) / 100:.2f} m at a crawl"
    if tightest["radius"] > 1.02 * tightest["geometric"]:
        return (
            f"{radius}, for grip or force; its geometry would allow {tightest['geometric']:.2f} m"
        )
    unit = tightest["unit"]
    fate = "the steering stop is met" if unit == "tractor" else f"{unit} jackknifes"
    return f"{radius}; below it {fate}"


def _most(most: Entry) -> str:
    if most["count"] is None:
        return f"none; the tractor alone fails, limited by {most['limited_by']}"
    if most["limited_by"] is None:
        return f"{most['count']} or more"
    return f"{most['count']} (repeating its last one), limited by {most['limited_by']}"
