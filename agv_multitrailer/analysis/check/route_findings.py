"""What `check` finds beyond a run's events and clearances."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...scenario import turning
from ...scenario.checks.warnings import doubts_about, unremarked_corners
from ...scenario.files import route_of
from ...scenario.schema.path import RoutePath
from ...scenario.schema.root import Scenario
from ...scenario.tour.makeup import first_makeup
from ...simulation.log import Log
from ...world.occupancy import Grid, is_unmapped
from ...world.site import read_site
from ..cures import cure_for
from ..findings import FAILURE, WARNING, Finding
from ..rounding import at_least, at_most
from ..safety.drive_faults import MORE_PULL, NEARLY, drive_faults
from ..safety.drives import Drive
from ..safety.faults import EVERYWHERE, Entries, Fault, fault_at, runs_of

MOST_SAMPLES = 80  # along one side of a body
CREEPING, CREEPING_TIME = 0.4, 5.0  # of the speed that it had and is asked for; s


def remark_findings(scenario: Scenario) -> Iterator[Finding]:
    """What the scenario and its files say, and the drives do not show."""
    remarks = [*route_of(scenario.path).remarks] if isinstance(scenario.path, RoutePath) else []
    remarks += [remark for grid in read_site(scenario) for remark in getattr(grid, "remarks", ())]
    for fails, kind, text, cure, x, y in dict.fromkeys(remarks):
        yield Finding(FAILURE if fails else WARNING, kind, text, cure, x=x, y=y)
    start = scenario.start
    for doubt in doubts_about(scenario):
        cure = "Correct the scenario, or make sure that it is meant."
        yield Finding(WARNING, "scenario", f"In the scenario, {doubt}.", cure, x=start.x, y=start.y)


def corner_findings(scenario: Scenario) -> Iterator[Finding]:
    if not isinstance(scenario.path, RoutePath):
        return
    wanted, needed = scenario.path.corner_radius, turning.tightest_line(scenario)
    for x, y, radius in unremarked_corners(route_of(scenario.path)):
        text = f"A corner radius of {wanted:g} m does not fit here; the line has {radius:.2f} m."
        if radius < needed:
            text += f" To circle, this train needs {needed:.2f} m."
        cure = "Move the route's points apart, or lower `path.corner_radius`."
        if radius == 0:
            text = "The route turns back on itself here, which a train cannot follow."
            cure = "Lead it round a loop, by further points or nodes."
        yield Finding(WARNING, "corner_radius", text, cure, x=x, y=y)


def margin_faults(drive: Drive) -> Iterator[Fault]:
    """Unless a graver finding of this drive tells of it."""
    scenario, log = drive.engine.scenario, drive.log
    for kind, graver in (("skid", {"skid"}), ("capsize", {"capsize", "side_lift"})):
        margins = np.where(drive.is_settled[:, None], log[f"{kind}_margin"], 1.0)
        entry, body = map(int, np.unravel_index(margins.argmin(), margins.shape))
        least = float(margins[entry, body])
        if least <= 0 and any(f.fails and f.finding.kind in graver for f in drive_faults(drive)):
            continue
        if least < 0.95 * scenario.safety.margin:
            text = (
                f"The {kind} margin of {drive.engine.links[body].unit} falls to {at_most(least)}; "
                f"{scenario.safety.margin:g} is wanted."
            )
            words = (WARNING, f"{kind}_margin", text, cure_for(kind, scenario, log, entry))
            yield replace(fault_at(drive, [entry], body, *words, reach=EVERYWHERE), degree=-least)


def steering_faults(drive: Drive) -> Iterator[Fault]:
    """The kinematic model has no steering stop, so it may go past it."""
    angles, stop = abs(np.diff(drive.log["yaw"][:, :2])[:, 0]), drive.engine.links[1].joint_stop
    for run in runs_of(angles > stop + 0.01):
        most = angles[run].max()
        text = f"The line asks for {most:.2f} rad of steering; the stop is at {stop:g} rad."
        yield fault_at(drive, run, 0, FAILURE, "steering", text, "Widen the curve.")


def map_faults(drive: Drive) -> Iterator[Fault]:
    if (grid := read_site(drive.engine.scenario).map) is None:
        return
    firsts = [
        (int(entries[0]), body)
        for body in range(len(drive.engine.links))
        if len(entries := _unmapped_entries(drive, body, grid))
    ]
    if firsts:
        entry, body = min(firsts)
        unit = drive.engine.links[body].unit
        text = f"{unit} is on or near floor that the map does not know, which counts as free."
        cure = "Map that area, or check the map's origin and resolution."
        yield fault_at(drive, [entry], body, WARNING, "unmapped", text, cure, reach=EVERYWHERE)


def _unmapped_entries(drive: Drive, body: int, grid: Grid) -> Entries:
    """With its clearance: by its corners at every entry, and by every cell once it has moved on."""
    from ..envelope import corners_of, on_floor  # only maps need shapely

    shape, around = drive.engine.links[body].footprint()[0], drive.engine.scenario.safety.clearance
    shape = shape._replace(length=shape.length + 2 * around, width=shape.width + 2 * around)
    corners = on_floor(drive.log, body, corners_of(shape))
    is_on = np.asarray(is_unmapped(grid, corners.real, corners.imag).any(axis=1))
    moved = abs(np.diff(corners, axis=0, prepend=corners[:1])).max(axis=1).cumsum()
    entries = np.append(np.unique(moved // (shape.length / 4), return_index=True)[1], -1)
    along, across = (
        size * np.linspace(-0.5, 0.5, min(2 + int(1.5 * size / grid.resolution), MOST_SAMPLES))
        for size in (shape.length, shape.width)
    )
    lattice = (shape.x + along[:, None] + 1j * (shape.y + across)).ravel()
    for some in np.array_split(entries, 1 + len(entries) // 200):
        points = on_floor(Log(drive.log.rows[some]), body, lattice)
        is_on[some] |= is_unmapped(grid, points.real, points.imag).any(axis=1)
    return np.flatnonzero(is_on)


def slow_faults(drive: Drive) -> Iterator[Fault]:
    """So that nobody takes the verdict for one on a speed that was never reached."""
    scenario, log = drive.engine.scenario, drive.log
    if not (drive.is_complete and isinstance(scenario.speed, float)):
        return
    wanted, speeds = float(abs(log["speed_reference"]).max()), abs(log["speed"][:, 0])
    if speeds.max() < NEARLY * wanted and scenario.controller.type != "forces":
        text = f"The train reaches only {at_most(speeds.max())} of the {wanted:.2f} m/s asked for."
        cure = "If the real train is faster here, give its `controller.max_acceleration`."
        entry = [speeds.argmax()]
        yield fault_at(drive, entry, 0, WARNING, "speed_not_reached", text, cure, reach=EVERYWHERE)


def creeping_faults(drive: Drive) -> Iterator[Fault]:
    """Where it loses most of its speed for a while: a little less force or grip would stall it."""
    log, scenario = drive.log, drive.engine.scenario
    if not drive.is_complete or scenario.controller.type == "forces":
        return
    speeds, wanted = abs(log["speed"][:, 0]), abs(log["speed_reference"])
    had, could_keep = 0.0, []
    for speed, asked in zip(speeds.tolist(), wanted.tolist(), strict=True):
        could_keep.append(had := min(max(had, speed), asked))
    for low in runs_of(speeds < CREEPING * np.array(could_keep)):
        if np.ptp(log["t"][low]) > CREEPING_TIME:
            slowest = low[speeds[low].argmin()]
            text = (
                f"The train slows to {at_most(speeds[slowest])} of the {wanted[slowest]:.2f} m/s "
                "asked for, and may stall here."
            )
            yield fault_at(drive, [slowest, *low], 0, WARNING, "speed_not_reached", text, MORE_PULL)


def smoothing_faults(drives: list[Drive]) -> Iterator[Fault]:
    """Where the clearance is kept by less than a rough route's points scatter."""
    tightest = min(drives, key=lambda drive: drive.log["clearance"].min())
    scenario, gaps = tightest.engine.scenario, tightest.log["clearance"]
    if not isinstance(scenario.path, RoutePath):
        return
    scatter = route_of(scenario.path).scatter
    spares = gaps - scenario.safety.clearance
    if 0 <= spares.min() < scatter:
        entry, body = map(int, np.unravel_index(spares.argmin(), spares.shape))
        text = (
            f"{tightest.engine.links[body].unit} has only {at_most(1000 * spares.min(), 0)} mm of "
            f"clearance to spare, and the route's points lie up to {at_least(1000 * scatter, 0)} "
            "mm from the smoothed line that was judged."
        )
        cure = "Guide the real train along `guide_line` of envelope.dxf, or give more exact points."
        yield fault_at(tightest, [entry], body, WARNING, "smoothing", text, cure, reach=EVERYWHERE)


def repeat_findings(scenario: Scenario, drive: Drive) -> list[Finding]:
    """A tour that ends with other trailers than it began with is judged once only."""
    run, start = drive.engine, scenario.start
    if not drive.is_complete or run.consist.makeup.trailers == first_makeup(scenario).trailers:
        return []
    goes_on = drive.course.samples.is_closed and not scenario.stop_at_end
    text = "The tour ends with other trailers than it began with, so it is judged only once. "
    text += (
        "This train would drive on." if goes_on else "Each tour of a shift must begin as this one."
    )
    cure = "Set `stop_at_end: true`." if goes_on else "Clear the route of the trailers left on it."
    return [Finding(FAILURE if goes_on else WARNING, "one_tour", text, cure, x=start.x, y=start.y)]
