"""`check` passes at each limit of `limits` and `proving-ground`, and fails 3% above it.

So a bisection of `check` would end within 3%. Its routes here begin elsewhere than those of the
two commands.
"""

import math

import pytest
from support.running.proofs import proof_of
from support.samples.trains import CART

from agv_multitrailer import load_scenario
from agv_multitrailer.analysis.check.verdict import judge
from agv_multitrailer.analysis.limits.usable import UsableSpeeds
from agv_multitrailer.analysis.safety.snaking import snaking_onset

pytestmark = pytest.mark.compiled

WAGON = {"steering": "quad_steer", "mass": 200, "wheelbase": 1.2, "drawbar_length": 0.8}
UNLOADED = {"mass": {"type": "table", "points": [[0, 700], [900, 0]]}}
TUGGER = {
    "tractor": {"type": "steered", "mass": 900, "drive_unit": {"max_force": 1800}},
    "trailers": [WAGON | {"packages": [UNLOADED]}, WAGON | {"packages": [{"mass": 900}]}],
}
ROBOT = {
    "trailers": [{"count": 2, "packages": [{"mass": 80, "position": [0.4, 0.1, 0.6]}]}],
    "controller": {"max_acceleration": 0.3},
}
SNAKE = {
    "tractor": {"mass": 400, "drive_unit": {"max_force": 2000}},
    "trailers": [CART | {"count": 6, "brake_force": 300}],
}


def passes(train, points, speed, radius=5, **keys):
    pytest.importorskip("shapely")
    path = {"type": "waypoints", "points": [[0, 0], *points], "corner_radius": radius}
    return judge(load_scenario(train | {"path": path, "speed": speed} | keys)).passes


def assert_limit_of_a_corner(train, speed, radius, turn="90° left"):
    """Where the stops of `check` fall in a corner depends on the straight before it."""
    side = 1 if turn.endswith("left") else -1
    far = side * 2.001 * radius

    def passes_after(straight, tried):
        beyond = {"90°": [[straight, side * 19]], "180°": [[straight, far], [2, far]]}
        return passes(train, [[straight, 0], *beyond[turn.split()[0]]], tried, radius)

    verdicts = [all(passes_after(x, f * speed) for x in (13.3, 13.6)) for f in (1, 1.03)]
    assert verdicts == [True, False]


def test_the_usable_speed_of_a_tugger_with_loads_that_change():
    stop, usable = UsableSpeeds(load_scenario(TUGGER), None).in_corner(4, [])
    assert (usable["limited_by"], stop["failed_load"]) == ("stop", "trailer_1 empty")
    assert_limit_of_a_corner(TUGGER, usable["speed"], 4, stop["turn"])


def test_both_commands_on_a_lopsided_train():
    stop, usable = UsableSpeeds(load_scenario(ROBOT), None).in_corner(5, [])
    proof = proof_of(ROBOT, "emergency stop in a curve")
    assert_limit_of_a_corner(ROBOT, usable["speed"], 5, stop["turn"])
    assert_limit_of_a_corner(ROBOT, proof.limit, 5, proof.failed.trial.name)


def test_a_stop_while_the_train_gathers_speed_counts():
    """The tall cart leans back then, and pitches further."""
    train = {
        "tractor": {"mass": 1400, "drive_unit": {"mass": 300, "max_force": 5000}},
        "trailers": [{"steering": "centre_axle", "mass": 280, "cm": [0, 0, 1.2]}],
    }
    speed = UsableSpeeds(load_scenario(train), None).on_straight[1]["speed"]
    assert speed > 1
    assert passes(train, [[14, 0]], speed)


def test_snaking_bounds_both_commands():
    scenario = load_scenario(SNAKE)
    usable = UsableSpeeds(scenario, snaking_onset(scenario)).on_straight[1]
    proof = proof_of(SNAKE, "emergency stop, straight", top_speed=2)
    assert usable["limited_by"] == proof.failed.faults[0].finding.kind == "snaking"
    slower, faster = sorted((usable["speed"], proof.limit))
    assert [passes(SNAKE, [[15, 0]], speed) for speed in (faster, 1.03 * slower)] == [True, False]


def test_the_ramp_down_counts_stops_on_the_ramp():
    train = TUGGER | {"trailers": [WAGON | {"count": 2, "packages": [{"mass": 900}]}], "speed": 2}
    proof = proof_of(train, "ramp down")
    assert proof.failed.faults[0].stop

    def descends(slope, at, start_speed=2):
        ramp = {"type": "ramp", "at": [at, 0], "length": 12, "slope": -slope}
        return passes(train, [[32, 0]], 2, floor={"relief": [ramp]}, start={"speed": start_speed})

    verdicts = [all(descends(f * proof.limit, at) for at in (1.2, 3.3)) for f in (1, 1.03)]
    assert verdicts == [True, False]
    assert descends(proof.limit, at=9.4, start_speed=0)


def test_a_rear_driven_tractors_steady_limit_is_turned_into_its_wheels_speed():
    """In a curve its rear axle runs at v cos δ, and that is the speed that `speed:` sets."""
    scenario = load_scenario({"tractor": {"type": "steered", "wheelbase": 1.5}, "trailers": []})
    speeds = UsableSpeeds(scenario, None)
    usable = speeds.in_corner(3, [{"event": "load_shift", "speed": 1.0}])[1]
    rear = math.sqrt(1 - 1.5**2 / (3**2 - 0.25**2))
    assert 0.97 * rear <= usable["speed"] <= rear
