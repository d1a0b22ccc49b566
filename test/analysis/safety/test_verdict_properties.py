"""What must hold of the verdict on any train and route. Each seed is one random case."""

import cmath
import json
import math
from random import Random

import numpy as np
import pytest
from support.running.verdicts import SAFE, failures, judged, stops_of
from support.samples.plants import waypoints, write_map

from agv_multitrailer.scenario.load import load_without_warnings
from agv_multitrailer.scenario.turning import tightest_line

pytestmark = pytest.mark.compiled
pytest.importorskip("shapely")

KINDS = ("fixed_axle", "centre_axle", "turntable", "quad_steer", "two_wheel")


def random_case(seed):
    """A train, the corners of a loop as x + iy, and their radius."""
    random = Random(seed)
    mass, kind = random.uniform(300, 1200), ("hybrid", "steered", "differential")[seed % 3]
    drive = {"max_force": 2 * mass, "brake_force": random.uniform(1, 2) * mass}
    trailers = [
        {"steering": random.choice(KINDS), "mass": random.uniform(0.4, 1.2) * mass, "track": 0.9}
        | {"length": random.uniform(1.4, 2), "brake_force": random.choice([0, 0, 60])}
        for _ in range(random.randint(2, 3))
    ]
    train = {"tractor": {"type": kind, "mass": mass, "drive_unit": drive}, "trailers": trailers}
    train |= {"floor": {"friction": random.uniform(0.4, 0.8)}, "step": 0.02}
    radius = max(random.uniform(2.5, 3.5), 1.1 * tightest_line(load_without_warnings(train)))
    corners = [
        complex(x + random.uniform(-1, 1), y + random.uniform(-1, 1))
        for x, y in ((-9, -7), (9, -7), (9, 7), (-9, 7))
    ]
    return train, corners, radius


def route(points, radius, closed=True):
    return waypoints(*((p.real, p.imag) for p in points), corner_radius=radius, closed=closed)


def figures(judgement):
    """Lengths in m, angles in rad, and margins."""
    lap, stops = judgement.drives[0].lap, stops_of(judgement)
    return {
        "clearance": min(lap["clearance"].min(), 99),
        "skid": lap["skid_margin"].min(),
        "capsize": lap["capsize_margin"].min(),
        "angle": abs(np.diff(lap["yaw"][:, 1:])).max(),
        "stop": max(stop.distance for stop in stops),
    }


def assert_alike(one, other):
    assert sorted(failures(other)) == sorted(failures(one))
    assert figures(other) == pytest.approx(figures(one), rel=0.03, abs=0.005)


@pytest.mark.parametrize("seed", range(4))
def test_any_start_on_a_loop_gives_the_same_verdict_and_figures(seed, tmp_path):
    train, corners, radius = random_case(seed)
    inside = corners[0] * (1 - (2.6 + 0.5 * seed) / abs(corners[0]))
    column = (inside.real, inside.imag, inside.real + 0.3, inside.imag + 0.3)
    keys = {"map": write_map(tmp_path, [column], size=(50, 50), origin=(-25, -25, 0)), "speed": 1}
    starts = [corners[i:] + corners[:i] for i in range(3)]
    starts.append([(corners[0] + corners[1]) / 2, *corners[1:], corners[0]])
    first, *others = (judged(train, path=route(points, radius), **keys) for points in starts)
    for other in others:
        assert_alike(first, other)


@pytest.mark.parametrize("seed", range(4, 8))
def test_moving_turning_or_mirroring_the_scene_changes_nothing(seed, tmp_path):
    train, corners, radius = random_case(seed)
    corners = [*corners[:3], (corners[2] + corners[3]) / 2]

    def placed(shift=0j, turn=0.0, mirror=1):
        def move(point):
            return shift + cmath.exp(1j * turn) * complex(point.real, mirror * point.imag)

        low, high = sorted((mirror * -5.0, mirror * -4.7))
        plant = write_map(tmp_path, [(5.9, low, 6.2, high)], size=(50, 50), origin=(-25, -25, 0))
        keys = json.loads((tmp_path / "plant.yaml").read_text())
        origin = shift + cmath.exp(1j * turn) * (-25 - 25j)
        plant = tmp_path / f"plant_{turn}_{mirror}.yaml"
        plant.write_text(json.dumps(keys | {"origin": [origin.real, origin.imag, turn]}))
        slope, wet = move(0.01 + 0.02j) - shift, move(corners[2])
        zone = {"center": [wet.real, wet.imag], "radius": 3, "friction": 0.35}
        floor = train["floor"] | {"slope": [slope.real, slope.imag], "zones": [zone]}
        path = route(map(move, corners), radius, closed=False)
        return judged(train, path=path, floor=floor, map=str(plant), speed=1.1)

    first = placed()
    assert_alike(first, placed(shift=5000 - 3000j, turn=seed - 3))
    assert_alike(first, placed(mirror=-1))


@pytest.mark.parametrize("seed", [8, 10, 15])
def test_a_millimetre_or_a_seed_flips_no_verdict_that_is_3_percent_from_its_limit(seed):
    train, corners, radius = random_case(seed)
    path, good, bad = route(corners[:3], radius, closed=False), 0.3, 5.0
    while bad / good > 1.005:
        speed = math.sqrt(good * bad)
        good, bad = (speed, bad) if judged(train, path=path, speed=speed).passes else (good, speed)
    assert 0.3 < good < bad < 5
    for other in (1, 2):
        nudged = [
            point + cmath.rect(0.001, 7 * other + i * i) for i, point in enumerate(corners[:3])
        ]
        keys = {"path": route(nudged, radius, closed=False), "seed": other}
        assert judged(train, **keys, speed=0.97 * good).passes
        assert not judged(train, **keys, speed=1.03 * bad).passes


@pytest.mark.parametrize("seed", range(11, 15))
def test_a_pass_means_that_every_unit_drove_the_whole_route(seed):
    """The safe speed passes. A start farther on, or a speed that ends early, must not."""
    train, corners, radius = random_case(seed)
    is_loop = seed % 2 == 0
    path = route(corners, radius, closed=is_loop)
    found = judged(train, path=path, speed=SAFE)
    assert found.passes
    middles = [(a + b) / 2 for a, b in zip(corners, corners[1:] + corners[:1], strict=True)]
    for drive in found.evidence.drives:
        places = drive.lap["x"] + 1j * drive.lap["y"]
        for middle in middles if is_loop else middles[:3]:
            assert abs(places - middle).min(axis=0).max() < 1
        assert is_loop or abs(places[-1, 0] - corners[-1]) < 0.3
    tiring = {"type": "table", "points": [[0, 0.5], [20 + seed, 0.5], [21 + seed, 0]]}
    start = {
        "x": middles[1].real,
        "y": middles[1].imag,
        "yaw": cmath.phase(corners[2] - corners[1]),
    }
    path = route(corners, radius, closed=False)
    assert "unfinished" in failures(judged(train, path=path, speed=tiring))
    assert "skipped" in failures(judged(train, path=path, start=start))
