"""The top level of a scenario. These declarations give both validation and the reference page."""

from __future__ import annotations

from dataclasses import dataclass

from ...inputs.fields import Choice, Flag, Group, ListOf, Number, key
from .controller import Controller
from .drawing import MAP_SOURCE, Drawing
from .drive import Battery
from .floor import Floor
from .path import COORDINATE, HEADING, PATH, Circle, GuidePath
from .schedule import OverTime, Safe, Schedule
from .sensors import DELAY, Sensors
from .tour import Parked, Stop
from .vehicle import MAX_TRAILERS, Tractor, Trailer

FORMAT = 1
MAX_STEPS = 1_000_000_000
STOPPING_EVENTS = ("skid", "capsize", "jackknife", "guide_lost", "collision")

MODEL = Choice("multibody", "iterative", "kinematic")
SPEED = Number("m/s", -30, 30)
PACE = Number("m/s", 0.01, 30)
CLEARANCE = Number("m", 0, 100)
SLIP = Number("", 0, 0.3)


@dataclass(frozen=True)
class Start:
    x: float = key(COORDINATE, "Of the pivot", 0.0)
    y: float = key(COORDINATE, "Of the pivot", 0.0)
    yaw: float = key(HEADING, "Heading of the drive unit", 0.0)
    turn_radius: float | None = key(
        COORDINATE,
        "It stands as in a turn of this radius, left if positive; none is straight",
        None,
    )
    speed: float = key(SPEED, "Of the pivot, for a rolling start", 0.0)
    hitch_angles: tuple[float, ...] = key(
        ListOf(Number("rad", -3, 3), MAX_TRAILERS),
        "Added at each trailer's eye, from the front: the yaw ahead less the yaw behind",
        (),
    )
    caster_angle: float = key(
        HEADING, "Of casters with `caster_trail`; 0 is as after driving forward", 0.0
    )


@dataclass(frozen=True)
class Tyre:
    longitudinal_slip: float = key(SLIP, "k1: slip = k1 force / load; 0 is rigid", 0.006)
    lateral_slip: float = key(SLIP, "k2: the same across the wheel", 0.075)
    wear_rate: float = key(
        Number("m/(N·m)", 0, 1),
        "Radius that a wheel loses per newton of load and metre of slip",
        0.0,
    )


@dataclass(frozen=True)
class Safety:
    clearance: float = key(CLEARANCE, "Required between the train and any obstacle", 0.5)
    crawl_clearance: float = key(
        CLEARANCE, "A smaller one that is enough at `crawl_speed`", derived="clearance"
    )
    crawl_speed: float = key(PACE, "The safe speed where there is less than `clearance`", 0.3)
    top_speed: float = key(PACE, "The safe speed never exceeds it", 2.0)
    margin: float = key(Number("", 0.01, 0.9), "Skid and capsize margin to keep in curves", 0.2)
    disturbance: float = key(
        Number("m", 1e-5, 0.1), "In each drive that is judged, the line wavers by this much", 0.001
    )
    misalignment: float = key(
        Number("rad", 1e-4, 0.2), "Of the trailers, when an emergency stop begins", 0.00873
    )
    max_fold: float = key(
        Number("rad", 0.05, 1.5), "The most that a stop may add to a hitch angle", 0.5236
    )
    max_swing: float = key(
        Number("m", 0.05, 100), "The farthest that a stop may push a unit out of its lane", 0.5
    )
    response_time: float = key(
        Number("s", 0, 10), "Of scanner, control and brakes, for the protective fields", 0.3
    )
    brake_wear: float = key(
        Number("", 0, 0.9), "The part of the brake force that those fields allow to be lost", 0.1
    )
    field_allowance: float = key(
        Number("m", 0, 10), "Added to those fields ahead and on each side, for the scanner", 0.1
    )


@dataclass(frozen=True)
class Scenario:
    """One run, with every default filled in. Make one with `load_scenario`."""

    format: int = key(Number("", FORMAT, FORMAT, whole=True), "Version of this format", FORMAT)
    model: str = key(
        MODEL,
        "The physics; `iterative` is the paper's algorithm, and `kinematic` has no forces",
        "multibody",
    )
    duration: float = key(
        Number("s", 0.0001, 1e8), "Rounded up to whole steps", derived="120, or ample for a route"
    )
    stop_at_end: bool = key(
        Flag(),
        "The run ends early once the train stands at the end of its path, or after one lap",
        derived="true for a route with no `duration`",
    )
    step: float = key(Number("s", 0.0001, 0.1), "Time step, and control period", 0.01)
    seed: int = key(
        Number("", 0, 2**32 - 1, whole=True), "Of noise, random pulses and random fields", 0
    )
    record: str = key(Choice("standard", "full"), "Which columns the trace has", "standard")
    record_every: int = key(Number("", 1, MAX_STEPS, whole=True), "Steps between its rows", 1)
    stop_on: tuple[str, ...] = key(
        ListOf(Choice(*STOPPING_EVENTS, "blocked", "battery_empty", "load_shift", "side_lift"), 20),
        "Events that end the run",
        STOPPING_EVENTS,
    )
    start: Start = key(
        Group(Start),
        "The train stands behind it",
        derived="the origin, or a route's beginning",
    )
    tractor: Tractor = key(Group(Tractor), "The AGV", Tractor())
    trailers: tuple[Trailer, ...] = key(
        ListOf(Group(Trailer), MAX_TRAILERS), "From front to rear", (Trailer(count=3),)
    )
    battery: Battery | None = key(Group(Battery), "Feeds the drive; none never runs out", None)
    tyre: Tyre = key(Group(Tyre), "The slip law of all wheels", Tyre())
    floor: Floor = key(Group(Floor), "What the wheels run on", Floor())
    sensors: Sensors = key(Group(Sensors), "What the controller sees", Sensors())
    path: GuidePath = key(PATH, "The guide line, followed the way the train faces", Circle())
    stops: tuple[Stop, ...] = key(
        ListOf(Group(Stop), 1000), "[On the way](tours.md#stops), in order", ()
    )
    parked: tuple[Parked, ...] = key(
        ListOf(Group(Parked), MAX_TRAILERS), "[Trailers](tours.md#coupling) that stand about", ()
    )
    shift: float = key(Number("h", 0.01, 168), "For the tours and the charge of a shift", 8.0)
    speed: Schedule | Safe = key(
        OverTime(SPEED, Safe),
        "Wanted speed of the pivot, or [`type: safe`](safety.md#safe-speed)",
        0.5,
    )
    controller: Controller = key(Group(Controller), "Who sets the wheel forces", Controller())
    command_delay: float = key(
        DELAY, "From any controller's command to the drive, rounded up to whole steps", 0.0
    )
    map: Drawing | str | None = key(
        MAP_SOURCE, "The obstacles: [map_server's YAML](routes.md#maps) or [DXF](drawings.md)", None
    )
    keep_out: Drawing | str | None = key(
        MAP_SOURCE, "Zones in either format; they count as obstacles", None
    )
    safety: Safety = key(Group(Safety), "What [safe](safety.md) means for this train", Safety())


def wanted_speed(scenario: Scenario) -> Schedule:
    """Over time; limits that belong to places lower it further."""
    return scenario.safety.top_speed if isinstance(scenario.speed, Safe) else scenario.speed
