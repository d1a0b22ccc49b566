"""Fits a speed limit to each place of a course, by driving and stopping there."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ...control.speed_limits import EARLY, drivable, posted_limits, wanted_for
from ...physics.events import WARNINGS
from ...scenario import train
from ...scenario.schema.root import Scenario
from ...scenario.schema.schedule import lowest
from ...scenario.turning import longest_train, train_length
from ...simulation.log import Log
from ...simulation.rows import Array
from ..event_findings import entry_at
from ..progress import Tick
from .course import Course
from .drives import ENDING_EVENTS, Drive, drive
from .faults import Fault
from .load_cases import LoadCase, with_other_noise
from .narrow_places import CLEARANCE, is_narrow_place
from .stops.emergency_stops import CALM_SPACING, Stopper
from .stops.lane import NEAR
from .zone_gains import ZoneGains

SPEED_EVENTS = (*ENDING_EVENTS, "skid", "load_shift", "side_lift", "jolt")
LIFT = "wheel_lift"
BEYOND_SPEED = (
    "wrong_direction",
    "skipped",
    "unfinished",
    "battery_empty",
    "blocked",
    "rated_pull",
    "coupling_failed",
)
GENTLEST_CURVE = 500.0  # m of radius
ZONE_STEP = 1.2  # the ratio of curvatures that sets two zones apart
FIRST_GUESS = 0.45  # of a point mass's limit
RISING_TRIALS, MOST_TRIALS = 8, 40
LEAST_FACTOR, MOST_FACTOR, AIM, CLOSE_ENOUGH = 0.7, 1.35, 0.995, 1.012
MARGINS, NO_MARGIN = ("skid_margin", "capsize_margin"), 0.01
GUIDE_SHARE = 0.5  # of the sensor's range, that the guide error may use
# Limits are powers of these, so that they do not depend on where a search began.
FINE_STEP, COARSE_STEP = 1.015, 1.015**5
STOP_RESERVE = 1.03  # a stop must also pass from this much faster
BLOW_RESERVE = 1.25  # for loose loads, which a brief jolt sheds: no two stops have the same
DRIVE_RESERVE, CHANCE_SEEDS = 1.06, 5
FIT_SPACING = 0.6  # m; the proof tries the places between
MOST_CLEARANCE_LOST = 0.85


class SpeedSearch:
    """A curve and a train's length after it are a zone with one speed. Places may be slower."""

    def __init__(self, scenario: Scenario, course: Course) -> None:
        self._scenario, self._course, self._samples = scenario, course, course.samples
        samples, safety = course.samples, scenario.safety
        self._top, self._crawl = safety.top_speed, min(safety.crawl_speed, safety.top_speed)
        self._slowest = self._crawl / 2
        radius = (1 / samples.curvatures.clip(1 / GENTLEST_CURVE)).round(6)
        ahead = scenario.sensors.guide_offset + EARLY
        radius = samples.least_around(radius, longest_train(scenario), ahead)
        self._zone = np.cumsum(np.diff(np.log(radius) // math.log(ZONE_STEP), prepend=0) != 0)
        self._zone -= self._zone[0]
        if samples.is_closed and radius[0] == radius[-1]:
            self._zone[self._zone == self._zone[-1]] = 0
        self._is_curve = radius < GENTLEST_CURVE
        grip = min(0.6, lowest(scenario.floor.lateral_friction))
        guess = np.where(
            self._is_curve, FIRST_GUESS * np.sqrt(grip * train.GRAVITY * radius), np.inf
        )
        self._zone_speeds = self._least_by_zone(self._zone, guess).clip(self._slowest, self._top)
        self._place_speeds = np.full(len(radius), math.inf)
        self._slows_for: tuple[str, ...] = (*SPEED_EVENTS, LIFT)
        self._known_to_stop = np.zeros(len(radius))  # with every load, from these speeds
        # What holds for any train on this route.
        self._allowed = np.minimum(posted_limits(scenario, samples), self._top)
        self._crawling = wanted_for(scenario, samples, np.full(len(radius), self._crawl))

    def go_on_from(self, lower: SpeedSearch) -> None:
        """Keep what a search under a lower top speed has found, but for that top speed."""
        zones, allowed = lower._zone_speeds, lower._allowed
        self._zone_speeds = np.where(zones < lower._top, zones, self._zone_speeds.clip(lower._top))
        self._allowed = np.where(allowed <= self._crawling, allowed, self._allowed)
        self._place_speeds, self._known_to_stop = lower._place_speeds, lower.speeds()
        self._slows_for = lower._slows_for

    def speeds(self) -> Array:
        return drivable(self._scenario, self._samples, np.minimum(self._own(), self._allowed))

    def lowest_own(self) -> float:
        """The least speed that the train itself calls for, apart from what is posted or narrow."""
        return float(self._own().min())

    def _own(self) -> Array:
        return np.minimum(self._zone_speeds[self._zone], self._place_speeds)

    def keep_below(self, top: float) -> None:
        self._allowed, self._slowest = self._allowed.clip(max=top), min(self._slowest, top / 2)

    def limit(self, pivot_speeds: Array) -> None:
        speeds = wanted_for(self._scenario, self._samples, pivot_speeds)
        self._place_speeds = np.minimum(self._place_speeds, speeds)

    def fit_to_drive(self, load: LoadCase, may_rise: bool = False, crawls: bool = False) -> Drive:
        """Until this load drives with its margins and no event. Gives its last drive."""
        near = max(self._scenario.safety.clearance, NEAR)
        at_first = self._zone_speeds, self._place_speeds
        gains = ZoneGains(len(self._zone_speeds))
        for attempt in range(MOST_TRIALS):
            before = self.speeds()
            tried = drive(load, self._course, before, exact_within=near)
            if crawls:
                self._crawl_where_narrow(tried)
            self._fit_zones(tried, gains, may_rise and attempt < RISING_TRIALS)
            for event in tried.engine.events:
                if event.kind in self._slows_for:
                    floor = self._crawl if event.kind in WARNINGS else self._slowest
                    self._slow(tried, before, [entry_at(tried.log, event.t)], floor)
            if np.array_equal(before, self.speeds()):
                break
        if LIFT in self._slows_for and any(event.kind == LIFT for event in tried.engine.events):
            # It is only a warning, and no speed avoids it.
            self._slows_for, (self._zone_speeds, self._place_speeds) = SPEED_EVENTS, at_first
            return self.fit_to_drive(load, may_rise, crawls)
        return tried

    def fit_to_chance(self, load: LoadCase) -> None:
        """Until this load has no failure event under several seeds, and a little faster."""
        safety = replace(load.scenario.safety, top_speed=DRIVE_RESERVE * self._top)
        load = load._replace(scenario=replace(load.scenario, safety=safety))
        for other in with_other_noise(load, CHANCE_SEEDS):
            for _ in range(MOST_TRIALS):
                before = self.speeds()
                tried = drive(other, self._course, DRIVE_RESERVE * before, exact_within=0.0)
                for event in tried.engine.events:
                    if event.kind in SPEED_EVENTS and event.kind not in WARNINGS:
                        self._slow(tried, before, [entry_at(tried.log, event.t)], self._crawl)
                if np.array_equal(before, self.speeds()):
                    break

    def _crawl_where_narrow(self, tried: Drive) -> None:
        """Wherever the pivot was while any part of the train lacked its clearance."""
        log, limits = tried.lap, np.full(len(self._allowed), math.inf)
        is_narrow = log["clearance"].min(axis=1) < self._scenario.safety.clearance
        places = self._samples.index_of(log["station"][is_narrow])
        limits[places] = self._crawling[places]
        limits = self._samples.least_around(limits, EARLY, 2 * EARLY)
        self._allowed = np.minimum(self._allowed, limits)

    def _fit_zones(self, tried: Drive, gains: ZoneGains, may_rise: bool) -> None:
        log, speeds = tried.lap, self._zone_speeds
        place = self._samples.index_of(log["station"])
        room = self._room_for_speed(log, tried.log, self._is_curve[place])
        if has_ended := tried.engine.outcome in ENDING_EVENTS:  # its cause may lie a way back
            room[log["t"] > log["t"][-1] - 1.0] = LEAST_FACTOR
        factor = self._least_by_zone(
            self._zone[place], np.where(self._is_curve[place], room, np.inf)
        )
        held = np.minimum(abs(log["speed"][:, 0]), abs(log["speed_reference"]))
        reached = -self._least_by_zone(self._zone[place], -held)
        is_fast, is_slow = factor < 1, may_rise & (factor > CLOSE_ENOUGH) & (reached > 0.9 * speeds)
        aimed = np.minimum(speeds, reached) * AIM * factor.clip(LEAST_FACTOR, MOST_FACTOR)
        fitted = np.where(is_fast, aimed, np.where(is_slow, np.maximum(aimed, speeds), speeds))
        if has_ended or min(log[name].min() for name in MARGINS) < NO_MARGIN:
            gains.forget()  # a margin of 0 does not tell how far the train is over its limit
        else:
            is_flat, earlier = gains.flat_zones(speeds, factor)
            fitted = np.where(is_flat, earlier, fitted)
        self._zone_speeds = fitted.clip(self._slowest, self._top)
        if strays := np.flatnonzero(~self._is_curve[place] & (room < 1) & ~has_ended).tolist():
            offset = int(tried.is_settled.argmax())
            self._slow(tried, self.speeds(), [offset + i for i in strays], self._slowest)

    def _room_for_speed(self, log: Log, whole: Log, is_curve: NDArray[np.bool_]) -> Array:
        """For each entry, the factor on the speed that would just use up the margins."""
        scenario = self._scenario
        room = GUIDE_SHARE * scenario.sensors.guide_width / 2 / np.maximum(log["guide_error"], 1e-9)
        room[log["speed_reference"] < 0] = math.inf  # a backing train may begin off its line
        for name in MARGINS:
            at_rest = whole[name][np.searchsorted(whole["stage"], log["stage"])]
            to_spend = at_rest - np.minimum(scenario.safety.margin, at_rest / 2)
            # A curve takes margin with the square of the speed; on a straight, speed takes none.
            factor = np.sqrt(to_spend.clip(0) / np.maximum(at_rest - log[name], 1e-9)).min(axis=1)
            room = np.where(is_curve, np.minimum(room, factor), room)
        return room

    def _least_by_zone(self, zones: NDArray[np.intp], values: Array) -> Array:
        least = np.full(self._zone.max() + 1, math.inf)
        np.minimum.at(least, zones, values)
        return least

    def fit_to_stops(self, tried: Drive, tick: Tick) -> None:
        """At each place of this drive, the fastest speed from which a stop passes, with reserve."""
        stopper, limits = Stopper(tried), np.full(len(self._allowed), math.inf)
        speeds, last, course = self.speeds(), math.inf, self._course

        packages = [package for link in tried.engine.links for package in link.packages]
        may_shed = any(package.deck_friction is not None for package in packages)

        def passes(speed: float) -> bool:
            stop = stopper.stop(STOP_RESERVE * speed)
            if stop.fails or stop.clearance_lost >= MOST_CLEARANCE_LOST:
                return False
            return not (may_shed and "load_shift" in stopper.stop(BLOW_RESERVE * speed).troubles)

        for progress in stopper.places(close=FIT_SPACING):
            place = self._samples.index_of(np.array(course.start + course.way * progress))
            fastest = min(stopper.fastest_here(), STOP_RESERVE * float(speeds[place]))
            if speeds[place] > (known := float(self._known_to_stop[place])):
                slowest = max(self._slowest, known)
                last = limits[place] = _fastest_passing(passes, slowest, fastest, last)
            tick(progress / course.goal)
        reach = 2 * CALM_SPACING  # to the next stop that is askew the same way
        self._place_speeds = np.minimum(
            self._place_speeds, self._samples.least_around(limits, reach / 2, reach / 2 + EARLY)
        )

    def mend(self, failures: list[Fault], widely: bool) -> bool:
        """Slow down at each; `widely` if they keep coming back. False if that changes nothing."""
        before = self.speeds()
        for fault in failures:
            if fault.finding.kind == CLEARANCE:
                self._crawl_where_narrow(fault.drive)
            if speed_may_cure(fault):
                self._slow(fault.drive, before, fault.entries.tolist(), self._slowest, widely)
        return not np.array_equal(before, self.speeds())

    def _slow(
        self, tried: Drive, speeds: Array, entries: list[int], floor: float, widely: bool = False
    ) -> None:
        """By a step, from a second before these entries of a drive at these speeds."""
        log, limits = tried.log, np.full(len(speeds), math.inf)
        places = self._samples.index_of(log["station"][entries])
        slowest = np.minimum(speeds[places], abs(log["speed"][entries, 0])).clip(floor)
        has_ended = tried.engine.outcome in ENDING_EVENTS and max(entries) > len(log) - 9
        steps = 3 if has_ended or widely else 1
        limits[places] = COARSE_STEP ** (
            np.ceil(np.log(slowest) / math.log(COARSE_STEP) - 0.3) - steps
        )
        lead = float(slowest.max()) + 2 * EARLY
        if steps > 1:
            lead += train_length(self._scenario)
        limits = self._samples.least_around(limits.clip(floor), lead if widely else EARLY, lead)
        self._place_speeds = np.minimum(self._place_speeds, limits)


def speed_may_cure(fault: Fault) -> bool:
    return fault.finding.kind not in BEYOND_SPEED and not _is_too_narrow(fault)


def _is_too_narrow(fault: Fault) -> bool:
    """For any speed: it is crawled through already."""
    gap = fault.drive.log["clearance"][fault.entries[0], fault.body]
    least = max(fault.drive.engine.scenario.safety.crawl_clearance, 1e-9)
    return is_narrow_place(fault) and bool(gap < least)


def _fastest_passing(
    passes: Callable[[float], bool], slowest: float, fastest: float, guess: float
) -> float:
    """A power of FINE_STEP, or `slowest`; inf if `fastest` passes. It looks near `guess` first."""
    if fastest <= slowest or (guess >= fastest and passes(fastest)):
        return math.inf
    low, high = (math.floor(math.log(speed, FINE_STEP)) for speed in (slowest, fastest))
    good, bad, leap = low, high + 1, 1
    power = min(round(math.log(min(guess, fastest), FINE_STEP)), high)
    while bad - good > 1:
        power = power if good < power < bad else (good + bad) // 2 if power != good else good + 1
        good, bad = (power, bad) if passes(FINE_STEP**power) else (good, power)
        power, leap = power + (leap if power == good else -leap), 2 * leap
    if good == high and guess < fastest and passes(fastest):
        return math.inf
    return max(FINE_STEP**good, slowest)
