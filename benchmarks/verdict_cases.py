"""Seeded random plant trains, floors, routes and maps, for `verdicts.py`."""

from __future__ import annotations

import cmath
import json
import math
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import shapely
from gentle_drives import TRACTORS, TRAILERS, Data, G, random_casters, random_play, spread

from agv_multitrailer.analysis.envelope import on_floor, swept_area
from agv_multitrailer.control.sampled_line import SampledLine, sampled_line_of
from agv_multitrailer.scenario.load import load_without_warnings
from agv_multitrailer.scenario.schema.root import MAX_STEPS, Scenario
from agv_multitrailer.scenario.turning import tightest_line
from agv_multitrailer.simulation.engine import Engine
from agv_multitrailer.vehicle.links import BAR_WIDTH

MOST_TOWED, HEAVIEST_TRACTOR = 6000.0, 2500.0  # kg
ROUTE_LENGTHS = 25.0, 50.0  # m
CELL = 0.1  # m, of the map
CRAWL_CLEARANCE = 0.15  # m


def write_case(seed: int, folder: Path) -> Path:
    """Writes the scenario and its map, and gives the scenario's file."""
    random = Random(seed)
    friction, rolling = random.uniform(0.3, 0.8), random.uniform(0.01, 0.02)
    feature = random.choice(["none"] * 4 + ["zones", "zones", "slope", "ramp", "field"])
    grade = {"slope": 0.025, "ramp": 0.1 * friction}.get(feature, 0.0) * random.uniform(0.3, 1)
    data = random_train(random, friction, rolling + grade)
    data |= {"seed": seed, "speed": {"type": "safe"}, "safety": random_safety(random)}
    if random.random() < 0.3:
        data["sensors"] = {
            "guide_noise": spread(random, 1e-4, 1e-3),
            "speed_noise": spread(random, 1e-3, 1e-2),
        }
    data["path"] = random_route(random, tightest_line(load_without_warnings(data)))
    on_bare_floor = load_without_warnings(data)
    data["floor"] = {"friction": friction, "rolling_resistance": rolling}
    data["floor"] |= floor_feature(random, feature, friction, grade, sampled_line_of(on_bare_floor))
    folder.mkdir(parents=True, exist_ok=True)
    data["map"] = write_map(random_obstacles(random, on_bare_floor), folder)
    file = folder / "scenario.yaml"
    file.write_text(json.dumps(data, indent=1))
    return file


def random_safety(random: Random) -> Data:
    safety = {"top_speed": round(random.uniform(1, 3), 2)}
    if random.random() < 0.12:
        return safety | {"clearance": 0.5, "crawl_clearance": CRAWL_CLEARANCE}
    return safety | {"clearance": random.choice([0.2, 0.3, 0.5, 0.5])}


def random_train(random: Random, friction: float, resistance: float) -> Data:
    """The tractor is heavy and strong enough to pull against this `resistance`, over weight."""
    count, demand = random.randint(1, 6), resistance + 0.015
    least_share = demand / (0.4 * friction - demand)  # about half its weight is on driven wheels
    most = min(MOST_TOWED, HEAVIEST_TRACTOR / least_share, 2000.0 * count)
    towed = max(spread(random, min(150.0 * count, most), most) for _ in range(2))
    mass = towed * max(least_share, spread(random, 0.15, 0.8))
    mass = min(max(mass, 150.0), HEAVIEST_TRACTOR)
    tractor = random_tractor(random, mass, demand * G * (towed + mass))
    is_mixed, has_brakes = random.random() < 0.3, random.random() < 0.25
    trailers, cart = [], random_cart(random, towed / count, has_brakes)
    for _ in range(count):
        cart = random_cart(random, towed / count, has_brakes) if is_mixed else cart
        payload = (towed / count - cart["mass"]) * random.choice([1, 1, random.uniform(0.2, 1)])
        trailers.append(cart | {"packages": [random_load(random, cart, payload)]})
    if random.random() < 0.5:
        loaded = [unit for unit in (tractor, *trailers) if "packages" in unit]
        varying = len(loaded) if random.random() < 0.1 else min(random.randint(1, 3), len(loaded))
        for unit in random.sample(loaded, varying):
            unit["packages"][0]["mass"] = varying_mass(random, unit["packages"][0]["mass"])
    return {"tractor": tractor, "trailers": trailers}


def random_tractor(random: Random, mass: float, pull: float) -> Data:
    kind = random.choice(TRACTORS)
    wheelbase = (mass / 400) ** 0.2 * random.uniform(0.8, 1.2)
    track = wheelbase * random.uniform(*((1.0, 1.4) if kind == "tracked" else (0.65, 0.95)))
    x = wheelbase * random.uniform(*((0.2, 0.35) if kind == "differential" else (0.45, 0.6)))
    force = max(pull * random.uniform(0.8, 1.6), mass * random.uniform(1.5, 3))
    force = max(force, 0.5 * G * mass) if kind == "tracked" else force
    # From brakes that only just hold the train to brakes that lock the wheels.
    brake = spread(random, 0.6 * pull, max(1.5 * pull, 0.4 * G * mass))
    drive: Data = {"mass": 0.15 * mass, "max_force": force, "brake_force": brake}
    unit: Data = {"type": kind, "mass": 0.85 * mass, "wheelbase": wheelbase, "track": track}
    if kind in ("hybrid", "differential"):
        drive["track"] = track * random.uniform(0.75, 1)
    if kind == "differential":
        unit |= random_casters(random)
        if random.random() < 0.3:
            unit["rear_casters"], x = 0.5 * wheelbase, 0.0
    if kind == "steered":
        unit |= {"drive": random.choice(["front", "rear", "all"]), **random_play(random)}
    unit |= {"cm": [x, 0, random.uniform(0.25, 0.45) * min(track, wheelbase)], "drive_unit": drive}
    unit["wheel_stiffness"] = mass * G / 4 / spread(random, 0.002, 0.02)
    if random.random() < 0.15:
        unit["packages"] = [{"mass": mass * random.uniform(0.1, 0.3), "position": [x, 0, 0.7]}]
    return unit


def random_cart(random: Random, laden: float, has_brakes: bool) -> Data:
    kind = random.choice(TRAILERS)
    mass = min(max(laden * random.uniform(0.15, 0.4), 80.0), 350.0, 0.8 * laden)
    deck = (laden / 500) ** 0.15 * random.uniform(0.9, 1.4)
    wheelbase = deck / 2 if kind == "centre_axle" else deck
    x = {"centre_axle": 0.0, "two_wheel": 0.25 * deck}.get(kind, deck / 2)
    cart: Data = {"steering": kind, "mass": mass, "wheelbase": wheelbase}
    cart |= {"track": deck * random.uniform(0.6, 0.9), "cm": [x, 0, random.uniform(0.25, 0.45)]}
    cart["length"] = wheelbase + random.uniform(0.6, 0.9)
    cart["hitch_offset"] = random.uniform(0.3, 0.55) + (wheelbase if kind == "centre_axle" else 0)
    cart["wheel_stiffness"] = laden * G / 4 / spread(random, 0.002, 0.015)
    if kind in ("fixed_axle", "centre_axle"):
        cart |= random_casters(random)
    if kind in ("turntable", "quad_steer"):
        cart |= random_play(random)
    if has_brakes:
        cart["brake_force"] = laden * G * spread(random, 0.01, 0.1)
    if random.random() < 0.2:
        cart["hitch_stiffness"] = laden * spread(random, 300, 1e4)
        cart["hitch_slack"] = random.choice([0, random.uniform(0, 0.02)])
    return cart


def random_load(random: Random, cart: Data, mass: float) -> Data:
    height = random.uniform(*((0.9, 1.7) if random.random() < 0.3 else (0.3, 0.9)))
    off_centre = 0.15 if random.random() < 0.4 else 0.02
    x = cart["cm"][0] + cart["wheelbase"] * off_centre * random.uniform(-1, 1)
    y = cart["track"] * off_centre * random.uniform(-1, 1)
    load: Data = {"mass": mass, "position": [x, y, 1.2 * cart["cm"][2] + height / 2]}
    load["size"] = [0.7 * cart["wheelbase"], 0.8 * cart["track"], height]
    if random.random() < 0.08:
        load["deck_friction"] = random.uniform(0.25, 0.6)
    return load


def varying_mass(random: Random, most: float) -> Data:
    """Some change during the first lap and some long after it; both declare the same range."""
    least = random.choice([0.0, 0.0, most * random.uniform(0.1, 0.6)])
    first, second = random.sample([least, most], 2)
    start = random.choice([random.uniform(5, 30), 1000.0])
    return {"type": "table", "points": [[0, first], [start, first], [start + 5, second]]}


def random_route(random: Random, tightest: float) -> Data:
    """Legs are straights between the tangent points of corners, so every radius fits."""
    radius = max(1.5, tightest * random.uniform(1.15, 1.8))
    length = random.uniform(*ROUTE_LENGTHS)
    is_loop = random.random() < 0.4 and math.tau * radius + 4 < ROUTE_LENGTHS[1]
    if is_loop:
        corners, hand = random.choice([3, 4, 4]), random.choice([-1, 1])
        turns = [hand * math.tau / corners] * corners
        a, b = (random.uniform(0.3, 1), random.uniform(0.3, 1)) if corners == 4 else (1, 1)
        shares = [a / 2, *[b, a, b][: corners - 1], a / 2]
    else:
        angles = [math.pi / 2] * 3 + [math.pi / 4, math.pi / 3, 2 * math.pi / 3]
        turns = [
            random.choice([-1, 1]) * random.choice(angles) for _ in range(random.randint(1, 4))
        ]
        while len(turns) > 1 and radius * sum(map(abs, turns)) > length - 8:
            turns.pop()
        shares = [1.0, *(random.uniform(0.1, 1) for _ in turns)]
    straight = max(length - radius * sum(map(abs, turns)), 4.0)
    tangents = [0.0, *(radius * math.tan(abs(turn) / 2) for turn in turns), 0.0]
    yaws = accumulate(turns, initial=random.choice([0.0, random.uniform(-math.pi, math.pi)]))
    legs = [
        cmath.rect(straight * share / sum(shares) + tangents[index] + tangents[index + 1], yaw)
        for index, (share, yaw) in enumerate(zip(shares, yaws, strict=True))
    ]
    points = [[point.real, point.imag] for point in accumulate(legs, initial=0j)]
    points = points[:-1] if is_loop else points
    return {"type": "waypoints", "points": points, "corner_radius": radius, "closed": is_loop}


def floor_feature(
    random: Random, feature: str, friction: float, grade: float, line: SampledLine
) -> Data:
    def on_line() -> tuple[list[float], float]:
        index = int(len(line.x) * random.uniform(0.15, 0.85))
        return [float(line.x[index]), float(line.y[index])], math.remainder(
            line.yaw[index], math.tau
        )

    if feature == "zones":
        zones = [
            {"center": on_line()[0], "radius": random.uniform(0.7, 2.5)}
            | {"blend": random.choice([0, 0.5]), "friction": random.uniform(0.2, 0.7 * friction)}
            for _ in range(random.randint(1, 2))
        ]
        return {"zones": zones}
    if feature == "slope":
        rise = cmath.rect(grade, random.uniform(0, math.tau))
        return {"slope": [rise.real, rise.imag]}
    if feature == "ramp":
        at, yaw = on_line()
        ramp = {"type": "ramp", "at": at, "yaw": yaw, "length": random.uniform(2, 6)}
        return {"relief": [ramp | {"slope": random.choice([-1, 1]) * grade}]}
    if feature == "field":
        # `type: random` follows the seed, so each drive would be on a floor that was never judged.
        spacing, swing = random.uniform(2, 5), random.uniform(0.15, 0.35)
        columns, rows = (2 + int(np.ptp(values) / spacing) for values in (line.x, line.y))
        factors = [[1 + random.uniform(-swing, swing) for _ in range(columns)] for _ in range(rows)]
        field = {"type": "grid", "factors": factors, "spacing": spacing}
        return {"friction_field": field | {"origin": [float(line.x.min()), float(line.y.min())]}}
    return {}


def floor_needed(scenario: Scenario) -> Any:
    """What a slow train covers, from where it stands at the start; a loop is driven twice."""
    line = sampled_line_of(scenario)
    slow = replace(
        scenario,
        model="kinematic",
        step=0.1,
        speed=1.0,
        duration=2 * float(line.stations[-1]),
        stop_at_end=not line.is_closed,
        stop_on=(),
        record_every=MAX_STEPS,
        controller=replace(scenario.controller, max_deceleration=100.0),
    )
    engine = Engine(slow, keep_trace=False)
    engine.drive_to_end()
    log = engine.log.whole().thinned(2)
    # The envelope leaves out drawbars, and the last pin sticks out behind the standing train.
    pin = on_floor(log, len(engine.links) - 1, [-engine.links[-1].hitch_offset])[:, 0]
    trail = shapely.linestrings(pin.real, pin.imag).buffer(BAR_WIDTH)
    return swept_area(engine.links, log).union(trail).simplify(0.01)


def random_obstacles(random: Random, scenario: Scenario) -> Any:
    """Walls all round that floor, and columns a little beyond the required clearance."""
    needed, safety = floor_needed(scenario), scenario.safety
    # A cell is occupied if its middle is, so its corner may be nearer by half a diagonal.
    gap = safety.clearance + CELL / math.sqrt(2)
    aisle = needed.buffer(gap + spread(random, 0.1, 1.2))
    shapes = [aisle.buffer(3 * CELL).difference(aisle)]
    gaps = [gap + random.uniform(0.05, 0.3) for _ in range(random.randint(3, 8))]
    if safety.crawl_clearance < safety.clearance:
        gaps[0] = gap - safety.clearance + safety.crawl_clearance + 0.1
    for distance in gaps:
        radius = random.uniform(0.15, 0.3)
        places = needed.buffer(distance + radius).boundary
        shapes.append(places.interpolate(random.random(), normalized=True).buffer(radius))
    return shapely.union_all(shapes)


def write_map(obstacles: Any, folder: Path) -> str:
    left, bottom, right, top = obstacles.bounds
    x, y = np.meshgrid(np.arange(left, right + CELL, CELL), np.arange(bottom, top + CELL, CELL))
    shapely.prepare(obstacles)
    pixels = np.where(shapely.contains_xy(obstacles, x, y), 0, 254).astype(np.uint8)[::-1]
    header = f"P5 {pixels.shape[1]} {pixels.shape[0]} 255\n"
    (folder / "map.pgm").write_bytes(header.encode() + pixels.tobytes())
    keys = {
        "image": "map.pgm",
        "resolution": CELL,
        "origin": [left - CELL / 2, bottom - CELL / 2, 0],
    }
    keys |= {"negate": 0, "occupied_thresh": 0.65, "free_thresh": 0.25}
    (folder / "map.yaml").write_text(json.dumps(keys))
    return "map.yaml"
