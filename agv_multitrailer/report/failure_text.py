"""What ends a search of `limits` or of the proving ground, in words."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

WHAT_IT_DOES = {
    "capsize": "tips over",
    "jackknife": "jackknifes",
    "collision": "collides",
    "skid": "skids",
    "guide_lost": "loses the guide line",
    "hitch_limit": "comes near its largest hitch angle",
    "blocked": "is stopped by an edge in the floor",
    "battery_empty": "has an empty battery",
    "side_lift": "lifts one side",
    "load_shift": "has a load that slides or falls",
    "jolt": "gets a jolt",
    "snaking": "snakes",
    "fold": "turns too far at its hitch",
    "swing": "swings out of its lane",
    "lacks the pull": "cannot pull hard enough",
    "runs away": "gets too fast and cannot slow down",
}


def failure_text(result: Mapping[str, Any]) -> str:
    """Of the keys that `failure_data` gives. A failure of several words is a phrase already."""
    kind, unit = result["failure"], result["failed_unit"] or "the train"
    what = WHAT_IT_DOES.get(kind, kind if " " in kind else f"fails ({kind})")
    return f"{unit} {what}{' in an emergency stop' * result['in_stop']}"
