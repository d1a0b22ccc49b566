"""Adds to a check's report where two trains cannot pass."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...analysis.check.passing import Pinch
from ...analysis.envelope import xy
from ...analysis.rounding import at_least
from ..page.contents import Contents, Figure, FloorShape

NO_PASSING = (0.62, 0.2, 0.75)


def passing_summary(pinches: list[Pinch]) -> list[dict[str, Any]]:
    return [{name: getattr(one, name) for name in Pinch._fields[:5]} for one in pinches]


def with_passing(contents: Contents, pinches: list[Pinch]) -> Contents:
    count, missing = len(pinches), [one.missing for one in pinches if one.missing]
    places = f"{count} place{'s' * (count != 1)}"
    note = f"up to {at_least(max(missing))} m of width is missing" if missing else ""
    shapes = [
        FloorShape(xy(one.outline), NO_PASSING, "no passing") for one in pinches if len(one.outline)
    ]
    first, *others = contents.scenes
    return replace(
        contents,
        reason=contents.reason + f" Two trains cannot pass each other at {places}." * (count > 0),
        figures=[*contents.figures, Figure("No passing at", places, note)],
        scenes=[replace(first, floor=[*first.floor, *shapes]), *others],
    )
