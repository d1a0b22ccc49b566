"""What `check` finds beyond a run's events and clearances."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ...physics.events import Event
from ...scenario import turning
from ...scenario.files import route_of
from ...scenario.schema.path import RoutePath
from ...scenario.schema.root import Scenario
from ...simulation.log import Log
from ...simulation.view import COMPLETED, RunView
from ...vehicle.links import Link
from ...world.occupancy import UNKNOWN, values_at
from ...world.site import read_site
from ..envelope import corners_of, on_floor
from ..event_findings import MEANINGS, place_of
from ..findings import FAILURE, WARNING, Finding
from ..safety.emergency_stops import Stop
from ..safety.snaking import snaking_below

STOP_TROUBLES = {
    "capsize": FAILURE,
    "jackknife": FAILURE,
    "collision": FAILURE,
    "side_lift": FAILURE,
    "skid": WARNING,
    "load_shift": WARNING,
}


def corner_findings(scenario: Scenario) -> Iterator[Finding]:
    if not isinstance(scenario.path, RoutePath):
        return
    wanted, needed = scenario.path.corner_radius, turning.tightest_line(scenario)
    for x, y, radius in route_of(scenario.path).tight_corners:
        text = f"A corner radius of {wanted:g} m does not fit here; the line has {radius:.2f} m."
        if radius < needed:
            text += f" To circle, this train needs {needed:.2f} m."
        cure = "Move the route's points apart, or lower `path.corner_radius`."
        if radius == 0:
            text = "The route turns back on itself here, which a train cannot follow."
            cure = "Lead it round a loop, by further points or nodes."
        yield Finding(WARNING, "corner_radius", text, cure, x=x, y=y)


def margin_findings(scenario: Scenario, links: list[Link], log: Log) -> Iterator[Finding]:
    """A margin of 0 has its event."""
    for kind in ("skid", "capsize"):
        margins = log[f"{kind}_margin"]
        entry, body = np.unravel_index(margins.argmin(), margins.shape)
        if 0 < margins[entry, body] < 0.95 * scenario.safety.margin:
            text = (
                f"The {kind} margin of {links[body].unit} falls to {margins[entry, body]:.2f}; "
                f"{scenario.safety.margin:g} is wanted."
            )
            yield _at(log, entry, body, links, WARNING, f"{kind}_margin", text, MEANINGS[kind][1])


def steering_findings(links: list[Link], log: Log) -> Iterator[Finding]:
    """The kinematic model has no steering stop, so it may go past it."""
    angles, stop = abs(log["yaw"][:, 0] - log["yaw"][:, 1]), links[1].joint_stop
    if angles.max() > stop + 0.01:
        text = f"The line asks for {angles.max():.2f} rad of steering; the stop is at {stop:g} rad."
        yield _at(log, angles.argmax(), 0, links, FAILURE, "steering", text, "Widen the curve.")


def map_findings(scenario: Scenario, links: list[Link], log: Log) -> Iterator[Finding]:
    if (grid := read_site(scenario).map) is None:
        return
    corners = np.stack(
        [on_floor(log, i, corners_of(link.footprint()[0])) for i, link in enumerate(links)], 1
    )
    is_unknown = (values_at(grid, corners.real, corners.imag) == UNKNOWN).any(axis=2)
    if is_unknown.any():
        entry, body = np.argwhere(is_unknown)[0]
        text = f"{links[body].unit} is on floor that the map does not know, which counts as free."
        cure = "Map that area, or check the map's origin and resolution."
        yield _at(log, entry, body, links, WARNING, "unmapped", text, cure)


def unfinished(links: list[Link], log: Log) -> Finding:
    run = abs(log["station"][-1] - log["station"][0])
    text = f"The train does not reach the end: after {log['t'][-1]:.0f} s it has come {run:.1f} m."
    cure = "Give it a speed, more drive force or grip, or less load."
    return _at(log, -1, 0, links, FAILURE, "unfinished", text, cure)


def stop_findings(stops: list[Stop], events: Sequence[Event]) -> Iterator[Finding]:
    """The first place for each kind of trouble that the drive does not have anyway."""
    if stop := next((stop for stop in stops if stop.distance == np.inf), None):
        text = f"The brakes cannot stop the loaded train from {abs(stop.speed):.2f} m/s."
        cure = "Fit stronger brakes, or lighten the train."
        yield Finding(FAILURE, "emergency_stop", text, cure, "drive_unit", stop.t, stop.x, stop.y)
    for kind, severity in STOP_TROUBLES.items():
        stop = next((stop for stop in stops if kind in stop.troubles), None)
        if stop and not any(event.kind == kind for event in events):
            unit = stop.troubles[kind]
            what = "hits something" if kind == "collision" else MEANINGS[kind][0]
            text = f"In an emergency stop from {abs(stop.speed):.2f} m/s here, {unit} {what}."
            cure = "Drive slower here, or soften `drive_unit.brake_force` so that no wheel locks."
            yield Finding(severity, f"emergency_{kind}", text, cure, unit, stop.t, stop.x, stop.y)


def snaking_findings(scenario: Scenario, links: list[Link], log: Log) -> Iterator[Finding]:
    """A drive that is exactly straight would not show it."""
    speeds = log["speed"][:, 0]
    if snaking := snaking_below(scenario, float(speeds.max())):
        onset, body = (
            math.floor(100 * snaking.speed) / 100,
            [k.name for k in links].index(snaking.unit),
        )
        text = (
            f"The train snakes from {onset:.2f} m/s, {snaking.unit} most widely: any sway grows. "
            f"It reaches {speeds.max():.2f} m/s."
        )
        cure = "Drive slower, tow fewer trailers, or shorten their `hitch_offset`."
        yield _at(
            log, (speeds > snaking.speed).argmax(), body, links, FAILURE, "snaking", text, cure
        )


def loaded_findings(loaded: RunView, drive: RunView) -> Iterator[Finding]:
    """What ends the drive at the heaviest load, if the scenario's own drive is spared it."""
    if loaded.outcome in (COMPLETED, drive.outcome):
        return
    event = [event for event in loaded.events if event.kind == loaded.outcome][-1]
    what, cure = MEANINGS[event.kind]
    text = f"At its heaviest, {event.unit} {what} here; no such emergency stop is tried farther on."
    place = place_of(loaded.links, loaded.log.whole(), event.unit, event.t)
    yield Finding(WARNING, f"loaded_{event.kind}", text, cure, event.unit, event.t, *place)


def _at(
    log: Log, entry: int | np.intp, body: int | np.intp, links: list[Link], *words: str
) -> Finding:
    severity, kind, text, cure = words
    time, x, y = map(float, (log["t"][entry], log["x"][entry, body], log["y"][entry, body]))
    return Finding(severity, kind, text, cure, links[body].unit, time, x, y)
