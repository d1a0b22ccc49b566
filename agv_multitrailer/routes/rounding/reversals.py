"""Remarks on the parts of a route that a train would leave out."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import accumulate

from ..route import Remark, Stretch

NEARLY_BACK = math.radians(149.5)
ON_THE_SPOT = 0.5  # m of line; the sensor takes a turn within this for a line that ends or goes on
MOST_REMARKS = 20
CURE = "Lead it round a loop, by further points or nodes, or back up with a reverse leg."


def reversals(stretches: Sequence[Stretch], closed: bool) -> tuple[Remark, ...]:
    """Where the line turns back: at one corner, or at several that are close together."""
    count, winding = len(stretches), stretches[-1].yaw + stretches[-1].turn - stretches[0].yaw
    lap = math.tau * round(winding / math.tau)
    again = [one._replace(yaw=one.yaw + lap) for one in stretches[: 50 * closed]]
    line = [*stretches, *again]
    stations = list(accumulate((one.length for one in line), initial=0.0))
    found: list[Remark] = []
    first = 0
    for index, stretch in enumerate(line):
        while stations[index] - stations[first + 1] > ON_THE_SPOT:
            first += 1
        if first >= count or len(found) == MOST_REMARKS:
            break
        earlier = line[first]
        room = max(0.0, ON_THE_SPOT - max(0.0, stations[index] - stations[first + 1]))
        ahead = stretch.yaw + stretch.turn * min(1.0, room / stretch.length)
        behind = earlier.yaw + earlier.turn * (first < index) * (earlier.length > ON_THE_SPOT)
        is_kink = index > first and _kink(line[index - 1], stretch) >= NEARLY_BACK
        if is_kink or abs(ahead - behind) >= NEARLY_BACK:
            text = "The route turns back on itself here, which a train cannot follow."
            found.append(Remark(True, "skipped", text, CURE, stretch.x, stretch.y))
            first = index + (not is_kink)
    return tuple(dict.fromkeys(found))


def _kink(before: Stretch, after: Stretch) -> float:
    return abs(after.yaw - before.yaw - before.turn)


def cut_off(vertex: complex, turn: float, gap: float) -> Remark:
    text = (
        f"The route turns by {math.degrees(abs(turn)):.0f}° here, so the corner's arc leaves out "
        f"the last {gap:.1f} m of the way to this point."
    )
    if abs(turn) < NEARLY_BACK:
        cure = "If the train must come nearer, lead it round a loop or lower `corner_radius`."
        return Remark(False, "corner_cut", text, cure, vertex.real, vertex.imag)
    return Remark(True, "skipped", text, CURE, vertex.real, vertex.imag)
