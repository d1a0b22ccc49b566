"""Disturbed drives with an emergency stop, and the fastest profile that survives them.

For `verdicts.py`. Only the simulator is used here, and nothing of the code that gives verdicts.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from random import Random
from typing import Any, NamedTuple

import numpy as np
from gentle_drives import Array

from agv_multitrailer.control.command import Command
from agv_multitrailer.control.sampled_line import sampled_line_of
from agv_multitrailer.control.speed_limits import drivable, posted_limits
from agv_multitrailer.scenario.schema.root import MAX_STEPS, Scenario
from agv_multitrailer.scenario.schema.schedule import highest, lowest
from agv_multitrailer.scenario.schema.sensors import Sensors
from agv_multitrailer.scenario.turning import train_length
from agv_multitrailer.simulation.engine import Engine
from agv_multitrailer.simulation.readout.view import RUNNING

DRIVES = 20
OVERLAP = 0.25  # of a loop, at least, beyond one lap; the last whole lap is timed
HARMLESS_IN_DRIVING = ("jolt", "wheel_lift", "wheel_spin")
HARMFUL_IN_A_STOP = ("capsize", "jackknife", "collision", "side_lift", "load_shift")
ASKEW, OFF_LINE = math.radians(0.5), 0.003  # at most; rad and m
GUIDE_NOISE, SPEED_NOISE = 2e-4, 2e-3  # m and m/s
NOISE_SHARE = 0.02  # of the controller's force, which the guide noise may use
LOOK, LONGEST_STOP = 0.1, 60.0  # s
STILL, STILL_LOOKS = 0.005, 3  # m/s and rad/s; in a row, since a swing passes through zero
RUNG, LARGEST_FACTOR = 1.02, 20.0


class Outcome(NamedTuple):
    failure: str = ""  # its kind, such as "jackknife in the stop"
    details: str = ""
    lap_time: float = math.nan
    angle_gained: float = 0.0  # rad, by any hitch or drawbar in the stop
    is_of_stop: bool = False
    fold: float = 0.0  # rad, by which the stop bends a joint more than driving on does


class Drive:
    """One draw of payloads, disturbance and stopping place, to be driven at any speed profile."""

    def __init__(self, scenario: Scenario, safe_speeds: Array, number: int) -> None:
        random, line = Random(f"{scenario.seed} {number}"), sampled_line_of(scenario)
        self.number, self.is_loop = number, line.is_closed
        self.length = float(line.stations[-1])
        overlap = max(OVERLAP * self.length, train_length(scenario)) if self.is_loop else 0.0
        self.way = self.length + overlap
        # Each drive stops in its own part of the way, so that no long stretch goes untried.
        self.stop_at = self.way * (number + random.random()) / DRIVES
        self.askew_at_start, self.askew_in_stop = (random.uniform(-ASKEW, ASKEW) for _ in range(2))
        controller = scenario.controller
        ramps = safe_speeds.max() / min(controller.max_acceleration, controller.max_deceleration)
        pace = np.mean(1 / safe_speeds.clip(0.01))
        self.scenario = replace(
            _disturbed(_loaded(scenario, random), random),
            duration=float(2 * self.way * pace + 4 * ramps + 30),
            stop_at_end=not self.is_loop,
            stop_on=(),
            record_every=MAX_STEPS,
        )
        self.engine = Engine(self.scenario, safe_speeds, keep_trace=False)

    def __str__(self) -> str:
        units = (self.scenario.tractor, *self.scenario.trailers)
        masses = ", ".join(f"{sum(highest(p.mass) for p in unit.packages):.0f}" for unit in units)
        return f"drive {self.number}, with payloads of [{masses}] kg from the tractor back"

    def run(self, speeds: Array, ends_with_stop: bool = False) -> Outcome:
        engine = self.engine
        engine.set_state(engine.first_state)
        if not engine.change_path(self.scenario, speeds):
            return Outcome("guide_lost in driving", "at the start")
        engine.ignore_clearance_beyond(self.scenario.safety.clearance)
        engine.misalign_trailers(self.askew_at_start)
        lap_start, began, gained = self.way - self.length, 0.0, 0.0
        stop_times, peaks = (0.0, 0.0), np.zeros(1)
        for distance in sorted([lap_start, self.stop_at]):
            if (outcome := self._drive_to(distance)).failure:
                return outcome
            if distance == lap_start:
                began = engine.time
                continue
            driving, braked_at = engine.get_state(), engine.time
            if (outcome := self._stop()).failure or ends_with_stop:
                return outcome
            gained, stop_times = outcome.angle_gained, (braked_at, engine.time)
            peaks = self._largest_angles(*stop_times)
            engine.set_state(driving)
        outcome = self._drive_to(self.way if self.is_loop else math.inf)
        # The pivot cuts corners, so its way is a little shorter than the line.
        is_there = engine.has_arrived and engine.distance > 0.95 * self.way
        if not (outcome.failure or is_there or (self.is_loop and engine.distance >= self.way)):
            outcome = Outcome("not reaching the end", self._place())
        fold = float((peaks - self._largest_angles(*stop_times)).max())
        return outcome._replace(lap_time=engine.time - began, angle_gained=gained, fold=fold)

    def _largest_angles(self, since: float, until: float) -> Array:
        self.engine.get_state()  # which brings the log up to date
        log = self.engine.log.whole()
        first, last = np.searchsorted(log["t"], [since, until])
        return abs(np.diff(log["yaw"][max(first - 1, 0) : last + 1, 1:])).max(axis=0)

    def _drive_to(self, distance: float) -> Outcome:
        engine = self.engine
        while True:
            for event in engine.events:
                if event.kind not in HARMLESS_IN_DRIVING:
                    return Outcome(f"{event.kind} in driving", f"{event.unit}, {self._place()}")
            if engine.outcome != RUNNING or engine.distance >= distance:
                return Outcome()
            engine.drive_on(distance)

    def _stop(self) -> Outcome:
        engine, place = self.engine, f"braking {self._place()}"
        before = np.abs(engine.joint_angles()[1:])
        engine.misalign_trailers(self.askew_in_stop)
        gained, still_looks, deadline = 0.0, 0, engine.time + LONGEST_STOP
        while still_looks < STILL_LOOKS:
            if engine.time > deadline:
                return Outcome("not coming to rest", place, math.nan, gained, True)
            until = engine.time + LOOK
            while (steps := round((until - engine.time) / self.scenario.step)) > 0:
                engine.step(Command(0.0, 0.0, 1.0), steps)  # it returns early at an event
            gained = max(gained, float((np.abs(engine.joint_angles()[1:]) - before).max()))
            for event in engine.events:
                if event.kind in HARMFUL_IN_A_STOP:
                    details = f"{event.unit}, {place}"
                    return Outcome(f"{event.kind} in the stop", details, math.nan, gained, True)
            motions = ((unit.speed, unit.lateral_speed, unit.yaw_rate) for unit in engine.units())
            is_still = all(abs(rate) < STILL for motion in motions for rate in motion)
            still_looks = still_looks + 1 if is_still else 0
        return Outcome(angle_gained=gained)

    def _place(self) -> str:
        pivot, way = self.engine.units()[0], self.engine.distance
        return f"after {way:.2f} m, at ({pivot.x:.2f}, {pivot.y:.2f}) and {pivot.speed:.2f} m/s"


def _loaded(scenario: Scenario, random: Random) -> Scenario:
    """Each payload is held within its declared range, most often at an end of it."""

    def held(unit: Any) -> Any:
        packages = []
        for package in unit.packages:
            least, most = lowest(package.mass), highest(package.mass)
            mass = random.choice([least, least, most, most, random.uniform(least, most)])
            packages.append(replace(package, mass=mass))
        return replace(unit, packages=tuple(packages))

    trailers = tuple(map(held, scenario.trailers))
    return replace(scenario, tractor=held(scenario.tractor), trailers=trailers)


def _disturbed(scenario: Scenario, random: Random) -> Scenario:
    start, aside = scenario.start, random.uniform(-OFF_LINE, OFF_LINE)
    x, y = start.x - aside * math.sin(start.yaw), start.y + aside * math.cos(start.yaw)
    return replace(
        scenario,
        seed=random.getrandbits(32),
        start=replace(start, x=x, y=y),
        sensors=_noisy_sensors(scenario),
    )


def _noisy_sensors(scenario: Scenario) -> Sensors:
    """The gains suit the declared noise, so any more must ask little force of them."""
    sensors, gains = scenario.sensors, scenario.controller.guide_pid
    force_per_metre = gains.kp + gains.kd / (gains.filter + scenario.step)
    tolerated = min(GUIDE_NOISE, NOISE_SHARE * scenario.controller.max_force / force_per_metre)
    return replace(
        sensors,
        guide_noise=max(sensors.guide_noise, tolerated),
        speed_noise=max(sensors.speed_noise, SPEED_NOISE),
    )


def allowed_speeds(scenario: Scenario, drives: list[Drive]) -> Array:
    """By the rules alone: top speed, posted limits, and a crawl where these drives came close."""
    line, safety = sampled_line_of(scenario), scenario.safety
    allowed = np.minimum(posted_limits(scenario, line), safety.top_speed)
    if safety.crawl_clearance < safety.clearance:
        crawl = np.full_like(allowed, safety.top_speed)
        for drive in drives:
            log = drive.engine.log.whole()
            is_close = log["clearance"].min(axis=1) < safety.clearance
            crawl[line.index_of(log["station"][is_close])] = safety.crawl_speed
        # The log's entries and the line's stations do not coincide, which would leave gaps.
        allowed = np.minimum(allowed, line.least_around(crawl, line.spacing, line.spacing))
    return allowed


def speed_given_away(
    scenario: Scenario, safe_speeds: Array, drives: list[Drive], outcomes: list[Outcome]
) -> tuple[float, float]:
    """The share of the lap time that the fastest surviving multiple of the profile saves.

    For the second figure, a stop must also keep to `safety.max_fold`. `outcomes` are those at the
    safe speed, and none is a failure. Factors are powers of RUNG.
    """
    line, allowed = sampled_line_of(scenario), allowed_speeds(scenario, drives)

    @cache
    def outcome_of(drive: Drive, rung: int, ends_with_stop: bool) -> Outcome:
        # Scaling also steepens the ramps, and a train that cannot follow them enters curves late.
        scaled = drivable(scenario, line, np.minimum(RUNG**rung * safe_speeds, allowed))
        return drive.run(np.maximum(scaled, safe_speeds), ends_with_stop)

    def saved(rung: int) -> float:
        times = [outcome_of(drive, rung, False).lap_time for drive in drives] if rung else []
        return max(0.0, 1 - sum(times) / sum(one.lap_time for one in outcomes)) if times else 0.0

    room = float((drivable(scenario, line, allowed) / safe_speeds.clip(1e-3)).max())
    most = round(math.log(min(max(room, 1.0), LARGEST_FACTOR), RUNG))
    # The stops that swung most are the likeliest to fail, and an early failure saves drives.
    order = sorted(drives, key=lambda drive: -outcomes[drive.number].angle_gained)
    best = _highest_survived(outcome_of, order, most, math.inf)
    if best:
        order.sort(key=lambda drive: -outcome_of(drive, best, False).fold)
    return saved(best), saved(_highest_survived(outcome_of, order, best, scenario.safety.max_fold))


def _highest_survived(
    outcome_of: Callable[[Drive, int, bool], Outcome], order: list[Drive], most: int, fold: float
) -> int:
    best, survived = most, 0
    while best > 0 and survived < len(order):
        drive = order[survived]
        if not (outcome := outcome_of(drive, best, False)).failure and outcome.fold <= fold:
            survived += 1
            continue
        # Bisect on this drive alone. After the first failure the answer is seldom far below, so
        # the search reaches down 1, 2, 4 ... rungs.
        survives, fails, reach = 0, best, best if best == most else 1
        while fails - survives > 1:
            rung = max((survives + fails) // 2, fails - reach)
            if (tried := outcome_of(drive, rung, outcome.is_of_stop)).failure or tried.fold > fold:
                fails, reach = rung, 2 * reach
            else:
                survives = rung
        # All must survive the new factor: this drive first, then those not yet tried.
        order, best, survived = order[survived:] + order[:survived], survives, 0
    return best
