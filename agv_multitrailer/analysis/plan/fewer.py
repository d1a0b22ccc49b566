"""The most trailers for which there is a line."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from ...scenario.tour.stretches import couples
from ...scenario.train import each_trailer
from .planner import plan_route
from .request import Request


def most_trailers(request: Request, scratch: Path, say: Callable[[str], None]) -> int | None:
    """By bisection, of the train cut short; -1 if not even the tractor fits. None if it couples."""
    if couples(request.scenario) or any(
        stop.get("drop") or stop.get("pick_up") for stop in request.data.get("stops", [])
    ):
        return None
    fits, fails = -1, len(each_trailer(request.scenario))
    while fails - fits > 1:
        count = (fits + fails + 1) // 2
        say(f"trying {count} trailer{'s' * (count != 1)}")
        if plan_route(request.with_trailers(count), None, scratch, explains=False).obstruction:
            fails = count
        else:
            fits = count
    return fits
