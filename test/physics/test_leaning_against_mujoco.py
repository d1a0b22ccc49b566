"""Carts that lean, bounce and tip on their springs, against MuJoCo, at the 10 ms step."""

from functools import cache

import numpy as np
import pytest
from support.mujoco_sprung import SprungTrain
from support.samples.trains import events, open_loop, run

pytestmark = pytest.mark.compiled

TOLERANCE = 0.05
HEAVY = {"mass": 1500, "track": 1.0, "drive_unit": {"mass": 300, "max_force": 5000, "track": 0.7}}
TALL = {"mass": 300, "cm": [0.4, 0, 1.2]}
SOFT = {"steering": "centre_axle", "mass": 300, "cm": [0, 0, 1.2]}
LADEN = {
    "mass": 120,
    "cm": [0.4, 0, 0.4],
    "wheel_stiffness": 6e4,
    "packages": [{"mass": 250, "position": [0.3, -0.03, 1.1], "size": [0.6, 0.5, 0.9]}],
}
EDGE = {"type": "step", "at": [2.5, 2], "yaw": np.pi / 2, "height": 0.01}
TURNS = {
    "soft cart": (SOFT, []),
    "floor joint": (TALL, [EDGE | {"top": 0.3}]),
    "single edge": (TALL, [EDGE]),
    "lopsided load": (LADEN, []),
    "two wheels": (LADEN | {"steering": "two_wheel"}, []),
}
SNATCHES = {
    "tall cart": (HEAVY, TALL | {"hitch_slack": 0.02, "hitch_stiffness": 1e6}),
    "hard hitch": ({}, {"hitch_slack": 0.02, "hitch_stiffness": 1e7}),
}
ROCKS_APART = pytest.mark.xfail(
    strict=True, reason="rocking from edge to edge in a turn, it leans 2.2° and in MuJoCo 1.8°"
)


@pytest.fixture
def mujoco():
    return pytest.importorskip("mujoco")


def u_turn(name, speed):
    """Straight into a half circle of 2 m radius, and on until the trailer is well out of it."""
    trailer, relief = TURNS[name]
    points = [[0, 0], [2.5, 0], [2.5, 4], [-60, 4]]
    return {
        "step": 0.01,
        "tractor": HEAVY,
        "trailers": [trailer],
        "floor": {"relief": relief},
        "path": {"type": "waypoints", "points": points, "corner_radius": 1.998},
        "start": {"x": 0, "y": 0, "yaw": 0, "speed": speed},
        "speed": speed,
        "duration": round(11 / speed, 2),
        "stop_on": ["capsize"],
    }


def replay(mujoco, result, step=0.002):
    train = SprungTrain(mujoco, result.summary["scenario"], step)
    return train, train.run()


def peak(trace, column):
    """The largest change from where it stood."""
    return abs(trace[column] - trace[column][0]).max()


@cache
def tipping_speed(name):
    low, high = 1.2, 3.2
    while high - low > 0.01:
        middle = (low + high) / 2
        tips = ("capsize", "trailer_1") in events(run(u_turn(name, middle)))
        low, high = (low, middle) if tips else (middle, high)
    return high


@pytest.mark.parametrize("name", ["soft cart", "floor joint", "lopsided load", "two wheels"])
def test_a_cart_goes_over_at_the_same_speed(mujoco, name):
    speed = tipping_speed(name)
    slower, _ = replay(mujoco, run(u_turn(name, speed / (1 + TOLERANCE))))
    faster, _ = replay(mujoco, run(u_turn(name, speed / (1 - TOLERANCE))))
    assert (slower.capsized, faster.capsized) == (None, "trailer_1")


@pytest.mark.parametrize(
    ("name", "low", "high"), [("soft cart", 1.93, 1.99), ("floor joint", 2.2, 2.3)]
)
def test_a_cart_goes_over_at_the_reference_speed(name, low, high):
    """The range of a second MuJoCo model, with contacts for wheels and other dampers."""
    assert low * (1 - TOLERANCE) < tipping_speed(name) < high * (1 + TOLERANCE)


@pytest.mark.parametrize(
    ("name", "speed"),
    [
        ("soft cart", 1.7),
        ("single edge", 2.0),
        ("lopsided load", 2.0),
        ("two wheels", 2.0),
        pytest.param("floor joint", 2.0, marks=ROCKS_APART),
    ],
)
def test_below_that_speed_it_leans_as_far(mujoco, name, speed):
    result = run(u_turn(name, speed))
    _, theirs = replay(mujoco, result)
    assert result.outcome == "completed"
    expected = peak(theirs, "trailer_1.roll")
    assert peak(result.trace, "trailer_1.roll") == pytest.approx(expected, rel=TOLERANCE)


def snatch(name, step, **wheels):
    """A start at about 0.5 m/s², which takes up the slack within 0.3 s."""
    tractor, trailer = SNATCHES[name]
    force = 650 if tractor else 80
    return open_loop(
        (0, force, force), step=step, duration=0.4, tractor=tractor, trailers=[trailer | wheels]
    )


@pytest.mark.parametrize(("name", "step"), [("tall cart", 0.01), ("hard hitch", 0.0002)])
def test_a_snatch_pulls_as_hard_and_pitches_a_cart_as_far(mujoco, name, step):
    """The hard hitch's blow lasts 5 ms, so only a short step can show its peak."""
    result = run(snatch(name, step))
    train, theirs = replay(mujoco, result, step=0.00005)
    force = result.summary["metrics"]["max_hitch_force"]
    assert force == pytest.approx(train.peak_pull, rel=TOLERANCE)
    expected = peak(theirs, "trailer_1.pitch")
    assert peak(result.trace, "trailer_1.pitch") == pytest.approx(expected, rel=TOLERANCE)


@pytest.mark.parametrize("step", [0.001, 0.01, 0.05])
@pytest.mark.parametrize("name", SNATCHES)
def test_a_snatch_overturns_nothing_at_any_step(name, step):
    assert not {"capsize", "side_lift"} & {kind for kind, _ in events(run(snatch(name, step)))}


@pytest.mark.parametrize("step", [0.001, 0.01])
@pytest.mark.parametrize("name", SNATCHES)
def test_on_stiff_wheels_a_snatch_hardly_tilts_a_cart(name, step):
    """The bound is the second MuJoCo model's."""
    result = run(snatch(name, step, wheel_stiffness=1e9))
    assert not {"capsize", "side_lift"} & {kind for kind, _ in events(result)}
    assert np.degrees(peak(result.trace, "trailer_1.pitch")) < 0.03
