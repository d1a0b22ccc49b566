"""What each kind of event means, and the cures that fit the case."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..scenario.guide_line import build_guide_line
from ..scenario.schema.root import Scenario
from ..scenario.schema.schedule import Safe
from ..simulation.log import Log

SLOWER, WIDER, QUAD_STEER = "drive slower here", "widen the curve", "use quad_steer trailers"
STRAIGHT = 0.02  # rad per m


class Meaning(NamedTuple):
    what: str  # happens to the unit
    cures: tuple[str, ...]


MEANINGS = {
    "capsize": Meaning("tips over", (SLOWER, "lower its load", WIDER)),
    "jackknife": Meaning("jackknifes", (WIDER, SLOWER, "shorten the train", QUAD_STEER)),
    "collision": Meaning(
        "touches another unit", (WIDER, "lengthen the drawbar", "keep loads within the deck")
    ),
    "skid": Meaning("skids", (SLOWER, WIDER, "improve the floor's grip")),
    "guide_lost": Meaning("loses the guide line", (SLOWER, WIDER, "fit a wider guide sensor")),
    "hitch_limit": Meaning(
        "nears its hitch limit in reverse, so the train stops",
        (
            SLOWER,
            WIDER,
            "begin with the train straighter and nearer to the line",
            "back fewer trailers",
        ),
    ),
    "coupling_failed": Meaning(
        "cannot couple",
        ("end the leg where the pin meets the eye", "give the stop a larger `tolerance`"),
    ),
    "missed_stop": Meaning(
        "misses its stop",
        (SLOWER, "give it a longer straight before the stop", "give the stop a larger `tolerance`"),
    ),
    "blocked": Meaning(
        "is stopped by an edge that its wheel cannot climb",
        ("level the floor", "fit larger wheels"),
    ),
    "battery_empty": Meaning("empties its battery", ("charge it first", "fit a larger one")),
    "jolt": Meaning(
        "is jolted harder than the model can follow, so its real margins here may be smaller",
        (SLOWER, "level the floor"),
    ),
    "side_lift": Meaning(
        "lifts all the wheels of one side or end", (SLOWER, "lower its load", WIDER)
    ),
    "load_shift": Meaning("sheds a load", (SLOWER, "secure the load")),
    "wheel_lift": Meaning("lifts a wheel", (SLOWER, "lower and centre its load")),
    "wheel_spin": Meaning(
        "spins a drive wheel", ("put more weight on the drive wheels", "pull less")
    ),
}


def cure_for(kind: str, scenario: Scenario, log: Log, entry: int) -> str:
    """Without the cures that have nothing to change at this entry of the log."""
    if log["speed_reference"][entry] < 0 and kind in ("jackknife", "collision", "guide_lost"):
        kind = "hitch_limit"
    is_straight = not any(piece.curvature for piece in build_guide_line(scenario).pieces)
    in_curve = is_in_curve(log, entry) and not is_straight  # a sliding train turns too
    fits = {
        SLOWER: abs(log["speed"][entry, 0]) > 1.05 * scenario.safety.crawl_speed,
        WIDER: in_curve,
        QUAD_STEER: in_curve and has_other_than_quad_steer(scenario),
    }
    cures = [cure for cure in MEANINGS[kind].cures if fits.get(cure, True)]
    return one_of([slower(scenario) if cure == SLOWER else cure for cure in cures])


def slower(scenario: Scenario) -> str:
    return SLOWER + " (`speed: {type: safe}` does)" * (not isinstance(scenario.speed, Safe))


def has_other_than_quad_steer(scenario: Scenario) -> bool:
    return any(trailer.steering != "quad_steer" for trailer in scenario.trailers if trailer.count)


def is_in_curve(log: Log, entry: int) -> bool:
    """Whether the tractor has turned within about the train's length."""
    places = log["x"][: entry + 1] + 1j * log["y"][: entry + 1]
    length = float(abs(np.diff(places[-1])).sum()) + 1.0
    way = np.cumsum(abs(np.diff(places[::-1, 0], prepend=places[-1, 0])))
    recent = log["yaw"][entry::-1, 1][way <= length]
    return bool(np.ptp(recent) > STRAIGHT * length)


def one_of(cures: list[str]) -> str:
    """As a sentence."""
    text = cures[0] if len(cures) == 1 else f"{', '.join(cures[:-1])}, or {cures[-1]}"
    return f"{text[0].upper()}{text[1:]}."
