"""Casters with trail, and steering play, against closed forms."""

import math

import numpy as np
import pytest
from support.samples.trains import RIGID, TYPES, G, events, open_loop, run, run_stiff, speed_table

from agv_multitrailer import InputError, load_scenario

TRACTOR = {"mass": 1500, "drive_unit": {"max_force": 5000}}
LINE = {"path": {"type": "line"}, "tractor": TRACTOR, "record": "full", "tyre": RIGID}


def cart(arm, **keys):
    return {"mass": 350, "caster_trail": 0.05, "caster_friction": arm, **keys}


def breakaway(trailer):
    """The hardest pull on a cart that starts slowly, with its casters crosswise."""
    keys = {"start": {"caster_angle": math.pi / 2}, "floor": {"rolling_resistance": 0.02}}
    speed = speed_table((0, 0), (10, 0.05))
    trace = run_stiff(LINE | keys, trailers=[trailer], speed=speed, duration=14).trace
    assert trace["hitch_1.force_x"][-1] == pytest.approx(0.02 * 350 * G, rel=0.02)
    return np.percentile(trace["hitch_1.force_x"][trace["trailer_1.speed"] > 1e-3], 99)


@pytest.mark.parametrize(("arm", "reference"), [(0, 117), (0.007, 285)])
def test_crosswise_casters_take_the_reference_force_to_start(arm, reference):
    assert breakaway(cart(arm)) == pytest.approx(reference, rel=0.05)


def test_at_its_worst_angle_a_caster_resists_as_the_closed_form_says():
    """With N √(f² + (arm / trail)²). At the floor, a pull moves no load."""
    expected = 175 * G * (0.02 + math.hypot(0.02, 0.007 / 0.05))
    assert breakaway(cart(0.007, hitch_height=0)) == pytest.approx(expected, rel=0.02)


def test_casters_that_trail_already_add_nothing():
    scenario = open_loop([0, 300, 300], tractor=TRACTOR, duration=2)
    plain = run(scenario, trailers=[{"mass": 350}]).trace
    trailing = run(scenario, trailers=[cart(0.007)]).trace
    assert trailing["drive_unit.x"] == pytest.approx(plain["drive_unit.x"], abs=1e-4)


def test_reversing_swings_them_round_with_a_kick_that_costs_their_frictions_work():
    coasting = open_loop([0, 0, 0], start={"speed": -1}, floor={"rolling_resistance": 0})
    result = run_stiff(
        LINE | coasting, trailers=[cart(0.007, hitch_height=0, cm=[0.4, 0, 0])], duration=1
    )
    torque = 0.007 * 175 * G
    assert result.summary["energy"]["rolling_and_brakes"] == pytest.approx(
        math.pi * torque, rel=0.1
    )
    side = sum(result.trace[f"trailer_1.lateral_force_front_{s}"] for s in ("left", "right"))
    # They carry most while they still trail, 0.75 m ahead of the rear axle.
    assert abs(side).max() == pytest.approx(torque / 0.05 * 0.8 / 0.75, rel=0.02)
    assert abs(result.trace["hitch_1.force_y"]).max() > 0.3 * torque / 0.05


@pytest.mark.parametrize("side", [1, -1])
def test_play_lets_a_linkages_wheels_drift_down_a_side_slope_by_half_of_it(side):
    trailer = {"steering": "quad_steer", **TYPES["quad_steer"], "steering_play": 0.04}
    result = run_stiff(LINE, trailers=[trailer], floor={"slope": [0, side * 0.05]}, duration=25)
    assert events(result) == []
    for wheel in ("front_left", "rear_right"):
        slip = result.trace[f"trailer_1.lateral_slip_{wheel}"][-1]
        assert slip == pytest.approx(side * 0.02, rel=0.01)


def test_a_turntable_has_its_play_at_the_front_axle_alone():
    trailer = {"steering": "turntable", **TYPES["turntable"], "steering_play": 0.04}
    trace = run_stiff(LINE, trailers=[trailer], floor={"slope": [0, 0.05]}, duration=25).trace
    assert trace["trailer_1_drawbar.yaw"][-1] == pytest.approx(0.02, rel=0.01)
    assert trace["trailer_1.yaw"][-1] == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"trailers": [{"caster_friction": 0.005}]}, "caster_friction needs a `caster_trail`"),
        ({"trailers": [{"caster_trail": 0.4}]}, "less than half the track"),
        ({"trailers": [{"steering": "turntable", "caster_trail": 0.05}]}, "caster_trail needs"),
        ({"tractor": {"caster_trail": 0.05}}, "needs `type: differential`"),
        ({"trailers": [{"steering_play": 0.01}]}, "steering_play needs `steering: turntable`"),
        ({"tractor": {"steering_play": 0.01}}, "needs `type: steered`"),
        ({"trailers": [cart(0)], "model": "iterative"}, "caster_trail is not in the paper's"),
    ],
)
def test_keys_that_do_not_suit_the_unit_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        load_scenario(keys)
