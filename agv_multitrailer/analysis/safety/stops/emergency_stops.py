"""Emergency stops from all along a drive: no drive force, no steering, and all brakes on."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import numpy as np

from ....control.speed_limits import rear_drive_share
from ....simulation.readout.view import RUNNING
from ....simulation.rows import Array
from ..drives import Drive
from .floor_edges import spacings_for_edges
from .lane import NEAR, Lane, Stop

CALM_SPACING, CLOSE_SPACING = 1.0, 0.3  # m between the places tried
NOTICEABLE = 0.3  # of what is allowed, from which a stop's neighbours are tried closely
BENDING = 0.01  # rad from one place to the next
LONGEST_STOP, RUNAWAY_GAIN = 60.0, 0.5  # s, and m/s gained under full brakes
MOST_ROLLING = 0.25  # m from rest under full brakes; less is a wheel that rolls off a bump
MOST_SCALING = 20.0
SLIDES_ON, LONGEST_LOOK = 1.2, 20.0  # how far ahead an edge counts: of the last stop, and m
# Of what holds a loose load. Slack and swivelling drawbars jolt it differently in each stop.
SHARE_UNDER_BLOWS = 0.85
NEARLY_FAILS = 0.85  # of what is allowed, from which a stop is tried askew to both sides


class Stopper:
    """Repeats a drive, and stops copies of the train on the way."""

    def __init__(self, drive: Drive) -> None:
        self.drive, self._engine, self._lane = drive, drive.engine, Lane(drive)
        scenario, links = drive.engine.scenario, drive.engine.links
        self._safety, self._share = scenario.safety, rear_drive_share(scenario)
        self._bodies = {link.name: body for body, link in enumerate(links)}
        floor = scenario.floor
        self._floor_varies = bool(floor.zones or floor.relief or floor.friction_field)
        self._may_roll = bool(any(floor.slope) or floor.relief)
        self._holds_at: dict[float, bool] = {}  # by time
        jolts = any(link.hitch_slack or link.is_drawbar for link in links)
        self._load_share = SHARE_UNDER_BLOWS if jolts else 1.0
        self.side, self._strain, self._is_near = 1, 0.0, False
        self._stop_length = 0.0  # of the last one

    @cached_property
    def _edges(self) -> Array:
        return spacings_for_edges(self.drive)

    def spacing_for_floor(self, entry: int, length: float) -> float:
        """What the floor calls for, under a stop of this length from this entry of the drive."""
        return float(self._edges[self._lane.entries(entry, length)].min())

    def places(self, since: float = -math.inf, close: float = CLOSE_SPACING) -> Iterator[float]:
        """Drives to each place in turn, closely where it matters, and gives its progress."""
        engine, course, angles = self._engine, self.drive.course, np.zeros(1)
        driven = engine.distance
        with self._from_the_start():
            spacing = min(CLOSE_SPACING, driven / 2)
            while self._drive_to(engine.distance + spacing) and spacing:
                progress = course.way * (engine.station - course.start)
                if progress > course.goal:
                    break
                self.side, self._strain, self._is_near = -self.side, 0.0, False
                if progress >= since:
                    yield progress
                before, angles = angles, np.array(engine.joint_angles())
                bends = len(angles) != len(before) or abs(angles - before).max() > BENDING
                changes = self._floor_varies or bends
                spacing = close if changes and self._strain > NOTICEABLE else CALM_SPACING
                spacing = CLOSE_SPACING if self._is_near else spacing
                reach = spacing + SLIDES_ON * self._stop_length
                spacing = min(spacing, self.spacing_for_floor(self._entry(), reach))

    def at_times(self, times: list[float]) -> Iterator[float]:
        """Drives to the places of these earlier stops."""
        with self._from_the_start():
            for time in sorted(times):
                self._engine.drive_until(time)
                yield time

    @contextmanager
    def _from_the_start(self) -> Iterator[None]:
        end = self._engine.get_state()
        self._engine.set_state(self._engine.first_state)
        self._engine.ignore_clearance_beyond(NEAR)
        try:
            yield
        finally:
            self._engine.set_state(end)

    def _drive_to(self, distance: float) -> bool:
        engine, last = self._engine, self.drive.log["t"][-1]
        while engine.outcome == RUNNING and engine.distance < distance and engine.time < last:
            engine.drive_on(distance)
        return engine.outcome == RUNNING and engine.time < last

    def held_speed(self) -> float:
        """The size of the speed that the controller holds, here."""
        pivot, tractor = self._engine.speeds()[:2]
        return abs(pivot + self._share * (tractor - pivot))

    def fastest_here(self) -> float:
        asked, held = self._engine.speed_reference, self.held_speed()
        has_set_out = self.drive.is_settled[self._entry()] and asked * self._engine.speeds()[0] > 0
        return max(held, abs(asked)) if self.drive.may_be_faster and has_set_out else held

    def _entry(self) -> int:
        times = self.drive.log["t"]
        return min(int(np.searchsorted(times, self._engine.time)), len(times) - 1)

    def stop_pivot(self, speed: float, side: int) -> Stop:
        """As `stop`, from this speed of the pivot."""
        return self.stop(speed * self.held_speed() / max(abs(self._engine.speeds()[0]), 1e-9), side)

    def stop(self, speed: float, side: int = 0) -> Stop:
        """From this held speed, with the trailers askew to this side, or to each in turn."""
        engine, entry = self._engine, self._entry()
        state, known = engine.get_state(), len(engine.events)
        factor = min(speed / max(self.held_speed(), 1e-9), MOST_SCALING)
        if abs(factor - 1) > 1e-3:
            engine.scale_speed(factor)
        engine.misalign_trailers((side or self.side) * self._safety.misalignment)
        fastest = abs(engine.speeds()[0]) + RUNAWAY_GAIN
        with engine.loose_loads_holding(self._load_share):
            distance, log = engine.brake_to_rest(LONGEST_STOP, fastest)
        troubles: dict[str, int] = {}
        for event in engine.events[known:]:
            troubles.setdefault(event.kind, self._bodies[event.unit])
        engine.set_state(state)
        distance = distance if distance == math.inf or self._brakes_hold() else math.inf
        stop = self._lane.measure(entry, distance, log, troubles)
        self._strain = max(self._strain, stop.strain)
        self._stop_length = min(stop.distance, LONGEST_LOOK)
        self._is_near |= stop.clearance_lost > NOTICEABLE / 3
        return stop

    def _brakes_hold(self) -> bool:
        """Whether it can stand here. A stop from speed may only end once it has left a ramp."""
        engine = self._engine
        if self._may_roll and engine.time not in self._holds_at:
            state = engine.get_state()
            engine.scale_speed(0.0)
            distance, _ = engine.brake_to_rest(LONGEST_STOP, RUNAWAY_GAIN)
            engine.set_state(state)
            self._holds_at[engine.time] = distance <= MOST_ROLLING
        return self._holds_at.get(engine.time, True)


def stops_along(drive: Drive, since: float = -math.inf) -> Iterator[tuple[float, Stop]]:
    """Each with its progress."""
    stopper = Stopper(drive)
    for progress in stopper.places(since):
        speed = stopper.fastest_here()
        stop = stopper.stop(speed)
        yield progress, stop
        if stop.strain > NEARLY_FAILS and not stop.fails:
            yield progress, stopper.stop(speed, -stopper.side)
    if drive.engine.has_finished_tour and drive.engine.itinerary.halts[-1].stop.load:
        yield drive.course.goal, stopper.stop(0.0)  # the brakes must hold what is loaded last
