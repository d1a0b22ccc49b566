"""The geometry of parked trailers: as obstacles, and against the train's last pin."""

from __future__ import annotations

import cmath
import math
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...vehicle.links import BAR_WIDTH, Link
from ..readout.unit_state import UnitState
from ..rows import Array
from .stage import Consist, bodies_of

EYE_ROOM = 0.1  # m of a drawbar that is left for the pin


class Coupling(NamedTuple):
    trailers: tuple[int, ...]  # their numbers
    moves: dict[int, tuple[float, float, float]]  # of each body's x, y and yaw


def parked_boxes(fleet: list[Link], parked: list[int], poses: Array) -> Array:
    """Rows of x, y, half length, half width and yaw, from those of each body's x, y and yaw."""
    room = EYE_ROOM + max(
        0.0, *(link.outline.rear - link.hitch_offset for link in fleet[1:] if not link.is_drawbar)
    )
    rows = []
    for body in parked:
        link, (x, y, yaw) = fleet[body], poses[body]
        shapes = [shape[:4] for shape in link.footprint() if shape.kind != "bar"]
        if (bar := link.length - room - link.outline.front) > 0:
            shapes.append((link.outline.front + bar / 2, 0.0, bar, BAR_WIDTH))
        for ahead, left, length, width in shapes:
            middle = complex(x, y) + complex(ahead, left) * cmath.rect(1, yaw)
            rows.append((middle.real, middle.imag, length / 2, width / 2, yaw))
    return np.reshape(rows, (-1, 5))


def plan_coupling(
    consist: Consist, units: list[UnitState], count: int, tolerance: float
) -> Coupling:
    """Each trailer's eye is drawn onto the pin ahead, and its axles follow."""
    fleet, last = consist.fleet, consist.bodies[-1]
    yaw, waiting = units[last].yaw, {fleet[body].unit for body in consist.parked}
    pin = _point(units[last], -fleet[last].hitch_offset)
    coupling, ahead = Coupling((), {}), fleet[last].unit
    for _ in range(count):
        if not waiting:
            raise InputError("no trailer is parked")
        fronts = (bodies_of(fleet, name)[0] for name in sorted(waiting))
        eyes = {body: _point(units[body], fleet[body].length) for body in fronts}
        front = min(eyes, key=lambda body: abs(eyes[body] - pin))
        name, miss = fleet[front].unit, (eyes[front] - pin) * cmath.rect(1, -yaw)
        if abs(miss) > tolerance:
            raise InputError(
                f"the eye of {name} is {abs(miss):.3f} m from the pin of {ahead} "
                f"({abs(miss.real):.3f} m {'ahead' if miss.real > 0 else 'behind'}, "
                f"{abs(miss.imag):.3f} m to the {'left' if miss.imag > 0 else 'right'}); "
                f"the tolerance is {tolerance:g} m"
            )
        if (angle := abs(math.remainder(yaw - units[front].yaw, math.tau))) > fleet[
            front
        ].jackknife_angle:
            raise InputError(f"{name} stands at {math.degrees(angle):.0f}° to {ahead}")
        for body in bodies_of(fleet, name):
            link, old = fleet[body], _point(units[body], 0.0)
            turn = math.remainder(cmath.phase(pin - old) - units[body].yaw, math.tau)
            yaw = units[body].yaw + turn
            shift = pin - cmath.rect(link.length, yaw) - old
            coupling.moves[body] = shift.real, shift.imag, turn
            pin -= cmath.rect(link.length + link.hitch_offset, yaw)
        waiting.remove(ahead := name)
        coupling = coupling._replace(trailers=(*coupling.trailers, int(name.rpartition("_")[2])))
    return coupling


def _point(unit: UnitState, ahead: float) -> complex:
    return complex(unit.x, unit.y) + cmath.rect(1, unit.yaw) * ahead
