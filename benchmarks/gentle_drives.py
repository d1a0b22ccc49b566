"""Do the default gains hold seeded random trains on drives that are well within their limits?

    python benchmarks/gentle_drives.py [--count 2000] [--top-speed 5] [--step 0.02]
    python benchmarks/gentle_drives.py --set controller.steering=fuzzy command_delay=0.04
    python benchmarks/gentle_drives.py --show 17 > scenario.yaml

Each train starts, drives an S and stops. Its speed and radius come from the statics and the linear
sway model below, which know nothing of the controller or of how the drive turns out.
"""

from __future__ import annotations

import argparse
import json
import math
from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from agv_multitrailer import simulate
from agv_multitrailer.scenario.load import load_without_warnings

Data = dict[str, Any]
Array = NDArray[np.float64]

G = 9.81
TRACTORS = ("hybrid", "differential", "tracked", "steered")
TRAILERS = ("fixed_axle", "centre_axle", "turntable", "quad_steer", "two_wheel")
LARGEST_ERROR = 0.02  # m
SHARE = 0.5  # of any grip, force or tipping moment that a gentle drive may use
SCRUB_SHARE = 0.75  # the same for tracks, which slide in every turn
SNAKING_SHARE = 0.6  # of the snaking speed
MOST_AMPLIFICATION = 4.0
HITCH_HEIGHT = 0.2  # m, the default, and the pivot's too
WIDE = 2.5  # times the train's tightest radius
ACCELERATION = 0.5  # m/s², at most


def spread(random: Random, low: float, high: float) -> float:
    return low * (high / low) ** random.random()


def random_chassis(random: Random, mass: float, wheelbase: float, track: float, x: float) -> Data:
    height = random.uniform(0.25, 0.9) * min(track, wheelbase)
    unit: Data = {"mass": mass, "wheelbase": wheelbase, "track": track, "cm": [x, 0, height]}
    if random.random() < 0.4:
        place = [x + random.uniform(-0.1, 0.1) * wheelbase, random.uniform(-0.1, 0.1) * track]
        load = mass * spread(random, 0.1, 2)
        unit["packages"] = [{"mass": load, "position": [*place, height + random.uniform(0, 0.4)]}]
        mass += load
    if random.random() < 0.5:  # the softest sink 3 cm
        unit["wheel_stiffness"] = spread(random, mass * G / 4 / 0.03, random.choice([1e6, 1e10]))
    return unit


def random_casters(random: Random) -> Data:
    if random.random() < 0.7:
        return {}
    return {"caster_trail": random.uniform(0.03, 0.08), "caster_friction": random.uniform(0, 0.004)}


def random_play(random: Random) -> Data:
    return {"steering_play": random.uniform(0, 0.02)} if random.random() < 0.25 else {}


def random_tractor(random: Random, kind: str) -> Data:
    mass = spread(random, 30, 3000)
    wheelbase = (mass / 200) ** 0.25 * random.uniform(0.6, 1.4)
    track = wheelbase * (random.uniform(0.8, 2) if kind == "tracked" else random.uniform(0.5, 1.2))
    x = wheelbase * (
        random.uniform(0.15, 0.4) if kind == "differential" else random.uniform(0.4, 0.6)
    )
    drive: Data = {
        "mass": mass * random.uniform(0.1, 0.5),
        "max_force": mass * spread(random, 2, 10),
    }
    more: Data = {}
    if kind in ("hybrid", "differential"):
        drive["track"] = track * random.uniform(0.6, 1)
    if kind == "differential":
        more = random_casters(random)
        if random.random() < 0.4:
            more["rear_casters"], x = wheelbase * random.uniform(0.5, 1), 0.0
    if kind == "tracked":
        more, drive["max_force"] = {"road_wheels": random.randint(2, 8)}, 2 * drive["max_force"]
    if kind == "steered":
        more = {"drive": random.choice(["front", "rear", "all"]), **random_play(random)}
        if random.random() < 0.5:
            more["servo"] = {"lag": spread(random, 0.02, 0.2), "max_rate": random.uniform(1, 3)}
    if random.random() < 0.25:  # with this stall force, and a free speed of 4 to 10 m/s
        gear, force = 60 / random.uniform(4, 10), drive.pop("max_force")
        current = force / (0.8 * gear)
        drive["motor"] = {"gear": gear, "max_current": current, "resistance": 9 / current}
        drive["motor"]["inductance"] = 0.002 * 9 / current
    unit = random_chassis(random, mass, wheelbase, track, x)
    return {"type": kind, **unit, **more, "drive_unit": drive}


def random_trailer(random: Random, tractor: Data) -> Data:
    kind, mass = random.choice(TRAILERS), tractor["mass"] * spread(random, 0.15, 3)
    wheelbase = (mass / 200) ** 0.2 * random.uniform(0.6, 1.4)
    track, x = wheelbase * random.uniform(0.5, 1.1), wheelbase * random.uniform(0.35, 0.6)
    if kind == "centre_axle":
        wheelbase, x = 0.6 * wheelbase, 0.0
    if kind == "two_wheel":
        x = wheelbase * random.uniform(0.12, 0.4)
    unit = {"steering": kind, "count": random.choice([1, 1, 2, 3])}
    unit |= random_chassis(random, mass, wheelbase, track, x)
    if kind == "centre_axle":
        unit["hitch_offset"] = wheelbase + 0.3
    if kind in ("fixed_axle", "centre_axle"):
        unit |= random_casters(random)
    if kind in ("turntable", "quad_steer"):
        unit |= random_play(random)
    if random.random() < 0.2:
        unit["hitch_stiffness"] = mass * spread(random, 300, 1e5)
    return unit


class Unit(NamedTuple):
    """With its packages; x runs forward from its frame."""

    given: Any
    kind: str
    mass: float
    x: float
    y: float
    z: float
    inertia: float
    eye: float  # x of the joint at its front; for the tractor, of the pivot
    axles: list[tuple[float, float]]  # x and load of those that take side force
    casters: float  # their load
    lightest: float  # the load that pitching must take from an end to lift it
    springs: float  # how many of `wheel_stiffness` hold it in roll


def laden_units(scenario: Any) -> list[Unit]:
    """The tractor first."""
    tractor, units, on_pin = scenario.tractor, [], 0.0
    trailers = [trailer for trailer in scenario.trailers for _ in range(trailer.count)]
    for given in reversed([tractor, *trailers]):
        kind, base = given.type if given is tractor else given.steering, given.wheelbase
        parts = [(given.mass, *given.cm, given.inertia)]
        parts += [(p.mass, *p.position, p.mass * 0.4**2 / 6) for p in given.packages]
        eye = {"differential": 0.0, "tracked": base / 2}.get(kind, base)
        if given is tractor:
            drive = tractor.drive_unit
            parts.append((drive.mass, eye, 0.0, drive.wheel_radius, drive.inertia))
        elif kind not in ("turntable", "quad_steer"):
            eye = given.length
        mass = sum(part[0] for part in parts)
        x, y, z = (sum(part[0] * part[axis] for part in parts) / mass for axis in (1, 2, 3))
        inertia = sum(m * ((px - x) ** 2 + (py - y) ** 2) + own for m, px, py, _, own in parts)
        weight, moment = mass * G + on_pin, mass * G * x - on_pin * given.hitch_offset
        front = moment / (eye if kind == "two_wheel" else base)
        axles, casters = [(0.0, weight - front), (base, front)], 0.0
        lightest = min(front, weight - front)
        if given_share := getattr(given, "axle_load_share", None):
            axles, casters = [(0.0, given_share * weight)], (1 - given_share) * weight
            behind = getattr(given, "rear_casters", base)
            ends = casters * behind + moment, casters * base - moment
            lightest = min(ends) / (base + behind)
        elif kind in ("differential", "fixed_axle", "two_wheel"):
            axles, casters = axles[:1], 0.0 if kind == "two_wheel" else front
        elif kind == "tracked":
            places = np.linspace(0, base, given.road_wheels)
            tilt = (moment / weight - eye) * (places - eye) / places.var()
            axles = list(zip(places, weight / len(places) * (1 + tilt), strict=True))
            lightest = weight * (1 - abs(tilt[0])) * (len(places) + 1) / (6 * (len(places) - 1))
        springs = 2 / given_share if given_share else 2 * len(axles) + 2 * bool(casters)
        springs = 2 if kind == "hybrid" else springs
        on_pin = front if kind == "two_wheel" else 0.0
        units.append(
            Unit(given, kind, mass, x, y, z, inertia, eye, axles, casters, lightest, springs)
        )
    return units[::-1]


def tightest_radius(units: list[Unit]) -> float:
    """No link longer than the radius that its joint is left with, and the steering within 0.7."""
    squared = (units[0].given.wheelbase / math.sin(0.7)) ** 2
    lengths = [unit.given.length for unit in units[1:]]
    return math.sqrt(squared + sum(length**2 for length in lengths))


class Sway(NamedTuple):
    """M q'' + (C + D / v) q' + K q = 0 in yaw and roll. q[0], the pivot's offset, is given."""

    masses: Array
    dampers: Array
    tyres: Array
    stiffness: Array
    centres: Array  # a row a unit: the offset of its centre of mass, from q


def sway_model(units: list[Unit], slip: float) -> Sway:
    size = 1 + 3 * len(units)
    masses, dampers, tyres, stiffness = np.zeros((4, size, size))
    coordinates, centres, held = iter(np.eye(size)), [], np.zeros(size)
    joint = next(coordinates)
    for unit in units:
        given, bar, is_fixed = unit.given, held, unit.kind in ("differential", "tracked")
        if unit.kind in ("turntable", "quad_steer"):
            bar = next(coordinates)
            swing = given.mass * (given.track**2 / 4 + given.drawbar_length**2 / 3) / 10
            masses += swing * np.outer(bar, bar)
            joint = joint - given.drawbar_length * bar
        yaw, roll = held if is_fixed else next(coordinates), next(coordinates)
        height = HITCH_HEIGHT if unit.kind == "hybrid" or unit.kind in TRAILERS else 0.0
        frame = joint - unit.eye * yaw + height * roll
        centres.append(frame + unit.x * yaw - unit.z * roll)
        masses += unit.mass * np.outer(centres[-1], centres[-1]) + unit.inertia * np.outer(yaw, yaw)
        masses += given.roll_inertia * np.outer(roll, roll)
        levers = unit.springs * (given.track / 2) ** 2
        spring = min(given.wheel_stiffness, 1e4 * unit.mass * G)  # stiffer ones only add rounding
        stiffness += (spring * levers - unit.mass * G * unit.z) * np.outer(roll, roll)
        dampers += given.wheel_damping * levers * np.outer(roll, roll)
        headings = [2 * yaw - bar if unit.kind == "quad_steer" else yaw, bar]
        for (x, load), heading in zip(unit.axles, headings, strict=False):
            if unit is not units[0] or (not is_fixed and x == 0):
                place = frame + x * yaw
                tyres += load / slip * np.outer(place, place)
                stiffness -= load / slip * np.outer(place, heading)
        joint = frame - given.hitch_offset * yaw - HITCH_HEIGHT * roll
    used = np.flatnonzero(masses.diagonal())
    kept = np.ix_(used, used)
    return Sway(
        masses[kept], dampers[kept], tyres[kept], stiffness[kept], np.array(centres)[:, used]
    )


def snakes(sway: Sway, speed: float) -> bool:
    free, damping = len(sway.masses) - 1, sway.dampers + sway.tyres / speed
    forces = np.hstack([sway.stiffness[1:, 1:], damping[1:, 1:]])
    rows = [np.eye(free, 2 * free, free), -np.linalg.solve(sway.masses[1:, 1:], forces)]
    return bool(np.linalg.eigvals(np.vstack(rows)).real.max() > 0)


def rearward_amplification(sway: Sway, speed: float) -> float:
    """The widest swing of any unit over the pivot's, at the worst frequency."""
    s = 1j * np.geomspace(0.5, 50, 60)[:, None, None]
    whole = sway.masses * s**2 + (sway.dampers + sway.tyres / speed) * s + sway.stiffness
    answers = np.linalg.solve(whole[:, 1:, 1:], -whole[:, 1:, :1])
    return float(np.abs(sway.centres[:, :1] + sway.centres[:, 1:] @ answers).max())


def is_gentle(scenario: Any, units: list[Unit], speed: float, radius: float) -> bool:
    """Statics from the last unit forward, with every force at its worst sign."""
    tractor, drive, friction = units[0], scenario.tractor.drive_unit, scenario.floor.friction
    drag, total = scenario.floor.rolling_resistance * G, sum(unit.mass for unit in units)
    loads = [load for _, load in tractor.axles]
    driven = {"hybrid": loads[-1], "tracked": sum(loads)}.get(tractor.kind, loads[0])
    if tractor.kind == "steered":
        driven = {"front": loads[1], "rear": loads[0], "all": 2 * min(loads)}[tractor.given.drive]
    force = min(friction * driven, 2 * drive.max_force)
    if motor := drive.motor:
        free_speed = motor.max_voltage * drive.wheel_radius / motor.torque_constant / motor.gear
        if speed > 0.7 * free_speed:
            return False
    if total * drag > 0.3 * force:
        return False
    along = min(ACCELERATION, (force / total + drag) / 2) + drag
    across, pull, side = speed**2 / radius, 0.0, 0.0  # the last two at the pin
    for unit in reversed(units):
        given, weight = unit.given, unit.mass * G
        base, lever = given.wheelbase, given.hitch_offset
        swivel = 0.0
        if given.caster_trail:
            swivel = unit.casters * ((given.caster_friction or 0) + 0.003) / given.caster_trail
        moment = unit.mass * across * abs(unit.x) + side * lever + swivel * base
        moment += unit.inertia * 2 * across / max(unit.eye, base / 2)  # where the S changes sides
        at_eye = moment / (unit.eye if unit.eye and unit.kind != "tracked" else base)
        sideways = unit.mass * across + side + swivel
        pull += unit.mass * along
        angle = (getattr(given, "length", base) + 1.0) / radius
        grips = [friction * load for _, load in unit.axles]
        if min(grips) <= 0 or unit.lightest < 0.05 * weight:
            return False
        if unit.kind == "tracked":
            used = sideways / sum(grips)
        else:
            used = (sideways * (1 - unit.x / (unit.eye or math.inf)) + side * lever / base) / grips[
                0
            ]
            used = max(used, (at_eye + pull * angle) / grips[-1] if len(grips) > 1 else 0.0)
        if used > SHARE or not _stands(unit, across, along, side + pull * angle, pull):
            return False
        if unit is not tractor:
            side = at_eye + pull * angle
    # The force difference must turn the steered body as fast as the sensor's line asks.
    yaw_acceleration, torque = 2 * across / scenario.sensors.guide_offset, 0.0
    if tractor.kind == "hybrid":
        torque = drive.inertia * yaw_acceleration + drive.steering_damping * speed / radius
    elif tractor.kind != "steered":
        arm = tractor.x - tractor.eye
        torque = (tractor.inertia + tractor.mass * arm**2) * yaw_acceleration + swivel * base
        torque += tractor.mass * across * abs(arm) + side * (lever + tractor.eye)
    if tractor.kind == "tracked":
        for x, load in tractor.axles:
            arm = abs(x - tractor.eye)
            torque += load * arm * min(friction, arm / radius / scenario.tyre.lateral_slip)
    needed = total * drag + 2 * torque / drive.track
    return needed < (SCRUB_SHARE if tractor.kind == "tracked" else SHARE) * force


def _stands(unit: Unit, across: float, along: float, side: float, pull: float) -> bool:
    """On springs that sink by s, a body of half track b tips at g (b / h - s / b)."""
    given, weight = unit.given, unit.mass * G
    half, on_wheels = given.track / 2, weight
    if unit.kind in ("differential", "tracked", "steered"):
        half = min(half, given.drive_unit.track / 2)
    if unit.kind in ("hybrid", "two_wheel"):  # three supports
        on_wheels = unit.axles[0][1]
    leaning = weight * unit.z / (unit.springs * given.wheel_stiffness * half**2)
    rolling = unit.mass * across * unit.z + weight * abs(unit.y) + HITCH_HEIGHT * side
    if rolling > SHARE * on_wheels * half * (1 - leaning):
        return False
    if unit.kind == "two_wheel":
        return True
    shift = (unit.mass * along * unit.z + HITCH_HEIGHT * pull) / given.wheelbase / unit.lightest
    if unit.kind in ("differential", "steered", "fixed_axle", "turntable", "quad_steer"):
        on_wheels = min(on_wheels, 2 * unit.lightest)  # equal springs share the roll equally
    return shift + rolling / (on_wheels * half * (1 - leaning)) < 1.5 * SHARE


def gentle_drive(seed: int, top_speed: float = 2.0) -> Data:
    """Trains and speeds are drawn until they make a gentle drive, on a wider curve if need be."""
    random = Random(seed)
    while True:
        tractor = random_tractor(random, TRACTORS[seed % 4])
        trailers = [random_trailer(random, tractor) for _ in range(random.choice([0, 1, 1, 2, 3]))]
        data = {"tractor": tractor, "trailers": trailers, "path": {"type": "line"}}
        scenario = load_without_warnings(data | {"speed": 0})
        units = laden_units(scenario)
        speed = top_speed * random.uniform(0.15, 1)
        radius = WIDE * tightest_radius(units) * spread(random, 1, 2)
        speeds = np.linspace(0.2, 1, 5) * speed / SNAKING_SHARE
        sway = sway_model(units, scenario.tyre.lateral_slip)
        if any(snakes(sway, tried) for tried in speeds):
            continue
        if rearward_amplification(sway, speed) > MOST_AMPLIFICATION:
            continue
        for _ in range(6):
            if is_gentle(scenario, units, speed, radius):
                length = sum(unit.given.hitch_offset + unit.eye for unit in units)
                straight = random.uniform(1, 2 + 3 * speed**2)
                bend = min(math.pi / 2, (length + 6 * speed) / radius) * random.choice([-1, 1])
                path = {"type": "s_curve", "radius": radius, "angle": bend, "straight": straight}
                duration = 120 + 2 * (2 * straight + 2 * radius * abs(bend)) / speed
                drive = {"path": path, "speed": speed, "duration": duration, "stop_at_end": True}
                return data | drive
            radius *= 1.5


def faults(data: Data, overrides: Sequence[str] = ()) -> tuple[list[str], float]:
    """What went wrong, and the largest guide error."""
    result = simulate(load_without_warnings(data | {"record_every": 50}, overrides))
    metrics, path = result.summary["metrics"], data["path"]
    length = 2 * path["straight"] + 2 * path["radius"] * abs(path["angle"])
    found = {
        "NaN": not all(np.isfinite(column).all() for column in result.trace.values()),
        "event": bool(result.summary["events"]),
        "unsettled steps": metrics["unsettled_steps"] > 0,
        "guide error over 2 cm": metrics["max_guide_error"] > LARGEST_ERROR,
        "did not arrive": metrics["distance"] < 0.98 * length - 0.1,
    }
    return [name for name, holds in found.items() if holds], metrics["max_guide_error"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--count", type=int, default=2000, help="of trains")
    parser.add_argument("--first", type=int, default=0, help="seed")
    parser.add_argument("--top-speed", type=float, default=2.0, help="m/s")
    parser.add_argument("--step", type=float, default=0.01, help="s")
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE", help="in every drive")
    parser.add_argument("--show", type=int, metavar="SEED", help="print this scenario and end")
    options = parser.parse_args()
    if options.show is not None:
        print(json.dumps(gentle_drive(options.show, options.top_speed) | {"step": options.step}))
        return
    seeds, errors = defaultdict(list), defaultdict(list)
    for seed in range(options.first, options.first + options.count):
        data = gentle_drive(seed, options.top_speed) | {"step": options.step}
        found, error = faults(data, options.set)
        errors[data["tractor"]["type"]].append(error)
        for name in found:
            seeds[name].append(seed)
    print(f"{options.count} trains, up to {options.top_speed:g} m/s, step {options.step:g} s")
    for name in ("NaN", "event", "unsettled steps", "guide error over 2 cm", "did not arrive"):
        print(f"{name}: {len(seeds[name])}", *([seeds[name]] if seeds[name] else []))
    for kind, values in errors.items():
        median, most = 1000 * np.median(values), 1000 * max(values)
        print(f"{kind}: largest guide error {median:.1f} mm in the median, {most:.1f} mm at most")


if __name__ == "__main__":
    main()
