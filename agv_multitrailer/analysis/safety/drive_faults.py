"""What is wrong with one drive: its events, what it left out, and its speed."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...scenario import train
from ...scenario.schema.path import RoutePath
from ...scenario.schema.schedule import Safe, largest_size
from ...scenario.turning import longest_train, train_length
from ..assumptions import assumed_drive
from ..cures import cure_for, slower
from ..event_findings import entry_at, finding_of, own_events
from ..findings import FAILURE, WARNING
from ..rounding import at_least, at_most
from .drives import ENDING_EVENTS, Drive
from .faults import EVERYWHERE, Fault, fault_at, runs_of
from .snaking import Snaking, Stations

SPEED_TOLERANCE = 1.02  # of a limit: a controller comes to it from above too
RUNAWAY_FACTOR, RUNAWAY_EXCESS = 1.25, 0.1  # of the wanted speed, and m/s more
NEARLY = 0.95  # of the highest speed wanted
TEETERING, BLOW_TIME, BLOW_ENTRIES = 0.1, 0.3, 2  # a capsize margin; s and entries of a log
MORE_PULL = "Give it more drive force or grip, or less load."


def drive_faults(drive: Drive) -> list[Fault]:
    faults = [*event_faults(drive), *missing_evidence(drive), *_speed_faults(drive)]
    return [
        *faults,
        *_teetering_faults(drive),
        *_duty_faults(drive),
        *undriven_speed(drive, FAILURE),
    ]


def event_faults(drive: Drive) -> Iterator[Fault]:
    names = [link.name for link in drive.engine.links]
    for event in own_events(drive.engine, drive.log):
        entry, body = entry_at(drive.log, event.t), names.index(event.unit)
        yield Fault(finding_of(drive.engine, drive.log, event), drive, np.array([entry]), body)


def _teetering_faults(drive: Drive) -> Iterator[Fault]:
    """A margin that sinks to 0 fails before a side is in the air. A brief blow does not."""
    log, run = drive.log, drive.engine
    if any(event.kind in ("capsize", "side_lift") for event in run.events):
        return
    for body in np.flatnonzero(log["capsize_margin"].min(axis=0) <= 0).tolist():
        margins = log["capsize_margin"][:, body]
        for low in runs_of(margins < TEETERING):
            lasts = len(low) > BLOW_ENTRIES and np.ptp(log["t"][low]) > BLOW_TIME
            if lasts and len(entries := low[margins[low] <= 0]):
                text = f"{run.links[body].unit} is about to tip over: one side or end has no load."
                cure = cure_for("side_lift", run.scenario, log, entries[0])
                yield fault_at(drive, entries, body, FAILURE, "side_lift", text, cure)


def missing_evidence(drive: Drive) -> list[Fault]:
    """The ways in which it has not driven the whole route, in the route's direction."""
    course, scenario, log = drive.course, drive.engine.scenario, drive.log
    left_out = 0.0 if course.length == math.inf else course.length + course.run_in - course.goal
    is_against = course.way < 0 and isinstance(scenario.path, RoutePath)
    if any(event.t == 0 and event.kind == "guide_lost" for event in drive.engine.events):
        return []
    if is_against or left_out > course.length - 0.1:
        text = "The train sets out against the direction of its route."
        cure = "Turn `start` round, change the sign of `speed`, or reverse the route."
        return [fault_at(drive, [0], 0, FAILURE, "wrong_direction", text, cure)]
    faults = []
    if left_out > min(train_length(scenario) + 0.5, course.length / 2):
        text = f"The train starts {left_out:.1f} m along its route; that part is not driven."
        cure = "Move `start` to the route's beginning, or cut the route."
        faults.append(fault_at(drive, [0], 0, FAILURE, "skipped", text, cure))
    moved, gained = abs(np.diff(log["x"][:, 0] + 1j * log["y"][:, 0])), abs(np.diff(log["station"]))
    leap = scenario.sensors.guide_width + scenario.sensors.guide_offset
    is_one_stretch = np.diff(log["stage"]) == 0
    faults += _skipped_beginnings(drive)
    for entry in np.flatnonzero((gained > 2 * moved + leap) & is_one_stretch):
        text = f"The train skips {gained[entry]:.1f} m of its route here."
        cure = "Lead the route so that it does not turn back or run along itself."
        faults.append(fault_at(drive, [entry], 0, FAILURE, "skipped", text, cure))
    if drive.engine.outcome not in scenario.stop_on and (text := _shortfall(drive)):
        cure = MORE_PULL + assumed_drive(scenario)
        if not log["speed_reference"].any():
            cure = "Give it a `speed`."
        faults.append(fault_at(drive, [len(log) - 1], 0, FAILURE, "unfinished", text, cure))
    return faults


def _skipped_beginnings(drive: Drive) -> Iterator[Fault]:
    """A leg begins where the train stands, which may be up to its own length along."""
    run, log = drive.engine, drive.log
    for number, (before, stage) in enumerate(pairwise(run.stages), 1):
        entries = np.flatnonzero(log["stage"] == number)[:1]
        if stage.leg != before.leg and len(entries):
            skipped = log["station"][entries[0]] - run.itinerary.legs[stage.leg].first
            if skipped > longest_train(run.scenario) + 0.5:
                text = f"The train skips the first {skipped:.1f} m of leg {stage.leg + 1}."
                yield fault_at(
                    drive,
                    entries,
                    0,
                    FAILURE,
                    "skipped",
                    text,
                    "Begin the leg where the last one ends.",
                )


def _shortfall(drive: Drive) -> str:
    log, scenario = drive.log, drive.engine.scenario
    come = (
        f"after {log['t'][-1]:.0f} s it has come {max(drive.course.progress(log).max(), 0):.1f} m"
    )
    if drive.course.length < math.inf:
        return "" if drive.is_complete else f"The train does not reach the end: {come}."
    fastest, wanted = abs(log["speed"][:, 0]).max(), abs(log["speed_reference"]).max()
    if not drive.is_complete:
        return f"The train does not get past all its stops: {come}."
    if np.ptp(log["station"]) < train_length(scenario):
        return f"The train does not drive its own length: {come}."
    if fastest < NEARLY * wanted and scenario.controller.type != "forces":
        return f"The train reaches only {at_most(fastest)} of {wanted:.2f} m/s: {come}."
    return ""


def _speed_faults(drive: Drive) -> Iterator[Fault]:
    log, samples, scenario = drive.log, drive.course.samples, drive.engine.scenario
    speeds = abs(log["speed"][:, 0])
    posted = samples.least_around(samples.speed_limits, longest_train(scenario), 0.0)
    limits = posted[samples.index_of(log["station"])]
    for run in runs_of(speeds > SPEED_TOLERANCE * limits):
        worst = run[(speeds / limits)[run].argmax()]
        text = (
            f"The train reaches {at_least(speeds[worst])} m/s where the limit is {limits[worst]:g}."
        )
        cure = f"{slower(scenario).capitalize()}, or begin to slow sooner."
        yield fault_at(drive, [worst, *run], 0, FAILURE, "speed_limit", text, cure)
    if scenario.controller.type == "forces" or drive.engine.outcome in ENDING_EVENTS:
        return
    # The tractor's frame is never faster than the wheels whose speed is held.
    wanted = np.maximum.accumulate(abs(log["speed_reference"])).clip(abs(scenario.start.speed))
    for run in runs_of(abs(log["speed"][:, 1]) > RUNAWAY_FACTOR * wanted + RUNAWAY_EXCESS):
        text = f"The train runs away, to {at_least(speeds[run].max())} m/s."
        cure = "Give it more drive force or grip to hold it back, or less load."
        cure += assumed_drive(scenario)
        yield fault_at(drive, run, 0, FAILURE, "runaway", text, cure)


def undriven_speed(drive: Drive, severity: str) -> Iterator[Fault]:
    """Where the route ends before a speed over time has come to its highest."""
    scenario, log = drive.engine.scenario, drive.log
    if isinstance(scenario.speed, Safe | float) or scenario.controller.type == "forces":
        return
    limits = drive.engine.mission.speed_limits
    wanted = min(largest_size(scenario.speed), math.inf if limits is None else limits.max())
    if drive.is_complete and abs(log["speed_reference"]).max() < NEARLY * wanted:
        text = (
            f"The highest wanted speed, {wanted:.2f} m/s, is not driven: the run ends after "
            f"{log['t'][-1]:.0f} s, at {at_most(abs(log['speed'][:, 0]).max())} m/s at most."
        )
        cure = "Check the route at that speed as a constant, or let `speed` reach it sooner."
        if severity == WARNING:
            cure = "The verdict is for a flying lap at the highest speed; the trace is not."
        yield fault_at(drive, [len(log) - 1], 0, severity, "speed_not_driven", text, cure)


def _duty_faults(drive: Drive) -> Iterator[Fault]:
    """A lap that takes more than the rated pull only works until the drive is hot."""
    if not (duty := drive.duty):
        return
    rated, log = train.sustained_force(drive.engine.scenario), drive.log
    settled = np.flatnonzero(drive.is_settled)
    hardest = [settled[log["joint_force"][settled].max(axis=1).argmax()]]
    cure = "Tow less, lower `controller.max_acceleration`, or use a stronger tractor."
    if drive.is_flying and duty.rms_force > rated:
        text = (
            f"Lap after lap, the drive must give {at_least(duty.rms_force, 0)} N rms; "
            f"its rated pull allows {at_most(rated, 0)} N."
        )
        yield fault_at(drive, hardest, 0, FAILURE, "rated_pull", text, cure, reach=EVERYWHERE)
    elif not drive.is_flying and drive.is_complete and (rest := duty.rest_needed(rated)):
        text = (
            f"The drive gives {at_least(duty.rms_force, 0)} N rms, and its rated pull allows "
            f"{at_most(rated, 0)} N. It starts cold, and must then rest for {at_least(rest, 0)} s."
        )
        yield fault_at(drive, hardest, 0, WARNING, "rated_pull", text, cure, reach=EVERYWHERE)
    elif duty.derated_time:
        text = f"The drive gets hot, and is held to its rated pull for {duty.derated_time:.1f} s."
        yield fault_at(drive, hardest, 0, WARNING, "rated_pull", text, cure, reach=EVERYWHERE)


def snaking_faults(drive: Drive, onsets: list[tuple[Snaking, Stations]]) -> Iterator[Fault]:
    """Near its onset, sway grows too slowly for a drive to show it."""
    speeds, places = drive.fastest_speeds, drive.course.samples.index_of(drive.log["station"])
    for onset, stations in onsets:
        body = [link.name for link in drive.engine.links].index(onset.unit)
        for run in runs_of(stations[places] & (speeds > onset.speed)):
            is_reached = drive.log["speed"][run, 0].max() >= speeds[run].max() - 0.01
            has = "reaches" if is_reached else "is asked for"
            text = (
                f"The train snakes from {at_most(onset.speed)} m/s, {onset.unit} most widely: "
                f"any sway grows. It {has} {at_least(speeds[run].max())} m/s."
            )
            cure = "Drive slower, tow fewer trailers, or shorten their `hitch_offset`."
            yield fault_at(drive, run, body, FAILURE, "snaking", text, cure)
